#include "core/script/script.h"

#include <nlohmann/json.hpp>

#include <istream>
#include <ostream>

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/io/text/json_depth.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

nlohmann::json parseLine(std::string_view line) {
    if (line.size() > longestScriptLine) fail("the line is longer than {} MB", longestScriptLine >> 20);
    checkJsonDepth(line);
    try {
        return nlohmann::json::parse(line);
    } catch (const nlohmann::json::parse_error& error) {
        fail("the line is not valid JSON, at byte {}", error.byte);
    } catch (const nlohmann::json::out_of_range&) {
        fail("the line holds a number that is too large");
    }
}

const Operations& allOperations() {
    static const Operations operations = [] {
        Operations all = workspaceOperations();
        all.merge(labelOperations());
        all.merge(assistOperations());
        all.merge(proposalOperations());
        all.merge(rayOperations());
        all.merge(snapshotOperations());
        all.merge(entryOperations());
        all.merge(objectOperations());
        return all;
    }();
    return operations;
}

/// Keeps little more than the longest line, so that a longer one shows but is never held whole.
std::optional<std::string> nextLine(std::istream& lines) {
    std::string line;
    std::array<char, 1 << 14> part;
    while (true) {
        lines.getline(part.data(), part.size());
        const auto count = static_cast<std::size_t>(lines.gcount());
        if (count == 0 && line.empty()) return std::nullopt;
        if (line.size() <= longestScriptLine) line.append(part.data(), lines.good() ? count - 1 : count);
        if (lines.good() || lines.eof() || lines.bad()) return line;
        lines.clear();
    }
}

}  // namespace

Reply runLine(ScriptState& state, std::string_view line,
              const std::function<Work(const std::string& name, Fields& fields)>& findOther) {
    const Operations& operations = allOperations();
    const Stopwatch stopwatch;
    const nlohmann::json json = parseLine(line);
    Fields fields(Argument(json, ""));
    const std::string name = fields["op"].text();
    const auto operation = operations.find(name);
    const Work work = operation != operations.end() ? operation->second(state, fields)
                      : findOther                   ? findOther(name, fields)
                                                    : Work();
    if (!work) fail("there is no operation `{}`", name.substr(0, 80));
    fields.finish();

    Reply reply{{"ok", true}, {"ms", nullptr}};
    work(reply);
    const double ms = reply["ms"].is_null() ? stopwatch.milliseconds() : reply["ms"].get<double>();
    reply["ms"] = std::ceil(ms * 1000) / 1000;
    return reply;
}

Reply failureReply(const std::exception& error) {
    return {{"ok", false}, {"error", error.what()}};
}

std::string replyText(const Reply& reply) {
    return reply.dump(-1, ' ', false, Reply::error_handler_t::replace);
}

ScriptOutcome runScript(Project& project, std::istream& lines, std::ostream& replies, Progress& progress) {
    ScriptState state{project, Editor(project), progress};
    ScriptOutcome outcome;
    for (std::size_t number = 1; const auto line = nextLine(lines); ++number) {
        // A byte-order mark may stand alone on the first line.
        if (line->find_first_not_of(" \t\r\xef\xbb\xbf") == std::string_view::npos &&
            line->size() <= longestScriptLine)
            continue;
        Reply reply;
        try {
            reply = runLine(state, *line);
        } catch (const std::exception& error) {
            reply = failureReply(error);
            if (outcome.failedLines++ == 0)
                outcome.firstFailure = fmt::format("line {}: {}", number, error.what());
        }
        replies << replyText(reply) << '\n' << std::flush;
        // No edit may follow one whose reply was lost.
        if (!replies) fail("cannot write the reply to line {}", number);
    }
    return outcome;
}

}  // namespace stipple

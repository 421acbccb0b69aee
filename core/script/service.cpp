#include "core/script/service.h"

#include <nlohmann/json.hpp>

#include "core/base/file.h"
#include "core/platform/system.h"
#include "core/script/array_operations.h"

namespace stipple {
namespace {

bool receive(std::FILE* in, void* place, std::size_t size) {
    return size == 0 || std::fread(place, size, 1, in) == 1;
}

void send(std::FILE* out, const Message& message) {
    const MessageSizes sizes = message.sizes();
    for (const auto part : {std::as_bytes(std::span(&sizes, 1)), std::as_bytes(std::span(message.text)),
                            std::span(message.bytes)}) {
        if (!part.empty()) std::fwrite(part.data(), part.size(), 1, out);
    }
    if (std::fflush(out) != 0 || std::ferror(out) != 0) failWithErrno("standard output", "write");
}

/// Without an address, only the way to a window is lost.
Reply addressOrNull(const Path& folder) try { return windowAddressOf(folder); } catch (const Error&) {
    return nullptr;
}

}  // namespace

Service::Service(Project& project, Progress& progress, ServiceWindow window)
    : window_(std::move(window)),
      state_(new ScriptState{project, Editor(project, window_.onDrawable), progress}) {
    for (const Scan& scan : project.info().scans) mostRecords_ = std::max(mostRecords_, scan.records);
}

Service::~Service() = default;

bool Service::takes(const MessageSizes& sizes) const {
    return sizes.text <= longestScriptLine && sizes.bytes <= mostBytesForRecord * mostRecords_;
}

Message Service::answer(const Message& request, const std::set<ClassId>& locked) {
    std::set<ClassId>& own = state_->workspace.locked;
    std::vector<ClassId> lent;
    std::ranges::set_difference(locked, own, std::back_inserter(lent));
    own.insert(lent.begin(), lent.end());

    Message answer;
    Exchange exchange{*state_, window_, request.bytes, answer.bytes};
    try {
        answer.text = replyText(runLine(*state_, request.text, [&](const std::string& name, Fields& fields) {
            return arrayWork(exchange, name, fields);
        }));
    } catch (const std::exception& error) {
        answer = {replyText(failureReply(error))};
    }
    for (const ClassId id : lent) own.erase(id);
    return answer;
}

std::unique_ptr<Project> serveStreams(const Path& folder, Access access, std::FILE* in, std::FILE* out) {
    send(out, {replyText({{"protocol", protocolVersion}, {"window", addressOrNull(folder)}})});
    MessageSizes sizes;
    const auto awaitRequest = [&] { return receive(in, &sizes, sizeof sizes) && sizes.text != 0; };
    if (!awaitRequest()) return nullptr;

    auto project = std::make_unique<Project>(folder, access);
    const auto countsBefore = project->counts();
    Progress silent;
    Service service(*project, silent);
    do {
        if (!service.takes(sizes)) fail("the request is larger than any that this project takes");
        Message request{std::string(sizes.text, ' '), std::vector<std::byte>(sizes.bytes)};
        if (!receive(in, request.text.data(), sizes.text) || !receive(in, request.bytes.data(), sizes.bytes))
            break;
        send(out, service.answer(request));
    } while (awaitRequest());
    return project->counts() != countsBefore ? std::move(project) : nullptr;
}

}  // namespace stipple

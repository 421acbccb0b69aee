#include "core/io/sequence/nuscenes_tables.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/io/schema_file.h"
#include "core/io/text/cells.h"
#include "core/io/text/json_depth.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

constexpr std::size_t longestRow = 1 << 20, npos = std::string_view::npos;
constexpr const char* blanks = " \t\r\n";

/// Of the object that `text` starts with, or 0 if it does not end there.
std::size_t lengthOfRow(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{') ++depth;
        if (text[at] == '}' && --depth == 0) return at + 1;
        if (text[at] != '"') continue;
        for (bool escaped = true; escaped;) {
            at = text.find('"', at + 1);
            if (at == npos) return 0;
            escaped = (at - text.find_last_not_of('\\', at - 1)) % 2 == 0;
        }
    }
    return 0;
}

/// Cuts a JSON list into its objects without parsing them.
void forEachRowText(const Path& table, const std::function<void(std::string_view)>& use) {
    const File file(table, File::Mode::Read);
    const std::uint64_t size = file.size();
    std::string buffer = readBytes(file, 0, std::min<std::uint64_t>(size, longestRow));
    const std::size_t opening = buffer.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    if (opening == npos || buffer[opening] != '[') failIn(table, "not a nuScenes table: it is no list");
    std::string_view rest = std::string_view(buffer).substr(opening + 1);
    for (std::uint64_t taken = buffer.size();;) {
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n,"), rest.size()));
        if (rest.starts_with(']')) return;
        if (!rest.empty() && rest[0] != '{') failIn(table, "not a nuScenes table: a row is no object");
        if (const std::size_t length = lengthOfRow(rest); length > 0) {
            use(rest.substr(0, length));
            rest.remove_prefix(length);
            continue;
        }
        if (rest.size() > longestRow) failIn(table, "not a nuScenes table: a row is over 1 MB long");
        if (taken == size) failIn(table, "truncated: its list of rows does not end");
        const std::uint64_t from = taken - rest.size();
        taken = std::min(size, taken + longestRow);
        buffer = readBytes(file, from, taken);
        rest = buffer;
    }
}

bool meansNoClass(const std::string& name) {
    const std::string lower = lowerCase(name);
    return std::ranges::any_of(
        std::array{"noise", "unlabel", "unpainted", "ignore", "void", "unknown", "unclassified"},
        [&](const char* word) { return lower.starts_with(word); });
}

}  // namespace

void forEachRow(const Path& table, const std::function<void(const Json&)>& use, const RowFilter& wanted) try {
    forEachRowText(table, [&](std::string_view row) {
        if (wanted && !wanted(row)) return;
        try {
            checkJsonDepth(row);
        } catch (const Error& error) {
            failIn(table, "{}", error.what());
        }
        use(Json::parse(row));
    });
} catch (const Json::exception& error) {
    failIn(table, "not a nuScenes table: {}", causeOf(error));
}

std::optional<std::string_view> peekAt(std::string_view row, std::string_view key) {
    for (std::size_t at = row.find(key, 1); at != npos; at = row.find(key, at + 1)) {
        std::string_view rest = row.substr(at + key.size());
        if (row[at - 1] != '"' || !rest.starts_with("\":")) continue;
        rest.remove_prefix(std::min(rest.find_first_not_of(blanks, 2), rest.size()));
        const std::string_view value = rest.starts_with('"')
                                           ? rest.substr(1, rest.find('"', 1) - 1)
                                           : rest.substr(0, rest.find_first_of(" \t\r\n,}"));
        return value.find('\\') == npos ? std::optional(value) : std::nullopt;
    }
    return std::nullopt;
}

std::optional<Schema> ownCategories(const Path& tables, bool labelled) {
    const Path table = tables / "category.json";
    if (!exists(table)) return std::nullopt;
    const Schema preset = *findPreset("nuscenes");
    std::map<ClassId, std::string> names;
    std::vector<std::string> unnumbered;
    bool own = false;
    forEachRow(table, [&](const Json& row) {
        const std::string name = row.at("name");
        const auto usual = std::ranges::find(preset.classes, name, &ClassInfo::name);
        own = own || usual == preset.classes.end() || (row.contains("index") && row["index"] != usual->id);
        if (names.size() + unnumbered.size() == UINT16_MAX - 1) failIn(table, "it has too many categories");
        if (!row.contains("index")) return unnumbered.push_back(name);
        if (!row["index"].is_number_unsigned() || row["index"] >= UINT16_MAX)
            failIn(table, "the index of \"{}\" is not a class id from 0 to 65534", excerpt(name));
        names[row["index"]] = name;
    });
    // Without indices, nothing ties the names to the ids in the label files.
    if (!own || (names.empty() && labelled)) return std::nullopt;
    ClassId next = 1;
    for (const std::string& name : unnumbered) {
        while (!names.emplace(next, name).second) ++next;
    }
    // lidarseg has a byte for a class.
    const ClassId none = !names.contains(0) || meansNoClass(names[0]) ? 0
                         : !names.contains(255)                       ? 255
                                                                      : UINT16_MAX;
    names.emplace(none, "unlabelled");
    Schema schema{.name = "category.json", .unlabelledIds = {none}, .initialClass = none};
    for (const auto& [id, name] : names) {
        ClassInfo info = Schema().describe(id);
        if (const auto usual = std::ranges::find(preset.classes, name, &ClassInfo::name);
            usual != preset.classes.end())
            info = *usual;
        if (id == none) info = preset.describe(0);
        if (schema.initialClass == none) schema.initialClass = id;
        schema.classes.push_back(
            {id, trimmed(name).empty() ? Schema().describe(id).name : name, info.colour, "", info.countable});
    }
    return schema;
}

}  // namespace stipple

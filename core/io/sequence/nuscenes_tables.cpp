#include "core/io/sequence/nuscenes_tables.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/base/file.h"
#include "core/io/text/json_depth.h"

namespace stipple {

using Json = nlohmann::json;

void forEachRow(const Path& table, const std::function<void(const Json&)>& use) try {
    std::ifstream stream(table);
    if (!stream) failWithErrno(table, "open");
    constexpr std::size_t mostValuesInARow = 10'000;
    std::size_t values = 0;
    const Json emptied = Json::parse(stream, [&](int depth, Json::parse_event_t event, Json& row) {
        if (depth > deepestJson) failIn(table, "the JSON is nested more than {} deep", deepestJson);
        if (++values > mostValuesInARow)
            failIn(table, "not a nuScenes table: a row holds over {} values", mostValuesInARow);
        if (depth != 1 || event != Json::parse_event_t::object_end) return true;
        values = 0;
        use(row);
        return false;
    });
    if (!emptied.is_array()) failIn(table, "not a nuScenes table: it is no list");
} catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    failIn(table, "not a nuScenes table: {}", cause.substr(cause.find("] ") + 2));
}

}  // namespace stipple

#include "core/review/doubtful_joins.h"

#include <nlohmann/json.hpp>

#include "core/project/scan_matcher.h"
#include "core/store/properties.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

std::string settingOf(JoinedBy by) {
    return by == JoinedBy::Merge ? "doubtful-joins.merged" : "doubtful-joins.collected";
}

}  // namespace

std::set<DoubtfulJoin> doubtfulJoinsOf(const Project& project, JoinedBy by) try {
    const std::optional<std::string> text = project.setting(settingOf(by));
    if (!text) return {};
    const ScanMatcher scans(project.info().scans, project.info().sequence);
    std::set<DoubtfulJoin> joins;
    for (const Json& row : Json::parse(*text))
        joins.insert({row.at(0), row.at(1), scans.named(row.at(2)).value_or(0)});
    return joins;
} catch (const Json::exception& error) {
    failIn(project.folder(), "its list of doubtful joins is damaged: {}", error.what());
}

Entry entryOf(const std::set<DoubtfulJoin>& joins, JoinedBy by, const ProjectInfo& info) {
    Json rows = Json::array();
    for (const DoubtfulJoin& join : joins)
        rows.push_back({join.first, join.second, info.scans.at(join.scan).name});
    return {property::settingPrefix + settingOf(by),
            joins.empty() ? "" : rows.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

}  // namespace stipple

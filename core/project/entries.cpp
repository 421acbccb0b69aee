#include "core/project/entries.h"

#include <nlohmann/json.hpp>

#include "core/io/schema_file.h"
#include "core/model/eigen.h"
#include "core/project/scan_matcher.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Vec3 vec3From(const Json& json) {
    const auto [x, y, z] = json.get<std::array<double, 3>>();
    return {x, y, z};
}

WorldFrame frameFrom(const Json& json) {
    WorldFrame frame;
    frame.metresPerUnit = json.at("metres_per_unit");
    frame.metresPerHeightUnit = json.at("metres_per_height_unit");
    frame.up = vec3From(json.at("up"));
    return frame;
}

/// JSON holds only UTF-8, so a name that is not has been stored with replacement marks.
std::uint32_t scanOfRemark(const Json& name, const ProjectInfo& info, const ScanMatcher& scans) {
    if (const auto scan = scans.named(name)) return *scan;
    const auto found =
        std::ranges::find(info.scans, dump(name), [](const Scan& scan) { return dump(scan.name); });
    if (found == info.scans.end()) fail("a remark is pinned to a scan that the project lacks");
    return static_cast<std::uint32_t>(found - info.scans.begin());
}

Remark remarkFrom(const Json& json, std::uint32_t id, const ProjectInfo& info, const ScanMatcher& scans) {
    const std::uint32_t scan = scanOfRemark(json.at("scan"), info, scans);
    return {.text = json.at("text"),
            .scan = scan,
            .position = info.scans[scan].pose * vec3From(json.at("position")),
            .resolved = json.at("resolved"),
            .id = id,
            .author = json.value("author", ""),
            .time = json.value("time", std::int64_t{0})};
}

void applyRemarks(const Properties& entries, const ProjectInfo& info, Project::Snapshot& snapshot) {
    const std::string prefix = property::remarkPrefix;
    auto entry = entries.lower_bound(prefix);
    const auto isRemark = [&] { return entry != entries.end() && entry->first.starts_with(prefix); };
    if (!isRemark()) return;
    const ScanMatcher scans(info.scans, info.sequence);
    std::vector<Remark> remarks = *snapshot.remarks;
    for (; isRemark(); ++entry) {
        const auto id = static_cast<std::uint32_t>(std::strtoul(&entry->first[prefix.size()], nullptr, 10));
        auto place = std::ranges::lower_bound(remarks, id, {}, &Remark::id);
        if (place != remarks.end() && place->id == id) place = remarks.erase(place);
        if (!entry->second.empty())
            remarks.insert(place, remarkFrom(Json::parse(entry->second), id, info, scans));
    }
    snapshot.remarks = std::make_shared<const std::vector<Remark>>(std::move(remarks));
}

}  // namespace

Entry entryOf(const Schema& schema) {
    return {property::schema, toJson(schema)};
}

Entry entryOf(const WorldFrame& frame) {
    if (frame == WorldFrame()) return {property::frame, ""};
    return {property::frame, dump({{"metres_per_unit", frame.metresPerUnit},
                                   {"metres_per_height_unit", frame.metresPerHeightUnit},
                                   {"up", {frame.up.x, frame.up.y, frame.up.z}}})};
}

Entry entryOf(const Remark& remark, const ProjectInfo& info) {
    // By the scan's name and in its own frame, which a reindex leaves as they are.
    const Scan& scan = info.scans.at(remark.scan);
    const Vec3 own = toVec3(toEigen(scan.pose).inverse() * toEigen(remark.position));
    return {removalOf(remark).name, dump({{"text", remark.text},
                                          {"scan", scan.name},
                                          {"position", {own.x, own.y, own.z}},
                                          {"resolved", remark.resolved},
                                          {"author", remark.author},
                                          {"time", remark.time}})};
}

Entry removalOf(const Remark& remark) {
    return {property::remarkPrefix + std::to_string(remark.id), ""};
}

Properties readEntries(const StoreReader& store, Needs needs) {
    std::vector<std::string> damaged;
    Properties entries = store.properties(property::remarkPrefix, &damaged);
    entries.merge(store.properties(property::frame, &damaged));
    if (needs == Needs::Everything && !damaged.empty()) store.requiredProperty(damaged.front());
    entries[property::schema] = store.requiredProperty(property::schema);
    return entries;
}

void applyEntries(const Properties& entries, const ProjectInfo& info, Project::Snapshot& snapshot) try {
    if (const auto schema = entries.find(property::schema); schema != entries.end())
        snapshot.schema = std::make_shared<const Schema>(schemaFromJson(schema->second));
    if (const auto frame = entries.find(property::frame); frame != entries.end())
        snapshot.frame = frame->second.empty() ? WorldFrame() : frameFrom(Json::parse(frame->second));
    applyRemarks(entries, info, snapshot);
} catch (const Json::exception& error) {
    fail("a remark or the frame of the project is damaged: {}", error.what());
}

}  // namespace stipple

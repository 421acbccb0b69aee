#include "core/project/entries.h"

#include <nlohmann/json.hpp>

#include "core/io/classes/attribute_json.h"
#include "core/io/schema_file.h"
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
std::uint32_t scanNamed(const Json& name, const ProjectInfo& info, const ScanMatcher& scans) {
    if (const auto scan = scans.named(name)) return *scan;
    const auto found =
        std::ranges::find(info.scans, dump(name), [](const Scan& scan) { return dump(scan.name); });
    if (found == info.scans.end()) fail("a remark or an object refers to a scan that the project lacks");
    return static_cast<std::uint32_t>(found - info.scans.begin());
}

Remark remarkFrom(const Json& json, std::uint32_t id, const ProjectInfo& info, const ScanMatcher& scans) {
    const std::uint32_t scan = scanNamed(json.at("scan"), info, scans);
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

/// Scans go by name, which a reindex leaves as it is. Null stands for the first or the last, whichever they
/// become.
ObjectRecord objectFrom(const Json& json, ObjectId id, const ProjectInfo& info, const ScanMatcher& scans) {
    const auto scanOf = [&](const Json& name, std::uint32_t open = 0) {
        return name.is_null() ? open : scanNamed(name, info, scans);
    };
    ObjectRecord object{.id = id, .label = json.at("label")};
    for (const Json& row : json.value("attributes", Json::array()))
        object.attributes[row.at(0)][scanOf(row.at(1))] = attributeValueFrom(row.at(2));
    for (const Json& row : json.value("boxes", Json::array()))
        object.keyBoxes[scanOf(row.at(0))] = {
            {{row.at(1).get<std::array<double, 12>>()}, vec3From(row.at(2))}, row.at(3)};
    for (const Json& row : json.value("fitted", Json::array()))
        object.fitted.push_back(
            {scanOf(row.at(0)), scanOf(row.at(1), UINT32_MAX), std::max(1U, row.at(2).get<std::uint32_t>())});
    return object;
}

void applyObjects(const Properties& entries, const ProjectInfo& info, Project::Snapshot& snapshot) {
    const std::string prefix = property::objectPrefix;
    auto entry = entries.lower_bound(prefix);
    const auto isObject = [&] { return entry != entries.end() && entry->first.starts_with(prefix); };
    if (snapshot.objects && !isObject()) return;
    ObjectTable table = snapshot.objects ? *snapshot.objects : ObjectTable();
    const ScanMatcher scans(isObject() ? std::span(info.scans) : std::span<const Scan>(), info.sequence);
    for (; isObject(); ++entry) {
        const ObjectId id = std::strtoull(&entry->first[prefix.size()], nullptr, 10);
        entry->second.empty() ? table.remove(id)
                              : table.put(objectFrom(Json::parse(entry->second), id, info, scans));
    }
    snapshot.objects = std::make_shared<const ObjectTable>(std::move(table));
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
    const Vec3 own = inverseOf(scan.pose) * remark.position;
    return {removalOf(remark).name, dump({{"text", remark.text},
                                          {"scan", scan.name},
                                          {"position", {own.x, own.y, own.z}},
                                          {"resolved", remark.resolved},
                                          {"author", remark.author},
                                          {"time", remark.time}})};
}

Entry entryOf(const ObjectRecord& object, const ProjectInfo& info) {
    const std::string name = property::objectPrefix + std::to_string(object.id);
    if (object == ObjectRecord{.id = ObjectTable::firstIdOf(object.label), .label = object.label})
        return {name, ""};
    const auto nameOf = [&](std::uint32_t scan, std::uint32_t open) {
        return scan == open || scan >= info.scans.size() ? Json() : Json(info.scans[scan].name);
    };
    Json json{{"label", object.label}};
    for (const auto& [attribute, track] : object.attributes) {
        for (const auto& [scan, value] : track)
            json["attributes"].push_back({attribute, nameOf(scan, 0), jsonOf(value)});
    }
    for (const auto& [scan, key] : object.keyBoxes) {
        const Vec3& size = key.box.size;
        json["boxes"].push_back(
            {info.scans.at(scan).name, key.box.pose.rows, {size.x, size.y, size.z}, key.byUser});
    }
    for (const ScanWindow& window : object.fitted)
        json["fitted"].push_back({nameOf(window.first, 0), nameOf(window.last, UINT32_MAX), window.stride});
    return {name, dump(json)};
}

Entry removalOf(const Remark& remark) {
    return {property::remarkPrefix + std::to_string(remark.id), ""};
}

Properties readEntries(const StoreReader& store, Needs needs) {
    std::vector<std::string> damaged;
    Properties entries = store.properties(property::remarkPrefix, &damaged);
    entries.merge(store.properties(property::frame, &damaged));
    entries.merge(store.properties(property::objectPrefix, &damaged));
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
    applyObjects(entries, info, snapshot);
} catch (const Json::exception& error) {
    fail("a remark, an object or the frame of the project is damaged: {}", error.what());
}

}  // namespace stipple

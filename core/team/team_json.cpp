#include "core/team/team_json.h"

#include <random>

#include "core/base/file.h"
#include "core/platform/files.h"
#include "core/project/entries.h"

namespace stipple {
namespace {

/// JSON has no infinity.
TeamJson jsonOfCorner(const Vec3& corner) {
    return {corner.x, corner.y, corner.z};
}

Vec3 cornerFrom(const TeamJson& json, double open) {
    Vec3 corner;
    for (int axis = 0; axis < 3; ++axis)
        corner[axis] = json.at(axis).is_null() ? open : json.at(axis).get<double>();
    return corner;
}

}  // namespace

std::string textOfJson(const TeamJson& json) {
    return json.dump(-1, ' ', false, TeamJson::error_handler_t::replace);
}

TeamJson parseTeamJson(std::string_view text, const Path& file, const char* what) {
    constexpr int deepest = 16;
    bool tooDeep = false;
    const auto shallow = [&](int depth, TeamJson::parse_event_t, TeamJson&) {
        tooDeep = tooDeep || depth > deepest;
        return !tooDeep;
    };
    TeamJson json = TeamJson::parse(text, shallow, false);
    if (tooDeep || !json.is_object()) failIn(file, "{} is damaged, or only partly copied", what);
    return json;
}

std::uint32_t scanNamed(const ScanMatcher& scans, const std::string& name) {
    const std::optional<std::uint32_t> scan = scans.named(name);
    if (!scan) fail("the unit has the scan {}, which is not here", name);
    return *scan;
}

TeamJson jsonOf(const WorkUnit& unit, const std::vector<Scan>& scans) {
    TeamJson json{{"number", unit.number}, {"extent", unit.extent}, {"margin", unit.margin}};
    for (const std::uint32_t scan : {unit.reach.first, unit.scans.first, unit.scans.last, unit.reach.last})
        json["scans"].push_back(scans.at(scan).name);
    if (unit.tile) json["tile"] = {jsonOfCorner(unit.tile->min), jsonOfCorner(unit.tile->max)};
    return json;
}

WorkUnit unitFrom(const TeamJson& json, const ScanMatcher& scans) {
    const auto scanAt = [&](int place) { return scanNamed(scans, json.at("scans").at(place)); };
    WorkUnit unit{.number = json.at("number"),
                  .scans = {scanAt(1), scanAt(2)},
                  .reach = {scanAt(0), scanAt(3)},
                  .margin = json.at("margin"),
                  .extent = json.at("extent")};
    if (json.contains("tile"))
        unit.tile = Box{cornerFrom(json["tile"].at(0), -infinity), cornerFrom(json["tile"].at(1), infinity)};
    return unit;
}

TeamJson jsonOf(const std::vector<ObjectRecord>& objects, const std::vector<Remark>& remarks,
                const ProjectInfo& info) {
    TeamJson json = TeamJson::object();
    const auto add = [&](const Entry& entry) {
        if (!entry.value.empty()) json[entry.name] = entry.value;
    };
    for (const ObjectRecord& object : objects) add(entryOf(object, info));
    for (const Remark& remark : remarks) add(entryOf(remark, info));
    return json;
}

Project::Snapshot entriesFrom(const TeamJson& json, const ProjectInfo& info) {
    Project::Snapshot entries;
    applyEntries(json.get<std::map<std::string, std::string>>(), info, entries);
    return entries;
}

std::vector<ObjectRecord> recordsWithin(const ObjectTable& table, const std::vector<std::uint32_t>& scans) {
    std::vector<ObjectRecord> records;
    for (const auto& [id, whole] : table.records()) {
        if (whole->label == 0) continue;
        ObjectRecord& part = records.emplace_back(ObjectRecord{.id = id, .label = whole->label});
        bool wasFitted = false;
        for (const std::uint32_t scan : scans) {
            for (const auto& [name, track] : whole->attributes)
                setValue(part.attributes, name, scan == scans.front() ? 0 : scan,
                         valueAt(whole->attributes, name, scan));
            if (whole->keyBoxes.contains(scan)) part.keyBoxes.emplace(scan, whole->keyBoxes.at(scan));
            const bool fitted = whole->fittedIn(scan);
            if (fitted && !wasFitted) part.fitted.push_back({scan});
            if (fitted) part.fitted.back().last = scan;
            wasFitted = fitted;
        }
    }
    return records;
}

std::string randomName() {
    std::random_device device;
    return fmt::format("{:08x}{:08x}", device(), device());
}

std::string readWhole(const Path& file) {
    constexpr std::uint64_t largest = std::uint64_t{1} << 30;
    if (std::error_code unreadable; !is_regular_file(file, unreadable))
        failIn(file, "{}", exists(file, unreadable) ? "not a file" : "no such file");
    const File opened(file, File::Mode::Read);
    if (opened.size() > largest) failIn(file, "larger than a file of a job can be, which is 1 GB");
    std::string bytes(opened.size(), '\0');
    opened.read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

void writeWhole(const Path& file, std::string_view bytes) {
    const Path draft = file.parent_path() / (".draft-" + randomName());
    std::error_code error;
    if (file.has_parent_path()) create_directories(file.parent_path(), error);
    try {
        {
            const File opened(draft, File::Mode::Create);
            opened.write(0, std::as_bytes(std::span(bytes)));
            opened.sync();
        }
        moveIntoPlace(draft, file);
    } catch (...) {
        remove(draft, error);
        throw;
    }
    syncFolder(file.parent_path());
}

}  // namespace stipple

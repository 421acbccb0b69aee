#include "core/boxes/box_files.h"

#include <nlohmann/json.hpp>

#include "core/boxes/object_boxes.h"
#include "core/io/classes/attribute_json.h"
#include "core/project/box_entries.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

Json listOf(const Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

Json jsonOf(std::uint32_t scan, const ObjectBox& shown, const WorldFrame& frame) {
    constexpr std::array origins{"set", "read", "interpolated", "fitted"};
    const Attitude turn = shown.box.attitude(frame);
    Json json{{"scan", scan},
              {"centre", listOf(shown.box.centre())},
              {"size", listOf(shown.box.size)},
              {"yaw", turn.yaw},
              {"origin", origins.at(static_cast<std::size_t>(shown.origin))}};
    if (std::hypot(turn.pitch, turn.roll) > 1e-6) json.update({{"pitch", turn.pitch}, {"roll", turn.roll}});
    return json;
}

/// The value itself, or for one that changes, a list of the scans from which each holds.
Json jsonOf(const AttributeTrack& track) {
    if (track.rbegin()->first == 0) return stipple::jsonOf(track.begin()->second);
    Json changes = Json::array();
    for (const auto& [scan, value] : track)
        changes.push_back({{"scan", scan}, {"value", stipple::jsonOf(value)}});
    return changes;
}

}  // namespace

std::vector<std::string> exportBoxes(const Project& project, const Path& out, const std::string& format,
                                     bool force, Progress& progress) {
    project.requireComplete();
    const BoxedScans scans = boxedScansOf(project);
    if (std::error_code missing; !force && equivalent(out, scans.root(), missing)) {
        if (const Path own = findBoxes(scans); !own.empty())
            failIn(own, "these are the source's own boxes; write to another folder, or give --force");
    }
    const Project::Snapshot now = project.snapshot();
    const std::vector<ObjectTable::Record> objects = allObjects(now);
    const auto boxes = project.derived<ObjectBoxes>().of(objects, progress);
    std::vector<BoxTrack> tracks;
    for (std::size_t place = 0; place < objects.size(); ++place) {
        const ObjectRecord& object = *objects[place];
        if (boxes[place]->empty()) continue;
        BoxTrack& track =
            tracks.emplace_back(BoxTrack{.className = now.schema->describe(classOf(object.label)).name,
                                         .attributes = object.attributes,
                                         .id = object.id,
                                         .label = object.label});
        for (const auto& [scan, shown] : *boxes[place]) {
            track.boxes[scan] = inverseOf(scans.scans[scan].pose) * shown.box;
            track.points[scan] = now.counts->ofScan(scan).pointsOf(object.label);
        }
    }
    std::vector<std::string> notes = writeBoxes(tracks, scans, format, out);
    if (tracks.size() < objects.size())
        notes.push_back(fmt::format("Objects with no box are left out ({}); fit-boxes gives them one.",
                                    objects.size() - tracks.size()));
    return notes;
}

std::string objectsAsJson(const Project& project, Progress& progress) {
    const Project::Snapshot now = project.snapshot();
    const std::vector<ObjectTable::Record> objects = allObjects(now);
    const auto boxes = project.derived<ObjectBoxes>().of(objects, progress);
    Json list = Json::array();
    for (std::size_t place = 0; place < objects.size(); ++place) {
        const ObjectRecord& object = *objects[place];
        Json& json = list.emplace_back(Json{{"id", object.id},
                                            {"class", classOf(object.label)},
                                            {"instance", instanceOf(object.label)},
                                            {"points", now.counts->total().pointsOf(object.label)},
                                            {"attributes", Json::object()},
                                            {"boxes", Json::array()}});
        for (const auto& [name, track] : object.attributes) json["attributes"][name] = jsonOf(track);
        for (const auto& [scan, shown] : *boxes[place])
            json["boxes"].push_back(jsonOf(scan, shown, now.frame));
    }
    return Json{{"objects", list}}.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string objectsAsText(const Project& project, Progress& progress) {
    const Project::Snapshot now = project.snapshot();
    const std::vector<ObjectTable::Record> objects = allObjects(now);
    const auto boxes = project.derived<ObjectBoxes>().of(objects, progress);
    std::string text = fmt::format("{:>10} {:>10} {:>6}  object", "id", "points", "boxes");
    for (std::size_t place = 0; place < objects.size(); ++place) {
        const ObjectRecord& object = *objects[place];
        text += fmt::format("\n{:>10} {:>10} {:>6}  {} {}", object.id,
                            now.counts->total().pointsOf(object.label), boxes[place]->size(),
                            now.schema->describe(classOf(object.label)).name, instanceOf(object.label));
        for (const auto& [name, track] : object.attributes)
            text +=
                fmt::format(", {}: {}", name, track.size() > 1 ? "changes" : textOf(track.begin()->second));
    }
    return text;
}

}  // namespace stipple

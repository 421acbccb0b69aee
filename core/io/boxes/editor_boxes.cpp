// The files of two box editors, SUSTechPOINTS and Supervisely. Both give a centre, a size and three angles in
// the scan's frame, and turn a box about z first, then y, then x.

#include <nlohmann/json.hpp>

#include <numbers>

#include "core/io/boxes/box_formats.h"
#include "core/io/classes/attribute_json.h"
#include "core/io/paths.h"
#include "core/io/text/json_depth.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

/// `read` says where it is in `place`, for the message if it fails.
void readJson(const Path& file, const std::function<void(const Json&, std::string& place)>& read) {
    const std::string text = readSmallFile(file);
    std::string place;
    try {
        checkJsonDepth(text);
        read(Json::parse(text, nullptr, true, true), place);
    } catch (const Json::exception& error) {
        failIn(file, "{}{}", place, causeOf(error));
    } catch (const Error& error) {
        failIn(file, "{}{}", place, error.what());
    }
}

Vec3 xyzFrom(const Json& json) {
    return {json.at("x"), json.at("y"), json.at("z")};
}

Json xyzOf(const Vec3& vector) {
    return {{"x", vector.x}, {"y", vector.y}, {"z", vector.z}};
}

Pose placement(const Json& box) {
    const Vec3 angles = xyzFrom(box.at("rotation"));
    return shiftBy(xyzFrom(box.at("position"))) * turnAbout(0, angles.x) * turnAbout(1, angles.y) *
           turnAbout(2, angles.z);
}

Vec3 anglesOf(const Pose& pose) {
    const Vec3 up = axisOf(pose, 2);
    return {std::atan2(-up.y, up.z), std::atan2(up.x, std::hypot(up.y, up.z)),
            std::atan2(-axisOf(pose, 1).x, axisOf(pose, 0).x)};
}

std::string keyOf(const Json& id) {
    return id.is_null() ? "" : id.is_string() ? id.get<std::string>() : id.dump();
}

void takeTags(const Json& object, std::uint64_t frame, std::uint32_t scan, Attributes& attributes) {
    for (const Json& tag : object.value("tags", Json::array())) {
        const Json range = tag.value("frameRange", Json()), value = tag.value("value", Json());
        const bool holds = range.is_null() || (range.at(0) <= frame && frame <= range.at(1));
        const AttributeValue given = value.is_null() ? AttributeValue(true) : attributeValueFrom(value);
        if (holds) setValue(attributes, tag.at("name"), scan, given);
    }
}

}  // namespace

void readSustech(const Path& path, TrackCollector& into) {
    for (const Path& file : is_directory(path) ? listFolder(path) : std::vector{path}) {
        if (extensionOf(file) != ".json") continue;
        const auto scan = into.scanOf(file);
        if (!scan) {
            into.passOver("files of scans that are not here");
            continue;
        }
        readJson(file, [&](const Json& json, std::string& place) {
            const Json& boxes = json.is_object() ? json.at("objs") : json;
            for (std::size_t number = 0; number < boxes.size(); ++number) {
                place = fmt::format("box {}: ", number + 1);
                const Json &item = boxes.at(number), &box = item.at("psr");
                BoxTrack& track = into.add(keyOf(item.value("obj_id", Json())), item.at("obj_type"), *scan,
                                           {placement(box), xyzFrom(box.at("scale"))});
                const Json text = item.value("obj_attr", Json());
                setValue(track.attributes, "obj_attr", *scan,
                         keyOf(text).empty() ? AttributeValue() : attributeValueFrom(text));
            }
        });
    }
}

void writeSustech(BoxWriting& job) {
    job.keepsOnlyAttributes({"obj_attr"});
    const std::vector<std::uint64_t> numbers = job.trackNumbers();
    for (std::uint32_t scan = 0; scan < job.source.scans.size(); ++scan) {
        Json boxes = Json::array();
        for (std::size_t place = 0; place < job.tracks.size(); ++place) {
            const BoxTrack& track = job.tracks[place];
            const auto box = track.boxes.find(scan);
            if (box == track.boxes.end()) continue;
            const Cuboid& cuboid = box->second;
            std::string type = track.className;
            // Its own classes have capitals, and it looks them up letter for letter.
            if (!type.empty() && type[0] >= 'a' && type[0] <= 'z')
                type[0] = static_cast<char>(type[0] - 'a' + 'A');
            boxes.push_back({{"obj_id", std::to_string(numbers[place])},
                             {"obj_type", type},
                             {"psr",
                              {{"position", xyzOf(cuboid.centre())},
                               {"scale", xyzOf(cuboid.size)},
                               {"rotation", xyzOf(anglesOf(cuboid.pose))}}}});
            if (const std::string text = textOf(valueAt(track.attributes, "obj_attr", scan)); !text.empty())
                boxes.back()["obj_attr"] = text;
        }
        job.write("label" / Path(job.source.scans[scan].name).filename().replace_extension(".json"),
                  boxes.dump(2, ' ', false, Json::error_handler_t::replace));
    }
}

void readSupervisely(const Path& annotation, TrackCollector& into) {
    std::map<std::string, std::string> files;
    readJson(annotation.parent_path() / "frame_pointcloud_map.json",
             [&](const Json& json, std::string&) { json.get_to(files); });
    readJson(annotation, [&](const Json& json, std::string& place) {
        const Json& episode = json.is_array() ? json.at(0) : json;
        std::map<std::string, const Json*> objects;
        for (const Json& object : episode.at("objects")) objects[object.at("key")] = &object;
        for (const Json& frame : episode.at("frames")) {
            const std::uint64_t index = frame.at("index");
            const auto scan = into.scanOf(files[std::to_string(index)]);
            std::size_t number = 0;
            for (const Json& figure : frame.at("figures")) {
                place = fmt::format("frame {}, figure {}: ", index, ++number);
                const std::string key = figure.at("objectKey");
                if (!objects.contains(key)) fail("its object is not among the episode's objects");
                if (!scan || figure.at("geometryType") != "cuboid_3d") {
                    into.passOver(scan ? "figures that are no cuboids" : "boxes of scans that are not here");
                    continue;
                }
                // Its y runs along the length.
                const Json& box = figure.at("geometry");
                const Vec3 size = xyzFrom(box.at("dimensions"));
                BoxTrack& track =
                    into.add(key, objects[key]->at("classTitle"), *scan,
                             {placement(box) * turnAbout(2, std::numbers::pi / 2), {size.y, size.x, size.z}});
                for (const auto& [name, values] : Attributes(track.attributes))
                    setValue(track.attributes, name, *scan, {});
                takeTags(*objects[key], index, *scan, track.attributes);
            }
        }
    });
}

}  // namespace stipple

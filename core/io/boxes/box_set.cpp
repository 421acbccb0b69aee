#include "core/io/boxes/box_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/boxes/box_formats.h"
#include "core/io/output/output_file.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::size_t mostBoxes = 2'000'000;

bool holds(const Path& folder, const std::string& extension) {
    return is_directory(folder) && std::ranges::count(listFolder(folder), extension, extensionOf) > 0;
}

void writeCsv(BoxWriting& job) {
    std::set<std::string> names;
    for (const BoxTrack& track : job.tracks) {
        for (const auto& [name, values] : track.attributes) names.insert(name);
    }
    std::string text = "id,class,name,instance,scan,file,x,y,z,length,width,height,yaw,pitch,roll,points";
    for (const std::string& name : names) text += ',' + textCell(name);
    for (const BoxTrack& track : job.tracks) {
        for (const auto& [scan, own] : track.boxes) {
            const Cuboid box = job.source.scans[scan].pose * own;
            const Vec3 centre = box.centre();
            const Attitude turn = box.attitude(job.source.frame);
            text += fmt::format("\n{},{},{},{},{},{},{:.6f},{}", track.id, classOf(track.label),
                                textCell(track.className), instanceOf(track.label), scan,
                                textCell(job.source.scans[scan].name),
                                fmt::join(std::array{centre.x, centre.y, centre.z, box.size.x, box.size.y,
                                                     box.size.z, turn.yaw, turn.pitch, turn.roll},
                                          ","),
                                track.points.contains(scan) ? track.points.at(scan) : 0);
            for (const std::string& name : names) {
                const AttributeValue value = valueAt(track.attributes, name, scan);
                text += ',' + (std::holds_alternative<std::string>(value) ? textCell(textOf(value))
                                                                          : textOf(value));
            }
        }
    }
    job.write("boxes.csv", text + '\n');
}

constexpr std::pair<std::string_view, void (*)(BoxWriting&)> writers[] = {
    {"csv", writeCsv},
    {"kitti-object", writeKittiObjects},
    {"kitti-tracking", writeKittiTracks},
    {"nuscenes", writeNuScenesBoxes},
    {"sustechpoints", writeSustech}};

/// The usual places of boxes in a data set's folder, or in an export.
Path boxesIn(const Path& root, const BoxedScans& scans) {
    if (!findIn(root, {"frame_pointcloud_map.json"}).empty()) return findIn(root, {"annotation.json"});
    if (Path objects = findIn(root, {"label_2"}); holds(objects, ".txt")) return objects;
    if (Path frames = findIn(root, {"label"}); holds(frames, ".json")) return frames;
    if (Path tracks = findIn(root, {"label_02.txt"}); !tracks.empty()) return tracks;
    return findTables(root, TrackCollector(scans), "sample_annotation.json");
}

}  // namespace

Path BoxedScans::root() const {
    const Path folder = is_directory(source) ? source : source.parent_path();
    const std::string name = lowerCase(folder.filename().string());
    // A Supervisely project opens as its one episode.
    if (!findIn(folder, {"meta.json"}).empty()) {
        for (const Path& episode : listFolder(folder)) {
            if (!findIn(episode, {"frame_pointcloud_map.json"}).empty()) return episode;
        }
    }
    return name == "velodyne" || name == "lidar" || name == "pointcloud" ? folder.parent_path() : folder;
}

TrackCollector::TrackCollector(const BoxedScans& scans) : source(scans) {
    for (std::uint32_t scan = 0; scan < scans.scans.size(); ++scan) {
        const std::string stem = Path(scans.scans[scan].name).stem().string();
        byStem_.emplace(stem, scan);
        numbered_ = numbered_ && stem.size() <= 10 && parseCount(stem);
    }
}

std::optional<std::uint32_t> TrackCollector::scanOf(const Path& file) const {
    const auto found = byStem_.find(file.stem().string());
    return found == byStem_.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t TrackCollector::frameOf(std::uint32_t scan) const {
    return numbered_ ? *parseCount(Path(source.scans[scan].name).stem().string()) : scan;
}

BoxTrack& TrackCollector::add(const std::string& key, const std::string& className, std::uint32_t scan,
                              const Cuboid& box) {
    if (!box.sound()) fail("a box needs a finite place and a size above 0");
    if (trimmed(className).empty()) fail("a box needs a class");
    if (++boxes_ > mostBoxes) fail("there are more than {} boxes", mostBoxes);
    const std::size_t place =
        key.empty() ? tracks_.size() : places_.emplace(key, tracks_.size()).first->second;
    if (place == UINT16_MAX) fail("there are more than {} tracks", UINT16_MAX);
    if (place == tracks_.size()) {
        const std::uint64_t number = parseCount(key).value_or(0);
        tracks_.push_back(
            {.className = className, .number = static_cast<InstanceId>(number <= UINT16_MAX ? number : 0)});
    }
    BoxTrack& track = tracks_[place];
    if (track.className != className) passOver("changes of class within a track");
    if (!track.boxes.emplace(scan, box).second)
        fail("track {} has two boxes in {}", excerpt(key), source.scans[scan].name);
    return track;
}

BoxSet TrackCollector::finish(const Path& path) {
    BoxSet set{std::move(tracks_)};
    for (BoxTrack& track : set.tracks) {
        // What an object has from its first box on, it has from the start.
        for (auto& [name, values] : track.attributes) {
            auto first = values.extract(values.begin());
            if (first.key() <= track.boxes.begin()->first) first.key() = 0;
            values.insert(std::move(first));
        }
    }
    for (const auto& [what, count] : passedOver_)
        set.notes.push_back(fmt::format("{}: {} are passed over ({}).", path.string(), what, count));
    return set;
}

void BoxWriting::write(const Path& name, std::string_view text) {
    OutputFile(output.stage(out / name)).append(text);
}

std::vector<std::uint64_t> BoxWriting::trackNumbers() {
    std::vector<std::uint64_t> numbers;
    numbers.reserve(tracks.size());
    for (const BoxTrack& track : tracks) numbers.push_back(instanceOf(track.label));
    if (std::set(numbers.begin(), numbers.end()).size() == numbers.size()) return numbers;
    notes.insert("Instances repeat across classes, so the tracks have the ids that `stipple objects` lists.");
    std::ranges::transform(tracks, numbers.begin(), &BoxTrack::id);
    return numbers;
}

void BoxWriting::keepsOnlyAttributes(const std::set<std::string>& kept) {
    for (const BoxTrack& track : tracks) {
        for (const auto& [name, values] : track.attributes) {
            if (!kept.contains(name))
                notes.insert(fmt::format("This format has no place for the attribute {}.", name));
        }
    }
}

Path findBoxes(const BoxedScans& scans) {
    if (Path found = boxesIn(scans.root(), scans); !found.empty()) return found;
    // KITTI's tracking benchmark has velodyne/0001 and label_02/0001.txt.
    const Path above = scans.source.parent_path();
    if (lowerCase(above.filename().string()) != "velodyne" || !is_directory(scans.source)) return {};
    return findCompanion(above.parent_path() / "label_02", scans.source, ".txt");
}

BoxSet readBoxes(const Path& path, const BoxedScans& scans) {
    if (!exists(path)) failIn(path, "no such file or folder");
    if (const Path inside = is_directory(path) ? boxesIn(path, scans) : Path();
        !inside.empty() && inside != path)
        return readBoxes(inside, scans);
    TrackCollector collector(scans);
    const std::string name = lowerCase(path.filename().string());
    if (name == "annotation.json") {
        readSupervisely(path, collector);
    } else if (name == "sample_annotation.json" || !findIn(path, {"sample_annotation.json"}).empty()) {
        readNuScenesBoxes(is_directory(path) ? path : path.parent_path(), collector);
    } else if (extensionOf(path) == ".json" || holds(path, ".json")) {
        readSustech(path, collector);
    } else if (extensionOf(path) == ".txt" || holds(path, ".txt")) {
        readKitti(path, collector);
    } else {
        failIn(path, "holds no boxes of KITTI, nuScenes, SUSTechPOINTS or Supervisely");
    }
    return collector.finish(path);
}

std::vector<std::string> boxFormats() {
    std::vector<std::string> names;
    for (const auto& [name, writer] : writers) names.emplace_back(name);
    return names;
}

std::vector<std::string> writeBoxes(const std::vector<BoxTrack>& tracks, const BoxedScans& scans,
                                    const std::string& format, const Path& out) try {
    const auto* writer = std::ranges::find_if(writers, [&](const auto& one) { return one.first == format; });
    if (writer == std::end(writers)) fail("boxes are written as {}", fmt::join(boxFormats(), ", "));
    BoxWriting job{tracks, scans, out};
    writer->second(job);
    job.output.commit();
    return {job.notes.begin(), job.notes.end()};
} catch (const std::filesystem::filesystem_error& error) {
    failIn(out, "cannot write: {}", error.code().message());
}

}  // namespace stipple

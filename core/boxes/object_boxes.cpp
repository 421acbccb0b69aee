#include "core/boxes/object_boxes.h"

#include <algorithm>
#include <set>

#include "core/assist/samples.h"
#include "core/base/parallel.h"
#include "core/boxes/box_points.h"
#include "core/boxes/fit_track.h"
#include "core/columns/stage.h"
#include "core/select/point_query.h"
#include "core/store/store.h"

namespace stipple {
namespace {

using Origin = ObjectBox::Origin;

/// The nodes that hold points of each of the labels, from one pass over the stored counts.
std::map<Label, std::vector<NodeId>> nodesOf(const Project& project, const Forest& forest,
                                             const std::set<Label>& labels) {
    std::map<Label, std::vector<NodeId>> nodes;
    if (labels.empty()) return nodes;
    project.store().frozenReader()->forEachTally([&](NodeId node, const Tally& tally) {
        if (segmentOf(node) >= forest.segments.size() || placeOf(node) >= forest.segment(node).nodes.size())
            return;
        for (const auto& [label, points] : tally.entries()) {
            if (labels.contains(label)) nodes[label].push_back(node);
        }
    });
    return nodes;
}

class TrackBuilder {
public:
    TrackBuilder(const Project& project, const Project::Snapshot& now)
        : project_(project),
          now_(now),
          info_(project.info()),
          times_(scanTimes(info_)),
          stage_(stageOf(project)) {}

    BoxesByScan build(const ObjectRecord& object, std::vector<NodeId> nodes, const Progress& progress) const {
        BoxesByScan boxes;
        for (const auto& [scan, key] : object.keyBoxes)
            boxes[scan] = {info_.scans[scan].pose * key.box, key.byUser ? Origin::Set : Origin::Read};
        interpolate(boxes);
        if (!nodes.empty()) fit(object, std::move(nodes), boxes, progress);
        return boxes;
    }

private:
    void interpolate(BoxesByScan& boxes) const {
        const BoxesByScan keys = boxes;
        for (auto from = keys.begin(); from != keys.end() && std::next(from) != keys.end(); ++from) {
            const auto to = std::next(from);
            if (from->second.origin == Origin::Read && to->second.origin == Origin::Read) continue;
            for (std::uint32_t scan = from->first + 1; scan < to->first; ++scan) {
                const double share =
                    (times_[scan] - times_[from->first]) / (times_[to->first] - times_[from->first]);
                boxes[scan] = {between(from->second.box, to->second.box, share, now_.frame),
                               Origin::Interpolated};
            }
        }
    }

    void fit(const ObjectRecord& object, std::vector<NodeId> nodes, BoxesByScan& boxes,
             const Progress& progress) const {
        const PointQuery query{std::move(nodes), [&](NodeAccess& node) {
                                   const std::vector<Label>& labels = node.labels().labels;
                                   Slots members;
                                   for (std::uint32_t slot = 0; slot < labels.size(); ++slot) {
                                       if (labels[slot] == object.label) members.push_back(slot);
                                   }
                                   return members;
                               }};
        const bool drive = info_.kind == SourceKind::Drive;
        // Tiles are one moment, so an object that crosses their border has one box, in the first.
        std::map<std::uint32_t, std::pair<TrackSighting, std::vector<double>>> byScan;
        std::uint32_t firstScan = UINT32_MAX;
        for (const Sample& sample : gather(project_, query, progress)) {
            auto& [sighting, grounds] = byScan[drive ? sample.scan : 0];
            grounds.push_back(sighting.points.emplace_back(sample.position).z - sample.height.metres());
            firstScan = std::min(firstScan, sample.scan);
        }
        std::vector<TrackSighting> sightings;
        std::vector<std::uint32_t> scans;
        for (auto& [scan, seen] : byScan) {
            auto& [sighting, grounds] = seen;
            std::ranges::nth_element(grounds, grounds.begin() + std::ssize(grounds) / 2);
            sighting.ground = grounds[grounds.size() / 2];
            sighting.time = times_[scans.emplace_back(drive ? scan : firstScan)];
            const Vec3 sensor = stage_->place(info_.scans[scan].pose.origin());
            // A single scan has its sensor at the origin, and a survey's origin is far away.
            constexpr double sensorReach = 200;
            if (drive || (sighting.points[0] - sensor).norm() < sensorReach) sighting.sensor = sensor;
            sightings.push_back(std::move(sighting));
        }
        TrackHints hints{.usualSize = usualSizeOf(now_.schema->describe(classOf(object.label)).name),
                         .posed = info_.posed};
        if (!object.keyBoxes.empty())
            hints.size = inMetres(object.keyBoxes.begin()->second.box.size, now_.frame);
        const std::vector<Cuboid> fitted = fitTrack(sightings, hints);
        for (std::size_t place = 0; place < fitted.size(); ++place) {
            if (object.fittedIn(scans[place]))
                boxes.try_emplace(scans[place], inWorld(fitted[place], *stage_));
        }
    }

    const Project& project_;
    const Project::Snapshot& now_;
    const ProjectInfo& info_;
    std::vector<double> times_;
    std::shared_ptr<const Stage> stage_;
};

}  // namespace

std::vector<ObjectBoxes::Track> ObjectBoxes::of(std::span<const ObjectTable::Record> objects,
                                                Progress& progress) {
    static const Track none = std::make_shared<const BoxesByScan>();
    const Project::Snapshot now = project_.snapshot();
    std::vector<Track> tracks(objects.size(), none);
    std::vector<std::size_t> outdated;
    std::set<Label> toFit;
    for (std::size_t place = 0; place < objects.size(); ++place) {
        const ObjectTable::Record& object = objects[place];
        if (object->keyBoxes.empty() && object->fitted.empty()) continue;
        const std::lock_guard lock(mutex_);
        const Kept& kept = kept_[object->id];
        if (kept.object == object && kept.forest == now.forest && kept.frame == now.frame) {
            tracks[place] = kept.track;
            continue;
        }
        outdated.push_back(place);
        if (!object->fitted.empty()) toFit.insert(object->label);
    }
    if (outdated.empty()) return tracks;

    const auto nodes = nodesOf(project_, *now.forest, toFit);
    const TrackBuilder builder(project_, now);
    progress.begin("Fitting boxes", outdated.size());
    parallelFor(outdated.size(), [&](std::size_t number) {
        const ObjectTable::Record& object = objects[outdated[number]];
        const auto own = nodes.find(object->label);
        const Track track = tracks[outdated[number]] = std::make_shared<const BoxesByScan>(
            builder.build(*object, own == nodes.end() ? std::vector<NodeId>() : own->second, progress));
        progress.advance(1);
        const std::lock_guard lock(mutex_);
        kept_[object->id] = {object, now.forest, now.frame, track};
    });
    return tracks;
}

BoxesByScan::const_iterator nearestBox(const BoxesByScan& boxes, const ScanWindow& window,
                                       std::uint32_t scan) {
    const auto inPlay = [&](const auto& box) { return window.contains(box.first); };
    const auto from = boxes.lower_bound(scan);
    const auto after = std::find_if(from, boxes.end(), inPlay);
    if (after != boxes.end() && after->first == scan) return after;
    const auto before = std::find_if(std::reverse_iterator(from), boxes.rend(), inPlay);
    if (before == boxes.rend() || (after != boxes.end() && after->first - scan <= scan - before->first))
        return after;
    return std::prev(before.base());
}

std::vector<ObjectTable::Record> allObjects(const Project::Snapshot& project) {
    std::vector<ObjectTable::Record> objects;
    for (const auto& [id, object] : project.objects->records()) {
        if (object->label != 0) objects.push_back(object);
    }
    for (const auto& [label, points] : project.counts->total().entries()) {
        if (instanceOf(label) != 0 && !project.objects->find(label))
            objects.push_back(std::make_shared<const ObjectRecord>(project.objects->describe(label)));
    }
    std::ranges::sort(objects, {},
                      [](const auto& object) { return std::pair(classOf(object->label), object->label); });
    return objects;
}

ObjectRecord requireObject(const Project::Snapshot& project, Label label) {
    if (instanceOf(label) == 0 ||
        (!project.objects->find(label) && project.counts->total().pointsOf(label) == 0))
        fail("there is no object {} {}", project.schema->describe(classOf(label)).name, instanceOf(label));
    return project.objects->describe(label);
}

Label labelOfObject(const Project::Snapshot& project, ObjectId id) {
    const auto found = project.objects->records().find(id);
    const Label label =
        found != project.objects->records().end() ? found->second->label : ObjectTable::firstLabelOf(id);
    if (label == 0 || requireObject(project, label).id != id) fail("there is no object with the id {}", id);
    return label;
}

std::vector<double> scanTimes(const ProjectInfo& info) {
    std::vector<double> times;
    for (const Scan& scan : info.scans) {
        if (scan.time && (times.empty() || *scan.time > times.back())) times.push_back(*scan.time);
    }
    if (times.size() == info.scans.size()) return times;
    times.clear();
    while (times.size() < info.scans.size()) times.push_back(0.1 * static_cast<double>(times.size()));
    return times;
}

}  // namespace stipple

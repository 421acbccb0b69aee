#include "core/review/box_checks.h"

#include <algorithm>
#include <mutex>
#include <numbers>
#include <set>
#include <utility>

#include "core/boxes/object_boxes.h"
#include "core/review/objects.h"
#include "core/select/point_query.h"

namespace stipple {
namespace {

using Kind = Finding::Kind;

/// A wing mirror or a moving wheel may lie this far outside.
constexpr double outsideMetres = 0.15;
/// Of the smaller box.
constexpr double mostOverlap = 0.1;
constexpr double fastestMetresPerSecond = 70;
constexpr double fastestRadiansPerSecond = 1.5 * std::numbers::pi;

class BoxChecker {
public:
    BoxChecker(const Project& project, Progress& progress)
        : project_(project), progress_(progress), now_(project.snapshot()), objects_(allObjects(now_)) {
        const auto boxes = project.derived<ObjectBoxes>().of(objects_, progress);
        for (std::size_t place = 0; place < objects_.size(); ++place) {
            if (!boxes[place]->empty()) tracks_[objects_[place]->label] = boxes[place];
        }
    }

    std::vector<Finding> run() {
        checkAttributes();
        if (tracks_.empty()) return std::move(findings_);
        checkPointsInside();
        checkOverlaps();
        const std::vector<double> times = scanTimes(project_.info());
        for (const auto& [label, track] : tracks_) checkJumps(label, *track, times);
        return std::move(findings_);
    }

private:
    std::string nameOf(Label label) const {
        return fmt::format("{} {}", now_.schema->describe(classOf(label)).name, instanceOf(label));
    }
    std::uint64_t pointsOf(Label label, std::uint32_t scan) const {
        return now_.counts->ofScan(scan).pointsOf(label);
    }

    void checkAttributes() {
        if (std::ranges::none_of(now_.schema->attributes, &AttributeInfo::required)) return;
        std::map<Label, std::uint32_t> firstScans;
        for (const ObjectInfo& object : listObjects(*now_.counts))
            firstScans[object.label] = object.firstScan;
        for (const auto& [label, track] : tracks_) firstScans.emplace(label, track->begin()->first);
        for (const auto& [label, scan] : firstScans) {
            for (const AttributeInfo& attribute : now_.schema->attributes) {
                if (!attribute.required || !attribute.appliesTo(classOf(label)) ||
                    valueAt(now_.objects->describe(label).attributes, attribute.name, scan) !=
                        AttributeValue())
                    continue;
                const Box bounds =
                    pointsOf(label, scan) > 0
                        ? boundsOf(project_, {classOf(label), instanceOf(label)}, {scan, scan}, progress_)
                        : tracks_.at(label)->at(scan).box.bounds();
                findings_.push_back(
                    {Kind::NoAttribute, label, pointsOf(label, scan), bounds, scan, scan,
                     fmt::format("{} lacks the attribute {}", nameOf(label), attribute.name)});
            }
        }
    }

    /// One finding for each object, in its worst scan.
    void checkPointsInside() {
        const PointQuery query =
            queryLabels(project_, {}, [&](Label label) { return tracks_.contains(label); });
        const double margin = outsideMetres / now_.frame.metresPerUnit;
        std::map<std::pair<Label, std::uint32_t>, std::pair<std::uint64_t, Box>> outside;
        std::mutex mutex;
        progress_.begin("Checking boxes", query.nodes.size());
        forEachMatch(project_, query, progress_, [&](NodeAccess& node, const Slots& members) {
            std::pair<Label, std::uint32_t> last;
            const Cuboid* box = nullptr;
            Pose toBox;
            for (const std::uint32_t slot : members) {
                const std::pair key(node.labels().labels[slot], node.labels().scanAt(slot));
                if (std::exchange(last, key) != key) {
                    const BoxesByScan& track = *tracks_.at(key.first);
                    box = track.contains(key.second) ? &track.at(key.second).box : nullptr;
                    if (box != nullptr) toBox = inverseOf(box->pose);
                }
                const Vec3 position = node.geometry().position(slot);
                if (box == nullptr || grown(box->inside(), margin).contains(toBox * position)) continue;
                const std::lock_guard lock(mutex);
                ++outside[key].first;
                outside[key].second.extend(position);
            }
        });
        std::map<Label, Finding> worst;
        for (const auto& [key, points] : outside) {
            const auto [label, scan] = key;
            if (points.first <= worst[label].points) continue;
            worst[label] = {Kind::OutsideBox,
                            label,
                            points.first,
                            points.second,
                            scan,
                            scan,
                            fmt::format("{} has points outside its box in scan {}", nameOf(label), scan)};
        }
        for (auto& [label, finding] : worst) findings_.push_back(std::move(finding));
    }

    void checkOverlaps() {
        struct Placed {
            Label label;
            const Cuboid* box;
            Box bounds;
        };
        std::map<std::uint32_t, std::vector<Placed>> byScan;
        for (const auto& [label, track] : tracks_) {
            for (const auto& [scan, shown] : *track)
                byScan[scan].push_back({label, &shown.box, shown.box.bounds()});
        }
        const auto volume = [](const Placed& one) {
            return one.box->size.x * one.box->size.y * one.box->size.z;
        };
        std::set<std::pair<Label, Label>> reported;
        for (auto& [scan, boxes] : byScan) {
            std::ranges::stable_sort(boxes, {}, [](const Placed& one) { return one.bounds.min.x; });
            for (auto one = boxes.begin(); one != boxes.end(); ++one) {
                for (auto other = one + 1; other != boxes.end() && other->bounds.min.x < one->bounds.max.x;
                     ++other) {
                    const Box shared = one->bounds.intersection(other->bounds);
                    const std::pair<Label, Label> pair = std::minmax(one->label, other->label);
                    if (shared.empty() ||
                        sharedVolume(*one->box, *other->box) <=
                            mostOverlap * std::min(volume(*one), volume(*other)) ||
                        !reported.insert(pair).second)
                        continue;
                    findings_.push_back({Kind::BoxesOverlap, pair.first, pointsOf(pair.first, scan), shared,
                                         scan, scan,
                                         fmt::format("the boxes of {} and {} overlap in scan {}",
                                                     nameOf(pair.first), nameOf(pair.second), scan)});
                }
            }
        }
    }

    void checkJumps(Label label, const BoxesByScan& track, const std::vector<double>& times) {
        for (auto before = track.begin(), after = std::next(before); after != track.end();
             ++before, ++after) {
            const Cuboid &from = before->second.box, &to = after->second.box;
            const double seconds = times[after->first] - times[before->first];
            const double metres = (to.centre() - from.centre()).norm() * now_.frame.metresPerUnit;
            const double turn =
                std::acos(std::clamp(axisOf(from.pose, 0).dot(axisOf(to.pose, 0)), -1.0, 1.0));
            if (metres <= fastestMetresPerSecond * seconds && turn <= fastestRadiansPerSecond * seconds)
                continue;
            Box both = from.bounds();
            both.extend(to.bounds());
            findings_.push_back(
                {Kind::BoxJumps, label, pointsOf(label, after->first), both, before->first, after->first,
                 fmt::format("the box of {} moves {:.1f} m and turns {:.0f}° between scans {} and {}",
                             nameOf(label), metres, turn * 180 / std::numbers::pi, before->first,
                             after->first)});
        }
    }

    const Project& project_;
    Progress& progress_;
    Project::Snapshot now_;
    std::vector<ObjectTable::Record> objects_;
    std::map<Label, ObjectBoxes::Track> tracks_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> checkBoxesAndAttributes(const Project& project, Progress& progress) {
    return BoxChecker(project, progress).run();
}

}  // namespace stipple

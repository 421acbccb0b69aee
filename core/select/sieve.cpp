#include "core/select/sieve.h"

#include <algorithm>

#include "core/columns/columns.h"
#include "core/model/display.h"
#include "core/project/project.h"

namespace stipple {

Sieve::Sieve(Play play, const Project& project)
    : play_(std::move(play)),
      scans_(project.info().scans),
      box_(play_.box()),
      discards_(play_.states.uses(PointState::Discard)) {
    if (play_.section) std::ranges::copy(play_.section->sides(), std::back_inserter(sides_));
    if (play_.fields.empty() && !play_.usesGround()) return;
    Columns& columns = project.derived<Columns>();
    for (const auto& [name, wanted] : play_.fields) columnTests_.push_back({columns.find(name), wanted});
    if (play_.withoutGround) columnTests_.push_back({columns.derived(column::ground), {0, 0}});
    if (play_.onlyGround) columnTests_.push_back({columns.derived(column::ground), {1, 1}});
    if (play_.aboveGround) columnTests_.push_back({columns.derived(column::aboveGround), *play_.aboveGround});
}

Overlap Sieve::overlap(const Segment& segment, const Node& node) const {
    if (play_.window.countWithin(node.firstScan, node.lastScan) == 0) return Overlap::None;
    Overlap least = play_.range ? rangeOverlap(node) : Overlap::All;
    if (!columnTests_.empty()) least = std::min(least, Overlap::Part);
    if (box_) {
        const Box box = snapToGrid(*box_, segment.header.step);
        if (box.intersection(node.bounds).empty()) return Overlap::None;
        if (!box.contains(node.bounds)) least = std::min(least, Overlap::Part);
    }
    for (const Plane& side : sides_) {
        if (side.maxOver(node.bounds) < 0) return Overlap::None;
        if (side.minOver(node.bounds) < 0) least = std::min(least, Overlap::Part);
    }
    return least;
}

Overlap Sieve::rangeOverlap(const Node& node) const {
    Box sensors;
    for (std::uint32_t scan = node.firstScan; scan <= node.lastScan; ++scan) {
        if (play_.window.contains(scan)) sensors.extend(scans_[scan].pose.origin());
    }
    const double nearest = sensors.distanceTo(node.bounds);
    Vec3 farthest;
    for (int axis = 0; axis < 3; ++axis) {
        farthest[axis] =
            std::max(node.bounds.max[axis] - sensors.min[axis], sensors.max[axis] - node.bounds.min[axis]);
    }
    if (nearest > play_.range->high || farthest.norm() < play_.range->low) return Overlap::None;
    return nearest >= play_.range->low && farthest.norm() <= play_.range->high ? Overlap::All : Overlap::Part;
}

void Sieve::applyStates(const NodeLabels& labels, Slots& members) const {
    if (!discards_) return;
    std::optional<Label> last;
    bool discarded = false;
    std::erase_if(members, [&](std::uint32_t slot) {
        if (last != labels.labels[slot]) {
            last = labels.labels[slot];
            discarded = play_.states.of(*last) == PointState::Discard;
        }
        return discarded;
    });
}

void Sieve::applyBox(const NodeGeometry& geometry, Slots& members) const {
    if (!box_) return;
    const Box grid = geometry.toGrid(*box_);
    std::erase_if(members, [&](std::uint32_t slot) { return !grid.contains(geometry.gridPosition(slot)); });
}

void Sieve::applyFurther(const NodeGeometry& geometry, const NodeLabels& labels, Slots& members) const {
    for (const Plane& side : sides_) {
        std::erase_if(members, [&](std::uint32_t slot) { return side.at(geometry.position(slot)) < 0; });
    }
    if (!play_.range) return;
    std::size_t kept = 0;
    auto run = labels.runs.begin();
    for (const std::uint32_t slot : members) {
        while (slot >= run->range.end) ++run;
        const double distance = (geometry.position(slot) - scans_[run->scan].pose.origin()).norm();
        members[kept] = slot;
        kept += static_cast<std::size_t>(distance >= play_.range->low && distance <= play_.range->high);
    }
    members.resize(kept);
}

void Sieve::applyColumns(NodeAccess& node, Slots& members) const {
    for (const ColumnTest& test : columnTests_) test.column->keepWithin(node, test.wanted, members);
}

}  // namespace stipple

#include "core/review/clusters.h"

#include <algorithm>
#include <set>

#include "core/project/project.h"

namespace stipple {

double touchingDistance(const Project& project) {
    if (project.info().kind == SourceKind::Drive) return 0.2 / project.frame().metresPerUnit;
    // The median leaf is not swayed by stray points, as the cloud's bounds would be.
    std::vector<double> spacings;
    const auto forest = project.forest();
    for (const auto& segment : forest->segments) {
        for (const Node& node : segment->nodes) {
            if (node.children == 0 && node.spacing() > 0) spacings.push_back(node.spacing());
        }
    }
    if (spacings.empty()) return 1;
    std::ranges::sort(spacings);
    return 2 * spacings[spacings.size() / 2];
}

std::size_t ClusterGrid::CellHash::operator()(const Cell& cell) const noexcept {
    return static_cast<std::size_t>(cell[0]) + 73'856'093 * static_cast<std::size_t>(cell[1]) +
           19'349'663'011 * static_cast<std::size_t>(cell[2]);
}

void ClusterGrid::add(const Vec3& position, std::uint64_t tag, std::uint32_t scan) {
    Cell cell{};
    for (int axis = 0; axis < 3; ++axis) {
        if (entries_.empty()) origin_[axis] = std::floor(position[axis] / cellSize_) * cellSize_;
        cell[axis] = static_cast<std::int32_t>(
            std::clamp(std::floor((position[axis] - origin_[axis]) / cellSize_), -2e9, 2e9));
    }
    if (lastEntry_ == none || entries_[lastEntry_].cell != cell || entries_[lastEntry_].tag != tag) {
        std::uint32_t& first = firstInCell_.try_emplace(cell, none).first->second;
        lastEntry_ = first;
        while (lastEntry_ != none && entries_[lastEntry_].tag != tag)
            lastEntry_ = entries_[lastEntry_].nextInCell;
        if (lastEntry_ == none) {
            entries_.push_back({.cell = cell, .tag = tag, .nextInCell = first});
            lastEntry_ = first = static_cast<std::uint32_t>(entries_.size() - 1);
        }
    }
    Entry& entry = entries_[lastEntry_];
    ++entry.points;
    entry.firstScan = std::min(entry.firstScan, scan);
    entry.lastScan = std::max(entry.lastScan, scan);
}

template <typename Visit>
void ClusterGrid::forEachEntryNear(const Cell& cell, Visit visit) const {
    for (int offset = 0; offset < 27; ++offset) {
        const auto found = firstInCell_.find(
            {cell[0] + offset % 3 - 1, cell[1] + offset / 3 % 3 - 1, cell[2] + offset / 9 - 1});
        if (found == firstInCell_.end()) continue;
        for (std::uint32_t entry = found->second; entry != none; entry = entries_[entry].nextInCell)
            visit(entry);
    }
}

std::vector<Cluster> ClusterGrid::clusters() const {
    std::vector<Cluster> clusters;
    std::vector<bool> taken(entries_.size());
    for (std::uint32_t seed = 0; seed < entries_.size(); ++seed) {
        if (taken[seed]) continue;
        taken[seed] = true;
        Cluster cluster{.tag = entries_[seed].tag, .entries = {seed}};
        for (std::size_t next = 0; next < cluster.entries.size(); ++next) {
            const Entry& entry = entries_[cluster.entries[next]];
            const Vec3 corner =
                origin_ + Vec3{1.0 * entry.cell[0], 1.0 * entry.cell[1], 1.0 * entry.cell[2]} * cellSize_;
            cluster.bounds.extend(Box{corner, corner + Vec3{cellSize_, cellSize_, cellSize_}});
            cluster.points += entry.points;
            cluster.firstScan = std::min(cluster.firstScan, entry.firstScan);
            cluster.lastScan = std::max(cluster.lastScan, entry.lastScan);
            forEachEntryNear(entry.cell, [&](std::uint32_t other) {
                if (taken[other] || entries_[other].tag != cluster.tag) return;
                taken[other] = true;
                cluster.entries.push_back(other);
            });
        }
        clusters.push_back(std::move(cluster));
    }
    return clusters;
}

std::map<std::uint64_t, std::uint64_t> ClusterGrid::surroundings(const Cluster& cluster) const {
    std::set<std::uint32_t> seen;
    std::map<std::uint64_t, std::uint64_t> points;
    for (const std::uint32_t own : cluster.entries) {
        forEachEntryNear(entries_[own].cell, [&](std::uint32_t other) {
            if (entries_[other].tag != cluster.tag && seen.insert(other).second)
                points[entries_[other].tag] += entries_[other].points;
        });
    }
    return points;
}

}  // namespace stipple

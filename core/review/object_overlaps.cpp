#include "core/review/object_overlaps.h"

#include <algorithm>

namespace stipple {

void ObjectOverlaps::add(std::uint32_t scan, Label first, Label second, std::uint64_t points) {
    if (instanceOf(first) != 0) first_[first][scan] += points;
    if (instanceOf(second) != 0) second_[second][scan] += points;
    if (instanceOf(first) != 0 && instanceOf(second) != 0 && classOf(first) == classOf(second))
        shared_[{first, second}][scan] += points;
}

std::vector<ObjectOverlap> ObjectOverlaps::list() const {
    std::vector<ObjectOverlap> overlaps;
    for (const auto& [labels, shared] : shared_) {
        ObjectOverlap overlap{labels.first, labels.second};
        for (const auto& [scan, points] : shared) overlap.shared += points;
        overlap.scan = std::ranges::max_element(shared, {}, &PointsByScan::value_type::second)->first;
        const PointsByScan& second = second_.at(labels.second);
        for (const auto& [scan, points] : first_.at(labels.first)) {
            if (!second.contains(scan)) continue;
            overlap.firstPoints += points;
            overlap.secondPoints += second.at(scan);
        }
        if (5 * overlap.shared >= std::min(overlap.firstPoints, overlap.secondPoints))
            overlaps.push_back(overlap);
    }
    return overlaps;
}

}  // namespace stipple

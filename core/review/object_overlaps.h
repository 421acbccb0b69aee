#pragma once

#include <map>
#include <vector>

#include "core/review/compare.h"

namespace stipple {

/// Two objects of one class, from two labellings of the same points. The counts are of the scans that have
/// both.
struct ObjectOverlap {
    Label first = 0, second = 0;
    std::uint64_t shared = 0, firstPoints = 0, secondPoints = 0;
    /// Where they share the most.
    std::uint32_t scan = 0;

    /// Each has most of its points in the other.
    bool isOneObject() const { return 2 * shared > std::max(firstPoints, secondPoints); }
};

class ObjectOverlaps {
public:
    /// A scan may come in parts.
    void add(std::uint32_t scan, Label first, Label second, std::uint64_t points);
    /// Those that share a fifth of the smaller one or more. Less is a stray stroke.
    std::vector<ObjectOverlap> list() const;

private:
    using PointsByScan = std::map<std::uint32_t, std::uint64_t>;

    std::map<Label, PointsByScan> first_, second_;
    std::map<std::pair<Label, Label>, PointsByScan> shared_;
};

}  // namespace stipple

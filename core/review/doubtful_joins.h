#pragma once

// Two objects that a merge nearly took for one. The project keeps them, as the points that they shared are
// gone once each has one label, and the checks report them while both objects last.

#include <compare>
#include <set>

#include "core/project/entries.h"

namespace stipple {

struct DoubtfulJoin {
    /// The lower label first.
    Label first = 0, second = 0;
    std::uint32_t scan = 0;

    static DoubtfulJoin of(Label one, Label other, std::uint32_t scan) {
        return {std::min(one, other), std::max(one, other), scan};
    }
    bool operator<(const DoubtfulJoin& other) const {
        return std::pair(first, second) < std::pair(other.first, other.second);
    }
};

/// Collecting works all of its own out again, so those of merges are kept apart.
enum class JoinedBy { Merge, Collecting };

std::set<DoubtfulJoin> doubtfulJoinsOf(const Project& project, JoinedBy by);
Entry entryOf(const std::set<DoubtfulJoin>& joins, JoinedBy by, const ProjectInfo& info);

}  // namespace stipple

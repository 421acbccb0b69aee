#pragma once

#include <cstdint>
#include <functional>

#include "core/learn/moments.h"
#include "core/spatial/groups.h"

namespace stipple {

/// The occupied cubes of a lattice, in the order of x, then y, then z.
class Lattice {
public:
    /// Coordinates must lie within this many sides of the origin.
    static constexpr double reach = 1'000'000;

    /// Of cubes with a side of 1, round `count` members.
    Lattice(std::size_t count, const std::function<Vec3(std::size_t)>& positionOf);
    /// Of cubes twice as wide, whose members are these cubes.
    Lattice coarser() const;

    std::size_t size() const { return keys_.size(); }
    const std::vector<int>& cellOf() const { return cellOf_; }
    const Groups& members() const { return members_; }

    /// Calls `visit` on all cores with each cube's number and the sum of `cells` over the 3 x 3 x 3 round it.
    void forEachWindow(std::span<const Moments> cells,
                       const std::function<void(std::size_t, const Moments&)>& visit) const;

private:
    explicit Lattice(std::span<const std::uint64_t> keyOfMember);

    std::vector<std::uint64_t> keys_;
    std::vector<int> cellOf_;
    Groups members_;
};

}  // namespace stipple

#pragma once

#include <array>
#include <span>

#include "core/model/geometry.h"

namespace stipple {

/// What is known of a point beside its place. A trait that the source lacks is zero.
namespace trait {
enum : std::size_t {
    Intensity,
    IntensitySquared,
    /// In scans, from the first that is being studied.
    Time,
    TimeSquared,
    /// Above the ground, in voxels.
    Height,
    Ground,
    /// The logarithm of the distance from the sensor.
    Range,
    /// Against the points recorded just before and after: how far it lies off their line, how its intensity
    /// differs, and how far apart they are for the range. Poses play no part, so they tell grass from asphalt
    /// however the scans smear.
    Jitter,
    Flicker,
    Stride,
    /// The step in the ground along its scan line, which shows kerbs of two centimetres.
    Step,
    Brightness,
    Greenness,
    Warmth,
    /// Its return number over the number of returns of its pulse, and that number.
    ReturnShare,
    Returns,
    Count
};
}  // namespace trait
using Traits = std::array<float, trait::Count>;

/// Weighted sums over some points, from which their shape and their mean traits follow.
struct Moments {
    double weight = 0;
    Vec3 sum;
    /// xx, xy, xz, yy, yz and zz.
    std::array<double, 6> products{};
    Traits traits{};
    float lowest = std::numeric_limits<float>::max();
    float highest = std::numeric_limits<float>::lowest();

    static Moments ofPoint(const Vec3& at, const Traits& traits) {
        return {1,
                at,
                {at.x * at.x, at.x * at.y, at.x * at.z, at.y * at.y, at.y * at.z, at.z * at.z},
                traits,
                static_cast<float>(at.z),
                static_cast<float>(at.z)};
    }
    void add(const Moments& other) {
        weight += other.weight;
        sum = sum + other.sum;
        for (std::size_t each = 0; each < products.size(); ++each) products[each] += other.products[each];
        for (std::size_t each = 0; each < traits.size(); ++each) traits[each] += other.traits[each];
        lowest = std::min(lowest, other.lowest);
        highest = std::max(highest, other.highest);
    }
    void scale(double factor);

    Vec3 centre() const { return sum * (1 / weight); }
    float mean(std::size_t which) const { return traits[which] / static_cast<float>(weight); }
    /// The standard deviation of a trait whose square is the next one.
    float spread(std::size_t which) const;
};

Moments sumOf(std::span<const Moments> all, std::span<const int> members);

/// How some points look together.
struct Look {
    enum : std::size_t {
        /// Of the points along their principal axes: the least spread, and the two lesser over the greatest.
        Thickness,
        Scatter,
        Breadth,
        /// How far the normal is from the vertical, and how near the longest axis is to it.
        Tilt,
        Upright,
        Density,
        Tallness,
        IntensitySpread,
        /// Small on a moving thing, which only one scan sees in each place.
        TimeSpread,
        /// The means of the chosen traits follow.
        FirstMean,
        Most = 18
    };

    Look() = default;
    Look(const Moments& moments, std::span<const std::size_t> averaged);

    std::array<float, 3> centre{};
    /// Upward.
    std::array<float, 3> normal{};
    std::array<float, Most> values{};
};

/// A logarithm that passes through zero. Trees cut a range at random, so it gives small values their share.
inline float compressed(double value) {
    return std::copysign(std::log(1 + static_cast<float>(std::abs(value))), static_cast<float>(value));
}

}  // namespace stipple

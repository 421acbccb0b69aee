#pragma once

// One rigid box through time, from points that show only some of its sides.
//
// 1. Each scan scores every heading by how closely its points hug two sides of their rectangle, and the
//    smoothest good path through those scores is the track's heading.
// 2. The size is the likeliest one, given the most that the scans have seen of it and the class's usual size.
// 3. The sides that face the sensor are where they were seen, so the box grows away from the sensor. Each
//    scan's centre is then drawn toward its neighbours' by as much as it is uncertain.
//
// Lengths are in metres, with z up.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/cuboid.h"

namespace stipple {

/// An object in one scan.
struct TrackSighting {
    /// In seconds, ascending.
    double time = 0;
    /// At least one.
    std::vector<Vec3> points;
    /// The height of the ground under them.
    double ground = 0;
    /// None for a cloud that has no one viewpoint.
    std::optional<Vec3> sensor;
};

struct TrackHints {
    /// Length, width and height, where the class has usual ones.
    std::optional<Vec3> usualSize;
    /// A size that the user has given the object in some scan.
    std::optional<Vec3> size;
    /// The scans share one frame, so an object that stands still stays in place.
    bool posed = true;
};

/// By words in a class's name, such as "car" in "moving-car" or "vehicle.car".
std::optional<Vec3> usualSizeOf(const std::string& className);

/// One for each sighting.
std::vector<Cuboid> fitTrack(std::span<const TrackSighting> sightings, const TrackHints& hints);

}  // namespace stipple

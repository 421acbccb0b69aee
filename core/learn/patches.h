#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/learn/moments.h"
#include "core/learn/patch_graph.h"

namespace stipple {

/// Points for the learner to study, with no labels. Lengths are in voxels, and z is up.
struct StudyInput {
    /// Within Lattice::reach of the origin.
    std::vector<Vec3> positions;
    /// Threads call it at once.
    std::function<Traits(std::size_t point)> traitsOf;
    /// Where the origin lies in a frame that all studies of the project share.
    Vec3 origin;
    /// Positive to the left of the sensor's way through the study. Zero for a cloud.
    Plane wayside;
    /// The traits that the source has, beside intensity and height. All studies of a project have the same.
    bool hasOrder = false;
    bool hasColour = false;
    bool hasReturns = false;
};

/// Points cut into small patches that cross no edge. A patch is what the learner gives a class to.
struct Patches {
    Patches() = default;
    /// There must be a point. `progress` only cancels.
    Patches(const StudyInput& input, const Progress& progress);

    std::size_t size() const { return points.size(); }
    std::span<const float> featuresOf(std::size_t patch) const {
        return std::span(features).subspan(patch * width, width);
    }

    std::vector<int> ofPoint;
    /// How many each has.
    std::vector<int> points;
    /// A row of `width` for each patch.
    std::vector<float> features;
    std::size_t width = 0;
    PatchGraph graph;
    /// Patches with the same number lie together and look alike.
    std::vector<int> stretchOf;
};

}  // namespace stipple

#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/model/geometry.h"
#include "core/spatial/groups.h"

namespace stipple {

/// A few numbers for a patch, scaled so that a distance of 1 between two of them is a plain edge.
using Texture = std::array<float, 8>;

float squaredDistance(const Texture& first, const Texture& second);

/// Links each patch both ways to its nearest others.
struct PatchGraph {
    struct Link {
        int to = 0;
        /// From 0 to 1. The first falls with distance, and the second also across an edge.
        float nearness = 0;
        float likeness = 0;
    };

    PatchGraph() = default;
    /// The centres are in voxels.
    PatchGraph(std::span<const Vec3> centres, std::span<const Texture> textures);

    std::span<const Link> from(std::size_t patch) const {
        return std::span(links).subspan(starts[patch], starts[patch + 1] - starts[patch]);
    }

    std::vector<std::size_t> starts{0};
    std::vector<Link> links;
};

/// The patches, shared out among numbered parts.
struct Grouping {
    /// From any name for each patch's part that is below the number of patches.
    explicit Grouping(std::vector<int> names);

    std::vector<int> partOf;
    Groups members;
};

/// Ever coarser partitions into stretches of one texture, such as a lawn or a wall.
std::vector<Grouping> stretchesOf(const PatchGraph& graph, std::span<const Texture> textures);

}  // namespace stipple

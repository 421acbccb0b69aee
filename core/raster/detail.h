#pragma once

#include <cstdint>
#include <vector>

#include "core/model/camera.h"
#include "core/select/sieve.h"

namespace stipple {

class NodeCache;

/// The nodes that a view needs.
struct Detail {
    struct Choice {
        NodeId node = 0;
        /// Its parent's place among the choices; a root's is its own.
        std::size_t parent = 0;
        /// In pixels, the gaps that the picture would have without it.
        double gap = 0;
        /// In world units, between its points and its parent's together.
        double spacing = 0;
        /// How much further apart the scan window leaves its points.
        double thinning = 1;
    };

    /// Widest gap first, and a parent before its children.
    std::vector<Choice> choices;
    /// In pixels, the widest gap that the limits left. Zero when they left none.
    double gapLeft = 0;
};

struct DetailLimits {
    double points = infinity;
    /// Of the node cache.
    double cacheShare = infinity;
    /// Also descend where a pixel already has a point: a sample may have missed the few points that matter.
    bool finerThanPixels = false;
};

/// Descends all trees together, always into the node that fills the widest gap on screen. It reads nothing.
Detail chooseDetail(const Forest& forest, const NodeCache& cache, const Camera& camera, const Sieve& sieve,
                    const DetailLimits& limits);

}  // namespace stipple

#pragma once

// Whether an object is only partly labelled. Its rest is the unlabelled points that hang together with it,
// above its lowest part so that the ground does not count, and that end nearby, as a wall or a hedge would
// not.

#include <span>

#include "core/review/clusters.h"
#include "core/select/point_query.h"

namespace stipple {

struct RestProbe {
    Label label = 0;
    /// Where its points are taken from, and where its rest is looked for: the same scan, or the next that
    /// lacks it.
    std::uint32_t scan = 0, restScan = 0;
    /// Round the object's points.
    Box bounds;
};

struct UnlabelledRest {
    Selection points;
    /// Round those and the object's.
    Box bounds;
};

/// One for each probe, with no points where too few are left to matter. It reads only those nodes, on this
/// thread.
std::vector<UnlabelledRest> findUnlabelledRests(const Project& project, std::span<const NodeId> nodes,
                                                std::span<const RestProbe> probes, double touching);

}  // namespace stipple

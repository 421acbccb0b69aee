#pragma once

#include "core/io/bags/recording.h"

namespace stipple {

/// How a bag says that its clouds' frame moves.
struct BagMotion {
    /// The frame that `motion` is in.
    std::string fixed;
    Motion motion;
    /// For a message, such as "TF (velodyne in map)".
    std::string origin;
};

/// From TF, or from an odometry or pose topic where the options name one or TF shows no movement. Nothing if
/// the bag has neither. Throws Ambiguous where several topics could serve.
std::optional<BagMotion> findBagMotion(const Path& bag, const Recording& recording, const std::string& frame,
                                       const SourceOptions& options, std::vector<std::string>& warnings);

/// Whether the options leave the poses to the bag.
bool takesBagPoses(const SourceOptions& options);

}  // namespace stipple

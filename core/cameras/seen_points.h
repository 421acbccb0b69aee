#pragma once

// What a camera sees of the points in play: those that land on its picture, less those behind a nearer
// surface.

#include "core/cameras/camera_rig.h"
#include "core/select/point_query.h"

namespace stipple {

/// The play with only those of its scans that lie within `reach` scans of `scan`. With no poses to place the
/// others, that is the scan alone.
Play aroundScan(const Project& project, Play play, std::uint32_t scan, std::uint32_t reach);

/// Calls `visit` on all cores, for each node with points that are seen, but never twice at once for one node.
/// With a lens that bends, some may fall outside its image. `progress` only cancels.
void forEachSeen(const Project& project, const Lens& lens, const Play& play, const Progress& progress,
                 const std::function<void(NodeAccess&, const Slots&)>& visit);

}  // namespace stipple

#pragma once

#include <optional>

#include "core/select/depth_map.h"

namespace stipple {

/// What the camera sees in a rectangle of the screen. Points have gaps between them, so depth at one pixel
/// says little. A point is hidden when clearly nearer points surround it: a sparse car hides the wall behind
/// it, while a road seen at a grazing angle, which has nearer points on one side only, does not hide itself.
///
/// Any point hides across a gap of a few pixels. Close up, the gaps of a sparse surface are far wider than
/// that, so its points hide across a hand's breadth of the world. Those of a dense surface do not, since a
/// gap in it is a real hole.
class VisibleSurface {
public:
    VisibleSurface(const Project& project, const Projection& projection, const Play& play,
                   const PixelRect& rect, Progress& progress);

    /// For a point that lands in the rectangle.
    bool hides(const Vec3& point) const;

private:
    void findSparseCover(const Project& project, Play play, Progress& progress);
    /// How much nearer a point must be to hide across `reach` pixels at a depth.
    double clearance(int reach, double depth) const;

    Projection projection_;
    PixelRect rect_;
    /// In pixels: the widest gap across which any surface hides.
    int reach_;
    /// In world units: the widest gap across which a sparse surface hides.
    double widestGap_;
    /// In world units: nearer by less than this is the same surface's noise.
    double noise_;
    DepthMap nearest_;
    /// The depth beyond which a sparse surface hides each pixel. Absent when none is near enough.
    std::optional<DepthMap> sparseCover_;
};

}  // namespace stipple

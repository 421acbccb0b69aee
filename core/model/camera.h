#pragma once

#include <optional>

#include "core/model/geometry.h"

namespace stipple {

/// The largest width or height of a picture, in pixels.
inline constexpr int maxPictureSide = 16384;
inline constexpr std::size_t maxPicturePixels = std::size_t{8192} * 8192;

/// A continuous position in pixels.
struct Pixel {
    double x = 0, y = 0;

    bool operator==(const Pixel&) const = default;
};

/// How a calibrated camera differs from an ideal one.
struct Optics {
    /// From the picture's middle to where the line of sight meets it.
    Pixel shift;
    /// Pixels to the right for a step to the right, and for a step down, that would be one pixel down.
    double stretch = 1;
    double skew = 0;

    bool operator==(const Optics&) const = default;
};

struct Camera {
    Vec3 eye{0, 0, 1};
    Vec3 target;
    /// Need not be square to the view.
    Vec3 up{0, 1, 0};
    /// In device pixels. Pixel (0,0) is the top left corner.
    int width = 1;
    int height = 1;
    bool orthographic = false;
    /// Vertical, in degrees; for a perspective camera.
    double fieldOfView = 45;
    /// In world units; for an orthographic camera.
    double viewHeight = 1;
    Optics optics;
    /// The world's up, of unit length.
    Vec3 vertical{0, 0, 1};
    /// A unit along `vertical` is drawn this long, for heights in another unit than the plan's.
    double heightScale = 1;

    bool operator==(const Camera&) const = default;
};

/// A camera as four affine functions: a point lands on (x / w, y / w), and is in front where depth is
/// positive.
struct Projection {
    Plane x, y, w;
    /// The distance from the eye along the view direction.
    Plane depth;
    /// Pixels that one world unit covers where w is 1.
    double scale = 1;
    int width = 1;
    int height = 1;

    Pixel pixelOf(const Vec3& point) const { return {x.at(point) / w.at(point), y.at(point) / w.at(point)}; }
    bool onScreen(const Pixel& pixel) const {
        return pixel.x >= 0 && pixel.x < width && pixel.y >= 0 && pixel.y < height;
    }
    /// The lowest and highest position that the box lands on; nothing unless it is wholly in front of the
    /// eye.
    std::optional<std::array<Pixel, 2>> extentOf(const Box& box) const;
    /// The point that lands on `pixel` at the given depth.
    Vec3 unproject(const Pixel& pixel, double atDepth) const;
    /// The same projection of points given as origin + step * position.
    Projection inGrid(const Vec3& origin, double step) const;
};

/// For a focal length and a picture's height, both in pixels.
double fieldOfViewFor(double focalLength, double height);

/// Throws Error when there is none yet.
const Camera& requireCamera(const std::optional<Camera>& camera);

/// Throws Error for a camera that defines no view, such as one with its eye on its target.
Projection projectionOf(const Camera& camera);

/// The space in front of the eye that lands in a rectangle of the screen.
class Frustum {
public:
    Frustum(const Projection& projection, const Pixel& low, const Pixel& high);

    /// False only when no point of the box is inside.
    bool mayTouch(const Box& box) const;

private:
    std::array<Plane, 5> sides_;
};

}  // namespace stipple

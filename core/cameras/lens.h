#pragma once

// Tools, picking and drawing all take a pinhole camera. So a distorted image is straightened for the window,
// while colours, maps and rays go through the lens to the pixels as they were recorded.

#include <optional>
#include <string>
#include <vector>

#include "core/model/camera.h"
#include "core/model/picture.h"

namespace stipple {

/// OpenCV's two models. Both scale a radius by a ratio of polynomials in its square: for a fisheye that
/// radius is the angle from the axis, and otherwise its tangent.
struct Distortion {
    bool fisheye = false;
    std::array<double, 4> numerator{};
    std::array<double, 3> denominator{};
    std::array<double, 2> tangential{};

    bool operator==(const Distortion&) const = default;
};

/// By a model's name in ROS, Kalibr or COLMAP, with coefficients in OpenCV's order. Throws Error for another.
Distortion distortionNamed(const std::string& model, std::span<const double> coefficients);

/// A calibrated camera with its distortion, if it has any.
class Lens {
public:
    Lens() : Lens(Camera{}) {}
    /// `ideal` is the camera as it would be without distortion.
    explicit Lens(const Camera& ideal, const Distortion& distortion = {});

    const Camera& ideal() const { return ideal_; }
    bool bends() const { return bends_; }

    /// Nothing for a point in front of the lens that the image does not show.
    std::optional<Pixel> pixelOf(const Vec3& point) const;
    double depthOf(const Vec3& point) const { return projection_.depth.at(point); }
    /// Of unit length, in the world. For a lens that bends.
    Vec3 directionOf(const Pixel& pixel) const;

    /// A pinhole camera that shows the whole image, or of a fisheye's as much as a flat picture can.
    Camera straightened() const;
    /// The image as that camera would have taken it, with black where the lens saw nothing.
    Picture straighten(Picture image) const;
    /// Pinhole cameras that do not overlap, and together see all that the lens does.
    std::vector<Camera> views() const;

private:
    double bent(double radius) const;
    Pixel tangentialShift(const Pixel& place) const;
    /// These have directions to the right, down and forward.
    std::optional<Pixel> pixelAlong(const Vec3& direction) const;
    Vec3 ownDirection(const Pixel& pixel) const;
    /// The lowest and highest tangents to the right and down along the image's edge.
    Box tangentBounds() const;

    Camera ideal_;
    Projection projection_;
    Distortion distortion_;
    bool bends_;
    Vec3 right_, down_;
    Pixel centre_;
    /// Further out the polynomial turns back, and would lay far-off points over the image.
    double widestRadius_ = 0;
};

}  // namespace stipple

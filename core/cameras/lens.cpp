#include "core/cameras/lens.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

/// A flat picture shows up to 65 degrees from its axis; beyond that its middle would be too small to use.
constexpr double widestTangent = 2.145;
/// In radians: no fisheye sees further from its axis, and no other lens further than the second.
constexpr double widestFisheyeAngle = 2.35, widestAngle = 1.5;
constexpr std::uint32_t black = 0xff000000;

/// Bilinear.
std::uint32_t colourAt(const Picture& image, const Pixel& pixel) {
    const double x = std::max(pixel.x - 0.5, 0.0), y = std::max(pixel.y - 0.5, 0.0);
    const auto left = static_cast<int>(x), top = static_cast<int>(y);
    const auto mix = [](std::uint32_t from, std::uint32_t to, double share) {
        const auto weight = static_cast<std::uint32_t>(share * 256);
        const auto channels = [&](std::uint32_t mask) {
            return ((from & mask) * (256 - weight) + (to & mask) * weight) >> 8 & mask;
        };
        return channels(0xff00ff) | channels(0xff00);
    };
    const auto inRow = [&](int row) {
        const std::uint32_t* pixels = &image.pixels[static_cast<std::size_t>(row) * image.width];
        return mix(pixels[left], pixels[std::min(left + 1, image.width - 1)], x - left);
    };
    return black | mix(inRow(top), inRow(std::min(top + 1, image.height - 1)), y - top);
}

}  // namespace

Distortion distortionNamed(const std::string& model, std::span<const double> coefficients) {
    if (!std::ranges::all_of(coefficients, [](double value) { return std::isfinite(value); }))
        fail("the lens's distortion is not finite");
    const auto at = [&](std::size_t i) { return i < coefficients.size() ? coefficients[i] : 0; };
    const auto requireAtMost = [&](std::size_t count) {
        for (std::size_t i = count; i < coefficients.size(); ++i) {
            if (at(i) != 0)
                fail("the lens has {} coefficients, and only {} are modelled", coefficients.size(), count);
        }
    };
    const auto isAnyOf = [name = lowerCase(model)](std::initializer_list<const char*> names) {
        return std::ranges::count(names, name) > 0;
    };
    if (isAnyOf({"equidistant", "equi", "fisheye", "opencv_fisheye", "kannala_brandt"})) {
        requireAtMost(4);
        return {.fisheye = true, .numerator = {at(0), at(1), at(2), at(3)}};
    }
    if (!isAnyOf({"", "none", "pinhole", "simple_pinhole", "plumb_bob", "rational_polynomial", "radtan",
                  "radial-tangential", "brown_conrady", "opencv", "full_opencv", "radial",
                  "simple_radial"})) {
        fail("the lens model \"{}\" is unknown; Stipple has plumb_bob, rational_polynomial and equidistant",
             excerpt(model));
    }
    requireAtMost(8);
    return {.numerator = {at(0), at(1), at(4)},
            .denominator = {at(5), at(6), at(7)},
            .tangential = {at(2), at(3)}};
}

Lens::Lens(const Camera& ideal, const Distortion& distortion)
    : ideal_(ideal),
      projection_(projectionOf(ideal)),
      distortion_(distortion),
      bends_(distortion != Distortion{}),
      right_(normalised(cross(projection_.depth.normal, ideal.up))),
      down_(cross(projection_.depth.normal, right_)),
      centre_{ideal.width / 2.0 + ideal.optics.shift.x, ideal.height / 2.0 + ideal.optics.shift.y} {
    if (!bends_) return;
    constexpr double step = 0.004;
    for (int steps = 1; steps * step < (distortion.fisheye ? widestFisheyeAngle : widestAngle); ++steps) {
        const double radius = distortion.fisheye ? steps * step : std::tan(steps * step);
        if (!(bent(radius) > bent(widestRadius_))) break;
        widestRadius_ = radius;
    }
    if (widestRadius_ < 10 * step) fail("the lens's distortion folds its image over");
}

double Lens::bent(double radius) const {
    const double s = radius * radius;
    const auto& [k1, k2, k3, k4] = distortion_.numerator;
    const auto& [d1, d2, d3] = distortion_.denominator;
    return radius * (1 + s * (k1 + s * (k2 + s * (k3 + s * k4)))) / (1 + s * (d1 + s * (d2 + s * d3)));
}

Pixel Lens::tangentialShift(const Pixel& place) const {
    const auto& [p1, p2] = distortion_.tangential;
    const auto [x, y] = place;
    return {2 * p1 * x * y + p2 * (3 * x * x + y * y), p1 * (x * x + 3 * y * y) + 2 * p2 * x * y};
}

std::optional<Pixel> Lens::pixelAlong(const Vec3& direction) const {
    const double across = std::sqrt(direction.x * direction.x + direction.y * direction.y);
    if (direction.z <= 0 && (!distortion_.fisheye || across == 0)) return std::nullopt;
    const double radius = distortion_.fisheye ? std::atan2(across, direction.z) : across / direction.z;
    if (!(radius <= widestRadius_)) return std::nullopt;
    const Pixel outwards = across > 0 ? Pixel{direction.x / across, direction.y / across} : Pixel{};
    const Pixel shift = tangentialShift({outwards.x * radius, outwards.y * radius});
    const double x = outwards.x * bent(radius) + shift.x, y = outwards.y * bent(radius) + shift.y;
    const Pixel pixel{centre_.x + (x * ideal_.optics.stretch + y * ideal_.optics.skew) * projection_.scale,
                      centre_.y + y * projection_.scale};
    return projection_.onScreen(pixel) ? std::optional(pixel) : std::nullopt;
}

std::optional<Pixel> Lens::pixelOf(const Vec3& point) const {
    const Vec3 sight = point - ideal_.eye;
    if (bends_) return pixelAlong({sight.dot(right_), sight.dot(down_), sight.dot(projection_.depth.normal)});
    const Pixel pixel = projection_.pixelOf(point);
    return projection_.onScreen(pixel) ? std::optional(pixel) : std::nullopt;
}

Vec3 Lens::ownDirection(const Pixel& pixel) const {
    const double y = (pixel.y - centre_.y) / projection_.scale;
    const double x =
        ((pixel.x - centre_.x) / projection_.scale - y * ideal_.optics.skew) / ideal_.optics.stretch;
    // Newton's method on the radius, while the small tangential part is taken from the step before.
    constexpr double nudge = 1e-6, precision = 1e-10;
    double radius = 0;
    Pixel outwards;
    for (int step = 0; step < 40; ++step) {
        const Pixel shift = tangentialShift({outwards.x * radius, outwards.y * radius});
        const Pixel rest{x - shift.x, y - shift.y};
        const double wanted = std::sqrt(rest.x * rest.x + rest.y * rest.y);
        if (!(wanted > 0)) break;
        outwards = {rest.x / wanted, rest.y / wanted};
        const double now = bent(radius), slope = (now - bent(radius - nudge)) / nudge;
        const double next = radius + (wanted - now) / std::max(slope, nudge);
        // Where the curve is nearly flat, a full step would fly off.
        const double kept = std::clamp(next, radius / 2, (radius + widestRadius_) / 2);
        if (std::abs(kept - std::exchange(radius, kept)) < precision) break;
    }
    if (!distortion_.fisheye) return normalised({outwards.x * radius, outwards.y * radius, 1});
    return {outwards.x * std::sin(radius), outwards.y * std::sin(radius), std::cos(radius)};
}

Vec3 Lens::directionOf(const Pixel& pixel) const {
    const Vec3 own = ownDirection(pixel);
    return right_ * own.x + down_ * own.y + projection_.depth.normal * own.z;
}

Box Lens::tangentBounds() const {
    constexpr int steps = 16;
    Box bounds;
    for (int step = 0; step <= steps; ++step) {
        const double width = ideal_.width, height = ideal_.height, x = width * step / steps,
                     y = height * step / steps;
        for (const Pixel& edge : {Pixel{x, 0}, Pixel{x, height}, Pixel{0, y}, Pixel{width, y}}) {
            const Vec3 direction = ownDirection(edge);
            bounds.extend(direction * (1 / std::max(direction.z, 1e-3)));
        }
    }
    return grown(bounds, 1 / projection_.scale);
}

Camera Lens::straightened() const {
    if (!bends_) return ideal_;
    const Box bounds = tangentBounds().intersection(grown({{}, {}}, widestTangent));
    const Vec3 size = bounds.size();
    if (!(size.x > 0 && size.y > 0)) fail("the lens's axis lies too far outside its image");
    // As sharp as the image's middle, unless that would take several times its pixels.
    const double mostPixels = std::min(3.0 * ideal_.width * ideal_.height, 0.9 * maxPicturePixels);
    const double focal = std::min({projection_.scale, std::sqrt(mostPixels / (size.x * size.y)),
                                   (maxPictureSide - 1) / std::max(size.x, size.y)});
    Camera flat = ideal_;
    flat.width = static_cast<int>(std::ceil(size.x * focal));
    flat.height = static_cast<int>(std::ceil(size.y * focal));
    flat.fieldOfView = fieldOfViewFor(focal, flat.height);
    flat.optics = {.shift = {-bounds.centre().x * focal, -bounds.centre().y * focal}};
    return flat;
}

Picture Lens::straighten(Picture image) const {
    if (!bends_) return image;
    const Camera camera = straightened();
    const double focal = projectionOf(camera).scale;
    const Pixel centre{camera.width / 2.0 + camera.optics.shift.x,
                       camera.height / 2.0 + camera.optics.shift.y};
    Picture flat{camera.width, camera.height};
    flat.pixels.resize(static_cast<std::size_t>(flat.width) * flat.height);
    parallelFor(flat.height, [&](std::size_t row) {
        for (int column = 0; column < flat.width; ++column) {
            const auto pixel = pixelAlong({column + 0.5 - centre.x, row + 0.5 - centre.y, focal});
            flat.pixels[row * flat.width + column] = pixel ? colourAt(image, *pixel) : black;
        }
    });
    return flat;
}

std::vector<Camera> Lens::views() const {
    if (!bends_) return {ideal_};
    const Box bounds = tangentBounds();
    if (std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y}) <= widestTangent)
        return {straightened()};
    // Five faces of a cube.
    const Vec3& forward = projection_.depth.normal;
    const auto side = static_cast<int>(std::clamp(2 * projection_.scale, 16.0, 4096.0));
    std::vector<Camera> faces;
    for (const Vec3& sight : {forward, right_, right_ * -1, down_, down_ * -1}) {
        faces.push_back({.eye = ideal_.eye,
                         .target = ideal_.eye + sight,
                         .up = faces.empty() ? down_ : forward,
                         .width = side,
                         .height = side,
                         .fieldOfView = 90});
    }
    return faces;
}

}  // namespace stipple

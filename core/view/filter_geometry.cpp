#include "core/view/filter_geometry.h"

#include "core/view/navigation.h"
#include "core/view/trajectory.h"
#include "core/view/upright.h"

namespace stipple {
namespace {

Vec3 centreOf(const Box& box, const BoxFace& face) {
    Vec3 centre = box.centre();
    centre[face.axis] = (face.high ? box.max : box.min)[face.axis];
    return centre;
}

Vec3 acrossOf(const Section& section) {
    return normalised(cross(section.vertical, section.to - section.from));
}

}  // namespace

Vec3 sightThrough(const Projection& projection, const Pixel& pixel) {
    const Vec3 sight = projection.unproject(pixel, 2) - projection.unproject(pixel, 1);
    return sight * (1 / sight.norm());
}

std::optional<Pixel> handleOf(const Box& box, const BoxFace& face, const Projection& projection) {
    if (box.empty() || !(projection.depth.at(centreOf(box, face)) > 0)) return std::nullopt;
    const Pixel pixel = projection.pixelOf(centreOf(box, face));
    return std::abs(sightThrough(projection, pixel)[face.axis]) < 0.97 ? std::optional(pixel) : std::nullopt;
}

std::optional<BoxFace> handleAt(const Box& box, const Projection& projection, const Pixel& pixel,
                                double radius) {
    std::optional<BoxFace> nearest;
    for (const BoxFace& face : boxFaces) {
        const auto handle = handleOf(box, face, projection);
        if (!handle || distanceBetween(*handle, pixel) > radius) continue;
        radius = distanceBetween(*handle, pixel);
        nearest = face;
    }
    return nearest;
}

double dragFace(const Box& box, const BoxFace& face, const Projection& projection, const Pixel& pixel) {
    // The closest approach of the face's axis to the line of sight through the pixel.
    const Vec3 centre = centreOf(box, face);
    const Vec3 sight = sightThrough(projection, pixel);
    const Vec3 apart = projection.unproject(pixel, 1) - centre;
    const double cosine = sight[face.axis];
    const double place = centre[face.axis] +
                         (apart[face.axis] - cosine * apart.dot(sight)) / std::max(1 - cosine * cosine, 1e-6);
    return face.high ? std::max(place, box.min[face.axis]) : std::min(place, box.max[face.axis]);
}

Box clipRound(std::span<const Pixel> corners, const Camera& camera, double level) {
    const Projection projection = projectionOf(camera);
    const Vec3 sight = projection.depth.normal;
    const int upAxis = axisOf(camera.vertical);
    const int one = (upAxis + 1) % 3;
    const int other = (upAxis + 2) % 3;
    const int free = std::abs(sight[upAxis]) > 0.3 * sight.norm()    ? upAxis
                     : std::abs(sight[other]) > std::abs(sight[one]) ? other
                                                                     : one;
    Box box;
    for (const Pixel& corner : corners) {
        box.extend(free == upAxis ? pointOnLevel(camera, corner, level)
                                  : projection.unproject(corner, projection.depth.at(camera.target)));
    }
    box.min[free] = -infinity;
    box.max[free] = infinity;
    return box;
}

Section shifted(const Section& section, double distance) {
    const Vec3 shift = acrossOf(section) * distance;
    return {section.from + shift, section.to + shift, section.width, section.vertical};
}

double lengthOf(const Section& section) {
    return cross(section.vertical, section.to - section.from).norm();
}

Section through(const Section& section, const Vec3& point) {
    return shifted(section, acrossOf(section).dot(point - section.from));
}

Camera planOf(const Camera& camera, const Section& section) {
    Camera plan = lookAt(camera, section);
    plan.viewHeight *= 1.3;
    plan.eye = plan.target + section.vertical * lengthOf(section);
    plan.up = acrossOf(section);
    return plan;
}

Camera lookAt(const Camera& camera, const Section& section) {
    const double length = lengthOf(section);
    Camera facing = camera;
    facing.orthographic = true;
    facing.viewHeight = 1.1 * length * camera.height / camera.width;
    facing.target = (section.from + section.to) * 0.5;
    facing.eye = facing.target - acrossOf(section) * length;
    facing.up = section.vertical;
    return facing;
}

double nudgeStep(const Camera& camera) {
    return roundLength(heightAtTarget(camera) / 200);
}

double roundLength(double wanted) {
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    return decade * (wanted >= 5 * decade ? 5 : wanted >= 2 * decade ? 2 : 1);
}

}  // namespace stipple

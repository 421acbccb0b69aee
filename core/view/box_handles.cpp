#include "core/view/box_handles.h"

namespace stipple {
namespace {

/// The least sine of the angle under which a box's floor can be dragged on.
constexpr double leastSteepness = 0.15;
/// Of a side, what one drag or nudge leaves of it at least.
constexpr double leastShare = 0.05;

/// The same projection of points in the pose's frame.
Projection inFrameOf(const Pose& pose, Projection projection) {
    for (Plane* plane : {&projection.x, &projection.y, &projection.w, &projection.depth}) {
        const Vec3 normal = plane->normal;
        *plane = {{normal.dot(axisOf(pose, 0)), normal.dot(axisOf(pose, 1)), normal.dot(axisOf(pose, 2))},
                  plane->at(pose.origin())};
    }
    return projection;
}

/// Where the line of sight passes the box's middle height, unless it is too level for that.
std::optional<Vec3> onMiddlePlane(const Projection& own, const Pixel& pixel) {
    const Vec3 sight = sightThrough(own, pixel), start = own.unproject(pixel, 1);
    if (std::abs(sight.z) < leastSteepness / 3) return std::nullopt;
    return start - sight * (start.z / sight.z);
}

bool looksDown(const Projection& own, const Pixel& pixel) {
    return std::abs(sightThrough(own, pixel).z) >= leastSteepness;
}

bool covers(const Box& box, const Projection& own, const Pixel& pixel) {
    const Vec3 sight = sightThrough(own, pixel), start = own.unproject(pixel, 0);
    double enters = 0, leaves = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = (box.min[axis] - start[axis]) / sight[axis],
                     high = (box.max[axis] - start[axis]) / sight[axis];
        enters = std::max(enters, std::min(low, high));
        leaves = std::min(leaves, std::max(low, high));
    }
    return enters <= leaves;
}

}  // namespace

std::vector<ScreenLine> projectEdges(const Box& box, const Pose& pose, const Projection& projection) {
    std::vector<ScreenLine> edges;
    for (int corner = 0; corner < 8; ++corner) {
        for (const int axis : {1, 2, 4}) {
            if (corner & axis) continue;
            if (const auto edge =
                    projectLine(projection, pose * box.corner(corner), pose * box.corner(corner | axis)))
                edges.push_back(*edge);
        }
    }
    return edges;
}

std::vector<ScreenLine> projectBox(const Cuboid& box, const Projection& projection) {
    std::vector<ScreenLine> lines = projectEdges(box.inside(), box.pose, projection);
    const Vec3 half = box.size * 0.5;
    for (const double side : {-half.y, half.y}) {
        if (const auto barb = projectLine(projection, box.pose * Vec3{half.x, 0, half.z},
                                          box.pose * Vec3{half.x - std::min(half.x, half.y), side, half.z}))
            lines.push_back(*barb);
    }
    return lines;
}

std::vector<BoxGrip> handlesOf(const Cuboid& box, const Projection& projection) {
    const Projection own = inFrameOf(box.pose, projection);
    std::vector<BoxGrip> handles;
    for (const BoxFace& face : boxFaces) {
        if (const auto pixel = handleOf(box.inside(), face, own))
            handles.push_back({BoxGrip::Kind::Face, face, *pixel});
    }
    const Vec3 ahead{box.size.x / 2 + 0.12 * box.inside().longestSide(), 0, 0};
    if (own.depth.at(ahead) > 0 && looksDown(own, own.pixelOf(ahead)))
        handles.push_back({BoxGrip::Kind::Turn, {}, own.pixelOf(ahead)});
    return handles;
}

std::optional<BoxGrip> gripAt(const Cuboid& box, const Projection& projection, const Pixel& pixel,
                              double radius) {
    std::optional<BoxGrip> grip;
    if (covers(box.inside(), inFrameOf(box.pose, projection), pixel)) grip.emplace();
    for (const BoxGrip& handle : handlesOf(box, projection)) {
        if (distanceBetween(handle.pixel, pixel) > radius) continue;
        radius = distanceBetween(handle.pixel, pixel);
        grip = handle;
    }
    if (grip) grip->pixel = pixel;
    return grip;
}

Cuboid dragged(const Cuboid& box, const BoxGrip& grip, const Projection& projection, const Pixel& to) {
    const Projection own = inFrameOf(box.pose, projection);
    if (grip.kind == BoxGrip::Kind::Face) {
        const auto [axis, high] = grip.face;
        const double moved =
            dragFace(box.inside(), grip.face, own, to) - dragFace(box.inside(), grip.face, own, grip.pixel);
        Vec3 size = box.size, shift;
        size[axis] = std::max(size[axis] + (high ? moved : -moved), leastShare * size[axis]);
        shift[axis] = (size[axis] - box.size[axis]) / (high ? 2 : -2);
        return {box.pose * shiftBy(shift), size};
    }
    if (grip.kind == BoxGrip::Kind::Move && !looksDown(own, grip.pixel)) {
        const double depth = own.depth.at({});
        return nudged(box, {own.unproject(to, depth) - own.unproject(grip.pixel, depth)});
    }
    const auto start = onMiddlePlane(own, grip.pixel), end = onMiddlePlane(own, to);
    if (!start || !end || own.depth.at(*end) <= 0) return box;
    if (grip.kind == BoxGrip::Kind::Move) return nudged(box, {*end - *start});
    return nudged(box, {.turn = std::atan2(end->y, end->x) - std::atan2(start->y, start->x)});
}

Cuboid nudged(const Cuboid& box, const BoxNudge& nudge) {
    Vec3 size;
    for (int axis = 0; axis < 3; ++axis)
        size[axis] = std::max(box.size[axis] + nudge.growth[axis], leastShare * box.size[axis]);
    return {
        box.pose * shiftBy(nudge.shift + Vec3{0, 0, (size.z - box.size.z) / 2}) * turnAbout(2, nudge.turn),
        size};
}

Camera cameraOn(const Camera& like, const Pose& box, const Box& room, StandardView view) {
    const Camera own{
        .width = like.width, .height = like.height, .orthographic = true, .heightScale = like.heightScale};
    Camera camera = fit(lookFrom(own, view), std::array{room});
    camera.eye = box * camera.eye;
    camera.target = box * camera.target;
    camera.up = box * camera.up - box.origin();
    camera.vertical = like.vertical;
    return camera;
}

}  // namespace stipple

// The only file that calls Embree.
#include "core/rays/mesh_tracer.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <optional>

#include "core/base/error.h"

namespace stipple {
namespace {

using Corners = std::array<Vec3, 3>;

/// Embree works in floats, on a copy of the scene that is moved and scaled into the unit cube. Its boxes are
/// grown by this, which is far more than that rounds them by.
constexpr double boxSlack = 4e-6;

Corners cornersOf(const Mesh& mesh, std::uint32_t triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
}

/// Shears space so that a ray runs from the origin along z, with z as its distance.
class RayFrame {
public:
    explicit RayFrame(const Ray& ray) : origin_(ray.origin) {
        for (const int axis : {0, 1}) {
            if (std::abs(ray.direction[axis]) > std::abs(ray.direction[along_])) along_ = axis;
        }
        const Vec3 direction = turned(ray.direction);
        shear_ = {direction.x / direction.z, direction.y / direction.z, 1 / direction.z};
    }

    /// Where the ray's line crosses the triangle. It does when an odd number of the edges pass to one side of
    /// it. Two triangles put the same question to the edge that they share, so no rounding lets a line slip
    /// between them or cross both.
    std::optional<double> distanceTo(const Corners& corners) const {
        const Corners seen{sheared(corners[0]), sheared(corners[1]), sheared(corners[2])};
        bool inside = false;
        double weights = 0;
        double weighted = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3* low = &seen[(corner + 1) % 3];
            const Vec3* high = &seen[(corner + 2) % 3];
            if (low->y > high->y) std::swap(low, high);
            const double area = low->x * high->y - low->y * high->x;
            inside ^= low->y <= 0 && high->y > 0 && area > 0;
            weights += std::abs(area);
            weighted += std::abs(area) * seen[corner].z;
        }
        if (!inside) return std::nullopt;
        // Exact for a triangle that stands square to the ray.
        const auto [nearest, farthest] = std::minmax({seen[0].z, seen[1].z, seen[2].z});
        return std::clamp(weighted / weights, nearest, farthest);
    }

private:
    Vec3 turned(const Vec3& v) const { return {v[(along_ + 1) % 3], v[(along_ + 2) % 3], v[along_]}; }
    Vec3 sheared(const Vec3& point) const {
        const Vec3 v = turned(point - origin_);
        return {v.x - shear_.x * v.z, v.y - shear_.y * v.z, v.z * shear_.z};
    }

    Vec3 origin_;
    int along_ = 2;
    Vec3 shear_;
};

/// Where a ray enters a box, by the slab test.
std::optional<double> entryInto(const Box& box, const Ray& ray) {
    double entry = 0;
    double exit = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        const double toLow = box.min[axis] - ray.origin[axis];
        const double toHigh = box.max[axis] - ray.origin[axis];
        if (ray.direction[axis] == 0) {
            if (toLow > 0 || toHigh < 0) return std::nullopt;
            continue;
        }
        const auto [in, out] = std::minmax({toLow / ray.direction[axis], toHigh / ray.direction[axis]});
        entry = std::max(entry, in);
        exit = std::min(exit, out);
    }
    return entry <= exit ? std::optional(entry) : std::nullopt;
}

RTCDevice sharedDevice() {
#ifdef STIPPLE_PLAIN_THREADS
    // ThreadSanitizer cannot follow Embree's own threads.
    static RTCDevice device = rtcNewDevice("threads=1");
#else
    static RTCDevice device = rtcNewDevice(nullptr);
#endif
    if (device == nullptr) fail("Embree cannot start on this processor");
    return device;
}

#if RTC_VERSION_MAJOR >= 4
using RayContext = RTCRayQueryContext;

void intersect(RTCScene scene, RayContext& context, RTCRayHit& query) {
    rtcInitRayQueryContext(&context);
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    rtcIntersect1(scene, &query, &arguments);
}
#else
using RayContext = RTCIntersectContext;

void intersect(RTCScene scene, RayContext& context, RTCRayHit& query) {
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &query);
}
#endif

}  // namespace

struct MeshTracer::Embree {
    /// Embree hands the context back to the callback, with whatever follows it.
    struct Trace : RayContext {
        RayFrame frame;
        double maxDistance;
        bool nearestOnly;
        /// How far along the ray Embree's copy of it starts.
        double start;
        Crossings found;
    };

    struct Probe {
        const Mesh& mesh;
        const Box& box;
        bool touched = false;
    };

    Embree(const Mesh& placed, const Box& bounds)
        : mesh(placed), centre(bounds.centre()), scale(1 / bounds.longestSide()) {
        RTCGeometry geometry = rtcNewGeometry(sharedDevice(), RTC_GEOMETRY_TYPE_USER);
        rtcSetGeometryUserPrimitiveCount(geometry, mesh.triangles.size());
        rtcSetGeometryUserData(geometry, this);
        rtcSetGeometryBoundsFunction(geometry, giveBox, nullptr);
        rtcSetGeometryIntersectFunction(geometry, testTriangle);
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene.get(), geometry);
        rtcReleaseGeometry(geometry);
        rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
        rtcCommitScene(scene.get());
        if (const RTCError error = rtcGetDeviceError(sharedDevice()); error != RTC_ERROR_NONE) {
            fail("Embree cannot take the mesh: {}",
                 error == RTC_ERROR_OUT_OF_MEMORY ? "out of memory" : "an internal error");
        }
    }

    std::array<float, 3> local(const Vec3& point, double shift = 0) const {
        const Vec3 moved = (point - centre) * scale;
        return {static_cast<float>(moved.x + shift), static_cast<float>(moved.y + shift),
                static_cast<float>(moved.z + shift)};
    }

    float localDistance(double distance) const {
        return static_cast<float>(std::min(distance * scale + boxSlack, 4.0));
    }

    static void giveBox(const RTCBoundsFunctionArguments* arguments) {
        const auto& self = *static_cast<const Embree*>(arguments->geometryUserPtr);
        const Box box = boundsOf(cornersOf(self.mesh, arguments->primID));
        const auto low = self.local(box.min, -boxSlack);
        const auto high = self.local(box.max, boxSlack);
        *arguments->bounds_o = {low[0], low[1], low[2], 0, high[0], high[1], high[2], 0};
    }

    static void testTriangle(const RTCIntersectFunctionNArguments* arguments) {
        const auto& self = *static_cast<const Embree*>(arguments->geometryUserPtr);
        auto& trace = *static_cast<Trace*>(arguments->context);
        const std::optional<double> distance =
            trace.frame.distanceTo(cornersOf(self.mesh, arguments->primID));
        if (!distance || !(*distance >= 0 && *distance <= trace.maxDistance)) return;
        ++trace.found.count;
        if (*distance >= trace.found.distance) return;
        trace.found.distance = *distance;
        trace.found.triangle = arguments->primID;
        if (trace.nearestOnly) {
            RTCRayN_tfar(RTCRayHitN_RayN(arguments->rayhit, 1), 1, 0) =
                self.localDistance(*distance - trace.start);
        }
    }

    static bool probeTriangle(RTCPointQueryFunctionArguments* arguments) {
        auto& probe = *static_cast<Probe*>(arguments->userPtr);
        const Corners corners = cornersOf(probe.mesh, arguments->primID);
        if (boundsOf(corners).intersection(probe.box).empty()) return false;
        const Plane plane{cross(corners[1] - corners[0], corners[2] - corners[0])};
        const Box fromCorner{probe.box.min - corners[0], probe.box.max - corners[0]};
        if (plane.minOver(fromCorner) > 0 || plane.maxOver(fromCorner) < 0) return false;
        // One is enough, and no radius ends the search.
        probe.touched = true;
        arguments->query->radius = 0;
        return true;
    }

    Box withSlack(const Box& box) const { return grown(box, boxSlack / scale); }

    Crossings trace(const Ray& ray, const Box& bounds, double maxDistance, bool nearestOnly) const {
        const std::optional<double> start = entryInto(withSlack(bounds), ray);
        if (!start || *start > maxDistance) return {};
        const auto [x, y, z] = local(ray.at(*start));
        // So far away that a double cannot tell where the ray meets the mesh.
        if (!(std::abs(x) + std::abs(y) + std::abs(z) < 3)) return {};
        Trace context{{}, RayFrame(ray), maxDistance, nearestOnly, *start};
        RTCRayHit query{.ray = {.org_x = x,
                                .org_y = y,
                                .org_z = z,
                                .dir_x = static_cast<float>(ray.direction.x),
                                .dir_y = static_cast<float>(ray.direction.y),
                                .dir_z = static_cast<float>(ray.direction.z),
                                .tfar = localDistance(maxDistance - *start),
                                .mask = ~0U},
                        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
        intersect(scene.get(), context, query);
        return context.found;
    }

    const Mesh& mesh;
    Vec3 centre;
    double scale;
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{rtcNewScene(sharedDevice()),
                                                                  rtcReleaseScene};
};

MeshTracer::MeshTracer(Mesh mesh, const Pose& placement) : mesh_(std::move(mesh)) {
    const auto row = [&](int first) {
        return Vec3{placement.rows[first], placement.rows[first + 1], placement.rows[first + 2]};
    };
    if (!std::isnormal(cross(row(0), row(4)).dot(row(8)))) fail("the transform flattens the mesh");
    for (Vec3& vertex : mesh_.vertices) {
        vertex = placement * vertex;
        if (!(vertex.norm() < 1e15)) fail("the mesh reaches further than 1e15 from the origin");
        bounds_.extend(vertex);
    }
    if (!(bounds_.longestSide() > 1e-15)) fail("the mesh has no size");
    embree_ = std::make_unique<Embree>(mesh_, bounds_);
}

MeshTracer::~MeshTracer() = default;

Vec3 MeshTracer::normalOf(std::uint32_t triangle) const {
    const Corners corners = cornersOf(mesh_, triangle);
    const Vec3 normal = normalised(cross(corners[1] - corners[0], corners[2] - corners[0]));
    return normal.finite() ? normal : Vec3{0, 0, 1};
}

Crossings MeshTracer::crossings(const Ray& ray, double maxDistance) const {
    return embree_->trace(ray, bounds_, maxDistance, false);
}

Crossings MeshTracer::nearest(const Ray& ray) const {
    return embree_->trace(ray, bounds_, infinity, true);
}

bool MeshTracer::mayTouch(const Box& box) const {
    const Box near = embree_->withSlack(box).intersection(embree_->withSlack(bounds_));
    if (near.empty()) return false;
    const auto [x, y, z] = embree_->local(near.centre());
    RTCPointQuery query{x, y, z, 0, embree_->localDistance(near.size().norm() / 2)};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    Embree::Probe probe{mesh_, near};
    rtcPointQuery(embree_->scene.get(), &query, &context, Embree::probeTriangle, &probe);
    return probe.touched;
}

}  // namespace stipple

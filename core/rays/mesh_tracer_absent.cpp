// For a build without VTK and Embree, in which no mesh can be read and so no tracer is made.
#include "core/base/error.h"
#include "core/rays/mesh_tracer.h"

namespace stipple {

struct MeshTracer::Embree {};

MeshTracer::MeshTracer(Mesh mesh, const Pose&) : mesh_(std::move(mesh)) {
    fail("this build has no meshes");
}

MeshTracer::~MeshTracer() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): the header is that of the real tracer.
Vec3 MeshTracer::normalOf(std::uint32_t) const {
    return {};
}

Crossings MeshTracer::crossings(const Ray&, double) const {
    return {};
}

Crossings MeshTracer::nearest(const Ray&) const {
    return {};
}

bool MeshTracer::mayTouch(const Box&) const {
    return false;
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace stipple

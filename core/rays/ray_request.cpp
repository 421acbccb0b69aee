#include "core/rays/ray_request.h"

#include "core/cameras/calibration.h"
#include "core/cameras/camera_rig.h"
#include "core/project/project.h"

namespace stipple {

CameraRays raysFor(const Project& project, const RayRequest& request) {
    if (request.single) return {std::span(&*request.single, 1), request.sampling};
    if (!request.frames.empty()) return {readFrames(request.frames), request.sampling};
    std::vector<Lens> lenses;
    for (const Shot& shot : CameraRig(project.info()).shots(request.images, request.camera))
        lenses.push_back(shot.lens);
    return {std::move(lenses), request.sampling};
}

}  // namespace stipple

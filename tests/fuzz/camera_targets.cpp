#include "core/cameras/calibration.h"
#include "core/rays/camera_rays.h"
#include "core/rays/mesh_file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/meshes.h"

namespace stipple::test {
namespace {

void castFrom(const std::vector<Lens>& lenses) {
    for (const Lens& lens : lenses) lens.views();
    const CameraRays rays(lenses, {RaySampling::Kind::Batch, 3});
    for (std::size_t ray = 0; ray < rays.size(); ++ray) rays(ray);
}

FuzzCases calibrationCases(const Path& folder) {
    writeFile(folder / "calib.txt",
              "P2: 7 0 6 1 0 7 1 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\nTr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
    writeFile(folder / "front.json",
              R"({"distortion":[-0.2,0.1,0.01,0,0],)"
              R"("intrinsic":[9,0,5,0,9,5,0,0,1],"extrinsic":[0,-1,0,1,0,0,-1,0,1,0,0,0,0,0,0,1]})");
    writeFile(folder / "frames.json", R"({"width":9,"camera_model":"OPENCV_FISHEYE","k1":0.1,)"
                                      R"("frames":[{"intrinsics":[[5,0,4],[0,6,3],[0,0,1]],)"
                                      R"("camtoworld":[[0,0,1,5],[-1,0,0,0],[0,-1,0,2],[0,0,0,1]]}]})");
    return {fileCase(
                folder / "calib.txt",
                [=] { castFrom({Lens(cameraFromMatrix(readKittiCamera(folder / "calib.txt", 2), 12, 3))}); }),
            fileCase(folder / "front.json",
                     [=] {
                         const Calibration read = readSustechCamera(folder / "front.json");
                         castFrom({Lens(cameraFromMatrix(read.toPixels, 9, 9), read.distortion)});
                     }),
            fileCase(folder / "frames.json", [=] { castFrom(readFrames(folder / "frames.json")); })};
}

/// The reader is a program of its own, so this tries what comes back from it, and that its crashes become
/// errors.
FuzzCases meshCases(const Path& folder) {
    FuzzCases cases;
    for (const std::string extension : {"obj", "stl", "ply"}) {
        const Path file = folder / ("box." + extension);
        writeFile(file, meshText(boxMesh({{0, 0, 0}, {1, 2, 3}}), extension));
        cases.push_back(fileCase(file, [file] {
            const Mesh mesh = readMesh(file, Progress());
            for (const auto& triangle : mesh.triangles) {
                for (const std::uint32_t corner : triangle) {
                    if (!mesh.vertices.at(corner).finite()) throw std::logic_error("a corner is not finite");
                }
            }
        }));
    }
    return cases;
}

}  // namespace

FuzzTargets cameraFuzzTargets() {
    return {{"calibration", calibrationCases}, {"meshes", meshCases}};
}

}  // namespace stipple::test

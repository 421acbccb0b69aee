#include "core/io/boxes/box_set.h"
#include "tests/fuzz/targets.h"

namespace stipple::test {
namespace {

FuzzCases boxCases(const Path& folder) {
    const BoxedScans scans{folder / "drive", {{.name = "000000.bin"}, {.name = "000001.bin"}}};
    create_directories(scans.source);
    const Cuboid box = Cuboid::of({1, 2, 3}, {4, 2, 1}, {0.5});
    const std::vector<BoxTrack> tracks{{"car", {{"parked", {{0, true}}}}, {{0, box}, {1, box}}}};
    for (const char* format : {"kitti-tracking", "nuscenes", "sustechpoints"})
        writeBoxes(tracks, scans, format, folder / format);
    writeFile(folder / "episode/frame_pointcloud_map.json", R"({"0":"000000.pcd"})");
    writeFile(
        folder / "episode/annotation.json",
        R"({"objects":[{"key":"k","classTitle":"car","tags":[{"name":"n","value":2,"frameRange":[0,1]}]}],)"
        R"("frames":[{"index":0,"figures":[{"objectKey":"k","geometryType":"cuboid_3d","geometry":)"
        R"({"position":{"x":1,"y":2,"z":3},"rotation":{"x":0,"y":0,"z":1},"dimensions":{"x":1,"y":2,"z":3}}}]}]})");
    FuzzCases cases;
    for (const Path file :
         {"kitti-tracking/label_02.txt", "kitti-tracking/calib.txt", "nuscenes/sample_annotation.json",
          "nuscenes/instance.json", "sustechpoints/label/000001.json", "episode/annotation.json"})
        cases.push_back(fileCase(folder / file, [=] { readBoxes(folder / *file.begin(), scans); }));
    return cases;
}

}  // namespace

FuzzTargets boxFuzzTargets() {
    return {{"boxes", boxCases}};
}

}  // namespace stipple::test

#include "core/raster/image_maps.h"

#include "core/io/output/staged_output.h"
#include "core/project/project.h"
#include "core/raster/image_points.h"
#include "core/raster/picture.h"

namespace stipple {
namespace {

using MapValue = std::uint16_t (*)(const SeenPoint&);

constexpr std::pair<const char*, MapValue> maps[] = {
    {"class", [](const SeenPoint& point) { return classOf(point.label); }},
    {"instance", [](const SeenPoint& point) { return instanceOf(point.label); }},
    {"depth",
     [](const SeenPoint& point) {
         return static_cast<std::uint16_t>(std::clamp<double>(std::round(point.depth * 256), 1, UINT16_MAX));
     }},
};

Picture withDots(Picture image, std::span<const SeenPoint> points) {
    const int side = std::max(2, image.height / 400);
    for (const SeenPoint& point : points) {
        const auto left = static_cast<int>(std::lround(point.pixel.x - side / 2.0));
        const auto top = static_cast<int>(std::lround(point.pixel.y - side / 2.0));
        for (int y = std::max(top, 0); y < std::min(top + side, image.height); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + side, image.width); ++x)
                image.pixels[static_cast<std::size_t>(y) * image.width + x] = point.colour;
        }
    }
    return image;
}

}  // namespace

std::size_t exportMaps(const Project& project, const CameraRig& rig, const Path& out,
                       const MapOptions& options, Progress& progress) {
    project.requireComplete();
    const std::vector<Shot> shots = rig.shots(options.play.window, options.camera);
    Play anyScan = options.play;
    anyScan.window = {};
    StagedOutput output;
    output.fillWholeFolders();
    progress.begin("Writing maps", shots.size());
    for (const Shot& shot : shots) {
        const Camera& camera = shot.lens.ideal();
        const std::vector<SeenPoint> points = seenPoints(
            project, {camera, aroundScan(project, anyScan, shot.scan, options.around)}, shot.lens, progress);
        const auto stage = [&](const char* kind) {
            return output.stage(out / shot.cameraName / kind /
                                shot.file.filename().replace_extension(".png"));
        };
        for (const auto& [kind, valueOf] : maps) {
            std::vector<std::uint16_t> values(static_cast<std::size_t>(camera.width) * camera.height);
            for (const SeenPoint& point : points) {
                values[static_cast<std::size_t>(point.pixel.y) * camera.width +
                       static_cast<std::size_t>(point.pixel.x)] = valueOf(point);
            }
            writeGreyPng(values, camera.width, stage(kind));
        }
        if (options.overlays) writePng(withDots(shot.recorded(), points), stage("overlay"));
        progress.advance(1);
    }
    output.commit();
    return shots.size();
}

}  // namespace stipple

#include "core/raster/picture.h"

#include <png.h>

#include "core/raster/cpu_raster.h"
#include "core/raster/planner.h"

namespace stipple {
namespace {

void write(const void* pixels, png_uint_32 format, png_uint_32 width, png_uint_32 height, const Path& file) {
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = width,
                    .height = height,
                    .format = format,
                    .flags = PNG_IMAGE_FLAG_FAST};
    if (png_image_write_to_file(&image, file.string().c_str(), 0, pixels, 0, nullptr) == 0)
        failIn(file, "cannot write the picture: {}", static_cast<const char*>(image.message));
}

}  // namespace

Picture renderInFull(const Project& project, const View& view) {
    Picture picture{view.camera.width, view.camera.height};
    CpuRaster raster;
    const Progress progress;
    DrawPlan last;
    Planner(project).planInFull(view, [&](const DrawPlan& part) {
        raster.draw(part, progress);
        picture.points += part.points;
        last = part;
    });
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    raster.finish(last, picture.pixels);
    return picture;
}

void writePng(const Picture& picture, const Path& file) {
    std::vector<std::uint8_t> channels;
    channels.reserve(3 * picture.pixels.size());
    for (const std::uint32_t pixel : picture.pixels) {
        for (const int shift : {16, 8, 0}) channels.push_back(static_cast<std::uint8_t>(pixel >> shift));
    }
    write(channels.data(), PNG_FORMAT_RGB, picture.width, picture.height, file);
}

void writeGreyPng(std::span<const std::uint16_t> values, int width, const Path& file) {
    write(values.data(), PNG_FORMAT_LINEAR_Y, width, values.size() / width, file);
}

}  // namespace stipple

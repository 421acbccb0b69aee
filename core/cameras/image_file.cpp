#include "core/cameras/image_file.h"
#include "core/model/camera.h"
#include "core/model/colour.h"

#include <stb/stb_image.h>
#include <memory>

namespace stipple {

std::pair<int, int> readImageSize(const Path& file) {
    int width = 0;
    int height = 0;
    if (stbi_info(file.c_str(), &width, &height, nullptr) == 0)
        failIn(file, "cannot read the image: {}", stbi_failure_reason());
    if (std::max(width, height) > maxPictureSide || std::size_t{1} * width * height > maxPicturePixels)
        failIn(file, "an image may have {} pixels, and {} a side", maxPicturePixels, maxPictureSide);
    return {width, height};
}

Picture readImage(const Path& file) {
    readImageSize(file);
    Picture picture;
    const std::unique_ptr<stbi_uc[], decltype(&stbi_image_free)> channels(
        stbi_load(file.c_str(), &picture.width, &picture.height, nullptr, 3), stbi_image_free);
    if (!channels) failIn(file, "cannot read the image: {}", stbi_failure_reason());
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    for (std::size_t pixel = 0; pixel < picture.pixels.size(); ++pixel) {
        picture.pixels[pixel] =
            0xff000000 | makeRgb(channels[3 * pixel], channels[3 * pixel + 1], channels[3 * pixel + 2]);
    }
    return picture;
}

}  // namespace stipple

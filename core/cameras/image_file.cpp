#include "core/cameras/image_file.h"
#include "core/base/file.h"
#include "core/model/camera.h"
#include "core/model/colour.h"

#include <stb/stb_image.h>
#include <memory>

namespace stipple {

namespace {

template <typename Decode>
auto decodeFile(const Path& path, const Decode& decode) {
    constexpr std::uint64_t mostBytes = 1 << 30;
    const File file(path, File::Mode::Read);
    if (file.size() > mostBytes) failIn(path, "an image may have {} bytes", mostBytes);
    std::string bytes(file.size(), '\0');
    file.read(0, std::as_writable_bytes(std::span(bytes)));
    try {
        return decode(bytes);
    } catch (const Error& error) {
        failIn(path, "{}", error.what());
    }
}

}  // namespace

void requirePictureSize(std::uint64_t width, std::uint64_t height) {
    if (std::max(width, height) > maxPictureSide || width * height > maxPicturePixels)
        fail("an image may have {} pixels, and {} a side", maxPicturePixels, maxPictureSide);
}

std::pair<int, int> readImageSize(const Path& file) {
    return decodeFile(file, decodeImageSize);
}

Picture readImage(const Path& file) {
    return decodeFile(file, decodeImage);
}

std::pair<int, int> decodeImageSize(std::string_view bytes) {
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), bytes.size(), &width, &height,
                              nullptr) == 0)
        fail("cannot read the image: {}", stbi_failure_reason());
    requirePictureSize(width, height);
    return {width, height};
}

Picture decodeImage(std::string_view bytes) {
    decodeImageSize(bytes);
    Picture picture;
    const std::unique_ptr<stbi_uc[], decltype(&stbi_image_free)> channels(
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), bytes.size(), &picture.width,
                              &picture.height, nullptr, 3),
        stbi_image_free);
    if (!channels) fail("cannot read the image: {}", stbi_failure_reason());
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
    for (std::size_t pixel = 0; pixel < picture.pixels.size(); ++pixel) {
        picture.pixels[pixel] =
            0xff000000 | makeRgb(channels[3 * pixel], channels[3 * pixel + 1], channels[3 * pixel + 2]);
    }
    return picture;
}

}  // namespace stipple

#include "core/cameras/image_file.h"

#include <png.h>
#include <turbojpeg.h>

#include <memory>

#include "core/base/file.h"
#include "core/model/camera.h"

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

enum class Wanted { Size, Pixels };

void setSize(Picture& picture, std::uint32_t width, std::uint32_t height, Wanted wanted) {
    requirePictureSize(width, height);
    picture.width = static_cast<int>(width);
    picture.height = static_cast<int>(height);
    if (wanted == Wanted::Pixels) picture.pixels.resize(std::size_t{width} * height);
}

Picture decodePng(std::string_view bytes, Wanted wanted) {
    png_image image{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, decltype(&png_image_free)> reading(&image, png_image_free);
    const auto require = [&](int success) {
        if (success == 0) fail("cannot read the image: {}", image.message);
    };
    require(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
    Picture picture;
    setSize(picture, image.width, image.height, wanted);
    if (wanted == Wanted::Size) return picture;
    image.format = PNG_FORMAT_BGRA;
    // Otherwise 16-bit values count as linear light, and come out brighter.
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    require(png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr));
    for (std::uint32_t& pixel : picture.pixels) pixel |= 0xff000000;
    return picture;
}

Picture decodeJpeg(std::string_view bytes, Wanted wanted) {
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    // Cameras write many files with stray bytes, which earn a warning and decode well.
    const auto require = [&](int status) {
        if (status != 0 && tjGetErrorCode(decoder.get()) != TJERR_WARNING)
            fail("cannot read the image: {}", tjGetErrorStr2(decoder.get()));
    };
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    int width = 0, height = 0, sampling = 0, colours = 0;
    require(tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &sampling, &colours));
    if (width <= 0 || height <= 0) fail("cannot read the image: its header is cut short");
    Picture picture;
    setSize(picture, width, height, wanted);
    if (wanted == Wanted::Size) return picture;
    require(tjDecompress2(decoder.get(), data, bytes.size(),
                          reinterpret_cast<unsigned char*>(picture.pixels.data()), width, 0, height,
                          TJPF_BGRA, TJFLAG_LIMITSCANS));
    return picture;
}

Picture decode(std::string_view bytes, Wanted wanted) {
    if (bytes.starts_with("\x89PNG")) return decodePng(bytes, wanted);
    if (bytes.starts_with("\xff\xd8")) return decodeJpeg(bytes, wanted);
    fail("cannot read the image: it is neither PNG nor JPEG");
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
    const Picture picture = decode(bytes, Wanted::Size);
    return {picture.width, picture.height};
}

Picture decodeImage(std::string_view bytes) {
    return decode(bytes, Wanted::Pixels);
}

}  // namespace stipple

#include "core/cameras/image_message.h"

#include "core/cameras/image_file.h"
#include "core/io/bags/message_reader.h"
#include "core/io/bags/unpack.h"
#include "core/io/text/cells.h"
#include "core/model/colour.h"

namespace stipple {
namespace {

/// An uncompressed image's encoding.
struct PixelForm {
    enum class Kind { Channels, Bayer, Yuv };

    std::string_view name;
    Kind kind;
    /// The values of a pixel, and the bytes of a value.
    int values, bytes;
    /// Where red, green and blue are among a pixel's values or in a square of four pixels; for two pixels
    /// that share their colour, where the first's brightness, U and V are.
    std::array<int, 3> places;
};

using Kind = PixelForm::Kind;
constexpr PixelForm pixelForms[] = {
    {"rgb8", Kind::Channels, 3, 1, {0, 1, 2}},      {"bgr8", Kind::Channels, 3, 1, {2, 1, 0}},
    {"rgba8", Kind::Channels, 4, 1, {0, 1, 2}},     {"bgra8", Kind::Channels, 4, 1, {2, 1, 0}},
    {"rgb16", Kind::Channels, 3, 2, {0, 1, 2}},     {"bgr16", Kind::Channels, 3, 2, {2, 1, 0}},
    {"mono8", Kind::Channels, 1, 1, {0, 0, 0}},     {"mono16", Kind::Channels, 1, 2, {0, 0, 0}},
    {"8uc1", Kind::Channels, 1, 1, {0, 0, 0}},      {"8uc3", Kind::Channels, 3, 1, {2, 1, 0}},
    {"bayer_rggb8", Kind::Bayer, 1, 1, {0, 1, 3}},  {"bayer_bggr8", Kind::Bayer, 1, 1, {3, 1, 0}},
    {"bayer_gbrg8", Kind::Bayer, 1, 1, {2, 0, 1}},  {"bayer_grbg8", Kind::Bayer, 1, 1, {1, 0, 2}},
    {"bayer_rggb16", Kind::Bayer, 1, 2, {0, 1, 3}}, {"bayer_bggr16", Kind::Bayer, 1, 2, {3, 1, 0}},
    {"bayer_gbrg16", Kind::Bayer, 1, 2, {2, 0, 1}}, {"bayer_grbg16", Kind::Bayer, 1, 2, {1, 0, 2}},
    {"yuv422", Kind::Yuv, 2, 1, {1, 0, 2}},         {"uyvy", Kind::Yuv, 2, 1, {1, 0, 2}},
    {"yuv422_yuy2", Kind::Yuv, 2, 1, {0, 1, 3}},    {"yuyv", Kind::Yuv, 2, 1, {0, 1, 3}},
};

/// BT.601, with black at 16.
Rgb fromYuv(int brightness, int u, int v) {
    const double grey = 1.164 * (brightness - 16);
    const auto level = [&](double tint) {
        return static_cast<std::uint8_t>(std::clamp(grey + tint + 0.5, 0.0, 255.0));
    };
    return makeRgb(level(1.596 * (v - 128)), level(-0.392 * (u - 128) - 0.813 * (v - 128)),
                   level(2.017 * (u - 128)));
}

std::pair<int, int> readRawSize(MessageReader& reader) {
    const auto height = reader.read<std::uint32_t>(), width = reader.read<std::uint32_t>();
    if (width < 2 || height < 2) fail("it has {} x {} pixels", width, height);
    requirePictureSize(width, height);
    return {width, height};
}

Picture readRaw(MessageReader& reader) {
    const auto [width, height] = readRawSize(reader);
    const std::string encoding = reader.text();
    const PixelForm* form = std::ranges::find(pixelForms, lowerCase(encoding), &PixelForm::name);
    if (form == std::end(pixelForms)) fail("Stipple does not know its encoding, {}", excerpt(encoding));
    const int highByte = reader.read<std::uint8_t>() != 0 ? 0 : form->bytes - 1;
    const std::size_t step = reader.read<std::uint32_t>();
    ByteReader data = reader.blob();
    if (step < std::size_t{1} * width * form->values * form->bytes ||
        step * height > std::min(data.left(), mostUnpackedBytes))
        fail("{} x {} pixels of {} do not fit its step of {} and its {} bytes", width, height, encoding, step,
             data.left());
    const std::string_view bytes = data.bytes(step * height);
    const auto valueAt = [&](int row, int place) {
        return static_cast<std::uint8_t>(bytes[row * step + place * form->bytes + highByte]);
    };

    Picture picture{width, height};
    picture.pixels.reserve(std::size_t{1} * width * height);
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            // The corner of the pair or the square that the pixel belongs to.
            const int left = std::min(x, picture.width / 2 * 2 - 1) & ~1,
                      top = std::min(y, picture.height / 2 * 2 - 1) & ~1;
            const auto channel = [&](int place) {
                return form->kind == Kind::Bayer ? valueAt(top + place / 2, left + place % 2)
                                                 : valueAt(y, x * form->values + place);
            };
            const auto [first, second, third] = form->places;
            picture.pixels.push_back(
                0xff000000 |
                (form->kind == Kind::Yuv
                     ? fromYuv(channel(first), valueAt(y, 2 * left + second), valueAt(y, 2 * left + third))
                     : makeRgb(channel(first), channel(second), channel(third))));
        }
    }
    return picture;
}

std::string readPacked(MessageReader& reader) {
    const std::string format = lowerCase(reader.text());
    if (format.find("264") != std::string::npos || format.find("265") != std::string::npos)
        fail("it is video, and only JPEG and PNG are read");
    ByteReader data = reader.blob();
    return std::string(data.bytes(std::min(data.left(), mostUnpackedBytes)));
}

template <typename Read>
auto readMessage(const ImageMessage& image, const Read& read) {
    try {
        MessageReader reader(image.stored);
        reader.header();
        return read(reader);
    } catch (const Error& error) {
        failIn(image.stored.file->path(), "an image cannot be read: {}", error.what());
    }
}

}  // namespace

Picture readImage(const ImageMessage& image) {
    return readMessage(image, [&](MessageReader& reader) {
        return image.compressed ? decodeImage(readPacked(reader)) : readRaw(reader);
    });
}

std::pair<int, int> readImageSize(const ImageMessage& image) {
    return readMessage(image, [&](MessageReader& reader) {
        return image.compressed ? decodeImageSize(readPacked(reader)) : readRawSize(reader);
    });
}

bool isDepthImage(const ImageMessage& image) try {
    return readMessage(image, [&](MessageReader& reader) {
        if (!image.compressed) readRawSize(reader);
        const std::string encoding = reader.text();
        return encoding.starts_with("16UC1") || encoding.starts_with("32FC1");
    });
} catch (const Error&) {
    return false;
}

}  // namespace stipple

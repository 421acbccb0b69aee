#include "core/cameras/image_file.h"

#include <gmock/gmock.h>
#include <png.h>
#include <turbojpeg.h>

#include "tests/support/files.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr int width = 40, height = 24;

/// Red rises to the right and blue downwards.
std::string gradientAsJpeg() {
    std::vector<unsigned char> channels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (const int value : {6 * x, 90, 10 * y}) channels.push_back(value);
        }
    }
    const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
    std::string bytes(tjBufSize(width, height, TJSAMP_444), 0);
    auto* start = reinterpret_cast<unsigned char*>(bytes.data());
    unsigned long size = bytes.size();
    tjCompress2(encoder.get(), channels.data(), width, 0, height, TJPF_RGB, &start, &size, TJSAMP_444, 100,
                TJFLAG_NOREALLOC);
    return bytes.substr(0, size);
}

std::string pixelAsPng(png_uint_32 format, const void* pixel) {
    png_image image{.version = PNG_IMAGE_VERSION, .width = 1, .height = 1, .format = format};
    std::string bytes(1000, 0);
    png_alloc_size_t size = bytes.size();
    png_image_write_to_memory(&image, bytes.data(), &size, 0, pixel, 0, nullptr);
    return bytes.substr(0, size);
}

TEST(ImageFile, AJpegGivesItsColoursInOrder) {
    const Picture picture = decodeImage(gradientAsJpeg());
    ASSERT_EQ(std::pair(picture.width, picture.height), std::pair(width, height));
    for (int place = 0; place < width * height; ++place) {
        const std::uint32_t pixel = picture.pixels[place];
        EXPECT_EQ(pixel >> 24, 255U);
        EXPECT_NEAR(pixel >> 16 & 255, 6 * (place % width), 3);
        EXPECT_NEAR(pixel >> 8 & 255, 90, 3);
        const int row = place / width;
        EXPECT_NEAR(pixel & 255, 10 * row, 3);
    }
}

TEST(ImageFile, APngKeepsItsValuesWhateverItsChannels) {
    const std::array<unsigned char, 4> channels{10, 120, 230, 40};
    EXPECT_EQ(decodeImage(pixelAsPng(PNG_FORMAT_RGB, channels.data())).pixels[0], 0xff0a78e6);
    EXPECT_EQ(decodeImage(pixelAsPng(PNG_FORMAT_RGBA, channels.data())).pixels[0], 0xff0a78e6);
    EXPECT_EQ(decodeImage(pixelAsPng(PNG_FORMAT_GRAY, channels.data())).pixels[0], 0xff0a0a0a);
}

TEST(ImageFile, ABrokenOneIsRefused) {
    const unsigned char grey = 0;
    for (const std::string& bytes :
         {gradientAsJpeg().substr(0, 30), pixelAsPng(PNG_FORMAT_GRAY, &grey).substr(0, 40),
          std::string("GIF89a"), std::string()})
        EXPECT_THAT(errorOf([&] { decodeImage(bytes); }), HasSubstr("cannot read the image"));
}

}  // namespace
}  // namespace stipple::test

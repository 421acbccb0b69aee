#pragma once

#include <string_view>
#include <utility>

#include "core/base/error.h"
#include "core/model/picture.h"

namespace stipple {

/// A PNG or JPEG file. Both throw an Error that names it.
Picture readImage(const Path& file);
/// The width and the height, from the header alone.
std::pair<int, int> readImageSize(const Path& file);

/// For such a file's bytes. The errors of these and the next name no file.
Picture decodeImage(std::string_view bytes);
std::pair<int, int> decodeImageSize(std::string_view bytes);
void requirePictureSize(std::uint64_t width, std::uint64_t height);

}  // namespace stipple

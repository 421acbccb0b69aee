#pragma once

#include <utility>

#include "core/base/error.h"
#include "core/model/picture.h"

namespace stipple {

/// A PNG or JPEG file. Both throw an Error that names it.
Picture readImage(const Path& file);
/// The width and the height, from the header alone.
std::pair<int, int> readImageSize(const Path& file);

}  // namespace stipple

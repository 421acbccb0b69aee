#pragma once

#include <cstdint>
#include <span>

#include "core/base/error.h"
#include "core/model/picture.h"
#include "core/raster/plan.h"

namespace stipple {

class Project;

/// The fully refined view, on the CPU back end, with no display.
Picture renderInFull(const Project& project, const View& view);

void writePng(const Picture& picture, const Path& file);
/// 16 bits a pixel, top row first.
void writeGreyPng(std::span<const std::uint16_t> values, int width, const Path& file);

}  // namespace stipple

#pragma once

#include "core/io/source.h"

namespace stipple {

/// The flag by which LAS marks a point as deleted.
inline constexpr const char* withheldField = "withheld";

bool anyWithheld(const Source& source, const Progress& progress);

}  // namespace stipple

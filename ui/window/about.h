#pragma once

#include <optional>
#include <string>

#include "ui/kit/backend.h"

namespace stipple::ui {

/// The version, back ends and libraries, for a bug report. It needs no display.
std::string aboutText(std::optional<Backend> inUse = {});

}  // namespace stipple::ui

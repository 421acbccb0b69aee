#pragma once

#include <QString>
#include <string_view>

#include "core/base/error.h"

namespace stipple::ui {

/// Where the user's own data is kept, such as the sample drive. It may not exist yet.
Path dataFolder();

/// The window has no working directory that its user would know of, so a relative path starts at `base`.
Path typedPath(QString text, const Path& base);

/// Replaces the file in one step, or throws Error and leaves it as it was.
void saveText(const Path& file, std::string_view text);

}  // namespace stipple::ui

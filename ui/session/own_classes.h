#pragma once

// The list of classes that the user last made, which is offered for the next file. All wait for the disk.

#include "core/base/error.h"
#include "core/model/schema.h"

namespace stipple::ui {

/// Replaces the file in one step. Throws Error.
void saveClasses(const Schema& schema, const Path& file);

void rememberClasses(const Schema& schema);
/// It exists only once there is such a list.
Path rememberedClassesFile();

}  // namespace stipple::ui

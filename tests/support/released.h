#pragma once

#include "core/base/error.h"

namespace stipple::test {

/// Copies the format 1 fixture, `drive` and `drive.stipple`, into `folder`, and gives it two remarks as that
/// format kept them.
void copyFormat1Project(const Path& folder);

}  // namespace stipple::test

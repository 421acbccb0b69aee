#pragma once

#include "core/edit/editor.h"
#include "core/review/checks.h"

namespace stipple {

/// What fixFinding() would do, such as "joins them". Empty where no fix is plain.
std::string fixFor(const Finding& finding, const Schema& schema);
/// As one edit, whatever is in play. Locks apply. Throws Error where no fix is plain.
EditResult fixFinding(Editor& editor, const Workspace& workspace, const Finding& finding, Progress& progress);
/// As one edit, so that an undo brings it back.
EditResult ignoreFinding(Editor& editor, const Finding& finding, Progress& progress);

}  // namespace stipple

#pragma once

#include "core/io/sequence/source_files.h"

namespace stipple {

/// Whether the files of a folder with no poses cover one area: they name one coordinate system or, naming
/// none, lie side by side. Appends to `warnings` where they disagree.
bool coverOneArea(const SourceFiles& files, std::vector<std::string>& warnings);

}  // namespace stipple

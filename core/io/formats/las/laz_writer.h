#pragma once

#include <functional>

#include "core/base/progress.h"
#include "core/io/output/output_file.h"

namespace stipple {

/// Makes `file` the LAZ twin of the LAS file that `write` writes, a chunk on each core, with every record,
/// header entry and VLR kept. Errors name `subject`.
void writeLaz(const Path& file, const Path& subject, const Progress& progress,
              const std::function<void(OutputFile&)>& write);

}  // namespace stipple

#pragma once

// LAZ files, read and written a chunk on each core, with every record, header entry and VLR kept.

#include "core/base/progress.h"
#include "core/io/formats/las/las_header.h"
#include "core/io/output/output_file.h"
#include "core/io/table/block.h"

namespace stipple {

/// Throws Error for a file that is cut short, or whose compression does not fit its records.
void requireSoundLaz(const File& file, const LasHeader& header);

/// Visits `count` records from `first` on, in order. It needs usesLaszip().
void visitLazRecords(const Path& file, const LasHeader& header, std::uint64_t first, std::uint64_t count,
                     const Layout& layout, const BlockVisitor& visit);

/// Makes `file` the LAZ twin of the LAS file that `write` writes. Errors name `subject`.
void writeLaz(const Path& file, const Path& subject, const Progress& progress,
              const std::function<void(OutputFile&)>& write);

}  // namespace stipple

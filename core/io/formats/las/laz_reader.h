#pragma once

#include <mutex>

#include "core/io/formats/las/las_header.h"
#include "core/io/table/block.h"

namespace stipple {

/// Decompresses a LAZ file in place, a chunk on each core. It needs usesLaszip(), and keeps no file open.
///
/// LASzip believes what a file says of its own sizes, and overruns its memory when they are damaged. So
/// nothing reaches it unchecked.
class LazReader {
public:
    /// The header must outlive this. Throws Error for a file that is cut short, or whose compression does not
    /// fit its records.
    LazReader(const Path& file, const LasHeader& header);

    /// Visits `count` records from `first` on, in order. Threads may call it at once.
    void visit(std::uint64_t first, std::uint64_t count, const Layout& layout,
               const BlockVisitor& visitor) const;

private:
    /// Records that decode by themselves.
    struct Chunk {
        std::uint64_t first = 0, end = 0;
        /// Its place in the file, if that is known.
        std::uint64_t firstByte = 0, endByte = 0;
    };

    /// Formats from 6 on keep each field of a chunk in a layer, and say at its start how long each is.
    bool layered() const;
    Chunk chunkWith(std::uint64_t record) const;
    Chunk layeredChunkAfter(const File& file, const Chunk& before) const;
    std::string decode(const Chunk& chunk, std::uint64_t first, std::uint64_t end) const;

    Path file_;
    const LasHeader& header_;
    std::uint64_t tablePlace_ = 0;
    mutable std::mutex mutex_;
    /// The layered chunks that have been found so far.
    mutable std::vector<Chunk> found_;
};

}  // namespace stipple

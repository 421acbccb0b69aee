#pragma once

// What lies round the compressed points of a LAZ file.

#include "core/io/formats/las/las_header.h"
#include "core/io/output/output_file.h"

namespace stipple {

/// Throws Error if the header has none.
const Vlr& laszipVlr(const Path& file, const LasHeader& header);

/// Where the table of chunks starts. Throws Error if the file cannot hold the points that it claims.
std::uint64_t chunkTableOf(const File& file, const LasHeader& header);

/// How many chunks to have in memory at once. Two for each core even out their times.
std::size_t chunksInRound(const LasHeader& header);

/// The header of the same points in a LAS file, but for the place of its EVLRs. The index of a COPC file is
/// left out, as it would no longer fit.
LasHeader uncompressedHeader(LasHeader header);

/// The EVLRs that a copy keeps: all but those of COPC.
class KeptEvlrs {
public:
    /// The file must outlive this.
    KeptEvlrs(const File& file, const LasHeader& header);

    std::uint32_t count() const { return static_cast<std::uint32_t>(ranges_.size()); }
    /// With `retireFields`, those that describe extra bytes are marked as superseded.
    void appendTo(OutputFile& out, bool retireFields = false) const;

private:
    const File& file_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges_;
};

}  // namespace stipple

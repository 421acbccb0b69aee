#pragma once

// The LASzip library. LAZ compresses its points in chunks that know nothing of one another, so each of these
// calls has a coder of its own, and threads may make them at once.

#include <span>
#include <string>
#include <string_view>

#include "core/io/formats/las/las_header.h"

namespace stipple {

/// What nearly every LAZ file has in a chunk. Reading that starts elsewhere must first decode its way there.
inline constexpr std::uint32_t lazChunkPoints = 50'000;
/// Where the description of the compression gives that number, and what it says where chunks vary.
inline constexpr std::size_t lazChunkPointsAt = 12;
inline constexpr std::uint32_t varyingChunks = 0xFFFFFFFF;

/// False in a build without the library, and where STIPPLE_LAZ is "pdal". The rest may then not be called.
bool usesLaszip();

/// Both give records as a LAS file would hold them, and trust the header's description of the compression.
/// The first finds them through the table of chunks of the file that `header` heads.
std::string decodeLazRecords(const Path& file, const LasHeader& header, std::uint64_t first,
                             std::uint32_t count);
/// The first `count` records of a chunk of that file.
std::string decodeLazChunk(const Path& file, const LasHeader& header, std::string_view chunk,
                           std::uint32_t count);

/// The record that tells a reader how encodeLazChunk() compresses this header's points.
Vlr describeCompression(const LasHeader& header);
/// At most lazChunkPoints records.
std::string encodeLazChunk(const LasHeader& header, std::string_view records);
/// What follows the chunks in a file, given the size of each.
std::string encodeLazChunkTable(std::span<const std::uint32_t> chunkBytes);

}  // namespace stipple

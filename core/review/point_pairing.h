#pragma once

// Whether two scans are the same points, and which record of one is which of the other.

#include <optional>
#include <span>
#include <vector>

#include "core/io/source.h"

namespace stipple {

/// One scan of a source. Two that are compared have equally many records.
struct LabelledScan {
    const Source& source;
    std::uint32_t scan = 0;
    /// To the frame in which they are compared.
    Pose pose;
};

/// Record by record, to within the coarser file's precision. Memory does not grow with the scan.
bool sameInOrder(const LabelledScan& ours, const LabelledScan& theirs, const Progress& progress);

/// Scans that are the same points in any order have the same bounds.
struct ScanExtent {
    Box bounds;
    double precision = 0;

    explicit ScanExtent(const LabelledScan& points);
    bool matches(const ScanExtent& other) const;
};

struct Reordering {
    /// For each of our records, their index.
    std::vector<std::uint32_t> theirIndex;
    /// Points that cannot be told from a neighbour which they labelled differently.
    std::uint64_t doubtful = 0;
};

/// None unless each point has a partner of its own at its position. It holds both scans in memory.
std::optional<Reordering> pairByPosition(const LabelledScan& ours, const LabelledScan& theirs,
                                         std::span<const Label> theirLabels, const Progress& progress);

}  // namespace stipple

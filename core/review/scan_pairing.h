#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/review/label_origin.h"

namespace stipple {

/// Where one of our scans is in another set of labels.
struct PairedScan {
    std::uint32_t scan = 0;
    /// For each of our records, their index. Empty where the order is the same.
    std::vector<std::uint32_t> theirIndex;
};

/// For each of our scans, theirs, or none where they lack it. Scans are paired by name, or else by their
/// points. Throws Error where a scan of the same name has other points, or none can be paired. Appends to
/// `warnings` what is left out or in doubt.
std::vector<std::optional<PairedScan>> pairScans(LabelOrigin& ours, LabelOrigin& theirs, Progress& progress,
                                                 std::vector<std::string>& warnings);

}  // namespace stipple

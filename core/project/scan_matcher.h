#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/model/scan.h"

namespace stipple {

/// Finds, by name, which of some scans another list's scan is. It is the one rule for that: whatever follows
/// a scan through a reindex, a relink, a snapshot or a merge asks here. The scan of a single file matches any
/// name, as the file may have been renamed.
class ScanMatcher {
public:
    ScanMatcher(std::span<const Scan> scans, bool inFolder);

    std::optional<std::uint32_t> named(const std::string& name) const;
    /// Also finds a copy in another format or a label file, whose name has another ending. None where two
    /// scans share that stem.
    std::optional<std::uint32_t> namedLike(const std::string& name);

private:
    bool inFolder_;
    std::map<std::string, std::uint32_t> byName_;
    /// Filled when it is first needed.
    std::map<std::string, std::optional<std::uint32_t>> byStem_;
};

}  // namespace stipple

#pragma once

// The labels that lie in a source now, and which of those the project has put there or taken in. An export
// onto the source goes by this to tell its own work from someone else's.

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "core/io/source.h"
#include "core/project/seal.h"

namespace stipple {

/// Takes a scan's labels in index order, some thousands at a time, with the index of the first.
using LabelSink = std::function<void(std::uint32_t first, std::span<const Label>)>;

/// Reads no point where the labels have a file of their own.
void readLabels(const Source& source, std::size_t scan, const LabelSink& sink);

/// With its class as `classMap` says, and unchanged where that does not say.
inline Label renumbered(Label label, const std::map<ClassId, ClassId>& classMap) {
    const auto found = classMap.find(classOf(label));
    return found == classMap.end() ? label : makeLabel(found->second, instanceOf(label));
}

/// A scan's digest is the sum of these, so it can be built in any order.
inline std::uint64_t digestOf(std::uint32_t index, Label label) {
    return mixBits(mixBits(index, label), index);
}

/// A journal beside the store, which only grows. It needs no lock, so a read-only export can add to it, and
/// it outlasts a repair.
class KnownLabels {
public:
    enum class How : char { Exported = 'e', Merged = 'm' };

    explicit KnownLabels(const Path& home);

    bool has(const SourceInfo& source, std::size_t scan, std::uint64_t digest) const;
    /// Whether an export has ever replaced that scan's labels in the source.
    bool exported(const SourceInfo& source, std::size_t scan) const;
    /// Adds the labels that those scans have now, and returns once that is on disk.
    void add(How how, const Source& source, std::span<const std::uint32_t> scans, Progress& progress);

private:
    Path file_;
    /// Hashes of names, with digests.
    std::set<std::pair<std::uint64_t, std::uint64_t>> known_;
    std::set<std::uint64_t> exported_;
};

}  // namespace stipple

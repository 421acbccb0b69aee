#include "core/project/scan_matcher.h"

#include "core/base/error.h"
#include "core/io/formats/formats.h"

namespace stipple {
namespace {

/// Of 0001.ply, 0001.pcd.bin, 0001.pcd.label, 0001_pred.npy and 0001_lidarseg.bin alike, 0001.
std::string stemOf(const std::string& name) {
    Path stem = Path(name).stem();
    if (!formatOf(stem).empty()) stem = stem.stem();
    std::string text = stem.string();
    for (const std::string_view ending : {"_lidarseg", "_panoptic", "_pred", "_labels"}) {
        if (text.ends_with(ending)) return stemOf(text.substr(0, text.size() - ending.size()) + ".label");
    }
    return text;
}

}  // namespace

ScanMatcher::ScanMatcher(std::span<const Scan> scans, bool inFolder) : inFolder_(inFolder) {
    for (std::uint32_t scan = 0; scan < scans.size(); ++scan) byName_.emplace(scans[scan].name, scan);
}

std::optional<std::uint32_t> ScanMatcher::named(const std::string& name) const {
    if (!inFolder_) return 0;
    const auto found = byName_.find(name);
    return found == byName_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::uint32_t> ScanMatcher::namedLike(const std::string& name) {
    if (const auto scan = named(name)) return scan;
    if (byStem_.empty()) {
        for (const auto& [own, scan] : byName_) {
            const auto [place, added] = byStem_.emplace(stemOf(own), scan);
            if (!added) place->second.reset();
        }
    }
    const auto found = byStem_.find(stemOf(name));
    return found == byStem_.end() ? std::nullopt : found->second;
}

}  // namespace stipple

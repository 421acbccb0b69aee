#pragma once

#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/select/pick.h"
#include "core/select/selection.h"
#include "core/spatial/ground_fit.h"

namespace stipple {

struct PointQuery;

/// A point of the project, in memory for an assist to work on.
struct Sample {
    /// On the project's Stage: in metres, with z up.
    Vec3 position;
    Height height;
    std::uint32_t scan = 0;
    Label label = 0;
    NodeId node = 0;
    std::uint32_t slot = 0;

    bool is(const Hit& hit) const { return node == hit.node && slot == hit.slot; }
};

using Samples = std::vector<Sample>;

/// An assist that would hold more points than this at once fails, and asks for fewer in play.
inline constexpr std::size_t mostSamples = 30'000'000;

/// Heights need the ground to be fitted, which work that has no use for them should not wait for.
enum class WithHeights { Yes, No };

/// The points of the query, node by node. `progress` only cancels.
Samples gather(const Project& project, const PointQuery& query, const Progress& progress,
               WithHeights withHeights = WithHeights::Yes);
/// The points in play inside a finite box on the stage.
Samples gather(const Project& project, Play play, const Box& box, const Progress& progress,
               WithHeights withHeights = WithHeights::Yes);

/// Throws Error when the point is not in play.
Sample sampleAt(const Project& project, const Play& play, const Hit& click, const Progress& progress);

/// The play with only those of its scans from `first` to `last`, which must be in its window.
Play withScans(Play play, std::uint32_t first, std::uint32_t last);
/// The scans in the window that are indexed, if only in part. Ascending.
std::vector<std::uint32_t> scansIn(const Project& project, const ScanWindow& window);

/// Throws Error unless the import has finished with the scan.
void requireIndexed(const Project& project, std::uint32_t scan);
/// Throws Error for a record that the project does not have, or not yet, or that is no point.
Hit locate(const Project& project, PointId id);

/// The place of each in its scan. It reads the disk.
std::vector<std::uint32_t> recordsOf(const Project& project, std::span<const Sample> samples);
Selection selectionOf(std::span<const Sample> samples);
std::vector<Vec3> positionsOf(std::span<const Sample> samples);

}  // namespace stipple

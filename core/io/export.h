#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/io/colour_feed.h"
#include "core/io/label_feed.h"
#include "core/io/source.h"

namespace stipple {

/// With everything left empty, an export is the source with only its labels changed.
struct ExportOptions {
    /// One of exportFormats(). Empty: the source's, or for a single file what the extension of `out` names.
    std::string format;
    /// The first and the last.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> scans;
    /// Leaves out the points of every other class.
    std::vector<ClassId> onlyClasses;
    /// One cloud in world coordinates instead of a file for each scan.
    bool merge = false;
    /// A file for loadClassMap().
    Path classMap;
    /// Writes each point's class colour as its RGB.
    bool classColours = false;
    /// Writes the colour that the camera images give each point instead.
    bool imageColours = false;
    /// Writes no instance, so that no field or file is added for them.
    bool classesOnly = false;
    /// Writes over labels that have changed in the source since the import.
    bool force = false;
    /// Gives a new PCD or PLY file float32 coordinates even far from the origin, by measuring them from a
    /// point nearby.
    bool localOrigin = false;
    /// The class that an export to arrays gives unlabelled points.
    int ignoreIndex = -1;

    bool recolours() const { return classColours || imageColours; }
    bool operator==(const ExportOptions&) const = default;
};

std::vector<std::string> exportFormats();

/// Hears of the scans whose labels in the source itself an export is about to replace, and may throw to stop
/// it.
using BeforeReplacingLabels = std::function<void(std::span<const std::uint32_t> scans)>;

/// Writes `out` whole or not at all, and returns once it is on disk, with notes for the user. Other files in
/// a folder that exists stay as they are.
std::vector<std::string> exportLabels(const Source& source, LabelFeed& labels, const Schema& schema,
                                      const Path& out, const ExportOptions& options, Progress& progress,
                                      const ColourFeed& imageColours = {},
                                      const BeforeReplacingLabels& beforeReplacingLabels = {});

}  // namespace stipple

#include "core/io/poses/tiles.h"

#include <algorithm>

namespace stipple {
namespace {

double groundArea(const Box& box) {
    return std::max(box.size().x, 0.0) * std::max(box.size().y, 0.0);
}

/// A sensor's scans, each in its own frame, lie on top of one another. Tiles share a margin at most.
bool lieApart(const Box& first, const Box& second) {
    const double smaller = std::min(groundArea(first), groundArea(second));
    return smaller > 0 && groundArea(first.intersection(second)) < smaller / 2;
}

}  // namespace

bool coverOneArea(const SourceFiles& files, std::vector<std::string>& warnings) {
    // KITTI-360's labelled windows are in the frame of their drive.
    if (files.scans[0].cloud->labelFields().instanceIncludesClass &&
        files.scans[0].cloud->layout().find({"visible"}))
        return true;
    const ScanFiles* named = nullptr;
    std::string system;
    Box previous;
    bool allNamed = true, apart = files.scans.size() > 1;
    for (const ScanFiles& scan : files.scans) {
        if (scan.cloud->records() == 0) continue;
        const SpatialReference reference = scan.cloud->reference();
        if (reference.bounds.empty()) return false;
        if (named && !reference.system.empty() && reference.system != system) {
            warnings.push_back(
                fmt::format("{}: its files are in two coordinate systems, so they are not one area and open "
                            "one at a time: {} "
                            "is in {}, and {} in {}. --same-frame puts them together all the same",
                            files.root.string(), named->name(), system, scan.name(), reference.system));
            return false;
        }
        if (!reference.system.empty()) std::tie(named, system) = std::pair(&scan, reference.system);
        allNamed = allNamed && !reference.system.empty();
        apart = apart && (previous.empty() || lieApart(previous, reference.bounds));
        previous = reference.bounds;
    }
    if (!allNamed && apart) {
        warnings.push_back(fmt::format(
            "{}: its files lie side by side, so they are taken as tiles of one area although not all name a "
            "coordinate system; --no-poses keeps them apart",
            files.root.string()));
    }
    return allNamed || apart;
}

}  // namespace stipple

#pragma once

// What the class, object and timeline panels show. All but boundsOf() read only the stored counts.

#include <cstdint>
#include <vector>

#include "core/base/progress.h"
#include "core/model/label_counts.h"
#include "core/model/play.h"
#include "core/model/schema.h"

namespace stipple {

class ObjectTable;
class Project;

struct ObjectInfo {
    Label label = 0;
    std::int64_t points = 0;
    std::uint32_t firstScan = 0;
    std::uint32_t lastScan = 0;

    bool operator==(const ObjectInfo&) const = default;
};

/// Every label with an instance, by class and then by instance.
std::vector<ObjectInfo> listObjects(const LabelCounts& counts);
/// Also those that have boxes and no points.
std::vector<ObjectInfo> listObjects(const LabelCounts& counts, const ObjectTable& table);

struct LabelledShare {
    std::int64_t labelled = 0;
    std::int64_t points = 0;

    /// With no points, there is nothing left to label.
    double fraction() const {
        return points == 0 ? 1 : static_cast<double>(labelled) / static_cast<double>(points);
    }
};

/// For LabelCounts::total() or one scan's tally.
LabelledShare labelledShare(const Tally& tally, const Schema& schema);

/// Of an object's or a class's points in those scans; empty when it has none there. It reads only their
/// nodes. For an object with no points there, a set box stands in.
Box boundsOf(const Project& project, const LabelMatch& match, const ScanWindow& scans, Progress& progress);

}  // namespace stipple

#pragma once

// An object's box in each scan. Only those that were set or read are stored. The rest are interpolated
// between them, or fitted to the points as they are now, so they follow every edit and every undo.

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/model/object_table.h"
#include "core/project/project.h"

namespace stipple {

struct ObjectBox {
    enum class Origin { Set, Read, Interpolated, Fitted };

    /// In the world.
    Cuboid box;
    Origin origin = Origin::Fitted;
};

/// By scan.
using BoxesByScan = std::map<std::uint32_t, ObjectBox>;

/// Of the boxes in the window, the one nearest in time to `scan`; or end().
BoxesByScan::const_iterator nearestBox(const BoxesByScan& boxes, const ScanWindow& window,
                                       std::uint32_t scan);

/// Reached by Project::derived(). Any thread may call any member.
class ObjectBoxes {
public:
    using Track = std::shared_ptr<const BoxesByScan>;

    explicit ObjectBoxes(const Project& project) : project_(project) {}

    /// One for each of the records. It reads the points of those that have changed since they were last
    /// fitted.
    std::vector<Track> of(std::span<const ObjectTable::Record> objects, Progress& progress);
    Track of(const ObjectTable::Record& object, Progress& progress) {
        return of({&object, 1}, progress).front();
    }

private:
    /// With what it was worked out from.
    struct Kept {
        ObjectTable::Record object;
        std::shared_ptr<const Forest> forest;
        WorldFrame frame;
        Track track;
    };

    const Project& project_;
    std::mutex mutex_;
    std::map<ObjectId, Kept> kept_;
};

/// Every object that has points or a record, by class and then by instance.
std::vector<ObjectTable::Record> allObjects(const Project::Snapshot& project);
/// Throws Error unless there is such an object.
ObjectRecord requireObject(const Project::Snapshot& project, Label label);
Label labelOfObject(const Project::Snapshot& project, ObjectId id);

/// In seconds: the scans' own times where all have one and they ascend, and else a tenth of a second each.
std::vector<double> scanTimes(const ProjectInfo& info);

}  // namespace stipple

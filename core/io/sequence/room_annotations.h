#pragma once

#include <span>
#include <vector>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/model/scan.h"

namespace stipple {

/// The labels of an S3DIS room. Each object's points are repeated in a file such as chair_3.txt, so only
/// their positions link them to the room's records.
class RoomAnnotations {
public:
    RoomAnnotations(const Path& folder, const Progress& progress);

    /// The files in which a control character stood for a space, as one does in the published Area 5.
    const std::vector<Path>& mended() const { return mended_; }

    /// Leaves the records that belong to no object as they are.
    void label(std::span<Record> records) const;

private:
    /// Sorted by the hash of the position.
    std::vector<std::pair<std::uint64_t, Label>> labels_;
    std::vector<Path> mended_;
};

}  // namespace stipple

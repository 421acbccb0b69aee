#pragma once

// The part of the checks that reads points. What it finds in a segment depends on that segment and its rim
// alone, and is kept under a hash of its labels, so a later check reads the points only of the segments that
// were edited.

#include <map>
#include <memory>
#include <mutex>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/model/label.h"
#include "core/review/clusters.h"

namespace stipple {

class Project;

/// Files hold these as they lie in memory.
struct SurveyedPatch {
    enum class Kind : std::uint32_t {
        /// Of one object, or of a countable class's points with no instance, in one scan.
        Piece,
        Speck,
        /// Unlabelled points in `lastScan` that seem to belong to the object as `firstScan` has it.
        Rest
    };

    Kind kind = Kind::Piece;
    /// Round a speck.
    Label around = 0;
    /// Its tag is its label.
    Cluster cluster;
};

/// Get it by `project.derived<SegmentSurveys>()`. Any thread may call it.
class SegmentSurveys {
public:
    explicit SegmentSurveys(const Project& project) : project_(project) {}

    std::shared_ptr<const std::vector<SurveyedPatch>> of(std::uint32_t segment, double touching,
                                                         const Progress& progress);
    /// How many segments have had their points read.
    std::size_t surveyed() const;

private:
    using Patches = std::shared_ptr<const std::vector<SurveyedPatch>>;

    /// Empty where nothing is kept on disk.
    Path fileOf(std::uint32_t segment) const;

    const Project& project_;
    mutable std::mutex mutex_;
    std::map<std::uint32_t, std::pair<std::uint64_t, Patches>> known_;
    std::size_t surveyed_ = 0;
};

}  // namespace stipple

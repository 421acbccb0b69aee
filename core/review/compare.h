#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "core/model/play.h"
#include "core/review/label_set.h"

namespace stipple {

/// How many records have each pair of labels, in one set and in another.
using LabelPairs = std::map<std::pair<Label, Label>, std::uint64_t>;

LabelPairs countPairs(LabelSet& first, LabelSet& second, const ScanWindow& scans, Progress& progress);
/// The classes that the second set has.
std::set<ClassId> secondClassesOf(const LabelPairs& pairs);

/// Points that are unlabelled in the truth count in `differing` and `confusion`, and in nothing else.
struct Comparison {
    std::uint64_t points = 0;
    std::uint64_t differing = 0;
    /// By the truth's class, then the other's.
    std::map<ClassId, std::map<ClassId, std::uint64_t>> confusion;
    /// For the classes of the truth.
    std::map<ClassId, double> iou;
    /// None when the truth has no label.
    std::optional<double> meanIou;
    /// The association score and LSTQ of Aygün et al., "4D Panoptic LiDAR Segmentation" (2021). None when the
    /// truth has no object.
    std::optional<double> association;
    std::optional<double> lstq;
    /// The scans that are left out, as only the truth has them.
    std::size_t absentScans = 0;
    std::vector<std::string> warnings;
    /// The names of its classes.
    Schema classes;
};

Comparison scorePairs(const LabelPairs& truthAndOther, const Schema& truthSchema);

enum class TruthSide { Reference, Other };

/// `other` was opened with `reference` as its reference. Only the scans that both have are scored.
Comparison compare(LabelSet& reference, LabelSet& other, Progress& progress,
                   TruthSide truth = TruthSide::Reference);
/// Either may be a project, a source or label files alone. The class map is for `other`.
Comparison compare(const Path& truth, const Path& other, const Path& classMap, Progress& progress);

}  // namespace stipple

#pragma once

// Side labels in numpy's files. A value is a class, a negative one is none, and one past 16 bits is a label
// packed as SemanticKITTI packs it. Two layouts keep instances in their own way: nuScenes's NAME_panoptic.npz
// holds 1000 * class + instance, and Pointcept's segment.npy goes with an instance.npy that numbers the
// objects of all classes from 0.

#include <map>
#include <set>

#include "core/io/arrays/npy.h"
#include "core/model/label.h"

namespace stipple {

class StagedOutput;

inline constexpr std::string_view labelArrayEnding = "_labels.npy", panopticEnding = "_panoptic.npz";
inline constexpr unsigned panopticStep = 1000;

bool isPanoptic(const Path& file);
/// Whether `file` is a .npy or .npz file that holds labels and no points.
bool isLabelArray(const Path& file);
std::uint64_t countLabelArray(const Path& file);

class LabelArrayReader {
public:
    LabelArrayReader(const Path& file, Label unlabelled);

    /// The next labels.
    void read(std::span<Label> labels);

private:
    Path file_;
    Label unlabelled_;
    NpyReader values_;
    std::optional<NpyReader> instances_;
};

/// Numbers objects as Pointcept does. Each keeps its instance, less one, unless another has that already.
class SceneInstances {
public:
    /// For an object of the source, which keeps its number even if it shares it.
    void keep(Label label);
    /// -1 for a label with no instance.
    std::int32_t numberOf(Label label);

private:
    std::map<Label, std::int32_t> numbers_;
    std::set<std::int32_t> taken_;
    std::int32_t lowestFree_ = 0;
};

/// Stages `destination`. It keeps the type, shape and unchanged values of `original`, if that is an array.
/// Returns whether it holds the instances too.
bool writeLabelArray(const Path& original, std::span<const Label> labels, Label unlabelled,
                     const Path& destination, StagedOutput& output);

}  // namespace stipple

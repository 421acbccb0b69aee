#pragma once

// Labels in a file of their own, in the order of the records. The extension gives the form: .label has 32
// bits for each record (SemanticKITTI), .bin has a byte (nuScenes lidarseg), .npy and .npz are arrays, and
// anything else has a line (Semantic3D). Instances that a form cannot hold go in a further file, with 16 bits
// for each record.

#include <optional>

#include "core/io/arrays/label_arrays.h"
#include "core/io/output/label_supply.h"
#include "core/io/output/output_file.h"
#include "core/io/text/line_reader.h"
#include "core/model/label.h"

namespace stipple {

class StagedOutput;
struct ScanFiles;

enum class SideForm { Words, Bytes, Lines, Array };

/// Whether `file` holds labels and no points.
bool isSideLabelFile(const Path& file);
SideForm sideFormOf(const Path& file);
Path instanceFileOf(const Path& sideFile);

/// Refuses a side file that does not hold one label for each of the scan's records.
void checkSideLabels(const Path& file, const Path& scan, std::uint32_t records);
/// For a side file whose scan is not at hand.
std::uint32_t countSideLabels(const Path& file);

class SideLabelReader {
public:
    /// An array's negative values are `unlabelled`.
    SideLabelReader(const Path& file, Label unlabelled);
    SideLabelReader(const ScanFiles& scan, Label unlabelled);

    /// The next labels.
    void read(std::span<Label> labels);

private:
    SideForm form_;
    File file_;
    std::optional<LineReader> lines_;
    std::optional<LabelArrayReader> array_, panoptic_;
    std::optional<File> instances_;
    std::uint64_t next_ = 0;
};

/// Stages the side file `destination`. Lines and arrays keep their form in `original`, which may be empty.
/// Returns whether instances went to a further file.
bool writeSideLabels(const Path& original, std::uint32_t records, const LabelSupply& supply, Label unlabelled,
                     const Path& destination, StagedOutput& output);

}  // namespace stipple

#pragma once

#include <functional>
#include <optional>

#include "core/assist/samples.h"
#include "core/spatial/neighbours.h"

namespace stipple {

/// The votes of a point's neighbours for its label.
class Ballot {
public:
    void add(Label label, double weight);
    /// The label with at least this share of the weight, which is more than half.
    std::optional<Label> winner(double share) const;

private:
    std::vector<std::pair<Label, double>> votes_;
    double total_ = 0;
};

using LabelChooser = std::function<std::optional<Label>(const Sample&, Neighbours::Found& scratch)>;

/// Asks for each sample's label, on all cores. `progress` only cancels.
std::vector<std::optional<Label>> chooseLabels(const Samples& samples, const LabelChooser& choose,
                                               const Progress& progress);

}  // namespace stipple

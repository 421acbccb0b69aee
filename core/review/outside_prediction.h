#pragma once

#include <string>

#include "core/learn/prediction.h"

namespace stipple {

struct OutsidePrediction {
    std::shared_ptr<const Prediction> prediction;
    /// Without them, every guess has a confidence of 1.
    bool hasConfidences = false;
    std::vector<std::string> warnings;
};

/// A model's labels for the project's points, in any form that a merge takes. Confidences are optional: a
/// folder `confidences`, in or beside `path`, with a file NAME.bin of a 32-bit float a record for each scan
/// NAME. The project must outlive the result. Throws Error when the points are not the same.
OutsidePrediction openPrediction(const Project& project, const Path& path, Progress& progress);

}  // namespace stipple

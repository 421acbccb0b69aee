#pragma once

#include "core/learn/prediction.h"

namespace stipple {

/// The written field that holds a program's proposed labels. Their confidences are the written field
/// `confidence`, and 1 where that has no value.
inline constexpr const char* proposalField = "proposal";

/// Null when the project has no proposals. The project must outlive it.
std::shared_ptr<const Prediction> writtenPrediction(const Project& project);

}  // namespace stipple

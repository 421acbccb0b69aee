#pragma once

#include "core/assist/body.h"

namespace stipple {

class Stage;

/// Which of the samples make up the thing at the seeds, in a small scene on a support. Things there touch and
/// are stacked, so they are parted along the hollow creases between them. The support is never taken.
std::vector<bool> smallBodyAt(std::span<const Sample> samples, const Seeds& seeds, const Stage& stage);

}  // namespace stipple

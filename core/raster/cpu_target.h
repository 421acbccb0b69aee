#pragma once

namespace stipple {

/// The instructions that the vector kernels use on this machine, such as "AVX2".
const char* vectorTargetName();

/// Holds the kernels to the target that STIPPLE_VECTORS names, if it is set, so that figures from different
/// machines can be compared. Call it before any kernel. Throws Error for a target that this machine lacks.
void holdVectorTarget();

}  // namespace stipple

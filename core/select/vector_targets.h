#pragma once

// Include it before Highway. The kernels use operators on vectors, which SVE's types do not have, so on arm64
// they use NEON.

#include <hwy/detect_compiler_arch.h>

#if HWY_ARCH_ARM
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif

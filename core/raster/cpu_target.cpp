#include "core/raster/cpu_target.h"

#include "core/select/vector_targets.h"
// After the above.
#include <hwy/targets.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "core/base/error.h"

namespace stipple {

const char* vectorTargetName() {
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void holdVectorTarget() {
    const char* const wanted = std::getenv("STIPPLE_VECTORS");
    if (wanted == nullptr || *wanted == 0) return;
    const auto upper = [](unsigned char letter) { return std::toupper(letter); };
    std::string offered;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        const std::string_view name = hwy::TargetName(target);
        // A better target has a lower bit.
        if (std::ranges::equal(name, std::string_view(wanted), {}, upper, upper))
            return hwy::DisableTargets(target - 1);
        offered += fmt::format("{}{}", offered.empty() ? "" : ", ", name);
    }
    fail("STIPPLE_VECTORS asks for {}, but this processor offers {}", wanted, offered);
}

}  // namespace stipple

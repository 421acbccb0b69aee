#include "ui/window/about.h"

#include "core/base/log.h"
#include "core/base/parallel.h"
#include "core/raster/cpu_target.h"

namespace stipple::ui {

std::string aboutText(std::optional<Backend> inUse) {
    const auto mark = [&](Backend backend) { return inUse == backend ? " (in use)" : ""; };
    return fmt::format("Stipple " STIPPLE_VERSION
                       "\n"
                       "CPU back end{}: {}, {} threads\n"
                       "GPU back end{}: " STIPPLE_GPU
                       "\n"
                       "Built with " STIPPLE_LIBRARIES
                       "\n"
                       "Log: {}",
                       mark(Backend::Cpu), vectorTargetName(), threadCount(), mark(Backend::Gpu),
                       logFile().string());
}

}  // namespace stipple::ui

#include "core/base/log.h"

#include <fmt/chrono.h>

#include <fstream>

#include "core/platform/crash_log.h"
#include "core/platform/system.h"

namespace stipple {
namespace {

Path unseenCrashFile() {
    return stateFolder() / "new-crash.log";
}

}  // namespace

Path logFile() {
    const Path folder = stateFolder();
    return folder.empty() ? Path() : folder / "stipple.log";
}

void logFailure(std::string_view message) noexcept try {
    constexpr std::uintmax_t largestLog = 1 << 20;
    const Path file = logFile();
    create_directories(file.parent_path());
    if (exists(file) && file_size(file) > largestLog) rename(file, Path(file) += ".old");
    std::ofstream(file, std::ios::app) << fmt::format("{:%F %T} UTC, Stipple " STIPPLE_VERSION " [{}]: {}\n",
                                                      fmt::gmtime(std::time(nullptr)), processId(), message);
} catch (const std::exception&) {
    return;
}

void logCrashes() {
    if (!logFile().empty())
        writeCrashesTo(logFile(), unseenCrashFile(), "Stipple " STIPPLE_VERSION " crashed at:\n");
}

std::optional<Path> takeCrashReport() {
    if (logFile().empty()) return std::nullopt;
    const Path seen = stateFolder() / "crash.log";
    std::error_code none;
    rename(unseenCrashFile(), seen, none);
    return none ? std::nullopt : std::optional(seen);
}

}  // namespace stipple

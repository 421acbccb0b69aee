#include "core/platform/system.h"

#include <malloc.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "core/platform/files.h"

namespace stipple {

void prepareProcess() {
    // Nodes are some hundred kilobytes. Left to itself, malloc would hand their pages back to the system and
    // fault them in again, which costs more than reading them.
    ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
    // A limit on file sizes then fails a write, as a full disk does, rather than ending the process.
    std::signal(SIGXFSZ, SIG_IGN);
}

void leaveOwnConsole() {}

bool onFreeDesktop() {
    return true;
}

void endWithParent() {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
}

std::uint32_t processId() {
    return ::getpid();
}

std::uint32_t threadId() {
    return ::gettid();
}

bool processExists(std::uint32_t id) {
    return ::kill(static_cast<pid_t>(id), 0) == 0 || errno != ESRCH;
}

bool errorsGoToTerminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

std::optional<std::string> environmentValue(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<Path> runnable(const Path& path) {
    return ::access(path.c_str(), X_OK) == 0 ? std::optional(path) : std::nullopt;
}

std::optional<Path> findOnPath(const std::string& program) {
    std::istringstream folders(environmentValue("PATH").value_or(""));
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (auto found = folder.empty() ? std::nullopt : runnable(Path(folder) / program)) return found;
    }
    return std::nullopt;
}

std::string loginName() {
    const passwd* account = ::getpwuid(::getuid());
    return account != nullptr ? account->pw_name : "user " + std::to_string(::getuid());
}

Path stateFolder() {
    if (const Path state = environmentValue("XDG_STATE_HOME").value_or(""); !state.empty())
        return state / "stipple";
    const auto home = environmentValue("HOME");
    return home ? Path(*home) / ".local/state/stipple" : Path();
}

std::string windowAddressOf(const Path& project) {
    const auto identity = identityOf(project);
    if (!identity) failWithErrno(project, "open");
    // No variable has a say, so that a script from ssh or cron finds the desktop's window, and the path stays
    // within the 107 bytes of a socket's.
    const Path folder = fmt::format("/tmp/stipple-{}", ::getuid());
    if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) failWithErrno(folder, "create");
    struct stat status{};
    if (::lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::getuid() ||
        (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        failIn(folder, "it must be a folder that only you can open");
    return folder / fmt::format("{:x}-{:x}", identity->volume, identity->file);
}

}  // namespace stipple

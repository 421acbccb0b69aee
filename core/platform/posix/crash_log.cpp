#include "core/platform/crash_log.h"

#include <execinfo.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <vector>

namespace stipple {
namespace {

/// Ready beforehand, since a signal handler may not allocate. Never freed, for a crash during exit.
struct CrashPlan {
    Path log;
    Path report;
    std::string heading;
    /// Those above the files, outermost first.
    std::vector<Path> folders;
    /// The handler's own, so that it runs even when the main thread's has overflowed.
    std::vector<char> stack = std::vector<char>(1 << 16);
};
CrashPlan* plan = nullptr;

void writeCrash(int signal) {
    for (const Path& folder : plan->folders) ::mkdir(folder.c_str(), 0777);
    std::array<void*, 64> frames{};
    const int depth = ::backtrace(frames.data(), frames.size());
    for (const auto& [file, how] : {std::pair(&plan->log, O_APPEND), std::pair(&plan->report, O_TRUNC)}) {
        const int out = ::open(file->c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | how, 0666);
        if (::write(out, plan->heading.data(), plan->heading.size()) > 0)
            ::backtrace_symbols_fd(frames.data(), depth, out);
    }
    ::raise(signal);
}

}  // namespace

void writeCrashesTo(const Path& log, const Path& report, const std::string& heading) {
    plan = new CrashPlan{log, report, heading};
    Path folder;
    for (const Path& part : log.parent_path()) plan->folders.push_back(folder /= part);
    // Its first call loads the unwinder, which allocates.
    void* frame = nullptr;
    ::backtrace(&frame, 1);

    const stack_t stack{.ss_sp = plan->stack.data(), .ss_size = plan->stack.size()};
    ::sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_handler = writeCrash;
    action.sa_flags = SA_RESETHAND | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) ::sigaction(signal, &action, nullptr);
}

}  // namespace stipple

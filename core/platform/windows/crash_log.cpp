#include "core/platform/crash_log.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <vector>

#include "core/platform/windows/win32.h"

namespace stipple {
namespace {

/// Ready beforehand, since the heap may be what is broken. Never freed, for a crash during exit.
struct CrashPlan {
    std::wstring log;
    std::wstring report;
    std::string heading;
    /// Those above the files, outermost first.
    std::vector<std::wstring> folders;
};
const CrashPlan* plan = nullptr;

void put(HANDLE file, std::string_view text) {
    DWORD written = 0;
    ::WriteFile(file, text.data(), static_cast<DWORD>(text.size()), &written, nullptr);
}

/// As a module and an offset, which mean the same in every run.
void putFrame(HANDLE file, const void* frame) {
    HMODULE module = nullptr;
    ::GetModuleHandleExA(
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
        static_cast<const char*>(frame), &module);
    std::array<char, MAX_PATH> text{};
    if (module != nullptr) put(file, {text.data(), ::GetModuleFileNameA(module, text.data(), MAX_PATH)});
    const auto offset = reinterpret_cast<std::uintptr_t>(frame) - reinterpret_cast<std::uintptr_t>(module);
    put(file, {text.data(), fmt::format_to(text.data(), "(+{:#x})\n", offset)});
}

void writeCrash() {
    for (const std::wstring& folder : plan->folders) ::CreateDirectoryW(folder.c_str(), nullptr);
    std::array<void*, 62> frames{};
    const std::size_t depth = ::CaptureStackBackTrace(0, frames.size(), frames.data(), nullptr);
    for (const auto& [name, how] :
         {std::pair(&plan->log, OPEN_ALWAYS), std::pair(&plan->report, CREATE_ALWAYS)}) {
        const HANDLE file = ::CreateFileW(name->c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                          nullptr, how, 0, nullptr);
        ::SetFilePointer(file, 0, nullptr, FILE_END);
        put(file, plan->heading);
        for (const void* frame : std::span(frames).first(depth)) putFrame(file, frame);
        ::CloseHandle(file);
    }
}

LONG WINAPI onException(EXCEPTION_POINTERS*) {
    writeCrash();
    return EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void writeCrashesTo(const Path& log, const Path& report, const std::string& heading) {
    std::vector<std::wstring> folders;
    Path folder;
    for (const Path& part : log.parent_path()) folders.push_back(longPath(folder /= part));
    plan = new CrashPlan{longPath(log), longPath(report), heading, folders};
    // Room for the handler after the main thread's stack has overflowed.
    ULONG reserve = 1 << 16;
    ::SetThreadStackGuarantee(&reserve);
    ::SetUnhandledExceptionFilter(onException);
    std::signal(SIGABRT, [](int) { writeCrash(); });
}

}  // namespace stipple

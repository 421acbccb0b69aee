#include "core/base/process.h"

#include <array>
#include <cwchar>
#include <map>
#include <random>

#include "core/platform/system.h"
#include "core/platform/windows/win32.h"

namespace stipple {
namespace {

/// Sorted by name, whatever the case, as Windows wants it.
std::wstring environmentWith(const std::vector<std::string>& variables) {
    std::map<std::wstring, std::wstring> byName;
    const auto add = [&](const std::wstring& variable) {
        std::wstring name = variable.substr(0, variable.find(L'=', 1));
        ::CharUpperW(name.data());
        byName.emplace(name, variable);
    };
    for (const std::string& variable : variables) add(widened(variable));
    const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> ours(::GetEnvironmentStringsW(),
                                                                              ::FreeEnvironmentStringsW);
    for (const wchar_t* next = ours.get(); *next != 0; next += std::wcslen(next) + 1) add(next);
    std::wstring block;
    for (const auto& [name, variable] : byName) block += variable + L'\0';
    return block;
}

Handle inheritable(Handle handle, const Path& file) {
    if (!handle || !::SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
        failWithLastError(file, "open");
    return handle;
}

/// It is suspended, and inherits only its two streams, whatever other threads are starting.
PROCESS_INFORMATION start(const Path& program, std::wstring line, std::wstring environment, const Path& log) {
    const Handle input = inheritable(
        own(::CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr)), "NUL");
    const Handle output = inheritable(own(openShared(log, GENERIC_WRITE, CREATE_ALWAYS)), log);
    std::array<HANDLE, 2> streams{input.get(), output.get()};
    SIZE_T size = 0;
    ::InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> attributes(size);

    STARTUPINFOEXW startup{};
    startup.StartupInfo.cb = sizeof startup;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = input.get();
    startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = output.get();
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
    if (!::InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        failWithLastError(program, "run");
    const std::shared_ptr<void> listed(startup.lpAttributeList, ::DeleteProcThreadAttributeList);
    PROCESS_INFORMATION child{};
    if (!::UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                     streams.data(), sizeof streams, nullptr, nullptr) ||
        !::CreateProcessW(
            program.c_str(), line.data(), nullptr, nullptr, TRUE,
            CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
            environment.data(), nullptr, &startup.StartupInfo, &child))
        failWithLastError(program, "run");
    return child;
}

}  // namespace

Path programFolder() {
    std::wstring file(32768, 0);
    file.resize(::GetModuleFileNameW(nullptr, file.data(), static_cast<DWORD>(file.size())));
    return Path(file).parent_path();
}

bool runProgram(const Path& program, std::vector<std::string> arguments, std::vector<std::string> variables,
                const Path& log, const Progress& progress) {
    // Closing the job ends the child, even if this process is killed.
    const Handle job = own(::CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    if (!job ||
        !::SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits))
        failWithLastError(program, "run");

    const Path file = runnable(program).value_or(program);
    const PROCESS_INFORMATION child =
        start(file, commandLineOf(file, arguments), environmentWith(variables), log);
    const Handle process = own(child.hProcess), thread = own(child.hThread);
    ::AssignProcessToJobObject(job.get(), process.get());
    ::ResumeThread(thread.get());
    while (::WaitForSingleObject(process.get(), 5) == WAIT_TIMEOUT) {
        if (progress.cancelled()) ::TerminateProcess(process.get(), 1);
    }
    progress.throwIfCancelled();
    DWORD status = 1;
    return ::GetExitCodeProcess(process.get(), &status) && status == 0;
}

/// The folder above is the user's own.
ScratchFolder::ScratchFolder() {
    while (true) {
        path_ =
            std::filesystem::temp_directory_path() / fmt::format("stipple-{:08x}", std::random_device()());
        if (::CreateDirectoryW(longPath(path_).c_str(), nullptr)) return;
        if (::GetLastError() != ERROR_ALREADY_EXISTS) failWithLastError(path_, "create");
    }
}

}  // namespace stipple

#include "core/platform/system.h"

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <sstream>

#include "core/platform/windows/win32.h"

namespace stipple {

void prepareProcess() {
    for (std::FILE* stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
    ::SetConsoleOutputCP(CP_UTF8);
}

void leaveOwnConsole() {
    if (DWORD user = 0; ::GetConsoleProcessList(&user, 1) == 1) ::FreeConsole();
}

bool onFreeDesktop() {
    return false;
}

/// runProgram() puts it in a job that ends with the parent.
void endWithParent() {}

std::uint32_t processId() {
    return ::GetCurrentProcessId();
}

std::uint32_t threadId() {
    return ::GetCurrentThreadId();
}

bool processExists(std::uint32_t id) {
    const Handle process = own(::OpenProcess(SYNCHRONIZE, FALSE, id));
    if (!process) return ::GetLastError() != ERROR_INVALID_PARAMETER;
    return ::WaitForSingleObject(process.get(), 0) != WAIT_OBJECT_0;
}

/// One that takes escape codes, which a console does once it is asked to.
bool errorsGoToTerminal() {
    const HANDLE errors = ::GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return ::GetConsoleMode(errors, &mode) &&
           ::SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

std::optional<std::string> environmentValue(const std::string& name) {
    const wchar_t* value = ::_wgetenv(widened(name).c_str());
    return value != nullptr ? std::optional(narrowed(value)) : std::nullopt;
}

std::optional<Path> runnable(const Path& path) {
    const Path program = path.has_extension() ? path : Path(path) += ".exe";
    const DWORD attributes = ::GetFileAttributesW(longPath(program).c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_DIRECTORY)) return std::nullopt;
    return program;
}

std::optional<Path> findOnPath(const std::string& program) {
    std::istringstream folders(environmentValue("PATH").value_or(""));
    for (std::string folder; std::getline(folders, folder, ';');) {
        std::erase(folder, '"');
        if (auto found = folder.empty() ? std::nullopt : runnable(Path(widened(folder)) / program))
            return found;
    }
    return std::nullopt;
}

std::string loginName() {
    std::array<wchar_t, 257> name{};
    auto size = static_cast<DWORD>(name.size());
    return ::GetUserNameW(name.data(), &size) ? narrowed(name.data()) : "user";
}

Path stateFolder() {
    const auto local = environmentValue("LOCALAPPDATA");
    return local ? Path(widened(*local)) / "stipple" : Path();
}

/// A named pipe, which whoever listens must keep to its own user.
std::string windowAddressOf(const Path& project) {
    const auto identity = identityOf(project);
    if (!identity) failWithLastError(project, "open");
    return fmt::format(R"(\\.\pipe\stipple-{:x}-{:x})", identity->volume, identity->file);
}

}  // namespace stipple

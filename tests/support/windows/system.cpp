#include "tests/support/system.h"

#include "core/platform/windows/win32.h"

namespace stipple::test {
namespace {

Handle streamAt(const Path& file, DWORD access, DWORD disposition) {
    const Handle handle = own(openShared(file, access, disposition));
    if (!handle) failWithLastError(file, "open");
    ::SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

}  // namespace

bool onPosix() {
    return false;
}

void setVariable(const std::string& name, const std::string& value) {
    ::_wputenv(widened(name + '=' + value).c_str());
}

FullDisk::FullDisk() {
    fail("Windows has no limit on the size of a process's files");
}

FullDisk::~FullDisk() = default;

Child::Child(const Path& program, const std::vector<std::string>& arguments, const Path& folder) {
    const Handle in = streamAt(folder / "in", GENERIC_READ, OPEN_ALWAYS),
                 out = streamAt(folder / "out", GENERIC_WRITE, CREATE_ALWAYS),
                 err = streamAt(folder / "err", GENERIC_WRITE, CREATE_ALWAYS);
    STARTUPINFOW startup{.cb = sizeof startup,
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdInput = in.get(),
                         .hStdOutput = out.get(),
                         .hStdError = err.get()};
    const Path file = std::filesystem::absolute(program);
    PROCESS_INFORMATION child{};
    if (!::CreateProcessW(file.c_str(), commandLineOf(file, arguments).data(), nullptr, nullptr, TRUE,
                          DETACHED_PROCESS, nullptr, folder.c_str(), &startup, &child))
        failWithLastError(program, "run");
    ::CloseHandle(child.hThread);
    process_ = HandleToLong(child.hProcess);
}

void Child::kill() {
    if (running()) ::TerminateProcess(LongToHandle(process_), killed);
}

std::optional<int> Child::collect(bool blocking) {
    const HANDLE process = LongToHandle(process_);
    if (DWORD status = 0;
        !status_ && ::WaitForSingleObject(process, blocking ? INFINITE : 0) == WAIT_OBJECT_0) {
        ::GetExitCodeProcess(process, &status);
        ::CloseHandle(process);
        status_ = static_cast<int>(status);
    }
    return status_;
}

}  // namespace stipple::test

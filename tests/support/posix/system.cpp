#include "tests/support/system.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

namespace stipple::test {
namespace {

std::uint64_t limitFiles(std::uint64_t bytes) {
    rlimit limit{};
    ::getrlimit(RLIMIT_FSIZE, &limit);
    const std::uint64_t before = std::exchange(limit.rlim_cur, bytes);
    ::setrlimit(RLIMIT_FSIZE, &limit);
    return before;
}

}  // namespace

bool onPosix() {
    return true;
}

void setVariable(const std::string& name, const std::string& value) {
    if (value.empty()) {
        ::unsetenv(name.c_str());
    } else {
        ::setenv(name.c_str(), value.c_str(), 1);
    }
}

FullDisk::FullDisk() : limitBefore_(limitFiles(0)) {
    std::signal(SIGXFSZ, SIG_IGN);
}

FullDisk::~FullDisk() {
    limitFiles(limitBefore_);
}

Child::Child(const Path& program, const std::vector<std::string>& arguments, const Path& folder) {
    std::vector<std::string> words = arguments;
    words.insert(words.begin(), program);
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    ::posix_spawn_file_actions_addopen(&actions, 0, "in", O_RDONLY | O_CREAT, 0600);
    ::posix_spawn_file_actions_addopen(&actions, 1, "out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    ::posix_spawn_file_actions_addopen(&actions, 2, "err", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t process = 0;
    // Its environment is empty.
    const int error =
        ::posix_spawn(&process, pointers[0], &actions, nullptr, pointers.data(), &pointers.back());
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) failIn(program, "cannot run: {}", std::generic_category().message(error));
    process_ = process;
}

void Child::kill() {
    if (running()) ::kill(static_cast<pid_t>(process_), SIGKILL);
}

std::optional<int> Child::collect(bool blocking) {
    int status = 0;
    if (!status_ && ::waitpid(static_cast<pid_t>(process_), &status, blocking ? 0 : WNOHANG) > 0)
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : killed;
    return status_;
}

}  // namespace stipple::test

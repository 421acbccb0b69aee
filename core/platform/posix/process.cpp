#include "core/base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "core/base/file.h"

namespace stipple {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace

Path programFolder() {
    std::error_code unknown;
    return std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
}

bool runProgram(const Path& program, std::vector<std::string> arguments, std::vector<std::string> variables,
                const Path& log, const Progress& progress) {
    arguments.insert(arguments.begin(), program);
    for (char** variable = environ; *variable; ++variable) variables.emplace_back(*variable);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
    ::posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    const int error = ::posix_spawn(&child, program.c_str(), &actions, nullptr, pointersTo(arguments).data(),
                                    pointersTo(variables).data());
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) failIn(program, "cannot run: {}", std::generic_category().message(error));

    int status = 0;
    while (::waitpid(child, &status, WNOHANG) == 0) {
        if (progress.cancelled()) ::kill(child, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    progress.throwIfCancelled();
    return status == 0;
}

ScratchFolder::ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "stipple-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) failWithErrno(pattern, "create");
    path_ = pattern;
}

}  // namespace stipple

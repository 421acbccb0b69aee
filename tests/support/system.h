#pragma once

// What tests need of the system, with a twin for each.

#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"

namespace stipple::test {

/// Under Windows, names may not hold `<>:"|?*`, links need a privilege, and no disk can be made to refuse.
bool onPosix();

/// An empty value removes it.
void setVariable(const std::string& name, const std::string& value);

/// While it lives, no file of this process can grow. Only on POSIX.
class FullDisk {
public:
    FullDisk();
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk();

private:
    std::uint64_t limitBefore_ = 0;
};

/// A program that runs in `folder` with no display, on the files "in", "out" and "err" there.
class Child {
public:
    static constexpr int killed = -1;

    Child(const Path& program, const std::vector<std::string>& arguments, const Path& folder);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() {
        kill();
        wait();
    }

    /// With no chance to clean up.
    void kill();
    bool running() { return !collect(false); }
    /// Returns its exit status, or `killed`.
    int wait() { return collect(true).value_or(killed); }

private:
    std::optional<int> collect(bool blocking);

    std::intptr_t process_ = 0;
    std::optional<int> status_;
};

}  // namespace stipple::test

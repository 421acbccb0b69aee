#pragma once

// The running process and its user.

#include <cstdint>
#include <optional>
#include <string>

#include "core/base/error.h"

namespace stipple {

/// For the start of main(): tunes the heap, and makes the standard streams pass bytes as they are.
void prepareProcess();
/// For a window: closes the console that the system made for it, if no one else uses that.
void leaveOwnConsole();
/// Whether the desktop is one of X11 or Wayland, with their menus and folders.
bool onFreeDesktop();
/// For a helper program, which must not outlive the one that ran it.
void endWithParent();

std::uint32_t processId();
/// Unique among all processes, while the thread runs.
std::uint32_t threadId();
/// True unless it is known to have ended.
bool processExists(std::uint32_t id);
std::uint64_t residentBytes();
bool errorsGoToTerminal();

/// In UTF-8. Empty for a variable that is not set.
std::optional<std::string> environmentValue(const std::string& name);
/// The file that `path` names, with any ending that programs have here, if it can be run.
std::optional<Path> runnable(const Path& path);
std::optional<Path> findOnPath(const std::string& program);

std::string loginName();
/// Where Stipple's logs go. Empty for a user with no home.
Path stateFolder();

/// The local socket of the window that has this project open for writing. No other user can reach it.
std::string windowAddressOf(const Path& project);

}  // namespace stipple

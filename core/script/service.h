#pragma once

// The edit language with arrays, for the Python package. A request is a line of the language, or of the
// further operations in array_operations.cpp, with bytes attached; so is its reply. On the wire, a message is
// its MessageSizes, its text and its bytes. An empty message ends the talk. The protocol is private: the
// package comes with its program.

#include <cstdio>
#include <set>

#include "core/base/progress.h"
#include "core/project/project.h"

namespace stipple {

struct ScriptState;

/// Rises whenever the package and the program would misunderstand each other.
inline constexpr int protocolVersion = 1;

struct MessageSizes {
    std::uint64_t text = 0;
    std::uint64_t bytes = 0;
};

struct Message {
    std::string text;
    std::vector<std::byte> bytes;

    MessageSizes sizes() const { return {text.size(), bytes.size()}; }
};

/// What a window that has the project open adds to a service. Both are called on the thread that answers.
struct ServiceWindow {
    /// As for an Editor.
    std::function<void()> onDrawable;
    std::function<void(const Box&)> flyTo;
};

/// Answers one client, who has a workspace of their own. For one thread at a time.
class Service {
public:
    Service(Project& project, Progress& progress, ServiceWindow window = {});
    ~Service();

    /// False for a request that no client would send, which must not be read into memory.
    bool takes(const MessageSizes& sizes) const;
    /// A failure is a reply too. The classes in `locked` are so besides the client's own.
    Message answer(const Message& request, const std::set<ClassId>& locked = {});

private:
    ServiceWindow window_;
    std::unique_ptr<ScriptState> state_;
    std::uint32_t mostRecords_ = 0;
};

/// Serves the client at the other end of the streams. It first says where a window with this project would
/// listen, and opens the project only if the client then stays. Returns the project if its labels changed.
std::unique_ptr<Project> serveStreams(const Path& folder, Access access, std::FILE* in, std::FILE* out);

}  // namespace stipple

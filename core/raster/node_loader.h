#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "core/index/forest.h"

namespace stipple {

class Project;

/// The columns that are worked out for a node besides those on disk.
struct NodeExtras {
    bool heights = false;
    bool normals = false;
};

/// Brings nodes into the project's cache on a thread of its own, which sleeps when there is nothing to load.
class NodeLoader {
public:
    /// Both are called on that thread. `onLoaded` follows the end of a request, and comes now and then during
    /// a long one. `onError` comes once for each segment with a node that cannot be read; the node is not
    /// tried again.
    NodeLoader(const Project& project, std::function<void()> onLoaded,
               std::function<void(const std::string&)> onError);

    /// Replaces the last request. The first node is loaded first.
    void request(std::vector<NodeId> nodes, const NodeExtras& extras = {});

private:
    void run(const std::stop_token& stop);

    const Project& project_;
    std::function<void()> onLoaded_;
    std::function<void(const std::string&)> onError_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    /// The next to load is at the back.
    std::vector<NodeId> queue_;
    NodeExtras extras_;
    std::jthread thread_;
};

}  // namespace stipple

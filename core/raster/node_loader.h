#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "core/base/progress.h"
#include "core/columns/column.h"

namespace stipple {

/// Brings nodes and their columns into the project's caches on a thread of its own, which sleeps when there
/// is nothing to load.
class NodeLoader {
public:
    /// Both are called on that thread. `onLoaded` follows the end of a request, and comes now and then during
    /// a long one. `onError` comes once for each segment with a node that cannot be read; the node is not
    /// tried again. It also comes once for a column that cannot be built, which is tried again only after a
    /// request without it.
    NodeLoader(const Project& project, std::function<void()> onLoaded,
               std::function<void(const std::string&)> onError);
    ~NodeLoader();

    /// Replaces the last request. The first node is loaded first, and the points of all come before the
    /// columns of any. A column that is no longer wanted stops being built.
    void request(std::vector<NodeId> nodes, ColumnList columns = {});

private:
    struct Task {
        NodeId node = 0;
        bool withColumns = false;
    };

    void run(const std::stop_token& stop);
    /// Returns whether a picture may have gained by it.
    bool load(const Task& task, const ColumnList& columns, const Progress& progress);

    const Project& project_;
    std::function<void()> onLoaded_;
    std::function<void(const std::string&)> onError_;
    /// These three are the thread's own.
    std::set<NodeId> unreadable_;
    std::set<std::uint32_t> reportedSegments_;
    std::set<std::uint32_t> failedColumns_;

    std::mutex mutex_;
    std::condition_variable_any wake_;
    /// The next is at the back.
    std::vector<Task> queue_;
    ColumnList columns_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    std::jthread thread_;
};

}  // namespace stipple

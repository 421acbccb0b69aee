#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include "core/store/lru_cache.h"

namespace stipple {

class NodeAccess;
class Project;

/// One for each point of a node, toward either side of its surface, in 127ths.
using Normals = std::vector<std::array<std::int8_t, 3>>;

/// Normals for lighting, from each node's own points. A node samples its surfaces evenly, so they are as fine
/// as the detail that it is drawn for. Any thread may call any member.
class NormalCache {
public:
    explicit NormalCache(const Project& project);

    /// It may read the disk.
    std::shared_ptr<const Normals> column(NodeAccess& node);
    /// Null unless it is in memory.
    std::shared_ptr<const Normals> residentColumn(NodeId node);

private:
    std::mutex mutex_;
    LruCache<Normals> columns_;
};

}  // namespace stipple

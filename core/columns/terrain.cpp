#include "core/columns/terrain.h"

#include <deque>
#include <map>
#include <mutex>

#include "core/base/parallel.h"
#include "core/project/project.h"
#include "core/store/lru_cache.h"

namespace stipple {
namespace {

/// Detail finer than this, in metres, tells nothing more about the ground.
constexpr double finestGap = 0.1;

/// A square of the world, as one run of scans saw it.
struct TileKey {
    std::uint32_t run = 0;
    /// Whole numbers of sides.
    double column = 0, row = 0;

    auto operator<=>(const TileKey&) const = default;
};

/// How a project is cut into tiles. Lengths are in metres.
struct Tiling {
    /// Poses drift, so a street that is driven twice lies at two heights. Each run of scans has its own
    /// ground.
    std::uint32_t scansPerRun;
    int side;
    /// Wide enough to see past a car in a drive, and past a roof from the air.
    int margin;

    explicit Tiling(const ProjectInfo& info)
        : scansPerRun(info.posed ? 50 : 1), side(info.sequence ? 40 : 100), margin(info.sequence ? 8 : 30) {}

    TileKey keyOf(std::uint32_t scan, const Vec3& position) const {
        return {scan / scansPerRun, std::floor(position.x / side), std::floor(position.y / side)};
    }
    ScanWindow scansOf(const TileKey& key) const {
        return {key.run * scansPerRun, (key.run + 1) * scansPerRun - 1};
    }
    Box areaOf(const TileKey& key) const {
        return {{key.column * side - margin, key.row * side - margin, -infinity},
                {(key.column + 1) * side + margin, (key.row + 1) * side + margin, infinity}};
    }
};

LocalPoint localTo(const Vec3& origin, const Vec3& position) {
    const Vec3 offset = position - origin;
    return {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)};
}

struct Tile {
    std::once_flag fitted;
    Vec3 origin;
    std::optional<GroundPatch> patch;
};

/// On the calling thread alone: others wait for the tile, and must not be handed a part of the work.
void fit(Tile& tile, const Project& project, const Forest& forest, const TileKey& key) {
    const Tiling tiling(project.info());
    const Box area = tiling.areaOf(key);
    const ScanWindow scans = tiling.scansOf(key);
    tile.origin = {area.min.x, area.min.y, 0};
    std::vector<LocalPoint> points;
    const auto descend = [&](const auto& self, NodeId id) -> void {
        const Node& entry = forest.node(id);
        if (scans.countWithin(entry.firstScan, entry.lastScan) == 0 ||
            area.intersection(entry.bounds).empty())
            return;
        if (placeOf(id) != 0 && entry.gap < finestGap) return;
        if (entry.points > 0) {
            NodeAccess node(project, forest, id, true);
            for (const std::uint32_t slot : slotsOf(node.labels().slotsIn(scans))) {
                const Vec3 position = node.geometry().position(slot);
                if (area.contains(position)) points.push_back(localTo(tile.origin, position));
            }
        }
        forest.forEachChild(id, [&](NodeId child) { self(self, child); });
    };
    for (const NodeId root : forest.roots()) descend(descend, root);
    tile.patch.emplace(points, tiling.side, tiling.margin);
}

}  // namespace

struct Terrain::Caches {
    explicit Caches(std::size_t bytes) : capacityBytes(bytes), columns(bytes) {}

    /// An import adds points, so what was fitted before it did is dropped.
    void follow(const Forest& forest) {
        if (forest.segments.size() <= segments) return;
        segments = forest.segments.size();
        tiles.clear();
        oldestFirst.clear();
        tileBytes = 0;
        columns = LruCache<Heights>(capacityBytes);
    }

    std::shared_ptr<const Tile> tile(const Project& project, const TileKey& key) {
        const auto forest = project.forest();
        std::unique_lock lock(mutex);
        follow(*forest);
        auto& place = tiles[key];
        if (!place) place = std::make_shared<Tile>();
        const std::shared_ptr<Tile> found = place;
        lock.unlock();
        std::call_once(found->fitted, [&] {
            fit(*found, project, *forest, key);
            remember(key, found->patch->bytes());
        });
        return found;
    }

    void remember(const TileKey& key, std::size_t bytes) {
        const std::lock_guard lock(mutex);
        oldestFirst.emplace_back(key, bytes);
        for (tileBytes += bytes; tileBytes > capacityBytes; oldestFirst.pop_front()) {
            tiles.erase(oldestFirst.front().first);
            tileBytes -= oldestFirst.front().second;
        }
    }

    /// For the tiles, and again for the columns.
    std::size_t capacityBytes;
    std::mutex mutex;
    std::size_t segments = 0;
    std::map<TileKey, std::shared_ptr<Tile>> tiles;
    std::deque<std::pair<TileKey, std::size_t>> oldestFirst;
    std::size_t tileBytes = 0;
    LruCache<Heights> columns;
};

// A fifth of the node cache holds the heights of all the points that a view can hold.
Terrain::Terrain(const Project& project)
    : project_(project), caches_(std::make_unique<Caches>(project.budgets().cacheBytes / 5)) {}

Terrain::~Terrain() = default;

Heights Terrain::heightsOf(NodeAccess& node, const Slots& slots) {
    const Tiling tiling(project_.info());
    const NodeGeometry& geometry = node.geometry();
    std::map<TileKey, std::vector<std::uint32_t>> placesByTile;
    auto current = placesByTile.end();
    auto run = node.labels().runs.begin();
    for (std::uint32_t place = 0; place < slots.size(); ++place) {
        while (slots[place] >= run->range.end) ++run;
        const TileKey key = tiling.keyOf(run->scan, geometry.position(slots[place]));
        if (current == placesByTile.end() || current->first != key)
            current = placesByTile.try_emplace(key).first;
        current->second.push_back(place);
    }

    const std::vector<std::pair<TileKey, std::vector<std::uint32_t>>> groups(
        std::make_move_iterator(placesByTile.begin()), std::make_move_iterator(placesByTile.end()));
    Heights heights(slots.size());
    parallelFor(groups.size(), [&](std::size_t group) {
        const auto tile = caches_->tile(project_, groups[group].first);
        for (const std::uint32_t place : groups[group].second)
            heights[place] = tile->patch->heightOf(localTo(tile->origin, geometry.position(slots[place])));
    });
    return heights;
}

std::shared_ptr<const Heights> Terrain::column(NodeAccess& node) {
    if (auto resident = residentColumn(node.id())) return resident;
    auto heights = std::make_shared<const Heights>(heightsOf(node, slotsOf({{0, node.node().points}})));
    const std::lock_guard lock(caches_->mutex);
    caches_->columns.put(node.id(), heights, heights->size() * sizeof(Height));
    return heights;
}

std::shared_ptr<const Heights> Terrain::residentColumn(NodeId node) {
    const std::lock_guard lock(caches_->mutex);
    return caches_->columns.find(node);
}

}  // namespace stipple

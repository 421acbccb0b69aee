#include "core/columns/terrain.h"

#include <deque>
#include <map>
#include <mutex>

#include "core/base/parallel.h"
#include "core/columns/level_frame.h"
#include "core/columns/stage.h"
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

    explicit Tiling(const Project& project)
        : scansPerRun(!isDrive(project)      ? UINT32_MAX
                      : project.info().posed ? 50
                                             : 1),
          side(isDrive(project) ? 40 : 100),
          margin(isDrive(project) ? 8 : 30) {}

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
    /// Not a once_flag, which MinGW leaves locked when the fit throws.
    std::mutex fitting;
    bool fitted = false;
    Vec3 origin;
    std::optional<GroundPatch> patch;
};

struct HeldNode {
    std::shared_ptr<const NodeGeometry> geometry;
    std::shared_ptr<const NodeLabels> labels;
};

}  // namespace

bool isDrive(const Project& project) {
    return project.info().sequence && project.info().kind != SourceKind::Tiles;
}

struct Terrain::Caches {
    explicit Caches(std::size_t bytes) : capacityBytes(bytes), nodes(bytes) {}

    /// What was fitted in other units, or before an import added points, is dropped.
    void follow(const Forest& forest, const WorldFrame& wanted) {
        if (forest.segments.size() <= segments && wanted == frame) return;
        segments = std::max(segments, forest.segments.size());
        frame = wanted;
        tiles.clear();
        oldestFirst.clear();
        tileBytes = 0;
    }

    std::shared_ptr<const Tile> tile(const Project& project, const WorldFrame& wanted, const TileKey& key) {
        const auto forest = project.forest();
        std::unique_lock lock(mutex);
        follow(*forest, wanted);
        auto& place = tiles[key];
        if (!place) place = std::make_shared<Tile>();
        const std::shared_ptr<Tile> found = place;
        lock.unlock();
        const std::lock_guard fitting(found->fitting);
        if (!found->fitted) {
            fit(*found, project, *forest, LevelFrame(wanted), key);
            remember(key, found->patch->bytes());
            found->fitted = true;
        }
        return found;
    }

    /// On the calling thread alone: others wait for the tile, and must not be handed a part of the work.
    void fit(Tile& tile, const Project& project, const Forest& forest, const LevelFrame& level,
             const TileKey& key) {
        const Tiling tiling(project);
        const Box area = tiling.areaOf(key);
        const ScanWindow scans = tiling.scansOf(key);
        const double finest = finestGap / level.metresPerUnit();
        tile.origin = {area.min.x, area.min.y, 0};
        std::vector<LocalPoint> points;
        const auto descend = [&](const auto& self, NodeId id) -> void {
            const Node& entry = forest.node(id);
            if (scans.countWithin(entry.firstScan, entry.lastScan) == 0 ||
                (placeOf(id) != 0 && entry.gap < finest) ||
                area.intersection(level.toLevel(entry.bounds)).empty())
                return;
            if (entry.points > 0) {
                const auto node = read(project, forest, id);
                for (const SlotRange& range : node->labels->slotsIn(scans)) {
                    for (std::uint32_t slot = range.begin; slot < range.end; ++slot) {
                        const Vec3 position = level.toLevel(node->geometry->position(slot));
                        if (area.contains(position)) points.push_back(localTo(tile.origin, position));
                    }
                }
            }
            forest.forEachChild(id, [&](NodeId child) { self(self, child); });
        };
        for (const NodeId root : forest.roots()) descend(descend, root);
        tile.patch.emplace(points, tiling.side, tiling.margin);
    }

    /// Neighbouring tiles share their coarse nodes. Those are kept here, since a pass over a long drive would
    /// otherwise fill the project's cache and push out what is on screen.
    std::shared_ptr<const HeldNode> read(const Project& project, const Forest& forest, NodeId id) {
        std::unique_lock lock(mutex);
        if (auto held = nodes.find(id)) return held;
        lock.unlock();
        NodeAccess node(project, forest, id, false);
        auto held = std::make_shared<const HeldNode>(HeldNode{node.sharedGeometry(), node.sharedLabels()});
        lock.lock();
        nodes.put(id, held, held->geometry->bytes().size() + held->labels->labels.size() * sizeof(Label));
        return held;
    }

    void remember(const TileKey& key, std::size_t bytes) {
        const std::lock_guard lock(mutex);
        oldestFirst.emplace_back(key, bytes);
        for (tileBytes += bytes; tileBytes > capacityBytes; oldestFirst.pop_front()) {
            tiles.erase(oldestFirst.front().first);
            tileBytes -= oldestFirst.front().second;
        }
    }

    /// For the tiles, and again for the nodes.
    std::size_t capacityBytes;
    std::mutex mutex;
    std::size_t segments = 0;
    WorldFrame frame;
    std::map<TileKey, std::shared_ptr<Tile>> tiles;
    std::deque<std::pair<TileKey, std::size_t>> oldestFirst;
    std::size_t tileBytes = 0;
    LruCache<HeldNode> nodes;
};

Terrain::Terrain(const Project& project)
    : project_(project), caches_(std::make_unique<Caches>(project.budgets().cacheBytes / 20)) {}

Terrain::~Terrain() = default;

Heights Terrain::heightsOf(NodeAccess& node, const Slots& slots) {
    const NodeGeometry& geometry = node.geometry();
    Heights heights(slots.size());
    if (const auto stage = stageOf(project_); stage->hasSupport()) {
        std::ranges::transform(slots, heights.begin(),
                               [&](std::uint32_t slot) { return stage->heightOf(geometry.position(slot)); });
        return heights;
    }
    const Tiling tiling(project_);
    const WorldFrame frame = project_.frame();
    const LevelFrame level(frame);
    std::map<TileKey, std::vector<std::uint32_t>> placesByTile;
    auto current = placesByTile.end();
    auto run = node.labels().runs.begin();
    for (std::uint32_t place = 0; place < slots.size(); ++place) {
        while (slots[place] >= run->range.end) ++run;
        const TileKey key = tiling.keyOf(run->scan, level.toLevel(geometry.position(slots[place])));
        if (current == placesByTile.end() || current->first != key)
            current = placesByTile.try_emplace(key).first;
        current->second.push_back(place);
    }

    const std::vector<std::pair<TileKey, std::vector<std::uint32_t>>> groups(
        std::make_move_iterator(placesByTile.begin()), std::make_move_iterator(placesByTile.end()));
    parallelFor(groups.size(), [&](std::size_t group) {
        const auto tile = caches_->tile(project_, frame, groups[group].first);
        for (const std::uint32_t place : groups[group].second)
            heights[place] =
                tile->patch->heightOf(localTo(tile->origin, level.toLevel(geometry.position(slots[place]))));
    });
    return heights;
}

}  // namespace stipple

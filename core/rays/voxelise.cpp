#include "core/rays/voxelise.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "core/base/parallel.h"
#include "core/cameras/point_colours.h"
#include "core/colouring/base_colours.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {
namespace {

constexpr std::size_t shardCount = 64;

/// The points of one label in one voxel.
struct Vote {
    /// As many as `channels` can sum. The colours of any more are not looked at.
    static constexpr std::uint32_t mostColours = 1 << 24;

    VoxelCell cell{};
    Label label = 0;
    /// Zero in a free place of a table.
    std::uint32_t points = 0;
    std::array<std::uint32_t, 3> channels{};
};

std::uint64_t hashOf(const VoxelCell& cell) {
    std::uint64_t hash = 0;
    for (const std::int32_t coordinate : cell) {
        hash = (hash ^ static_cast<std::uint32_t>(coordinate)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 32;
    }
    return hash;
}

Voxel elect(std::span<const Vote> votes) {
    Vec3 sum;
    double colours = 0;
    for (const Vote& vote : votes) {
        sum = sum + Vec3{1.0 * vote.channels[0], 1.0 * vote.channels[1], 1.0 * vote.channels[2]};
        colours += std::min(vote.points, Vote::mostColours);
    }
    const auto mean = [&](int channel) {
        return static_cast<std::uint8_t>(std::lround(sum[channel] / colours));
    };
    return {votes[0].cell, makeRgb(mean(0), mean(1), mean(2)),
            std::ranges::max_element(votes, {}, &Vote::points)->label};
}

/// Some voxels' votes, in an open hash table: a node of a standard one would double the memory.
class Shard {
public:
    /// Returns how many of them are the first of their voxel and label.
    std::size_t add(std::span<const Voxel> points) {
        const std::lock_guard lock(mutex_);
        const std::size_t before = used_;
        for (const Voxel& point : points) {
            if (5 * used_ >= 4 * table_.size()) grow();
            Vote& vote = placeOf(point.cell, point.label);
            if (vote.points == 0) {
                vote = {point.cell, point.label};
                ++used_;
            }
            if (vote.points++ >= Vote::mostColours) continue;
            for (int channel = 0; channel < 3; ++channel)
                vote.channels[channel] += point.colour >> (16 - 8 * channel) & 255;
        }
        return used_ - before;
    }

    std::vector<Voxel> takeVoxels() {
        std::vector<Vote> votes = std::move(table_);
        std::erase_if(votes, [](const Vote& vote) { return vote.points == 0; });
        std::ranges::sort(votes, {}, [](const Vote& vote) { return std::tie(vote.cell, vote.label); });
        std::vector<Voxel> voxels;
        for (auto first = votes.begin(); first != votes.end();) {
            const auto last =
                std::find_if(first, votes.end(), [&](const Vote& vote) { return vote.cell != first->cell; });
            voxels.push_back(elect({std::exchange(first, last), last}));
        }
        return voxels;
    }

private:
    Vote& placeOf(const VoxelCell& cell, Label label) {
        const std::uint64_t hash = (hashOf(cell) + label) * 0x9E3779B97F4A7C15;
        for (std::size_t place = (hash >> 32) * table_.size() >> 32;;) {
            Vote& vote = table_[place];
            if (vote.points == 0 || (vote.cell == cell && vote.label == label)) return vote;
            if (++place == table_.size()) place = 0;
        }
    }

    void grow() {
        for (const Vote& vote : std::exchange(table_, std::vector<Vote>(table_.size() * 3 / 2 + 64))) {
            if (vote.points > 0) placeOf(vote.cell, vote.label) = vote;
        }
    }

    std::mutex mutex_;
    std::vector<Vote> table_;
    std::size_t used_ = 0;
};

using ShardedPoints = std::array<std::vector<Voxel>, shardCount>;

/// Each point as a voxel of its own.
void sortIntoShards(NodeAccess& node, const Slots& members, const VoxelOptions& options, const Vec3& base,
                    const BaseColours& colours, ShardedPoints& sharded) {
    const NodeGeometry& geometry = node.geometry();
    const NodeLabels& labels = node.labels();
    const Column::Values values = colours.column() ? colours.column()->of(node) : nullptr;
    // The index has rounded each point by up to this, which could take one on a face to the cube below.
    const double rounding = geometry.step() / 2;
    auto run = labels.runs.begin();
    for (const std::uint32_t slot : members) {
        while (slot >= run->range.end) ++run;
        const Vec3 position = options.frame * geometry.position(slot) + Vec3{rounding, rounding, rounding};
        if (options.within && !options.within->contains(position)) continue;
        Voxel point{.colour = colours.colourOf(geometry, values.get(), slot, run->scan),
                    .label = options.classesOnly ? classOf(labels.labels[slot]) : labels.labels[slot]};
        for (int axis = 0; axis < 3; ++axis) {
            const double cell = std::floor(position[axis] / options.size) - base[axis];
            if (!(std::abs(cell) < VoxelGrid::widestReach)) {
                fail(
                    "the points in play lie more than {:.0f} voxels apart; use larger voxels or a clip range",
                    VoxelGrid::widestReach);
            }
            point.cell[axis] = static_cast<std::int32_t>(cell);
        }
        sharded[hashOf(point.cell) % shardCount].push_back(point);
    }
}

}  // namespace

void checkVoxelSize(double size) {
    // The index keeps positions to 15 micrometres.
    if (!(size >= 2e-5 && size <= 1e9)) fail("the voxel size must be from 0.00002 to 1e9");
}

VoxelGrid voxelise(const Project& project, const Play& play, const VoxelOptions& options,
                   Progress& progress) {
    checkVoxelSize(options.size);
    const PointQuery query = queryInPlay(project, play);
    const auto forest = project.forest();
    BaseColours colours(project, options.colouring, play.window,
                        options.imageColours ? options.imageColours->column() : nullptr);
    colours.fitToPlay(project, play, progress);
    Vec3 base = query.nodes.empty() ? Vec3() : options.frame * forest->node(query.nodes[0]).origin;
    for (int axis = 0; axis < 3; ++axis) base[axis] = std::floor(base[axis] / options.size);

    std::vector<Shard> shards(shardCount);
    std::atomic<std::size_t> votes = 0;
    progress.begin("Voxelising", query.nodes.size());
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        thread_local ShardedPoints sharded;
        for (std::vector<Voxel>& points : sharded) points.clear();
        sortIntoShards(node, members, options, base, colours, sharded);
        // Each node starts at a shard of its own, so that threads seldom queue behind one another.
        for (std::size_t step = 0; step < shardCount; ++step) {
            const std::size_t shard = (step + 23 * node.id()) % shardCount;
            votes += shards[shard].add(sharded[shard]);
            if (votes > mostVoxels) {
                fail("that would make more than {} voxels; use larger ones, or put fewer points in play",
                     mostVoxels);
            }
        }
    });

    ShardedPoints parts;
    parallelFor(shardCount, [&](std::size_t shard) { parts[shard] = shards[shard].takeVoxels(); });
    std::vector<Voxel> voxels;
    voxels.reserve(votes);
    for (std::vector<Voxel>& part : parts)
        std::ranges::copy(std::exchange(part, {}), std::back_inserter(voxels));
    return {options.size, base, std::move(voxels)};
}

std::shared_ptr<const VoxelGrid> VoxelCache::of(const Project& project, const Play& play,
                                                const VoxelOptions& options, Progress& progress) {
    Inputs inputs{project.counts(), play, options};
    if (!grid_ || inputs != inputs_) {
        grid_.reset();
        grid_ = std::make_shared<const VoxelGrid>(voxelise(project, play, options, progress));
        inputs_ = std::move(inputs);
    }
    return grid_;
}

}  // namespace stipple

#include "core/review/filter_counts.h"

#include <atomic>

#include "core/project/project.h"
#include "core/select/point_query.h"
#include "core/select/sieve.h"

namespace stipple {
namespace {

template <typename Counted>
std::uint64_t countWhere(const LabelCounts& counts, Counted counted) {
    std::uint64_t sum = 0;
    for (std::uint32_t scan = 0; scan < counts.scans(); ++scan) {
        for (const auto& [label, points] : counts.ofScan(scan).entries())
            sum += counted(scan, label) ? points : 0;
    }
    return sum;
}

std::uint64_t countInPlay(const Project& project, const Play& play, Progress& progress) {
    PointQuery query = queryInPlay(project, play);
    const auto forest = project.forest();
    const Sieve sieve(play, project);
    std::atomic<std::uint64_t> sum = 0;
    std::erase_if(query.nodes, [&](NodeId id) {
        const Node& node = forest->node(id);
        const bool whole = play.window.covers(node.firstScan, node.lastScan) &&
                           sieve.overlap(forest->segment(id), node) == Overlap::All;
        if (whole) sum += node.points;
        return whole;
    });
    progress.begin("Counting", query.nodes.size());
    forEachMatch(project, query, progress, [&](NodeAccess&, const Slots& members) { sum += members.size(); });
    return sum;
}

}  // namespace

std::uint64_t countKeptOut(const Project& project, const Play& play, Filter filter, Progress& progress) {
    const Project::Snapshot snapshot = project.snapshot();
    const LabelCounts& counts = *snapshot.counts;
    if (filter == Filter::Window)
        return countWhere(counts, [&](std::uint32_t scan, Label) { return !play.window.contains(scan); });
    if (filter == Filter::Discard) {
        return countWhere(counts, [&](std::uint32_t scan, Label label) {
            return play.window.contains(scan) && play.states.of(label) == PointState::Discard;
        });
    }
    if (snapshot.forest->indexedScans == 0) return 0;

    Play alone = play;
    for (const Filter other : play.activeFilters(counts.scans())) {
        if (other != filter && other != Filter::Window) alone.clear(other);
    }
    // An import may add scans meanwhile, and both counts must be of the same ones.
    alone.window.last = std::min(alone.window.last, snapshot.forest->indexedScans - 1);
    return countWhere(counts, [&](std::uint32_t scan, Label) { return alone.window.contains(scan); }) -
           countInPlay(project, alone, progress);
}

}  // namespace stipple

#include "core/assist/samples.h"

#include <atomic>
#include <utility>

#include "core/base/parallel.h"
#include "core/columns/stage.h"
#include "core/columns/terrain.h"
#include "core/project/project.h"
#include "core/select/point_query.h"
#include "core/store/store.h"

namespace stipple {

Samples gather(const Project& project, const PointQuery& query, const Progress& progress,
               WithHeights withHeights) {
    const auto forest = project.forest();
    const auto stage = stageOf(project);
    const bool keepInCache = fitsCache(project, query.nodes);
    std::vector<Samples> parts(query.nodes.size());
    std::atomic<std::size_t> total = 0;
    parallelFor(parts.size(), [&](std::size_t part) {
        progress.throwIfCancelled();
        NodeAccess node(project, *forest, query.nodes[part], keepInCache);
        const Slots slots = query.slotsIn(node);
        if (slots.empty()) return;
        total += slots.size();
        if (total > mostSamples)
            fail("this would work on more than {} points at once; put fewer in play", mostSamples);
        const Heights heights = withHeights == WithHeights::Yes
                                    ? project.derived<Terrain>().heightsOf(node, slots)
                                    : Heights(slots.size());
        const NodeGeometry& geometry = node.geometry();
        const NodeLabels& labels = node.labels();
        auto run = labels.runs.begin();
        parts[part].reserve(slots.size());
        for (std::size_t place = 0; place < slots.size(); ++place) {
            const std::uint32_t slot = slots[place];
            while (slot >= run->range.end) ++run;
            parts[part].push_back({stage->place(geometry.position(slot)), heights[place], run->scan,
                                   labels.labels[slot], node.id(), slot});
        }
    });
    Samples samples;
    samples.reserve(total);
    for (Samples& part : parts) std::ranges::copy(std::exchange(part, {}), std::back_inserter(samples));
    return samples;
}

Samples gather(const Project& project, Play play, const Box& box, const Progress& progress,
               WithHeights withHeights) {
    // The margin is for rounding, which must not lose a point on a face.
    const Box world = stageOf(project)->toWorld(grown(box, 1e-6));
    play.clip = play.clip ? play.clip->intersection(world) : world;
    return gather(project, queryInPlay(project, play), progress, withHeights);
}

Sample sampleAt(const Project& project, const Play& play, const Hit& click, const Progress& progress) {
    const auto point = std::make_shared<Selection>();
    point->add(click.node, std::array{click.slot});
    const Samples found = gather(project, querySelection(project, play, point), progress);
    if (found.empty()) fail("point {} of scan {} is not in play", click.id.index, click.id.scan);
    return found.front();
}

Play withScans(Play play, std::uint32_t first, std::uint32_t last) {
    play.window.first = first;
    play.window.last = last;
    return play;
}

std::vector<std::uint32_t> scansIn(const Project& project, const ScanWindow& window) {
    std::vector<std::uint32_t> scans;
    const auto forest = project.forest();
    const std::uint32_t begun = forest->segments.empty() ? 0 : forest->segments.back()->header.lastScan + 1;
    for (std::uint32_t scan = 0; scan < std::max(begun, forest->indexedScans); ++scan) {
        if (window.contains(scan)) scans.push_back(scan);
    }
    return scans;
}

void requireIndexed(const Project& project, std::uint32_t scan) {
    if (scan >= project.forest()->indexedScans) fail("scan {} has not been imported in full yet", scan);
}

Hit locate(const Project& project, PointId id) {
    const std::vector<Scan>& scans = project.info().scans;
    requireScan(scans, id.scan);
    if (id.index >= scans[id.scan].records)
        fail("scan {} has no point {}; it has {} records", id.scan, id.index, scans[id.scan].records);

    std::optional<Hit> hit;
    std::atomic<bool> found = false;
    Progress progress;
    const PointQuery query = queryInPlay(project, {.window = {id.scan, id.scan}});
    forEachNode(project, query.nodes, false, progress, [&](NodeAccess& node) {
        if (found) return;
        const std::vector<std::uint32_t> indices = project.store().reader().indices(node.id());
        for (std::uint32_t slot = 0; slot < indices.size(); ++slot) {
            if (indices[slot] != id.index || node.labels().scanAt(slot) != id.scan) continue;
            hit = {id, node.geometry().position(slot), node.labels().labels[slot], node.id(), slot};
            found = true;
        }
    });
    if (!hit) requireIndexed(project, id.scan);
    if (!hit) fail("point {} of scan {} is not in play", id.index, id.scan);
    return *hit;
}

std::vector<std::uint32_t> recordsOf(const Project& project, std::span<const Sample> samples) {
    std::vector<std::uint32_t> records(samples.size());
    std::vector<std::uint32_t> ofNode;
    for (std::size_t place = 0; place < samples.size(); ++place) {
        if (place == 0 || samples[place].node != samples[place - 1].node)
            ofNode = project.store().reader().indices(samples[place].node);
        records[place] = ofNode[samples[place].slot];
    }
    return records;
}

Selection selectionOf(std::span<const Sample> samples) {
    Selection selection;
    Slots slots;
    for (std::size_t place = 0; place < samples.size(); ++place) {
        slots.push_back(samples[place].slot);
        if (place + 1 == samples.size() || samples[place + 1].node != samples[place].node)
            selection.add(samples[place].node, std::exchange(slots, {}));
    }
    return selection;
}

std::vector<Vec3> positionsOf(std::span<const Sample> samples) {
    std::vector<Vec3> positions(samples.size());
    std::ranges::transform(samples, positions.begin(), &Sample::position);
    return positions;
}

}  // namespace stipple

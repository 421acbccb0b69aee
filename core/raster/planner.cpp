#include "core/raster/planner.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/parallel.h"
#include "core/cameras/point_colours.h"
#include "core/columns/terrain.h"
#include "core/project/project.h"
#include "core/raster/detail.h"
#include "core/select/point_query.h"
#include "core/store/node_cache.h"

namespace stipple {
namespace {

/// Leaves room in the cache for an edit's nodes, so that they do not evict the view's.
constexpr double viewCacheShare = 0.8;
/// In logical pixels: how much a point may grow to close gaps in the data, and gaps that the budget leaves.
constexpr int growthForSparseData = 3;
constexpr int growthForBudget = 6;
/// A sample has a point anywhere in each cell, so squares must be wider than the cells to close up.
constexpr double sidePerGap = 1.7;

using States = std::shared_ptr<const std::vector<PointState>>;
/// Holds the nodes of a plan when its view uses the ground.
using HeightsByNode = std::unordered_map<NodeId, std::shared_ptr<const Heights>>;

DetailLimits limitsFor(const View& view) {
    const StateTable& states = view.play.states;
    return {.finerThanPixels = view.play.usesGround() || (view.display.missed && view.display.labels) ||
                               states.uses(PointState::Discard) || states.uses(PointState::Highlight)};
}

/// A node's points stand among those of the nodes below it, so they take the finest spacing that is drawn
/// there.
void inheritSpacing(std::vector<Detail::Choice>& choices, const std::function<bool(std::size_t)>& drawn) {
    for (std::size_t place = choices.size(); place-- > 0;) {
        double& above = choices[choices[place].parent].spacing;
        if (drawn(place)) above = std::min(above, choices[place].spacing);
    }
}

/// How many segments cover a place, on average. Along a drive several do, and each fills the others' gaps.
double segmentsDeep(const Forest& forest, const std::vector<Detail::Choice>& choices) {
    constexpr std::size_t probes = 16;
    std::vector<NodeId> roots;
    for (const Detail::Choice& choice : choices) {
        if (placeOf(choice.node) == 0) roots.push_back(choice.node);
    }
    if (roots.empty()) return 1;
    std::ranges::sort(roots);
    double covering = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        const Vec3 place = forest.node(roots[probe * roots.size() / probes]).bounds.centre();
        for (const NodeId root : roots)
            covering += static_cast<int>(forest.node(root).bounds.contains(place));
    }
    return covering / probes;
}

void setPointSizes(DrawPlan& plan, double gapLeft) {
    const Display& display = plan.view.display;
    const auto devicePixels = [&](int logical) {
        return std::max(1, static_cast<int>(std::lround(logical * display.pixelRatio)));
    };
    const double closingGaps =
        std::min<double>(gapLeft * sidePerGap + 0.5, devicePixels(display.pointSize + growthForBudget));
    plan.smallestPoint = std::max(devicePixels(display.pointSize), static_cast<int>(closingGaps));
    plan.largestPoint = std::max(plan.smallestPoint, devicePixels(display.pointSize + growthForSparseData));
}

States ownStates(const DrawItem& item, const std::vector<Mark>& marks, const Sieve* further,
                 const HeightsByNode& heights) {
    const auto touches = [&](const Mark& mark) { return mark.points->touches(item.node); };
    if (further == nullptr && std::ranges::none_of(marks, touches)) return nullptr;
    std::vector<PointState> states = markedStates(marks, item.node, item.geometry->points());
    if (further != nullptr) {
        Slots kept = slotsOf({{0, item.geometry->points()}});
        if (further->play().usesGround()) further->applyGround(*heights.at(item.node), kept);
        further->applyFurther(*item.geometry, *item.labels, kept);
        std::vector<PointState> filtered(states.size(), PointState::Discard);
        for (const std::uint32_t slot : kept) filtered[slot] = states[slot];
        states.swap(filtered);
    }
    return std::make_shared<const std::vector<PointState>>(std::move(states));
}

/// A copy with heights above the ground for intensities, so that the back ends need no further column.
NodeCache::Geometry withHeightsForIntensity(const NodeGeometry& geometry, const Heights& heights) {
    auto copy = std::make_shared<NodeGeometry>(geometry.origin(), geometry.step(), geometry.points(),
                                               geometry.colour() != nullptr);
    std::ranges::copy(geometry.bytes(), copy->bytes().begin());
    std::ranges::transform(heights, copy->intensity(),
                           [](Height height) { return packIntensity(static_cast<float>(height.metres())); });
    return copy;
}

NodeCache::Geometry withImageColours(const NodeGeometry& geometry, std::span<const Rgb> colours) {
    auto copy = std::make_shared<NodeGeometry>(geometry.origin(), geometry.step(), geometry.points(), true);
    std::ranges::copy(geometry.bytes(), copy->bytes().begin());
    for (std::uint32_t slot = 0; slot < geometry.points(); ++slot) {
        for (int channel = 0; channel < 3; ++channel)
            copy->colour()[3 * slot + channel] = PointColours::colourIn(colours, slot) >> (16 - 8 * channel);
    }
    return copy;
}

/// Cubes take the place of the points.
Detail detailFor(const Forest& forest, const NodeCache& cache, const View& view, const Sieve& sieve,
                 const DetailLimits& limits) {
    return view.props.voxels ? Detail() : chooseDetail(forest, cache, view.camera, sieve, limits);
}

}  // namespace

std::vector<PointState> markedStates(const std::vector<Mark>& marks, NodeId node, std::uint32_t points) {
    std::vector<PointState> states(points);
    for (const Mark& mark : marks) {
        for (const std::uint32_t slot : mark.points->slotsIn(node)) states[slot] = mark.state;
    }
    return states;
}

/// What lasts from frame to frame, so that an unchanged table or state column is the same object.
struct Planner::Caches {
    DrawPlan emptyPlan(const Project::Snapshot& project, const View& view) {
        DrawPlan plan{.view = view,
                      .projection = projectionOf(view.camera),
                      .palette = palettes.of(project.schema, *project.counts, view.play.states, view.display),
                      .base = baseRampFor(*project.forest, view.display.base.column, view.play.window)};
        plan.view.play.clip = view.play.box();
        if (view.props.imageColours && view.display.base.column == column::rgb)
            plan.base = {.source = BaseSource::Colour};
        return plan;
    }

    /// Gives the items their ranges and states, and counts their points.
    void completeItems(DrawPlan& plan, const Forest& forest, const Sieve& sieve,
                       const HeightsByNode& heights) {
        const View& view = plan.view;
        Play filters = view.play;
        filters.window = {};
        filters.states = {};
        if (filters != statesFilters) states.clear();
        const bool sameMarks = view.marks == statesMarks;
        const auto marked = [](const std::vector<Mark>& marks, NodeId node) {
            return std::ranges::any_of(marks,
                                       [node](const Mark& mark) { return mark.points->touches(node); });
        };

        std::vector<DrawItem*> stale;
        for (DrawItem& item : plan.items) {
            item.ranges = item.labels->slotsIn(view.play.window);
            for (const SlotRange& range : item.ranges) plan.points += range.size();
            const auto known = states.find(item.node);
            if (known != states.end() &&
                (sameMarks || !(marked(view.marks, item.node) || marked(statesMarks, item.node)))) {
                item.states = known->second;
            } else if (sieve.hasFurther() || marked(view.marks, item.node)) {
                stale.push_back(&item);
            }
        }
        parallelFor(stale.size(), [&](std::size_t place) {
            DrawItem& item = *stale[place];
            const bool filtered = sieve.hasFurther() && sieve.overlap(forest.segment(item.node),
                                                                      forest.node(item.node)) != Overlap::All;
            item.states = ownStates(item, view.marks, filtered ? &sieve : nullptr, heights);
        });

        states.clear();
        for (const DrawItem& item : plan.items) {
            if (item.states) states.emplace(item.node, item.states);
        }
        statesMarks = view.marks;
        statesFilters = std::move(filters);
        recolour(plan, heights);
    }

    void recolour(DrawPlan& plan, const HeightsByNode& heights) {
        const std::string& base = plan.view.display.base.column;
        const auto images = base == column::rgb ? plan.view.props.imageColours : nullptr;
        auto earlier = std::exchange(recoloured, {});
        if (std::exchange(recolouredFrom, images) != images) earlier.clear();
        if (base != column::aboveGround && !images) return;
        for (DrawItem& item : plan.items) {
            NodeCache::Geometry& copy = earlier[item.node];
            if (!copy) {
                copy = images ? withImageColours(*item.geometry, images->of(item.node))
                              : withHeightsForIntensity(*item.geometry, *heights.at(item.node));
            }
            item.geometry = recoloured[item.node] = copy;
        }
    }

    PaletteCache palettes;
    std::vector<Mark> statesMarks;
    Play statesFilters;
    std::unordered_map<NodeId, States> states;
    std::unordered_map<NodeId, NodeCache::Geometry> recoloured;
    std::shared_ptr<const PointColours> recolouredFrom;
};

Planner::Planner(const Project& project) : project_(project), caches_(std::make_unique<Caches>()) {}

Planner::~Planner() = default;

DrawPlan Planner::plan(const View& view, std::uint64_t pointBudget) {
    const Project::Snapshot project = project_.snapshot();
    const Forest& forest = *project.forest;
    const NodeCache& cache = project_.nodes();
    const Sieve sieve(view.play, project_.info().scans);
    DetailLimits limits = limitsFor(view);
    limits.points = static_cast<double>(pointBudget);
    limits.cacheShare = viewCacheShare;
    Detail detail = detailFor(forest, cache, view, sieve, limits);

    DrawPlan plan = caches_->emptyPlan(project, view);
    plan.budgetReached = detail.gapLeft > 0;
    std::vector<DrawItem> items;
    HeightsByNode heights;
    for (const Detail::Choice& choice : detail.choices) {
        const Node& node = forest.node(choice.node);
        DrawItem& item =
            items.emplace_back(DrawItem{choice.node, node.bounds, cache.residentGeometry(choice.node),
                                        cache.residentLabels(choice.node)});
        if (view.usesGround()) {
            heights[item.node] = project_.derived<Terrain>().residentColumn(item.node);
            if (!heights[item.node]) item.geometry = nullptr;
        }
        // A node is drawn unlit until its normals come.
        if (view.props.litPoints) item.normals = project_.derived<NormalCache>().residentColumn(item.node);
        if (node.points == 0 || (item.geometry && item.labels && (item.normals || !view.props.litPoints)))
            continue;
        plan.missing.push_back(choice.node);
    }
    const auto drawn = [&](std::size_t place) { return items[place].geometry && items[place].labels; };
    inheritSpacing(detail.choices, drawn);
    for (std::size_t place = 0; place < items.size(); ++place) {
        items[place].spacing = detail.choices[place].spacing;
        if (drawn(place)) plan.items.push_back(std::move(items[place]));
    }
    setPointSizes(plan, detail.gapLeft / std::sqrt(segmentsDeep(forest, detail.choices)));
    caches_->completeItems(plan, forest, sieve, heights);
    return plan;
}

void Planner::planInFull(const View& view, const std::function<void(const DrawPlan&)>& draw) {
    const Project::Snapshot project = project_.snapshot();
    const Forest& forest = *project.forest;
    const NodeCache& cache = project_.nodes();
    const Sieve sieve(view.play, project_.info().scans);
    Detail detail = detailFor(forest, cache, view, sieve, limitsFor(view));
    inheritSpacing(detail.choices, [](std::size_t) { return true; });

    constexpr double partCacheShare = 0.1;
    auto choice = detail.choices.begin();
    do {
        DrawPlan plan = caches_->emptyPlan(project, view);
        for (double share = 0; choice != detail.choices.end() && share < partCacheShare; ++choice) {
            const Node& node = forest.node(choice->node);
            if (node.points > 0)
                plan.items.push_back(
                    {.node = choice->node, .bounds = node.bounds, .spacing = choice->spacing});
            share += cache.shareOf(node);
        }
        HeightsByNode heights;
        for (const DrawItem& item : plan.items) heights.emplace(item.node, nullptr);
        parallelFor(plan.items.size(), [&](std::size_t place) {
            DrawItem& item = plan.items[place];
            item.geometry = cache.geometry(forest, item.node);
            item.labels = cache.labels(forest, item.node);
            NodeAccess node(project_, forest, item.node, true);
            if (view.usesGround()) heights.at(item.node) = project_.derived<Terrain>().column(node);
            if (view.props.litPoints) item.normals = project_.derived<NormalCache>().column(node);
        });
        setPointSizes(plan, 0);
        caches_->completeItems(plan, forest, sieve, heights);
        draw(plan);
    } while (choice != detail.choices.end());
}

}  // namespace stipple

#include "core/raster/planner.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/parallel.h"
#include "core/columns/columns.h"
#include "core/columns/surface_columns.h"
#include "core/project/project.h"
#include "core/raster/detail.h"
#include "core/raster/own_states.h"
#include "core/raster/point_painter.h"
#include "core/raster/shown_labels.h"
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

/// In logical pixels: how much a point may grow to keep a surface solid.
constexpr int growthForSolids = 30;
/// No solid point stands for more than this many of its segment's typical spacings, so that a stray in the
/// air stays small. On the ground alone there are no strays.
constexpr double widestSpacings = 3;
constexpr double widestGroundSpacings = 12;

DetailLimits limitsFor(const View& view, const Sieve& sieve) {
    const StateTable& states = view.play.states;
    // The ground is most of a sample, so keeping only that hides nothing that matters.
    const bool filtered = sieve.columnTests().size() > (view.play.onlyGround ? 1U : 0U);
    return {.finerThanPixels = filtered || (view.display.missed && view.display.labels) ||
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
    plan.largestPoint =
        std::max(plan.smallestPoint,
                 devicePixels(display.pointSize + (display.solid ? growthForSolids : growthForSparseData)));
}

void countPoints(DrawPlan& plan) {
    for (const DrawItem& item : plan.items) {
        for (const SlotRange& range : item.ranges) plan.points += range.size();
    }
}

/// Cubes take the place of the points.
Detail detailFor(const Forest& forest, const NodeCache& cache, const View& view, const Sieve& sieve,
                 const DetailLimits& limits) {
    return view.props.voxels ? Detail() : chooseDetail(forest, cache, view.camera, sieve, limits);
}

}  // namespace

/// What lasts from frame to frame, so that an unchanged table or column is the same object.
struct Planner::Caches {
    explicit Caches(const Project& owner)
        : project(owner), states(paintBytes() / sizeof(Rgb)), painter(owner, paintBytes()) {}

    std::size_t paintBytes() const { return project.budgets().cacheBytes / 10; }

    /// A plan with no items yet.
    DrawPlan start(const Project::Snapshot& snapshot, const View& view, const Sieve& sieve) {
        DrawPlan plan{
            .view = view,
            .projection = projectionOf(view.camera),
            .palette = palettes.of(snapshot.schema, *snapshot.counts, view.play.states, view.display)};
        plan.view.play.clip = view.play.box();
        painter.follow(view, plan.palette);
        normals = view.props.litPoints ? project.derived<Columns>().derived(column::normal) : nullptr;
        spacings = view.display.solid ? project.derived<Columns>().derived(column::spacing) : nullptr;
        for (const Sieve::ColumnTest& test : sieve.columnTests()) plan.columns.push_back(test.column);
        std::ranges::copy(painter.columns(), std::back_inserter(plan.columns));
        plan.columns.insert(plan.columns.end(), {normals, spacings});
        std::erase(plan.columns, nullptr);
        shownLabels.follow(project, plan);
        return plan;
    }

    /// The share of the node cache whose points' columns and colours fit their own caches.
    double shareThatFits(const DrawPlan& plan) const {
        std::size_t bytesPerPoint = 0;
        for (const auto& column : plan.columns) bytesPerPoint += column->recipe().bytesPerPoint;
        std::size_t points = bytesPerPoint > 0 ? Column::cacheBytes(project) / bytesPerPoint : UINT32_MAX;
        if (painter.paints()) points = std::min(points, paintBytes() / sizeof(Rgb));
        constexpr std::uint32_t usualNode = 100'000;
        const double nodes = 0.9 * static_cast<double>(points) / usualNode;
        return std::min(viewCacheShare, nodes * project.nodes().shareOf({.points = usualNode}));
    }

    /// Gives the items, which have their geometry and labels if those are at hand, all but their sizes.
    void dress(DrawPlan& plan, const Forest& forest, const Sieve& sieve, const FetchValues& fetch, bool fit) {
        for (DrawItem& item : plan.items) {
            if (!item.drawn()) continue;
            item.ranges = item.labels->slotsIn(plan.view.play.window);
            // A node is drawn unlit until its normals come.
            if (normals) item.normals = fetch(*normals, item.node);
            item.waiting |= normals && !item.normals;
        }
        shownLabels.apply(plan.items, fetch);
        states.apply(plan.items, plan.view, sieve, forest, fetch);
        if (fit) painter.fit(plan.items, sieve, fetch);
        painter.apply(plan.items, fetch);
        plan.base = painter.base().ramp();
        plan.legend = painter.base().legend();
    }

    void setSpacing(DrawItem& item, const Detail::Choice& choice, const View& view, const Forest& forest,
                    const FetchValues& fetch) {
        item.spacing = choice.spacing;
        if (!spacings || !item.drawn()) return;
        auto [typical, isNew] = typicalSpacings.try_emplace(segmentOf(item.node));
        if (isNew) typical->second = typicalSpacing(forest.segment(item.node));
        const double widening = sidePerGap * choice.thinning;
        item.widestSpacing =
            typical->second * widening * (view.play.onlyGround ? widestGroundSpacings : widestSpacings);
        item.spacing = std::min(choice.spacing * sidePerGap, std::max(item.widestSpacing, choice.spacing));
        // Finer nodes have points of the smallest size whatever their spacing.
        if (choice.gap * sidePerGap < view.display.pointSize * view.display.pixelRatio) return;
        item.spacings = fetch(*spacings, item.node);
        item.waiting |= !item.spacings;
        if (item.spacings) item.spacingStep = item.spacings->unit() * widening;
    }

    const Project& project;
    PaletteCache palettes;
    OwnStates states;
    ShownLabels shownLabels;
    PointPainter painter;
    std::shared_ptr<const Column> normals, spacings;
    /// By segment.
    std::unordered_map<std::uint32_t, double> typicalSpacings;
};

Planner::Planner(const Project& project) : project_(project), caches_(std::make_unique<Caches>(project)) {}

Planner::~Planner() = default;

DrawPlan Planner::plan(const View& view, std::uint64_t pointBudget) {
    const Project::Snapshot project = project_.snapshot();
    const Forest& forest = *project.forest;
    const NodeCache& cache = project_.nodes();
    const Sieve sieve(view.play, project_);
    DrawPlan plan = caches_->start(project, view, sieve);
    DetailLimits limits = limitsFor(view, sieve);
    limits.points = static_cast<double>(pointBudget);
    limits.cacheShare = caches_->shareThatFits(plan);
    Detail detail = detailFor(forest, cache, view, sieve, limits);
    plan.budgetReached = detail.gapLeft > 0;

    for (const Detail::Choice& choice : detail.choices) {
        const Node& node = forest.node(choice.node);
        DrawItem& item =
            plan.items.emplace_back(DrawItem{choice.node, node.bounds, cache.residentGeometry(choice.node),
                                             cache.residentLabels(choice.node)});
        item.waiting = node.points > 0 && !item.drawn();
    }
    const FetchValues fetch = [](const Column& column, NodeId node) { return column.resident(node); };
    caches_->dress(plan, forest, sieve, fetch, true);
    inheritSpacing(detail.choices, [&](std::size_t place) { return plan.items[place].drawn(); });

    double planned = 0, lacking = 0;
    for (std::size_t place = 0; place < plan.items.size(); ++place) {
        DrawItem& item = plan.items[place];
        caches_->setSpacing(item, detail.choices[place], view, forest, fetch);
        planned += forest.node(item.node).points;
        if (!item.waiting) continue;
        lacking += forest.node(item.node).points;
        plan.missing.push_back(item.node);
    }
    if (lacking > 0) plan.loaded = 1 - lacking / planned;
    std::erase_if(plan.items, [](const DrawItem& item) { return !item.drawn(); });
    countPoints(plan);
    setPointSizes(plan, detail.gapLeft / std::sqrt(segmentsDeep(forest, detail.choices)));
    return plan;
}

void Planner::planInFull(const View& view, const std::function<void(const DrawPlan&)>& draw) {
    const Project::Snapshot project = project_.snapshot();
    const Forest& forest = *project.forest;
    const NodeCache& cache = project_.nodes();
    const Sieve sieve(view.play, project_);
    Detail detail = detailFor(forest, cache, view, sieve, limitsFor(view, sieve));
    inheritSpacing(detail.choices, [](std::size_t) { return true; });
    std::erase_if(detail.choices,
                  [&](const Detail::Choice& choice) { return forest.node(choice.node).points == 0; });
    const DrawPlan empty = caches_->start(project, view, sieve);
    caches_->painter.base().fitToPlay(project_, view.play, Progress());
    const FetchValues fetch = [&](const Column& column, NodeId id) {
        NodeAccess node(project_, forest, id, true);
        return column.of(node);
    };

    constexpr double partCacheShare = 0.1;
    std::span<const Detail::Choice> choices = detail.choices;
    do {
        DrawPlan plan = empty;
        for (double share = 0; plan.items.size() < choices.size() && share < partCacheShare;) {
            const NodeId id = choices[plan.items.size()].node;
            plan.items.push_back({.node = id, .bounds = forest.node(id).bounds});
            share += cache.shareOf(forest.node(id));
        }
        // A batch uses all cores itself, which it could not while they waited for it.
        for (const auto& column : plan.columns) {
            if (!column->recipe().inBatch) continue;
            for (const DrawItem& item : plan.items) fetch(*column, item.node);
        }
        parallelFor(plan.items.size(), [&](std::size_t place) {
            DrawItem& item = plan.items[place];
            item.geometry = cache.geometry(forest, item.node);
            item.labels = cache.labels(forest, item.node);
            for (const auto& column : plan.columns) fetch(*column, item.node);
        });
        caches_->dress(plan, forest, sieve, fetch, false);
        for (std::size_t place = 0; place < plan.items.size(); ++place)
            caches_->setSpacing(plan.items[place], choices[place], view, forest, fetch);
        choices = choices.subspan(plan.items.size());
        countPoints(plan);
        setPointSizes(plan, 0);
        draw(plan);
    } while (!choices.empty());
}

}  // namespace stipple

#include "core/raster/detail.h"

#include <algorithm>
#include <queue>

#include "core/store/node_cache.h"

namespace stipple {
namespace {

/// What a point that is out of play costs a back end, against one that is drawn.
constexpr double rejectedCost = 0.25;

double shareInBox(const Box& bounds, const Box& box) {
    const Vec3 whole = bounds.size();
    const Vec3 part = bounds.intersection(box).size();
    double share = 1;
    for (int axis = 0; axis < 3; ++axis)
        share *= whole[axis] > 0 ? std::clamp(part[axis] / whole[axis], 0.0, 1.0) : 1;
    return share;
}

double shareNotDiscarded(const NodeLabels& labels, const StateTable& states) {
    constexpr std::size_t samples = 16;
    double kept = 0;
    for (std::size_t sample = 0; sample < samples; ++sample) {
        kept += static_cast<int>(states.of(labels.labels[sample * labels.labels.size() / samples]) !=
                                 PointState::Discard);
    }
    return kept / samples;
}

class Chooser {
public:
    Chooser(const Forest& forest, const NodeCache& cache, const Camera& camera, const Sieve& sieve,
            const DetailLimits& limits)
        : forest_(forest),
          cache_(cache),
          camera_(camera),
          projection_(projectionOf(camera)),
          frustum_(projection_, {0, 0}, {1.0 * camera.width, 1.0 * camera.height}),
          sieve_(sieve),
          box_(sieve.play().box()),
          discards_(sieve.play().states.uses(PointState::Discard)),
          limits_(limits),
          depthPerDistance_(projection_.scale /
                            std::hypot(projection_.scale, camera.width / 2.0, camera.height / 2.0)) {}

    Detail run() {
        Detail detail;
        for (const NodeId root : forest_.roots()) offer(root, 0);
        double points = 0;
        double cacheShare = 0;
        while (!queue_.empty()) {
            Detail::Choice choice = queue_.top();
            queue_.pop();
            points += costOf(choice.node);
            cacheShare += cache_.shareOf(forest_.node(choice.node));
            if ((points > limits_.points || cacheShare > limits_.cacheShare) && !detail.choices.empty()) {
                detail.gapLeft = std::max(choice.gap, std::numeric_limits<double>::min());
                break;
            }
            const std::size_t place = detail.choices.size();
            if (placeOf(choice.node) == 0) choice.parent = place;
            detail.choices.push_back(choice);
            forest_.forEachChild(choice.node, [&](NodeId child) { offer(child, place); });
        }
        return detail;
    }

private:
    double shareInWindow(std::uint32_t firstScan, std::uint32_t lastScan) const {
        return sieve_.play().window.countWithin(firstScan, lastScan) / (lastScan - firstScan + 1.0);
    }

    /// The least w of the box's points that are in view.
    double nearestW(const Box& box) const {
        if (camera_.orthographic) return 1;
        const double distance = box.distanceTo({camera_.eye, camera_.eye});
        return std::max({projection_.depth.minOver(box), distance * depthPerDistance_, 1e-30});
    }

    void offer(NodeId id, std::size_t parent) {
        const Segment& segment = forest_.segment(id);
        const Node& node = forest_.node(id);
        if (!frustum_.mayTouch(node.bounds) || sieve_.overlap(segment, node) == Overlap::None) return;
        // The samples were taken over all of the segment's scans, so a window thins them, and unevenly.
        const double share = shareInWindow(segment.header.firstScan, segment.header.lastScan);
        const double thinning = 1 / std::sqrt(share);
        const double gap = node.gap * thinning * projection_.scale / nearestW(node.bounds);
        if (gap < 1 && placeOf(id) != 0 && share == 1 && !limits_.finerThanPixels) return;
        queue_.push({id, parent, gap, node.spacing() * thinning, thinning});
    }

    double costOf(NodeId id) const {
        const Node& node = forest_.node(id);
        double inWindow = node.points * shareInWindow(node.firstScan, node.lastScan);
        double drawn = box_ ? shareInBox(node.bounds, *box_) : 1;
        const bool labelsTell = discards_ || inWindow < node.points;
        if (const NodeCache::Labels labels = labelsTell ? cache_.residentLabels(id) : nullptr) {
            inWindow = 0;
            for (const SlotRange& range : labels->slotsIn(sieve_.play().window)) inWindow += range.size();
            if (discards_) drawn *= shareNotDiscarded(*labels, sieve_.play().states);
        }
        return inWindow * std::lerp(rejectedCost, 1, drawn);
    }

    struct NarrowerGap {
        bool operator()(const Detail::Choice& first, const Detail::Choice& second) const {
            return first.gap < second.gap || (first.gap == second.gap && first.node > second.node);
        }
    };

    const Forest& forest_;
    const NodeCache& cache_;
    const Camera& camera_;
    Projection projection_;
    Frustum frustum_;
    const Sieve& sieve_;
    std::optional<Box> box_;
    bool discards_;
    DetailLimits limits_;
    /// For a point in a corner of the screen.
    double depthPerDistance_;
    std::priority_queue<Detail::Choice, std::vector<Detail::Choice>, NarrowerGap> queue_;
};

}  // namespace

Detail chooseDetail(const Forest& forest, const NodeCache& cache, const Camera& camera, const Sieve& sieve,
                    const DetailLimits& limits) {
    return Chooser(forest, cache, camera, sieve, limits).run();
}

}  // namespace stipple

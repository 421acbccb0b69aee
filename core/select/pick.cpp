#include "core/select/pick.h"

#include <queue>

#include "core/project/project.h"
#include "core/select/point_query.h"
#include "core/select/project_kernels.h"
#include "core/select/sieve.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// The cone of a pick, as a ray whose reach to the side grows with depth.
class Cone {
public:
    Cone(const Projection& projection, const PointShape& shape, double heightScale)
        : start_(projection.unproject(shape.pixel, 0)),
          direction_((projection.unproject(shape.pixel, 1024) - start_) * (1.0 / 1024)),
          // A little wider than asked, for rounding at survey coordinates.
          reach_((shape.radius + 0.01) / projection.scale / std::min(heightScale, 1.0)),
          perspective_(projection.w == projection.depth) {}

    /// By the slab test: a depth before which the cone holds no point of the box, or nothing if it misses.
    std::optional<double> entry(const Box& box) const {
        double near = 0;
        double far = infinity;
        // Keeps the depths at which slope * depth >= limit.
        const auto keep = [&](double slope, double limit) {
            if (slope > 0) near = std::max(near, limit / slope);
            if (slope < 0) far = std::min(far, limit / slope);
            if (slope == 0 && limit > 0) far = -1;
        };
        constexpr double slack = 1e-7;
        const double growth = perspective_ ? reach_ : 0;
        const double width = perspective_ ? slack : reach_ + slack;
        for (int axis = 0; axis < 3; ++axis) {
            keep(growth + direction_[axis], box.min[axis] - start_[axis] - width);
            keep(growth - direction_[axis], start_[axis] - box.max[axis] - width);
        }
        return near <= far ? std::optional(near) : std::nullopt;
    }

private:
    Vec3 start_;
    Vec3 direction_;
    double reach_;
    bool perspective_;
};

class Picker {
public:
    Picker(const Project& project, const Camera& camera, const Play& play, const PointShape& shape)
        : project_(project),
          forest_(project.forest()),
          projection_(projectionOf(camera)),
          shape_(shape),
          cone_(projection_, shape, camera.heightScale),
          sieve_(play, project) {}

    std::optional<Hit> run() {
        for (const NodeId root : forest_->roots()) offer(root);
        // A box that starts exactly at the best depth may still win the tie.
        while (!queue_.empty() && queue_.top().first <= bestDepth_) {
            const NodeId id = queue_.top().second;
            queue_.pop();
            if (forest_->node(id).points > 0) search(id);
            forest_->forEachChild(id, [this](NodeId child) { offer(child); });
        }
        std::optional<Hit> best;
        for (Hit& hit : nearest_) {
            hit.id.index = project_.store().reader().indices(hit.node).at(hit.slot);
            if (!best || hit.id < best->id) best = hit;
        }
        return best;
    }

private:
    void offer(NodeId id) {
        const Node& node = forest_->node(id);
        const std::optional<double> entry = cone_.entry(node.bounds);
        if (entry && sieve_.overlap(forest_->segment(id), node) != Overlap::None) queue_.emplace(*entry, id);
    }

    void search(NodeId id) {
        NodeAccess node(project_, *forest_, id, true);
        const NodeGeometry& geometry = node.geometry();
        Slots members;
        collectInCone(geometry, {0, geometry.points()}, projection_, shape_, members);
        std::erase_if(members, [&](std::uint32_t slot) {
            const Vec3 position = geometry.position(slot);
            return projection_.depth.at(position) > bestDepth_ ||
                   !projection_.onScreen(projection_.pixelOf(position)) ||
                   !sieve_.play().window.contains(node.labels().scanAt(slot));
        });
        if (members.empty()) return;
        sieve_.applyStates(node.labels(), members);
        sieve_.applyBox(geometry, members);
        sieve_.applyFurther(geometry, node.labels(), members);
        sieve_.applyColumns(node, members);

        for (const std::uint32_t slot : members) {
            // From the world position, so that equal points in different nodes tie exactly.
            const Vec3 position = geometry.position(slot);
            const double depth = projection_.depth.at(position);
            if (depth < bestDepth_) nearest_.clear();
            // Within a node, the first slot at a depth has the lowest (scan, index).
            if (depth > bestDepth_ || (!nearest_.empty() && nearest_.back().node == id)) continue;
            bestDepth_ = depth;
            nearest_.push_back(
                {{node.labels().scanAt(slot)}, position, node.labels().labels[slot], id, slot});
        }
    }

    using Entry = std::pair<double, NodeId>;

    const Project& project_;
    std::shared_ptr<const Forest> forest_;
    Projection projection_;
    PointShape shape_;
    Cone cone_;
    Sieve sieve_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
    double bestDepth_ = infinity;
    /// One for each node with a point at the best depth, still without its index.
    std::vector<Hit> nearest_;
};

}  // namespace

std::optional<Hit> pick(const Project& project, const Camera& camera, const Play& play,
                        const PointShape& shape) {
    if (!(shape.radius >= 0) || !Vec3{shape.pixel.x, shape.pixel.y, shape.radius}.finite()) {
        fail("a pick needs a finite pixel and a radius of 0 or more");
    }
    return Picker(project, camera, play, shape).run();
}

}  // namespace stipple

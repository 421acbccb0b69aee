#include "core/columns/ground_views.h"

#include <map>

#include "core/base/parallel.h"
#include "core/columns/columns.h"
#include "core/columns/level_frame.h"
#include "core/columns/surface_columns.h"
#include "core/columns/terrain.h"
#include "core/project/project.h"

namespace stipple {
namespace {

/// In metres. An image's cells are this wide, or as wide as the points are apart.
constexpr double finestCell = 0.1;
/// In cells: the side of the square that one image serves.
constexpr int tileSide = 512;

/// A square of the world. Scans with no poses share no frame, so each has its own.
struct TileKey {
    std::uint32_t scan = 0;
    double column = 0, row = 0;

    auto operator<=>(const TileKey&) const = default;
};

/// What one node adds to a tile and its margin.
struct Part {
    std::vector<GroundPoint> points;
    /// Where each point's value goes. Null for one that only informs its neighbours.
    std::vector<float*> results;
};

class SegmentViewer {
public:
    SegmentViewer(GroundView view, std::optional<ClassId> groundClass, NodeAccess& asked)
        : view_(view),
          groundClass_(groundClass),
          asked_(asked),
          project_(asked.project()),
          frame_(project_.frame()),
          level_(frame_),
          cell_(std::max(finestCell, typicalSpacing(asked.segment()) * frame_.metresPerUnit)),
          datum_(level_.toLevel(asked.forest().node(makeNodeId(segmentOf(asked.id()), 0)).bounds.centre()).z),
          ground_(project_.derived<Columns>().derived(column::ground)) {}

    void run(const ColumnRecipe::Deliver& deliver) {
        std::vector<NodeId> nodes = nodesWithPoints(asked_.forest(), segmentOf(asked_.id()));
        std::vector<std::vector<float>> values(nodes.size());
        addNeighbours(nodes);
        std::vector<std::map<TileKey, Part>> parts(nodes.size());
        parallelFor(nodes.size(), [&](std::size_t place) {
            asked_.throwIfCancelled();
            parts[place] = partsOf(nodes[place], place < values.size() ? &values[place] : nullptr);
        });
        std::map<TileKey, std::vector<const Part*>> byKey;
        for (const auto& ofNode : parts) {
            for (const auto& [key, part] : ofNode) byKey[key].push_back(&part);
        }
        const std::vector<std::pair<TileKey, std::vector<const Part*>>> tiles(byKey.begin(), byKey.end());
        parallelFor(tiles.size(), [&](std::size_t tile) {
            asked_.throwIfCancelled();
            fill(tiles[tile].second);
        });
        parallelFor(values.size(), [&](std::size_t place) {
            deliver(nodes[place], ColumnValues(std::move(values[place])));
        });
    }

private:
    /// The chunks of a large scan, and the tiles of a survey, must meet without a seam. The runs of a drive
    /// keep apart, as poses drift.
    void addNeighbours(std::vector<NodeId>& nodes) const {
        const Forest& forest = asked_.forest();
        const Segment::Header& own = asked_.segment().header;
        const Box reach = grown(own.bounds, GroundImage::margin * cell_ / frame_.metresPerUnit);
        for (std::uint32_t number = 0; number < forest.segments.size(); ++number) {
            const Segment::Header& other = forest.segments[number]->header;
            if (number == segmentOf(asked_.id()) || (isDrive(project_) && other.firstScan != own.firstScan))
                continue;
            for (const NodeId node : nodesWithPoints(forest, number)) {
                if (!reach.intersection(forest.node(node).bounds).empty()) nodes.push_back(node);
            }
        }
    }

    Slots groundOf(NodeAccess& node) const {
        Slots slots = slotsOf({{0, node.node().points}});
        if (!groundClass_) {
            ground_->keepWithin(node, {1, 1}, slots);
            return slots;
        }
        const std::vector<Label>& labels = node.labels().labels;
        std::erase_if(slots, [&](std::uint32_t slot) { return classOf(labels[slot]) != *groundClass_; });
        return slots;
    }

    std::map<TileKey, Part> partsOf(NodeId id, std::vector<float>* values) const {
        NodeAccess node(project_, asked_.forest(), id, false);
        if (values) values->assign(node.node().points, std::numeric_limits<float>::quiet_NaN());
        std::map<TileKey, Part> parts;
        auto current = parts.end();
        const NodeGeometry& geometry = node.geometry();
        const bool posed = project_.info().posed;
        for (const std::uint32_t slot : groundOf(node)) {
            const Vec3 level = level_.toLevel(geometry.position(slot));
            const double x = level.x / cell_, y = level.y / cell_;
            const TileKey home{posed ? 0 : node.labels().scanAt(slot), std::floor(x / tileSide),
                               std::floor(y / tileSide)};
            const float value = view_ == GroundView::Intensity ? unpackIntensity(geometry.intensity()[slot])
                                                               : static_cast<float>(level.z - datum_);
            const double inX = x - home.column * tileSide, inY = y - home.row * tileSide;
            if (!std::isfinite(value) || !(std::min(inX, inY) >= 0 && std::max(inX, inY) <= tileSide))
                continue;
            constexpr int margin = GroundImage::margin;
            for (int right = inX < margin ? -1 : 0; right <= (inX > tileSide - margin ? 1 : 0); ++right) {
                for (int down = inY < margin ? -1 : 0; down <= (inY > tileSide - margin ? 1 : 0); ++down) {
                    const TileKey key{home.scan, home.column + right, home.row + down};
                    if (current == parts.end() || current->first != key)
                        current = parts.try_emplace(key).first;
                    current->second.points.push_back({static_cast<float>(inX - right * tileSide + margin),
                                                      static_cast<float>(inY - down * tileSide + margin),
                                                      value});
                    current->second.results.push_back(values && right == 0 && down == 0 ? &(*values)[slot]
                                                                                        : nullptr);
                }
            }
        }
        return parts;
    }

    void fill(const std::vector<const Part*>& parts) const {
        const auto wanted = [](const Part* part) {
            return std::ranges::any_of(part->results, [](float* result) { return result != nullptr; });
        };
        if (std::ranges::none_of(parts, wanted)) return;
        std::vector<std::span<const GroundPoint>> points;
        points.reserve(parts.size());
        for (const Part* part : parts) points.emplace_back(part->points);
        const GroundImage image(view_, points, static_cast<float>(cell_));
        const bool isHeight = view_ == GroundView::Relief || view_ == GroundView::Roughness;
        const auto toWorld = static_cast<float>(isHeight ? 1 / frame_.metresPerHeightUnit : 1);
        for (const Part* part : parts) {
            for (std::size_t point = 0; point < part->points.size(); ++point) {
                if (part->results[point]) *part->results[point] = image.at(part->points[point]) * toWorld;
            }
        }
    }

    GroundView view_;
    std::optional<ClassId> groundClass_;
    NodeAccess& asked_;
    const Project& project_;
    WorldFrame frame_;
    LevelFrame level_;
    /// In metres.
    double cell_;
    /// In metres. Heights are taken from it, so that floats keep their millimetres.
    double datum_;
    std::shared_ptr<const Column> ground_;
};

}  // namespace

void buildGroundView(GroundView view, std::optional<ClassId> groundClass, NodeAccess& node,
                     const ColumnRecipe::Deliver& deliver) {
    SegmentViewer(view, groundClass, node).run(deliver);
}

}  // namespace stipple

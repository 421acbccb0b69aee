#pragma once

#include <memory>
#include <vector>

#include "core/colouring/base_colours.h"
#include "core/colouring/palette.h"
#include "core/index/forest.h"
#include "core/index/node_data.h"
#include "core/model/camera.h"
#include "core/raster/props.h"
#include "core/select/selection.h"

namespace stipple {

/// A passing state on single points, such as a preview. It beats the state of their class and object.
struct Mark {
    std::shared_ptr<const Selection> points;
    PointState state = PointState::Highlight;

    bool operator==(const Mark&) const = default;
};

/// Everything that decides a picture, besides the project.
struct View {
    Camera camera;
    Play play;
    Display display;
    /// A later mark beats an earlier one.
    std::vector<Mark> marks;
    Props props;
};

/// The state that the marks give each of a node's points.
std::vector<PointState> markedStates(const std::vector<Mark>& marks, NodeId node, std::uint32_t points);

/// A column's values for a node, or null if they are not at hand. Any thread may call it.
using FetchValues = std::function<Column::Values(const Column&, NodeId)>;

/// A node to draw. The data is immutable: a pointer that differs from the last frame's means new content.
struct DrawItem {
    NodeId node = 0;
    Box bounds;
    std::shared_ptr<const NodeGeometry> geometry;
    std::shared_ptr<const NodeLabels> labels;
    /// Each point's own state. Null when all are Default.
    std::shared_ptr<const std::vector<PointState>> states;
    /// The slots in the scan window.
    std::vector<SlotRange> ranges;
    /// The distance between the drawn points here, in world units.
    double spacing = 0;
    /// Each point's base colour. Null when the plan's ramp gives it.
    std::shared_ptr<const std::vector<Rgb>> colours;
    /// Of column::normal. Null unless its points are lit.
    Column::Values normals;
    /// Of column::spacing, or null. A step above 0 gives a point the spacing min(step * spacingStep, widest).
    Column::Values spacings;
    double spacingStep = 0;
    double widestSpacing = 0;
    /// Whether `states` has any but Default and Discard.
    bool marked = false;
    /// It lacks something that is still to be loaded.
    bool waiting = false;

    bool drawn() const { return geometry && labels; }
};

/// What both back ends draw. A point is drawn when it is in front of the eye, lands on the screen and is
/// inside geometry->toGrid(clip). It is a square of side
///     clamp(floor(spacing * projection.scale / w + 0.5), smallestPoint, largestPoint) + growth
/// at one depth, whose first column is floor(x - side / 2 + 0.5), and likewise its first row. A growth is
/// round(pixelRatio * its size in palette.h). With Display::solid its corners are rounded: it is a disc of
/// diameter side - smallestPoint + 1, swept over a square of smallestPoint.
struct DrawPlan {
    /// Its clip includes the slab. The other filters reach the back ends as points whose own state is
    /// Discard.
    View view;
    Projection projection;
    std::shared_ptr<const Palette> palette;
    BaseRamp base;
    Legend legend;
    /// Most visible first.
    std::vector<DrawItem> items;
    /// In device pixels. The smallest grows with the gaps that the budget leaves.
    int smallestPoint = 1;
    int largestPoint = 1;
    /// The CPU back end casts one ray at the props for each square of this many pixels a side.
    int propBlock = 1;
    /// Those in the items' ranges.
    std::uint64_t points = 0;

    /// Nodes within the budget that are not in memory, or whose `columns` are not, most visible first. Load
    /// them and plan again.
    std::vector<NodeId> missing;
    ColumnList columns;
    /// From 0 to 1: the share of the planned points that lack nothing.
    double loaded = 1;
    /// Whether the budget left out detail that a pixel could show.
    bool budgetReached = false;
};

}  // namespace stipple

#pragma once

#include <optional>
#include <vector>

#include "core/columns/column.h"
#include "core/index/forest.h"
#include "core/model/scan.h"
#include "core/select/region.h"

namespace stipple {

/// A Play, ready to be tested against nodes and points. The window is applied by NodeLabels::slotsIn().
class Sieve {
public:
    struct ColumnTest {
        std::shared_ptr<const Column> column;
        Interval wanted;
    };

    /// The project must outlive it. Throws Error for a filter on a column that does not exist.
    Sieve(Play play, const Project& project);

    const Play& play() const { return play_; }

    /// For the node and all below it: None when no point is in play, and All when position alone rules none
    /// out.
    Overlap overlap(const Segment& segment, const Node& node) const;

    /// Each of these removes the slots that its filters keep out of play.
    void applyStates(const NodeLabels& labels, Slots& members) const;
    void applyBox(const NodeGeometry& geometry, Slots& members) const;
    /// The filters that the back ends leave to the planner: the range and the section.
    void applyFurther(const NodeGeometry& geometry, const NodeLabels& labels, Slots& members) const;
    /// The filters on fields and on the ground, which are the planner's too. It may build their columns.
    void applyColumns(NodeAccess& node, Slots& members) const;
    const std::vector<ColumnTest>& columnTests() const { return columnTests_; }
    bool hasFurther() const { return play_.range || play_.section || !columnTests_.empty(); }

private:
    Overlap rangeOverlap(const Node& node) const;

    Play play_;
    const std::vector<Scan>& scans_;
    std::optional<Box> box_;
    std::vector<Plane> sides_;
    std::vector<ColumnTest> columnTests_;
    bool discards_;
};

}  // namespace stipple

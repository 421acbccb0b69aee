#pragma once

#include <unordered_map>

#include "core/raster/plan.h"

namespace stipple {

/// While a project has this column, its views draw the labels in it in place of the points' own.
class ShownLabels {
public:
    static constexpr const char* column = ".shown_labels";
    /// A point with this value shows its own.
    static constexpr Label own = UINT32_MAX;

    /// For each plan. It adds the column to those that the plan needs.
    void follow(const Project& project, DrawPlan& plan);
    /// An item whose values are not at hand keeps its own labels, and waits.
    void apply(std::vector<DrawItem>& items, const FetchValues& fetch);

private:
    /// Kept from frame to frame, so that what has not changed is the same object.
    struct Made {
        std::shared_ptr<const NodeLabels> own, shown;
    };

    std::shared_ptr<const Column> column_;
    std::unordered_map<NodeId, Made> made_;
};

}  // namespace stipple

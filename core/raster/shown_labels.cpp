#include "core/raster/shown_labels.h"

#include "core/columns/columns.h"
#include "core/project/project.h"

namespace stipple {

void ShownLabels::follow(const Project& project, DrawPlan& plan) {
    const auto now = project.derived<Columns>().derived(column);
    if (std::exchange(column_, now) != now) made_.clear();
    if (column_) plan.columns.push_back(column_);
}

void ShownLabels::apply(std::vector<DrawItem>& items, const FetchValues& fetch) {
    if (!column_) return;
    std::unordered_map<NodeId, Made> drawn;
    for (DrawItem& item : items) {
        if (!item.drawn()) continue;
        Made made = made_[item.node];
        if (made.own != item.labels) {
            const Column::Values values = fetch(*column_, item.node);
            item.waiting |= !values;
            if (!values) continue;
            auto shown = std::make_shared<NodeLabels>(*item.labels);
            const std::span<const Label> labels = values->as<Label>();
            for (std::size_t slot = 0; slot < labels.size(); ++slot) {
                if (labels[slot] != own) shown->labels[slot] = labels[slot];
            }
            made = {item.labels, std::move(shown)};
        }
        item.labels = made.shown;
        drawn[item.node] = std::move(made);
    }
    made_ = std::move(drawn);
}

}  // namespace stipple

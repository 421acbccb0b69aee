#include "core/review/written_prediction.h"

#include "core/columns/columns.h"
#include "core/columns/written_fields.h"
#include "core/model/display.h"
#include "core/project/project.h"

namespace stipple {
namespace {

std::vector<Guess> guessesIn(NodeAccess& node) {
    auto& fields = node.project().derived<WrittenFields>();
    const auto schema = node.project().schema();
    const std::vector<double> labels = fields.valuesIn(proposalField, node);
    const std::vector<double> confidences = fields.valuesIn(column::confidence, node);
    std::vector<Guess> guesses(labels.size());
    for (std::size_t slot = 0; slot < labels.size(); ++slot) {
        if (!Interval{0, UINT32_MAX}.contains(labels[slot])) continue;
        const auto label = static_cast<Label>(labels[slot]);
        const double confidence = std::isnan(confidences[slot]) ? 1 : std::clamp(confidences[slot], 0.0, 1.0);
        if (!schema->isUnlabelled(classOf(label))) guesses[slot] = {label, static_cast<float>(confidence)};
    }
    return guesses;
}

}  // namespace

std::shared_ptr<const Prediction> writtenPrediction(const Project& project) {
    auto& fields = project.derived<WrittenFields>();
    if (fields.versionOf(proposalField) == 0) return nullptr;
    const auto forest = project.forest();
    Prediction prediction{.guessesIn = guessesIn};
    for (std::uint32_t number = 0; number < forest->segments.size(); ++number) {
        const Segment::Header& scans = forest->segments[number]->header;
        std::uint32_t scan = scans.firstScan;
        while (scan <= scans.lastScan && !fields.hasScan(proposalField, scan)) ++scan;
        if (scan <= scans.lastScan)
            std::ranges::copy(nodesWithPoints(*forest, number), std::back_inserter(prediction.nodes));
    }
    return std::make_shared<const Prediction>(std::move(prediction));
}

}  // namespace stipple

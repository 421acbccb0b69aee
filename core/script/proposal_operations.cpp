#include <nlohmann/json.hpp>

#include "core/project/project.h"
#include "core/review/written_prediction.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

std::shared_ptr<const Prediction> requireProposals(const Project& project) {
    auto prediction = writtenPrediction(project);
    if (!prediction) fail("the project has no proposals; Python's propose() writes them");
    return prediction;
}

Work accept(ScriptState& state, Fields& fields) {
    const Acceptance acceptance = readAcceptance(fields);
    return commandWork(state, command::RunAssist{accepting(requireProposals(state.project), acceptance), {}});
}

Work doubts(ScriptState& state, Fields& fields) {
    constexpr std::size_t mostPlaces = 1000;
    return [&state, count = fields["count"].whole(mostPlaces)](Reply& reply) {
        Reply& places = reply["places"] = Reply::array();
        for (const Box& box : doubtfulPlaces(state.project, state.workspace.play,
                                             *requireProposals(state.project), count, state.progress)) {
            places.push_back(
                {{"min", {box.min.x, box.min.y, box.min.z}}, {"max", {box.max.x, box.max.y, box.max.z}}});
        }
    };
}

}  // namespace

Operations proposalOperations() {
    return {{"accept", accept}, {"doubts", doubts}};
}

}  // namespace stipple

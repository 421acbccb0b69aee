#include <nlohmann/json.hpp>

#include "core/script/operation.h"

namespace stipple {
namespace {

Work snapshot(ScriptState& state, Fields& fields) {
    return [&state, name = fields["name"].text()](nlohmann::ordered_json& reply) {
        reply["snapshot"] = takeSnapshot(state.project, name, state.progress).number;
    };
}

Work restore(ScriptState& state, Fields& fields) {
    const Argument which = fields["snapshot"];
    const SnapshotInfo found = findSnapshot(
        state.project.folder(), which.isText() ? which.text() : std::to_string(which.whole(UINT32_MAX)));
    return commandWork(state, command::Restore{found});
}

}  // namespace

Operations snapshotOperations() {
    return {{"snapshot", snapshot}, {"restore", restore}};
}

}  // namespace stipple

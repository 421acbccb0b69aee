#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/commands/command.h"
#include "core/io/text/fields.h"
#include "core/raster/props.h"
#include "core/rays/voxelise.h"

namespace stipple {

/// What the operations of one run share.
class RecordedView;

struct ScriptState {
    Project& project;
    Editor editor;
    Progress& progress;
    Workspace workspace;
    std::shared_ptr<const Selection> selection;
    /// What `render` shows, but for the voxels, which it makes of the points as they are then.
    Props props;
    std::optional<double> shownVoxelSize;
    VoxelCache voxelCache;
    /// Null unless the camera is that of an image with distortion, whose own pixels the script means.
    std::shared_ptr<const RecordedView> recordedView;

    /// Of the points in play.
    std::shared_ptr<const VoxelGrid> voxels(double size);
};

using Reply = nlohmann::ordered_json;

/// An operation reads its fields and returns the work, so that a malformed line is refused before anything
/// happens. The work adds its results to the reply.
using Work = std::function<void(Reply& reply)>;
using Operation = Work (*)(ScriptState& state, Fields& fields);
using Operations = std::map<std::string, Operation>;

/// Those that set up the workspace.
Operations workspaceOperations();
/// Those that read or change labels.
Operations labelOperations();
/// Those that find their points from geometry.
Operations assistOperations();
/// Those for the labels that a program has proposed.
Operations proposalOperations();
/// Those for voxels, rays and meshes.
Operations rayOperations();
/// Those that take and restore snapshots.
Operations snapshotOperations();
/// Those for classes, remarks and the frame.
Operations entryOperations();
/// Those for boxes and attributes.
Operations objectOperations();

inline constexpr std::size_t longestScriptLine = std::size_t{128} << 20;

/// Throws when the line fails. `findOther` is asked for an operation that the language lacks.
Reply runLine(ScriptState& state, std::string_view line,
              const std::function<Work(const std::string& name, Fields& fields)>& findOther = {});
Reply failureReply(const std::exception& error);
std::string replyText(const Reply& reply);

/// Runs a command in the script's workspace, or in `workspace`, and reports it.
void runAndReply(ScriptState& state, const ProjectCommand& command, Reply& reply,
                 const std::optional<Workspace>& workspace = {});
/// Work that calls runAndReply().
Work commandWork(ScriptState& state, ProjectCommand command, std::optional<Workspace> workspace = {});

}  // namespace stipple

#pragma once

#include "core/commands/command.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// Queues the commands that change the project, in the order of the gestures, and tells of their outcome.
class Edits {
public:
    /// Called on the editing thread when its turn comes, so it sees the edits before it.
    using Make = std::function<ProjectCommand()>;
    using Then = std::function<void(const Outcome&)>;

    explicit Edits(Session& session);

    /// With the workspace as it is now. `title` names the edit in its progress, its outcome and its failure.
    void run(const QString& title, ProjectCommand command, Then then = {});
    void run(const QString& title, const Workspace& workspace, Make make, Then then = {});
    /// The rule for a stroke that is made now. A split is good for one stroke.
    LabelRule takeRule();
    void label(const Shape& shape, const InImage& image);
    /// A move through the history, after which the selection and the target follow their objects.
    void travel(const QString& title, const ProjectCommand& command);

private:
    void report(const QString& title, const Outcome& outcome);
    void followObjects(const Tally& before, const Tally& after);
    void backUp();

    Session& session_;
    Editor editor_;
    /// The counts before and after the edit whose outcome is being told.
    std::pair<std::shared_ptr<const LabelCounts>, std::shared_ptr<const LabelCounts>> counts_;
    /// The target whose last points an undo took, with the new object that stands for it since.
    std::pair<Label, std::weak_ptr<PendingObject>> undoneTarget_;
    std::optional<Stopwatch> sinceBackupTried_;
};

}  // namespace stipple::ui

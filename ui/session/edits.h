#pragma once

#include "core/edit/editor.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// What a stroke gives its points, as the user had set it at the gesture.
struct Aim {
    LabelRule rule;
    /// See SessionState::newObject.
    std::shared_ptr<InstanceId> newObject;

    static Aim of(const SessionState& state);
    /// On the editing thread, which alone knows whether the new object has its instance yet.
    LabelRule resolve() const;
};

/// Queues the changes to the project in the order of the gestures, and tells of their outcome.
class Edits {
public:
    using Work = std::function<EditResult(Editor&, Progress&)>;
    using Then = std::function<void(const EditResult&)>;
    using Stroke = std::function<EditResult(Editor&, const Workspace&, const LabelRule&, Progress&)>;

    explicit Edits(Session& session);

    /// `title` names the edit in its progress, its outcome and its failure.
    void run(const QString& title, Work work, Then then = {});
    /// An edit with the workspace and the aim as they are now.
    void stroke(const QString& title, Stroke work);
    void stroke(const QString& title, const Workspace& workspace, const Aim& aim, Stroke work);
    void label(const Shape& shape, const InImage& image);
    void undo();
    void redo();
    void goTo(std::uint64_t done);
    /// `apply` gets the classes as they are when its turn comes, on the editing thread.
    void changeSchema(std::function<void(Schema&)> apply);

private:
    /// A move through the history, after which the selection and the target follow their objects.
    void travel(const QString& title, Work work);
    void followObjects(const Tally& before, const Tally& after);
    void backUp();

    Session& session_;
    Editor editor_;
    /// The target whose last points an undo took, with the new object that stands for it since.
    std::pair<Label, std::weak_ptr<InstanceId>> undoneTarget_;
    std::optional<Stopwatch> sinceBackupTried_;
};

}  // namespace stipple::ui

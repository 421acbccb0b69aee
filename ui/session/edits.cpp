#include "ui/session/edits.h"

#include "core/commands/command.h"
#include "ui/kit/text.h"
#include "ui/session/pointer.h"

namespace stipple::ui {
namespace {

QString outcomeText(const QString& title, const EditResult& result) {
    QString text = title + ": " + countText(result.changed, "point") + " changed";
    if (result.onlyFirstScans) {
        text += ", only in the " + countText(*result.onlyFirstScans, "scan") + " imported so far";
    }
    return text;
}

/// The object itself while it has points, or else the one new object that has just as many as it had.
std::optional<Label> successorOf(Label object, const Tally& before, const Tally& after) {
    if (after.pointsOf(object) > 0 || before.pointsOf(object) == 0) return object;
    std::vector<Label> heirs;
    for (const auto& [label, points] : after.entries()) {
        if (instanceOf(label) != 0 && points == before.pointsOf(object) && before.pointsOf(label) == 0)
            heirs.push_back(label);
    }
    if (heirs.size() > 1)
        std::erase_if(heirs, [&](Label heir) { return instanceOf(heir) != instanceOf(object); });
    return heirs.size() == 1 ? std::optional(heirs.front()) : std::nullopt;
}

}  // namespace

Aim Aim::of(const SessionState& state) {
    return {state.strokeRule(), state.splitting || state.rule.newInstance ? nullptr : state.newObject};
}

LabelRule Aim::resolve() const {
    LabelRule resolved = rule;
    if (newObject && *newObject != 0) {
        resolved.target = makeLabel(classOf(rule.target), *newObject);
        resolved.newInstance = false;
    }
    return resolved;
}

Edits::Edits(Session& session)
    : session_(session), editor_(*session.project(), [&session] { Q_EMIT session.cloudChanged(); }) {}

void Edits::run(const QString& title, Work work, Then then) {
    session_.jobs().run(Lane::Edits, title,
                        [this, title, work = std::move(work), then = std::move(then)](Progress& progress) {
                            return [this, title, then, result = work(editor_, progress)] {
                                Q_EMIT session_.projectChanged();
                                Q_EMIT session_.noted(outcomeText(title, result));
                                if (result.changed > 0) backUp();
                                if (then) then(result);
                            };
                        });
}

void Edits::stroke(const QString& title, Stroke work) {
    stroke(title, session_.state().workspace, Aim::of(session_.state()), std::move(work));
    if (session_.state().splitting) session_.change([](SessionState& state) { state.splitting = false; });
}

void Edits::stroke(const QString& title, const Workspace& workspace, const Aim& aim, Stroke work) {
    const auto madeObject = [aim](const EditResult& result) {
        return aim.newObject && result.changed > 0 && instanceOf(result.target) != 0;
    };
    run(
        title,
        [=, work = std::move(work)](Editor& editor, Progress& progress) {
            const EditResult result = work(editor, workspace, aim.resolve(), progress);
            if (madeObject(result)) *aim.newObject = instanceOf(result.target);
            return result;
        },
        [=, this](const EditResult& result) {
            if (madeObject(result) && session_.state().newObject == aim.newObject)
                session_.change([&](SessionState& state) { state.aimAt(result.target); });
        });
}

void Edits::label(const Shape& shape, const InImage& image) {
    QString title = toolName(shape);
    title[0] = title[0].toUpper();
    const Pointer& pointer = session_.pointer();
    const Workspace workspace =
        std::holds_alternative<PointShape>(shape) ? pointer.pickingIn(image) : pointer.drawingIn(image);
    stroke(title,
           [shape, workspace](Editor& editor, const Workspace&, const LabelRule& rule, Progress& progress) {
               return editor.label(workspace, shape, rule, progress);
           });
}

// Only the editing thread knows whether the edits queued before leave a step to take.
void Edits::undo() {
    travel("Undo", [this](Editor& editor, Progress& progress) {
        return session_.project()->history().done > 0 ? editor.undo(progress) : EditResult{};
    });
}

void Edits::redo() {
    travel("Redo", [this](Editor& editor, Progress& progress) {
        const HistoryPosition history = session_.project()->history();
        return history.done < history.total ? editor.redo(progress) : EditResult{};
    });
}

void Edits::goTo(std::uint64_t done) {
    travel("History", [done](Editor& editor, Progress& progress) { return editor.goTo(done, progress); });
}

void Edits::travel(const QString& title, Work work) {
    const auto counts = std::make_shared<std::array<std::shared_ptr<const LabelCounts>, 2>>();
    run(
        title,
        [this, counts, work = std::move(work)](Editor& editor, Progress& progress) {
            counts->front() = session_.project()->counts();
            const EditResult result = work(editor, progress);
            counts->back() = session_.project()->counts();
            return result;
        },
        [this, counts](const EditResult&) {
            followObjects(counts->front()->total(), counts->back()->total());
        });
}

void Edits::followObjects(const Tally& before, const Tally& after) {
    session_.change([&](SessionState& state) {
        if (state.selected) state.selected = successorOf(*state.selected, before, after);
        std::erase_if(state.alsoSelected,
                      [&](Label label) { return !state.selected || after.pointsOf(label) == 0; });
        const Label target = state.rule.target;
        const auto& [undone, standIn] = undoneTarget_;
        if (state.newObject && state.newObject == standIn.lock() &&
            after.pointsOf(undone) > before.pointsOf(undone)) {
            state.aimAt(undone);
        } else if (instanceOf(target) == 0) {
            return;
        } else if (const auto successor = successorOf(target, before, after)) {
            state.aimAt(*successor);
        } else {
            // Its instance is free again, and another object may get it first.
            state.aimAt(makeLabel(classOf(target)));
            state.newObject = std::make_shared<InstanceId>();
            undoneTarget_ = {target, state.newObject};
        }
    });
}

void Edits::changeSchema(std::function<void(Schema&)> apply) {
    session_.jobs().run(Lane::Edits, "Changing the classes",
                        [this, apply = std::move(apply)](Progress& progress) {
                            Schema schema = *session_.project()->schema();
                            apply(schema);
                            stipple::run(editor_, {}, command::SetClasses{schema}, progress);
                            return [this] {
                                Q_EMIT session_.projectChanged();
                                Q_EMIT session_.cloudChanged();
                            };
                        });
}

void Edits::backUp() {
    constexpr double pauseMs = 60'000;
    if (sinceBackupTried_ && sinceBackupTried_->milliseconds() < pauseMs) return;
    sinceBackupTried_.emplace();
    session_.jobs().run(Lane::Queries, {}, [this](Progress& progress) -> Jobs::Reply {
        try {
            backUpIfDue(*session_.project(), progress);
            return {};
        } catch (const std::exception& error) {
            return [this, cause = QString(error.what())] {
                Q_EMIT session_.warned("The automatic backup failed: " + cause);
            };
        }
    });
}

}  // namespace stipple::ui

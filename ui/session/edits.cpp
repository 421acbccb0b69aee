#include "ui/session/edits.h"

#include "core/commands/command.h"
#include "ui/kit/text.h"
#include "ui/session/pointer.h"

namespace stipple::ui {
namespace {

QString outcomeText(const QString& title, const EditResult& result) {
    if (result.changed == 0 && !result.detail.empty())
        return title + ": " + QString::fromStdString(result.detail);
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

Edits::Edits(Session& session)
    : session_(session), editor_(*session.project(), [&session] { Q_EMIT session.cloudChanged(); }) {
    editor_.numberAcrossClasses();
}

void Edits::run(const QString& title, ProjectCommand command, Then then) {
    run(
        title, session_.state().workspace, [command = std::move(command)] { return command; },
        std::move(then));
}

void Edits::run(const QString& title, const Workspace& workspace, Make make, Then then) {
    session_.jobs().run(Lane::Edits, title,
                        [=, this, make = std::move(make), then = std::move(then)](Progress& progress) {
                            const auto before = editor_.project().counts();
                            const Outcome outcome = stipple::run(editor_, workspace, make(), progress);
                            return [=, this, after = editor_.project().counts()] {
                                counts_ = {before, after};
                                report(title, outcome);
                                if (then) then(outcome);
                            };
                        });
}

void Edits::report(const QString& title, const Outcome& outcome) {
    if (const LabelRule rule = session_.state().rule; rule.pending && rule.pending->instance != 0)
        session_.change([&](SessionState& state) {
            state.aimAt(makeLabel(classOf(rule.target), rule.pending->instance));
        });
    Q_EMIT session_.projectChanged();
    // The editor tells of new labels sooner.
    if (outcome.stepped && (outcome.changed == 0 || !outcome.detail.empty())) Q_EMIT session_.cloudChanged();
    QStringList locked;
    for (const ClassId id : session_.state().workspace.locked)
        locked << labelText(*session_.project()->schema(), id);
    Q_EMIT session_.noted(outcomeText(title, outcome) +
                          (outcome.stepped || locked.empty() ? "" : ". Locked: " + locked.join(", ")));
    if (!outcome.notes.empty() && !outcome.merge) Q_EMIT session_.warned(linesText(outcome.notes));
    if (outcome.stepped) backUp();
}

LabelRule Edits::takeRule() {
    LabelRule rule = session_.state().strokeRule();
    if (session_.state().splitting) session_.change([](SessionState& state) { state.splitting = false; });
    return rule;
}

void Edits::label(const Shape& shape, const InImage& image) {
    QString title = toolName(shape);
    title[0] = title[0].toUpper();
    const Pointer& pointer = session_.pointer();
    const Workspace workspace =
        std::holds_alternative<PointShape>(shape) ? pointer.pickingIn(image) : pointer.drawingIn(image);
    run(title, workspace, [shape, rule = takeRule()] { return command::LabelShape{shape, rule}; });
}

void Edits::travel(const QString& title, const ProjectCommand& command) {
    run(title, command, [this, title](const Outcome& outcome) {
        followObjects(counts_.first->total(), counts_.second->total());
        if (!outcome.stepped) Q_EMIT session_.noted(title + ": nothing to do");
    });
}

void Edits::followObjects(const Tally& before, const Tally& after) {
    session_.change([&](SessionState& state) {
        if (state.selected) state.selected = successorOf(*state.selected, before, after);
        std::erase_if(state.alsoSelected,
                      [&](Label label) { return !state.selected || after.pointsOf(label) == 0; });
        const Label target = state.rule.target;
        const auto& [undone, standIn] = undoneTarget_;
        if (state.rule.pending && state.rule.pending == standIn.lock() &&
            after.pointsOf(undone) > before.pointsOf(undone)) {
            state.aimAt(undone);
        } else if (instanceOf(target) == 0) {
            return;
        } else if (const auto successor = successorOf(target, before, after)) {
            state.aimAt(*successor);
        } else {
            // Its instance is free again, and another object may get it first.
            state.aimAt(makeLabel(classOf(target)));
            state.rule.pending = std::make_shared<PendingObject>();
            undoneTarget_ = {target, state.rule.pending};
        }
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

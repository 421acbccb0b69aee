#include "ui/tools/assistant.h"

#include "ui/kit/text.h"
#include "ui/session/edits.h"
#include "ui/session/pointer.h"

namespace stipple::ui {
namespace {

/// In logical pixels.
constexpr double clickRadius = 8;

}  // namespace

Assistant::Assistant(Session& session) : session_(session) {
    connect(&session, &Session::projectChanged, this, &Assistant::refresh);
    connect(&session, &Session::stateChanged, this, &Assistant::refresh);
}

void Assistant::refresh() {
    if (!open_ || !open_->points) return;
    const HistoryPosition history = session_.project()->history();
    const std::set<ClassId>& locked = session_.state().workspace.locked;
    if (open_->history == history && open_->workspace.locked == locked) return;
    open_->history = history;
    open_->workspace.locked = locked;
    refine([](Draft&, const Project&, const Play&, Progress&) {});
}

void Assistant::begin(const QString& title, const Assist& assist) {
    begin(title, [assist](Draft& draft, const Project& project, const Play& play, Progress& progress) {
        draft.find(assist, project, play, progress);
    });
}

void Assistant::begin(const QString& title, const Step& step) {
    drop();
    open_ = {title, session_.state().workspace, session_.state().strokeRule(), std::make_shared<Draft>()};
    if (title == objectTitle) open_->rule = ruleForObject(open_->rule, *session_.project()->schema());
    refine(step);
}

void Assistant::refine(const Step& step, const std::function<void()>& then) {
    if (!open_) return;
    const auto work = [this, step, then, open = *open_, project = session_.project()](Progress& progress) {
        Draft& draft = *open.draft;
        step(draft, *project, open.workspace.play, progress);
        const auto mark =
            std::make_shared<const Selection>(draft.changes(*project, open.workspace, open.rule, progress));
        return [this, then, mark, owner = open.draft, history = project->history(), points = mark->size(),
                ownLabels = draft.hasOwnLabels(), trackedScans = draft.found.track.size(),
                length = draft.length] {
            if (!open_ || open_->draft != owner) return;
            open_->points = points;
            open_->ownLabels = ownLabels;
            open_->history = history;
            open_->trackedScans = trackedScans;
            open_->length = length;
            session_.mark(MarkKind::Assist, mark);
            Q_EMIT changed();
            if (then) then();
        };
    };
    session_.jobs().run(Lane::Edits, open_->title, work, [this, owner = open_->draft] {
        // The first step failed or was cancelled, so there is nothing to refine.
        if (open_ && open_->draft == owner && !open_->points) drop();
    });
}

void Assistant::click(const Pixel& pixel, Qt::KeyboardModifiers modifiers, const InImage& image) {
    const Workspace seen = session_.pointer().pickingIn(image);
    const PointShape shape{pixel, clickRadius * session_.state().workspace.display.pixelRatio};
    const bool object = session_.state().tool == objectTool;
    if (object && title() == objectTitle && (modifiers & (Qt::ShiftModifier | Qt::ControlModifier))) {
        refine(objectStep(shape, seen, modifiers.testFlag(Qt::ControlModifier)));
    } else if (!modifiers.testFlag(Qt::ControlModifier)) {
        if (title() == objectTitle || widening_.contains(title())) apply();
        begin(session_.state().tool.name, object ? objectStep(shape, seen, false) : floodStep(shape, seen));
    }
}

Assistant::Step Assistant::objectStep(const PointShape& shape, const Workspace& seen, bool excludes) const {
    assist::Object fresh;
    if (const LabelRule& rule = session_.state().rule; rule.mode != Mode::Delete)
        fresh.clicks.classId = classOf(rule.target);
    return [=](Draft& draft, const Project& project, const Play& play, Progress& progress) {
        const std::optional<Hit> hit = pick(project, *seen.camera, seen.play, shape);
        if (!hit || (excludes && !draft.assist())) return;
        auto object = std::get<assist::Object>(draft.assist().value_or(fresh));
        (excludes ? object.clicks.outside : object.clicks.inside).push_back(*hit);
        draft.find(object, project, play, progress);
    };
}

Assistant::Step Assistant::floodStep(const PointShape& shape, const Workspace& seen) const {
    const Tool tool = session_.state().tool;
    return [=, widening = widening_.at(tool.name)](Draft& draft, const Project& project, const Play& play,
                                                   Progress& progress) {
        const std::optional<Hit> hit = pick(project, *seen.camera, seen.play, shape);
        if (!hit) return;
        draft.find(tool == surfaceTool ? Assist(assist::Surface{*hit, {}, widening})
                                       : assist::Connected{*hit, {}, widening},
                   project, play, progress);
    };
}

bool Assistant::turnWheel(double notches) {
    double widening = 1;
    if (title() == objectTitle) {
        const long before = std::lround(open_->size);
        open_->size = std::clamp<double>(open_->size + notches, -Clicks::mostSteps, Clicks::mostSteps);
        if (std::lround(open_->size) == before) return true;
    } else if (widening_.contains(title())) {
        constexpr double widest = GrownSurface::widestTolerance / GrownSurface::usualTolerance;
        widening = widening_[title()] =
            std::clamp(widening_[title()] * std::pow(1.2, notches), 1 / widest, widest);
    } else {
        return false;
    }
    const auto size = static_cast<int>(std::lround(open_->size));
    // A quick turn queues many steps, of which only the last is worth working out.
    const int turn = ++*open_->turns;
    refine([=, turns = open_->turns](Draft& draft, const Project& project, const Play& play,
                                     Progress& progress) {
        if (!draft.assist() || turn != *turns) return;
        Assist assist = *draft.assist();
        if (auto* object = std::get_if<assist::Object>(&assist)) object->clicks.size = size;
        if (auto* surface = std::get_if<assist::Surface>(&assist)) surface->widening = widening;
        if (auto* connected = std::get_if<assist::Connected>(&assist)) connected->widening = widening;
        draft.find(assist, project, play, progress);
    });
    return true;
}

bool Assistant::apply() {
    if (!open_) return false;
    open_->workspace.locked = session_.state().workspace.locked;
    session_.edits().run(open_->title, open_->workspace,
                         [open = *open_] { return command::ApplyDraft{open.draft, open.rule}; });
    return drop();
}

bool Assistant::drop() {
    if (!std::exchange(open_, std::nullopt)) return false;
    session_.mark(MarkKind::Assist, nullptr);
    Q_EMIT changed();
    return true;
}

QString Assistant::caption() const {
    if (!open_ || !open_->points) return {};
    QString text = open_->title + ": " + countText(*open_->points, "point");
    if (!open_->ownLabels) {
        text += open_->rule.mode == Mode::Delete
                    ? " to unlabel"
                    : " as " + labelText(*session_.project()->schema(), open_->rule.target);
    }
    if (open_->trackedScans > 0) text += ", moving through " + countText(open_->trackedScans, "scan");
    if (open_->workspace.play != session_.state().workspace.play)
        text += "\nIt covers what was in play when it began, which is not what shows now";
    text += "\nEnter applies, Esc drops";
    return text + wheelHint();
}

QString Assistant::wheelHint() const {
    if (open_->title == surfaceTitle)
        return ", the wheel changes the tolerance of " + lengthText(open_->length);
    if (open_->title == connectedTitle) return ", the wheel changes the gap of " + lengthText(open_->length);
    if (open_->title != objectTitle) return {};
    const long size = std::lround(open_->size);
    return ", Shift+click adds, Ctrl+click excludes, the wheel takes more or less" +
           (size == 0 ? QString() : QString::asprintf(" (%+ld)", size));
}

}  // namespace stipple::ui

#include "core/view/navigation.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/session/pointer.h"

namespace stipple::ui {
namespace {

void startObject(Session& session) {
    const Label target = makeLabel(classOf(session.state().rule.target));
    session.change([&](SessionState& state) {
        state.select({});
        state.aimAt(target);
        state.rule.pending = std::make_shared<PendingObject>();
    });
    Q_EMIT session.noted("Strokes now make a new " + labelText(*session.project()->schema(), target));
}

/// "car #1", "car #1 and car #2" or "5 objects".
QString namesOf(const Session& session, const std::vector<Label>& objects) {
    if (objects.size() > 2) return countText(objects.size(), "object");
    QStringList names;
    for (const Label object : objects) names << labelText(*session.project()->schema(), object);
    return names.join(" and ");
}

/// The target of strokes need not be highlighted, and a command must show what it acts on.
std::vector<Label> highlightObjects(Session& session) {
    if (!session.state().selected) session.change([](SessionState& state) { state.select(state.object()); });
    return session.state().highlighted();
}

Relabelling forAll(const std::vector<Label>& objects, Relabelling relabelling) {
    relabelling.from.clear();
    for (const Label object : objects) relabelling.from.push_back(matchOf(object));
    return relabelling;
}

/// Afterwards the object that the points became is selected, if they still are one.
void relabel(Session& session, const QString& title, const Relabelling& relabelling) {
    session.edits().run(title, command::Relabel{relabelling}, [&session](const EditResult& result) {
        if (result.changed == 0) return;
        session.change([&](SessionState& state) {
            state.aimAt(makeLabel(classOf(state.rule.target)));
            state.select(instanceOf(result.target) != 0 ? std::optional(result.target) : std::nullopt);
        });
    });
}

void merge(Workbench& workbench, Label into) {
    Session& session = workbench.session();
    if (const auto& others = session.state().alsoSelected; !others.empty()) {
        relabel(session, "Merge into " + namesOf(session, {into}), Relabelling::mergeObjects(others, into));
        return;
    }
    Q_EMIT session.noted("To merge, point at another object, or select several in the list");
    workbench.withPointUnderCursor([&session, into](const Hit& hit) {
        if (instanceOf(hit.label) != 0)
            relabel(session, "Merge " + namesOf(session, {into, hit.label}),
                    Relabelling::mergeObjects({hit.label}, into));
    });
}

void askClass(Workbench& workbench) {
    Session& session = workbench.session();
    const std::vector<Label> objects = highlightObjects(session);
    const QString names = namesOf(session, objects);
    const auto change = [&session, objects, names](ClassId id) {
        relabel(session, "Change the class of " + names, forAll(objects, Relabelling::changeClass({}, id)));
    };
    showCommandPalette(workbench, classCommands(session, change), "The new class of " + names);
}

void deleteObjects(Session& session) {
    const bool wasShown = session.state().selected.has_value();
    const std::vector<Label> objects = highlightObjects(session);
    if (wasShown) {
        relabel(session, "Delete " + namesOf(session, objects),
                forAll(objects, Relabelling::deleteObject(objects.front())));
    } else {
        Q_EMIT session.noted("Once more deletes " + namesOf(session, objects) + ", now highlighted");
    }
}

/// Keeps the object in the middle of the view as the scans step.
class Follower : public QObject {
public:
    explicit Follower(Workbench& workbench)
        : QObject(&workbench), session_(workbench.session()), query_(session_.jobs()) {
        connect(&session_, &Session::stateChanged, this, &Follower::follow);
    }

private:
    void follow() {
        const SessionState& state = session_.state();
        const auto object = state.followObject ? state.object() : std::nullopt;
        const std::pair wanted{object, state.scans.window()};
        if (std::exchange(followed_, wanted) == wanted || !object) return;
        query_.run([this, wanted, project = session_.project()](Progress& progress) {
            return [this, bounds = boundsOf(*project, matchOf(*wanted.first), wanted.second, progress)] {
                if (!bounds.empty()) session_.moveCamera(centreOn(session_.camera(), bounds.centre()));
            };
        });
    }

    Session& session_;
    LatestQuery query_;
    std::pair<std::optional<Label>, ScanWindow> followed_;
};

void bindToObject(Workbench& workbench, const char* id, const std::function<void(Label)>& run,
                  const std::function<bool()>& checked = {}) {
    const SessionState& state = workbench.session().state();
    workbench.bind(id, {[run, &state] { run(*state.object()); }, checked,
                        [&state] { return state.object().has_value(); }});
}

void bindIsolation(Workbench& workbench, const char* id, PointState rest) {
    Session& session = workbench.session();
    const auto isOn = [&session, rest] {
        const auto& isolation = session.state().workspace.play.states.isolation();
        return isolation && isolation->rest == rest;
    };
    const auto toggle = [&session, rest, isOn](Label object) {
        session.change([&](SessionState& state) {
            state.workspace.play.states.isolate(isOn() ? std::nullopt
                                                       : std::optional(StateTable::Isolation{object, rest}));
        });
    };
    bindToObject(workbench, id, toggle, isOn);
}

}  // namespace

void jumpToObject(Session& session, Label object) {
    const auto found = std::ranges::find(session.objects(), object, &ObjectInfo::label);
    session.change([&](SessionState& state) {
        state.select(object);
        if (found != session.objects().end()) state.scans.reveal(found->firstScan, found->lastScan);
    });
    session.jobs().run(Lane::Queries, "Finding the object",
                       [&session, object, window = session.state().scans.window()](Progress& progress) {
                           return [&session, bounds = boundsOf(*session.project(), matchOf(object), window,
                                                               progress)] { flyTo(session, bounds); };
                       });
}

void bindObjectCommands(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("object.new", {[&session] { startObject(session); }});
    workbench.bindSwitch("object.each-stroke", [](auto& state) -> auto& { return state.rule.newInstance; });
    workbench.bind(
        "object.under-cursor", {[&workbench, &session] {
            workbench.withPointUnderCursor([&session](const Hit& hit) { session.pointer().selectAt(hit); });
        }});

    bindToObject(workbench, "object.jump", [&session](Label object) { jumpToObject(session, object); });
    workbench.bindSwitch("object.follow", [](auto& state) -> auto& { return state.followObject; });
    new Follower(workbench);
    bindIsolation(workbench, "object.fade-rest", PointState::Fade);
    bindIsolation(workbench, "object.discard-rest", PointState::Discard);

    bindToObject(workbench, "object.change-class", [&workbench](Label) { askClass(workbench); });
    bindToObject(workbench, "object.merge", [&workbench](Label object) { merge(workbench, object); });
    bindToObject(
        workbench, "object.split",
        [&session](Label) {
            session.change([](SessionState& state) {
                state.splitting = !state.splitting;
                if (state.splitting && !state.tool.drawsLabels()) state.tool = lassoTool;
            });
        },
        [&session] { return session.state().splitting; });
    bindToObject(workbench, "object.split-at-scan", [&session](Label object) {
        relabel(session, "Split " + namesOf(session, {object}),
                Relabelling::splitAtScan(object, session.state().scans.current()));
    });
    // A click on the road selects all of the road, which one key must not wipe.
    workbench.bind("object.delete",
                   {.run = [&session] { deleteObjects(session); },
                    .enabled = [&session] { return instanceOf(session.state().object().value_or(0)) != 0; }});
}

std::vector<PaletteEntry> objectCommands(Session& session) {
    const Schema schema = session.shownSchema();
    std::vector<PaletteEntry> commands;
    for (const ObjectInfo& object : session.objects()) {
        commands.push_back({labelText(schema, object.label), "object",
                            swatch(schema.describe(classOf(object.label)).colour),
                            [&session, label = object.label] { jumpToObject(session, label); }});
    }
    return commands;
}

}  // namespace stipple::ui

#include <QColorDialog>

#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/session/class_choices.h"
#include "ui/session/edits.h"

namespace stipple::ui {
namespace {

ClassId activeClass(const SessionState& state) {
    return classOf(state.rule.target);
}

ClassInfo describeActive(const Session& session) {
    return session.project()->schema()->describe(activeClass(session.state()));
}

void stepClass(Session& session, int step) {
    const std::vector<ClassInfo> classes = listedClasses(session);
    if (classes.empty()) return;
    const auto place =
        std::ranges::find(classes, activeClass(session.state()), &ClassInfo::id) - classes.begin();
    session.chooseClass(classes[(place + step + classes.size()) % classes.size()].id);
}

void askRemapping(Workbench& workbench) {
    Session& session = workbench.session();
    const ClassInfo from = describeActive(session);
    const auto remap = [&session, from = from.id](ClassId to) {
        session.edits().run(
            "Remap", [from, to, workspace = session.state().workspace](Editor& editor, Progress& progress) {
                return editor.relabel(workspace, Relabelling::changeClass({from}, to), progress);
            });
    };
    showCommandPalette(workbench, classCommands(session, remap),
                       "All points of " + QString::fromStdString(from.name) + " become");
}

/// Replaces the class of that id, or adds it.
void storeClass(Session& session, const ClassInfo& info) {
    session.edits().changeSchema([info](Schema& schema) {
        const auto found = std::ranges::find(schema.classes, info.id, &ClassInfo::id);
        (found == schema.classes.end() ? schema.classes.emplace_back() : *found) = info;
    });
}

void askName(Workbench& workbench, const QString& title, const ClassInfo& info) {
    askText(workbench, title, QString("Name of class %1:").arg(info.id), info.name,
            [&workbench, info](const std::string& name) {
                ClassInfo named = info;
                named.name = name;
                storeClass(workbench.session(), named);
                workbench.session().chooseClass(info.id);
            });
}

/// The new id follows the active class's, so that it stays within the range that the source's format holds.
void addClass(Workbench& workbench) {
    const Session& session = workbench.session();
    const std::vector<ClassInfo> classes = listedClasses(session);
    const ClassInfo active = describeActive(session);
    for (ClassId id = active.id + 1; id != active.id; ++id) {
        if (std::ranges::count(classes, id, &ClassInfo::id) > 0 ||
            session.project()->schema()->isUnlabelled(id))
            continue;
        askName(workbench, "Add a class", {id, "", distinctColour(id), active.group, active.countable});
        return;
    }
}

void askColour(Workbench& workbench) {
    const ClassInfo info = describeActive(workbench.session());
    auto* dialog = new QColorDialog(QColor(info.colour), &workbench);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QColorDialog::colorSelected, &workbench,
                     [&workbench, info](const QColor& colour) {
                         ClassInfo coloured = info;
                         coloured.colour = makeRgb(colour.red(), colour.green(), colour.blue());
                         storeClass(workbench.session(), coloured);
                     });
    dialog->open();
}

void bindStates(Workbench& workbench) {
    const Session& session = workbench.session();
    for (const auto& [id, wanted] : {std::pair{"class.default", PointState::Default},
                                     {"class.hide", PointState::Hide},
                                     {"class.discard", PointState::Discard},
                                     {"class.highlight", PointState::Highlight},
                                     {"class.fade", PointState::Fade}}) {
        workbench.bindChange(
            id, [wanted](SessionState& state) { toggleState(state, activeClass(state), wanted); },
            [wanted](const SessionState& state) { return ownState(state, activeClass(state)) == wanted; });
    }
    workbench.bindChange(
        "class.lock", [](SessionState& state) { toggleLock(state, activeClass(state)); },
        [](const SessionState& state) { return state.workspace.locked.contains(activeClass(state)); });
    workbench.bindChange("class.solo", [&session](SessionState& state) {
        toggleSolo(state, listedClasses(session), activeClass(state));
    });
    workbench.bindChange(
        "class.from",
        [](SessionState& state) {
            state.rule.from = state.rule.from ? std::nullopt : std::optional(LabelMatch{activeClass(state)});
        },
        [](const SessionState& state) { return state.rule.from.has_value(); });
}

}  // namespace

void bindClassCommands(Workbench& workbench) {
    Session& session = workbench.session();
    for (int digit = 0; digit < 10; ++digit) {
        workbench.bind(QString("class.%1").arg((digit + 1) % 10), {[&session, digit] {
                           if (const auto id = session.state().digitClasses[digit]) session.chooseClass(*id);
                       }});
    }
    workbench.bind("class.under-cursor", {[&workbench, &session] {
                       workbench.withPointUnderCursor(
                           [&session](const Hit& hit) { session.chooseClass(classOf(hit.label)); });
                   }});
    workbench.bind("class.next", {[&session] { stepClass(session, 1); }});
    workbench.bind("class.previous", {[&session] { stepClass(session, -1); }});
    bindStates(workbench);
    workbench.bind("class.remap", {[&workbench] { askRemapping(workbench); }});
    workbench.bind("class.add", {[&workbench] { addClass(workbench); }});
    workbench.bind("class.rename", {[&workbench] {
                       askName(workbench, "Rename the class", describeActive(workbench.session()));
                   }});
    workbench.bind("class.recolour", {[&workbench] { askColour(workbench); }});
}

std::vector<PaletteEntry> classCommands(const Session& session, const std::function<void(ClassId)>& run) {
    std::vector<PaletteEntry> commands;
    for (const ClassInfo& info : listedClasses(session)) {
        commands.push_back({QString::fromStdString(info.name), "class", swatch(info.colour),
                            [run, id = info.id] { run(id); }});
    }
    return commands;
}

}  // namespace stipple::ui

#include <QColorDialog>

#include "ui/commands/commands.h"
#include "ui/dialogs/class_editor.h"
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

void chooseByDigit(Session& session, int digit) {
    for (const ClassInfo& info : listedClasses(session)) {
        if (info.digit == digit) return session.chooseClass(info.id);
    }
    Q_EMIT session.noted(QString("No class has the key %1. A class's menu gives it one").arg(digit));
}

void askRemapping(Workbench& workbench) {
    Session& session = workbench.session();
    const ClassInfo from = describeActive(session);
    const auto remap = [&session, from = from.id](ClassId to) {
        session.edits().run("Remap", command::Relabel{Relabelling::changeClass({from}, to)});
    };
    showCommandPalette(workbench, classCommands(session, remap),
                       "All points of " + QString::fromStdString(from.name) + " become");
}

void addClass(Workbench& workbench) {
    Session& session = workbench.session();
    askText(workbench, "Add a class", "Its name:", {}, [&session](const std::string& name) {
        const ClassInfo active = describeActive(session);
        session.edits().run(
            "Classes",
            command::PutClass{
                .name = name, .group = active.group, .countable = active.countable, .near = active.id},
            [&session](const Outcome& outcome) { session.chooseClass(classOf(outcome.target)); });
    });
}

void askName(Workbench& workbench) {
    const ClassInfo info = describeActive(workbench.session());
    askText(workbench, "Rename the class", QString("Name of class %1:").arg(info.id), info.name,
            [&workbench, id = info.id](const std::string& name) {
                workbench.session().edits().run("Classes", command::PutClass{.id = id, .name = name});
            });
}

void askColour(Workbench& workbench) {
    const ClassInfo info = describeActive(workbench.session());
    auto* dialog = new QColorDialog(QColor(info.colour), &workbench);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(
        dialog, &QColorDialog::colorSelected, &workbench, [&workbench, info](const QColor& colour) {
            workbench.session().edits().run(
                "Classes", command::PutClass{.id = info.id,
                                             .colour = makeRgb(colour.red(), colour.green(), colour.blue())});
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
        workbench.bind(QString("class.%1").arg(digit),
                       {[&session, digit] { chooseByDigit(session, digit); }});
    }
    workbench.bind("class.under-cursor", {[&workbench, &session] {
                       workbench.withPointUnderCursor(
                           [&session](const Hit& hit) { session.chooseClass(classOf(hit.label)); });
                   }});
    workbench.bind("class.next", {[&session] { stepClass(session, 1); }});
    workbench.bind("class.previous", {[&session] { stepClass(session, -1); }});
    bindStates(workbench);
    workbench.bind("class.remap", {[&workbench] { askRemapping(workbench); }});
    workbench.bind("class.edit", {[&workbench, &session] { showClassEditor(workbench, session); }});
    workbench.bindSwitch("mode.keep-instance", [](auto& state) -> auto& { return state.rule.keepInstance; });
    workbench.bind("class.add", {[&workbench] { addClass(workbench); }});
    workbench.bind("class.rename", {[&workbench] { askName(workbench); }});
    workbench.bind("class.recolour", {[&workbench] { askColour(workbench); }});
}

std::vector<PaletteEntry> classCommands(const Session& session, const std::function<void(ClassId)>& run) {
    std::vector<PaletteEntry> commands;
    for (const ClassInfo& info : listedClasses(session)) {
        commands.push_back({QString::fromStdString(info.name), QString("class %1").arg(info.id),
                            swatch(info.colour), [run, id = info.id] { run(id); }});
    }
    return commands;
}

}  // namespace stipple::ui

#include "ui/window/features.h"

#include <QStatusBar>
#include <QToolBar>

#include "ui/assist/assist_commands.h"
#include "ui/bearings/bearings.h"
#include "ui/boxes/box_features.h"
#include "ui/columns/columns_feature.h"
#include "ui/columns/view_panel.h"
#include "ui/commands/commands.h"
#include "ui/help/first_steps.h"
#include "ui/learn/learn_feature.h"
#include "ui/panels/panels.h"
#include "ui/remote/remote_feature.h"
#include "ui/review/review_feature.h"
#include "ui/session/camera_moves.h"
#include "ui/team/team_feature.h"
#include "ui/tiles/tile_outlines.h"
#include "ui/view/cloud_view.h"
#include "ui/workbench/feature.h"

namespace stipple::ui {
namespace {

std::vector<Feature> features() {
    std::vector<Feature> all;
    all.push_back(columnsFeature());
    all.push_back(boxesFeature());
    all.push_back(attributesFeature());
    all.push_back(learnFeature());
    all.push_back(rulerFeature());
    all.push_back(scaleFeature());
    all.push_back(unitsFeature());
    all.push_back(walkingFeature());
    all.push_back(remoteFeature());
    all.push_back(firstStepsFeature());
    all.push_back(reviewFeature());
    all.push_back(teamFeature());
    all.push_back(tileOutlinesFeature());
    return all;
}

void bindStandardActions(Workbench& workbench) {
    for (const auto bind : {bindFileCommands, bindSnapshotCommands, bindToolCommands, bindClassCommands,
                            bindScanCommands, bindViewCommands, bindObjectCommands, bindAssistCommands,
                            bindFilterCommands, bindReviewCommands, bindCameraCommands, bindRayCommands})
        bind(workbench);
}

void leaveOutWhatDoesNotApply(Workbench& workbench) {
    Actions& actions = workbench.commands();
    const auto leaveOut = [&](const QStringList& beginnings) {
        for (const ActionGroup& group : actions.table()) {
            for (const ActionSpec& spec : group.actions) {
                if (std::ranges::any_of(
                        beginnings, [&](const QString& each) { return QString(spec.id).startsWith(each); }))
                    actions.showOnlyIf(spec.id, [] { return false; });
            }
        }
    };
    if (workbench.session().project()->info().scans.size() == 1)
        leaveOut({"scan.", "base.scan", "camera.earlier", "camera.later"});
    if (!isDrive(workbench.session())) {
        leaveOut({"scan.play", "scan.follow-sensor", "display.trajectory", "object.follow",
                  "object.split-at-scan", "assist.stack", "assist.propagate", "voxels.completion"});
    }
}

void addStandardButtons(Workbench& workbench) {
    workbench.addButtons(
        {"tool.navigate", "tool.lasso", "tool.polygon", "tool.rectangle", "tool.point", "tool.brush"});
    workbench.addButtons({"learn.toggle", "tool.object", "tool.surface", "assist.ground",
                          "assist.without-ground", "view.ground-plan"});
    workbench.addButtons(
        {"tool.clip", "tool.section", "tool.above-line", "tool.below-line", "tool.visible-only"});
    workbench.addButtons({"mode.overwrite", "mode.no-overwrite", "mode.update", "mode.delete"});
    workbench.addButtons({"object.new", "object.each-stroke", "tool.box"});
    workbench.addButtons({"edit.undo", "edit.redo"});
    workbench.addButtons({"view.fit", "view.top", "view.side", "view.orthographic", "tool.ruler"});
    workbench.addButtons({"display.labels", "display.missed", "review.next-missed"});
}

void addStandardPanels(Workbench& workbench) {
    Session& session = workbench.session();
    Actions& actions = workbench.commands();
    workbench.addAboveView(makeCameraPanel(session, actions, workbench.view().tools()));
    if (session.project()->info().scans.size() > 1) workbench.addBelowView(makeTimeline(session, actions));
    workbench.statusBar()->addPermanentWidget(makeStatusLine(session), 1);
    workbench.addToolBarBreak();
    QToolBar* filters = workbench.addToolBar("Filters");
    filters->setObjectName("filters");
    filters->setMovable(false);
    filters->addWidget(makeFilterBar(session, actions));

    workbench.addPanel("classes", "Classes", makeClassPanel(session, actions), PanelPlace::Left);
    workbench.addPanel("view", "View", makeViewPanel(workbench));
    workbench.addPanel("objects", "Objects", makeObjectPanel(session, actions));
    workbench.addPanel("history", "History", makeHistoryPanel(session));
    workbench.addPanel("review", "Review", makeReviewPanel(workbench));
    workbench.addPanel("rays", "Rays", makeRayPanel(session, actions), PanelPlace::Away);
}

}  // namespace

ActionTable allActions() {
    ActionTable table = standardActions();
    for (const Feature& feature : features()) {
        for (const ActionGroup& group : feature.actions) addToMenu(table, group);
    }
    return table;
}

void furnish(Workbench& workbench) {
    bindStandardActions(workbench);
    addStandardButtons(workbench);
    addStandardPanels(workbench);
    for (const Feature& feature : features()) feature.install(workbench);
    workbench.addButtons({"help.commands", "file.export"});
    leaveOutWhatDoesNotApply(workbench);
    workbench.arrange();
}

}  // namespace stipple::ui

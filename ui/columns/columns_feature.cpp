#include "ui/columns/columns_feature.h"

#include <QColorDialog>

#include "ui/columns/parts.h"
#include "ui/view/cloud_view.h"

namespace stipple::ui {
namespace {

/// What the key steps through, from the strongest down.
constexpr std::array tints{1.0, 0.55, 0.25};

/// The colouring after this one. On the ground alone, the ground's own views take turns.
std::string nextColouring(const Workspace& workspace, bool hasColour, bool hasScans) {
    std::vector<std::string> turns{column::intensity, column::height};
    if (hasColour) turns.emplace_back(column::rgb);
    if (hasScans) turns.emplace_back(column::scan);
    if (workspace.play.onlyGround)
        turns = {column::smoothIntensity, column::relief, column::roughness, column::hillshade};
    const auto now = std::ranges::find(turns, workspace.display.base.column);
    return turns.end() - now > 1 ? now[1] : turns.front();
}

void bindColourings(Workbench& workbench) {
    Session& session = workbench.session();
    for (const auto& [id, name] : {std::pair{"base.intensity", column::intensity},
                                   {"base.height", column::height},
                                   {"base.above-ground", column::aboveGround},
                                   {"base.rgb", column::rgb},
                                   {"base.scan", column::scan},
                                   {"base.smooth-intensity", column::smoothIntensity},
                                   {"base.relief", column::relief},
                                   {"base.roughness", column::roughness},
                                   {"base.hillshade", column::hillshade}}) {
        workbench.bindChange(
            id,
            [&session, name](SessionState& state) {
                state.workspace.display.base = colouringBy(*session.project(), name);
            },
            [name](const SessionState& state) { return state.workspace.display.base.column == name; });
    }
    workbench.bindChange("base.next", [&session](SessionState& state) {
        const Project& project = *session.project();
        const bool hasColour = session.view().props.imageColours ||
                               std::ranges::any_of(project.forest()->segments, [](const auto& segment) {
                                   return segment->header.hasColour != 0;
                               });
        state.workspace.display.base =
            colouringBy(project, nextColouring(state.workspace, hasColour, project.info().scans.size() > 1));
    });
}

void bindLooks(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bindSwitch("display.solid", [](auto& state) -> auto& { return state.workspace.display.solid; });
    workbench.bind(
        "display.tint", {[&session] {
            session.change([](SessionState& state) {
                Display& display = state.workspace.display;
                const auto weaker =
                    std::ranges::find_if(tints, [&](double tint) { return tint < display.tint - 0.01; });
                display.tint = weaker == tints.end() ? tints.front() : *weaker;
                display.labels = true;
            });
            Q_EMIT session.noted(QString("Labels tint their points by %1%")
                                     .arg(std::lround(100 * session.state().workspace.display.tint)));
        }});
    workbench.bind("display.background", {[&workbench, &session] {
                       auto* dialog =
                           new QColorDialog(QColor(session.state().workspace.display.background), &workbench);
                       dialog->setWindowTitle("Background");
                       dialog->setAttribute(Qt::WA_DeleteOnClose);
                       QObject::connect(dialog, &QColorDialog::colorSelected, &workbench,
                                        [&session](const QColor& colour) {
                                            session.change([&](SessionState& state) {
                                                state.workspace.display.background = colour.rgb() & 0xffffff;
                                            });
                                        });
                       dialog->open();
                   }});
}

void install(Workbench& workbench) {
    bindColourings(workbench);
    bindLooks(workbench);
    installLegend(workbench);
    installSimilarTool(workbench);
    installGroundPlan(workbench);
}

}  // namespace

BaseColouring colouringBy(const Project& project, const std::string& column) {
    return {.column = column, .fitted = !hasUsualRange(project, column)};
}

// An overlay is painted with each frame of either back end, and outlives a change of back end.
void watchPlans(Workbench& workbench, std::function<void(const DrawPlan&)> show) {
    CloudView& view = workbench.view();
    view.addOverlay([&view, show = std::move(show)](QPainter&, const Projection&) {
        show(view.viewport().frame()->plan);
    });
}

Feature columnsFeature() {
    return {
        {{"Filters", {{"tool.similar", "Select similar: keep what is like the point", "Alt+C", "similar"}}},
         {"View",
          {{"view.ground-plan", "Plan of the ground, or go back", "Alt+B", "ground-plan"},
           {"display.tint", "Next strength of the labels' tint", "Alt+T"},
           {"display.solid", "Solid surfaces"},
           {"display.fields", "Show the fields under the cursor"},
           {"display.background", "Background colour…"}}},
         {"View/Base colouring",
          {{"base.smooth-intensity", "Colour the ground by smoothed intensity"},
           {"base.relief", "Colour the ground by relief"},
           {"base.roughness", "Colour the ground by roughness"},
           {"base.hillshade", "Colour the ground by hillshade"}}}},
        install};
}

}  // namespace stipple::ui

#include <numbers>

#include "core/boxes/box_files.h"
#include "core/io/boxes/box_set.h"
#include "ui/boxes/box_features.h"
#include "ui/boxes/insets.h"
#include "ui/boxes/parts.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/session/camera_moves.h"
#include "ui/session/cameras.h"
#include "ui/session/edits.h"
#include "ui/view/cloud_view.h"
#include "ui/view/image_view.h"

namespace stipple::ui {
namespace {

struct NudgeKey {
    ActionSpec action;
    /// Its lengths are in steps.
    BoxNudge nudge;
};

constexpr double degree = std::numbers::pi / 180;
constexpr NudgeKey nudgeKeys[] = {
    {{"box.forward", "Move the box forward", "Alt+Shift+W"}, {{1, 0, 0}}},
    {{"box.back", "Move the box back", "Alt+Shift+S"}, {{-1, 0, 0}}},
    {{"box.left", "Move the box left", "Alt+Shift+A"}, {{0, 1, 0}}},
    {{"box.right", "Move the box right", "Alt+Shift+D"}, {{0, -1, 0}}},
    {{"box.up", "Raise the box", "Alt+Shift+R"}, {{0, 0, 1}}},
    {{"box.down", "Lower the box", "Alt+Shift+F"}, {{0, 0, -1}}},
    {{"box.turn-left", "Turn the box left", "Alt+Shift+Q"}, {.turn = degree}},
    {{"box.turn-right", "Turn the box right", "Alt+Shift+E"}, {.turn = -degree}},
    {{"box.turn-round", "Turn the box round", "Alt+Shift+B"}, {.turn = 180 * degree}},
    {{"box.longer", "Lengthen the box", "Alt+Shift+X"}, {.growth = {1, 0, 0}}},
    {{"box.shorter", "Shorten the box", "Alt+Shift+Z"}, {.growth = {-1, 0, 0}}},
    {{"box.wider", "Widen the box", "Alt+Shift+V"}, {.growth = {0, 1, 0}}},
    {{"box.narrower", "Narrow the box", "Alt+Shift+C"}, {.growth = {0, -1, 0}}},
    {{"box.taller", "Make the box taller", "Alt+Shift+T"}, {.growth = {0, 0, 1}}},
    {{"box.flatter", "Make the box flatter", "Alt+Shift+G"}, {.growth = {0, 0, -1}}}};

/// The selected object; none stands for all.
std::optional<Label> chosen(const Session& session) {
    const auto object = session.state().selected;
    return object && instanceOf(*object) != 0 ? object : std::nullopt;
}

QString titleFor(const QString& title, const Session& session) {
    const auto object = chosen(session);
    return title + (object ? labelText(*session.project()->schema(), *object) : "all objects");
}

void bindNudges(Workbench& workbench, Boxes& boxes) {
    const auto hasBox = [&boxes] { return boxes.inHand().has_value(); };
    for (const NudgeKey& key : nudgeKeys) {
        const auto run = [&boxes, nudge = key.nudge] {
            ShownBox box = *boxes.inHand();
            // 5 cm for a car.
            const double step = roundLength(box.box.inside().longestSide() / 60);
            box.box = nudged(box.box, {nudge.shift * step, nudge.growth * step, nudge.turn});
            boxes.set("Box", box);
        };
        workbench.bind(key.action.id, {.run = run, .enabled = hasBox});
    }
    Session& session = workbench.session();
    const auto release = [&] {
        session.edits().run("Box", command::SetBox{boxes.inHand()->object, boxes.inHand()->scan});
    };
    const auto isKey = [&boxes] {
        const auto box = boxes.inHand();
        return box && (box->origin == ObjectBox::Origin::Set || box->origin == ObjectBox::Origin::Read);
    };
    workbench.bind("box.release", {.run = release, .enabled = isKey});
}

void exportAs(Workbench& workbench, const std::string& format) {
    exportToFolder(workbench, "Export the boxes",
                   [format, &session = workbench.session()](const Project& project, const Path& out,
                                                            Progress& progress) {
                       const std::vector<std::string> notes =
                           exportBoxes(project, out, format, false, progress);
                       if (!notes.empty()) Q_EMIT session.warned(linesText(notes));
                       return "the boxes";
                   });
}

void bindFiles(Workbench& workbench, Boxes& boxes) {
    Session& session = workbench.session();
    const auto offerFormats = [&workbench] {
        std::vector<PaletteEntry> formats;
        for (const std::string& format : boxFormats())
            formats.push_back({.text = QString::fromStdString(format),
                               .run = [&workbench, format] { exportAs(workbench, format); }});
        showCommandPalette(workbench, formats, "The format of the boxes");
    };
    workbench.bind("box.export", {.run = offerFormats, .enabled = [&boxes] { return !boxes.empty(); }});
    const auto read = [&session](const Path& path) {
        session.edits().run("Import boxes", command::ImportBoxes{path});
    };
    const Path beside = session.project()->info().source.parent_path();
    workbench.bind("box.import-file", {[=, &workbench] {
                       askFile(workbench, "Import boxes", beside, "Boxes (*.txt *.json)", read);
                   }});
    workbench.bind("box.import-folder",
                   {[=, &workbench] { askFolder(workbench, "Import boxes", beside, read); }});
}

void showBoxes(Workbench& workbench, Boxes& boxes) {
    Session& session = workbench.session();
    CloudView& view = workbench.view();
    auto* image = workbench.findChild<ImageView*>();
    const auto shown = std::make_shared<bool>(true);
    const auto repaint = [&workbench, image] {
        workbench.view().repaintOverlays();
        image->update();
        workbench.commands().refresh();
    };
    QObject::connect(&boxes, &Boxes::changed, &workbench, repaint);
    const auto toggle = [shown, repaint] {
        *shown = !*shown;
        repaint();
    };
    workbench.bind("display.boxes", {toggle, [shown] { return *shown; }});
    view.addOverlay([shown, &session, &boxes](QPainter& painter, const Projection& projection) {
        const bool handles = session.state().tool == boxTool;
        if (*shown || handles) boxes.paint(painter, projection, boxes.inPlay(), handles);
    });
    image->addOverlay([shown, &session, &boxes](QPainter& painter, const Projection& projection) {
        const std::uint32_t scan = session.cameras().scanOnImage();
        if (*shown) boxes.paint(painter, projection, boxes.nearest({scan, scan}, scan), false);
    });
}

void install(Workbench& workbench) {
    Session& session = workbench.session();
    Boxes& boxes = *new Boxes(session, workbench);
    const auto any = [&boxes] { return !boxes.empty(); };
    const auto fit = [&session] {
        session.edits().run(titleFor("Fit boxes to ", session), {},
                            [object = chosen(session)] { return command::FitBoxes{object}; });
    };
    workbench.bind("box.fit", {fit});
    const auto label = [&session] {
        Workspace workspace = session.state().workspace;
        // Scans with no poses are in play one at a time only because they cannot be seen together.
        if (!session.project()->info().posed) workspace.play.window = {};
        session.edits().run(
            titleFor("Label inside the boxes of ", session), workspace,
            [inside = command::LabelBoxes{chosen(session), session.state().rule.mode}] { return inside; });
    };
    workbench.bind("box.label", {.run = label, .enabled = any});
    const auto clear = [&session] {
        session.edits().run(titleFor("Remove the boxes of ", session), command::ClearBoxes{chosen(session)});
    };
    workbench.bind("box.clear", {.run = clear, .enabled = any});
    bindNudges(workbench, boxes);
    bindFiles(workbench, boxes);
    showBoxes(workbench, boxes);
    addBoxTool(workbench, boxes);
    addBoxStrip(workbench, boxes);
    new Insets(session, boxes, workbench.view());
    if (!isDrive(session)) workbench.commands().showOnlyIf("box.strip", [] { return false; });
}

}  // namespace

Feature boxesFeature() {
    ActionGroup nudges{"Objects/Adjust the box"};
    for (const NudgeKey& key : nudgeKeys) nudges.actions.push_back(key.action);
    nudges.actions.push_back({"box.release", "Release the set box"});
    return {{{"Objects",
              {{"box.fit", "Fit boxes to the object, or to all", "Ctrl+Shift+B"},
               {"tool.box", "Draw and drag boxes", "Alt+V", "box"},
               {"box.label", "Label the points inside the boxes", "Ctrl+Shift+F"},
               {"box.clear", "Remove the boxes"},
               {"display.boxes", "Show boxes"},
               {"box.strip", "Show the object's scans in a strip", "Shift+F5"}}},
             nudges,
             {"Objects/Box files",
              {{"box.export", "Export the boxes"},
               {"box.import-file", "Import boxes from a file"},
               {"box.import-folder", "Import boxes from a folder"}}}},
            install};
}

}  // namespace stipple::ui

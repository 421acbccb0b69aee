#include <QDialog>
#include <QDockWidget>
#include <QProcess>
#include <QTreeWidget>

#include "tests/interaction/window_test.h"
#include "ui/actions/command_palette.h"
#include "ui/session/edits.h"
#include "ui/session/saved_state.h"
#include "ui/view/cloud_view.h"
#include "ui/window/features.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class Keyboard : public WindowTest {
protected:
    QAction& action(const char* id) { return *window->workbench()->commands()[id]; }

    /// All that the user could see to have changed.
    std::string appearance() {
        const ui::SessionState& now = state();
        std::string text =
            ui::toJson(now) + now.tool.name +
            fmt::format("{} {} {} {}", now.selected.value_or(0), now.marks.size(),
                        session().project()->history().done, now.workspace.camera->fieldOfView);
        for (const QAction* each : window->actions()) text += each->isChecked() ? '1' : '0';
        for (const QDockWidget* dock : window->findChildren<QDockWidget*>())
            text += dock->visibleRegion().isEmpty() ? "" : dock->objectName().toStdString();
        for (const QWidget* each : QApplication::topLevelWidgets()) text += each->isVisible() ? "window" : "";
        return text + window->workbench()->view().tools().captions().join(' ').toStdString();
    }

    void closeWhatOpened() {
        while (QWidget* popup = QApplication::activePopupWidget()) popup->close();
        for (QDialog* dialog : window->findChildren<QDialog*>()) dialog->reject();
        while (window->workbench()->view().tools().dropPending()) settle();
    }
};

TEST_F(Keyboard, AHeldKeyUsesItsToolOnlyWhileHeld) {
    openYard();
    press("b");
    send("keydown r sleep 0.5");
    drag({around(yard::car)[0], around(yard::car)[2]});
    send("keyup r");
    EXPECT_EQ(exported(), "car 10");
    EXPECT_EQ(state().tool, ui::brushTool);
}

TEST_F(Keyboard, ARemappedKeyShowsItsConflictWinsAndIsKept) {
    openYard();
    press("question");
    awaitDialog();
    clickRow("keys", "Lasso", 0);
    click(at(find("newKey"), {20, 10}));
    press("b");
    waitUntil([this] { return find<QTreeWidget>("keys").currentItem()->text(2) == "B is also: Brush"; },
              "the conflict");
    press("Escape");
    awaitWindow();
    quit();
    start();
    open(source);
    press("b");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 10");
}

TEST(KeyFile, AMistakeIsNamed) {
    const TempFolder folder;
    ui::Keymap keymap(ui::allActions(), QString::fromStdString(folder / "keys.json"));
    const auto errorFor = [&](const char* text) {
        writeFile(folder / "keys.json", text);
        return errorOf([&] { keymap.load(); });
    };
    EXPECT_THAT(errorFor("{\n\"tool.lasso\" []}"), HasSubstr("keys.json: line 2"));
    EXPECT_THAT(errorFor(R"({"tool.laso": []})"), HasSubstr("tool.laso"));
    EXPECT_THAT(errorFor(R"({"tool.lasso": ["Kontrol+L"]})"), HasSubstr("Kontrol+L"));
    EXPECT_EQ(errorFor(R"({"tool.lasso": "ctrl+j"})"), "no error");
    EXPECT_EQ(ui::keysText(keymap.keysOf("tool.lasso")), "Ctrl+J");
}

TEST(FuzzySearch, PrefersWholeWordsAndShortNames) {
    EXPECT_GT(ui::fuzzyScore("car", "car"), ui::fuzzyScore("car", "moving-car"));
    EXPECT_GT(ui::fuzzyScore("car", "moving-car"), ui::fuzzyScore("car", "Discard the class from play"));
    EXPECT_TRUE(ui::fuzzyScore("nxt mis", "Next missed patch"));
    EXPECT_FALSE(ui::fuzzyScore("ossal", "Lasso"));
}

TEST_F(Keyboard, EveryActionIsInAMenuAndNoDefaultKeysClash) {
    openYard();
    const ui::Keymap defaults(ui::allActions(), "");
    for (const ui::ActionGroup& group : ui::allActions()) {
        for (const ui::ActionSpec& spec : group.actions) {
            EXPECT_TRUE(std::ranges::any_of(action(spec.id).associatedObjects(),
                                            [](QObject* each) { return each->inherits("QMenu"); }));
            for (const QKeySequence& key : defaults.keysOf(spec.id)) {
                EXPECT_EQ(defaults.claimants(key).size(), 1) << spec.id;
                EXPECT_NE(key[0].key(), Qt::Key_unknown) << spec.id;
            }
        }
    }
}

TEST_F(Keyboard, EveryActionShowsAnEffect) {
    openYard({.road = 40, .car = makeLabel(10, 1), .van = makeLabel(10, 2)});
    Schema schema = *session().project()->schema();
    schema.attributes = {{"a"}, {"b"}, {"c"}, {"d"}};
    session().edits().run("Attributes", command::SetClasses{schema});
    session().edits().run("Box", command::SetBox{makeLabel(10, 1), 3, Cuboid::of({2, 6, 1}, {4, 2, 1}, {})});
    session().change([](ui::SessionState& chosen) {
        chosen.select(makeLabel(10, 1));
        chosen.scans.setRange(2, 4);
        chosen.workspace.play.clip = Box{{-3, -5, -1}, {17, 13, 6}};
        chosen.workspace.play.section = Section{{-3, 4, 0}, {17, 4, 0}, 20};
        chosen.workspace.camera->eye.x += 3;
    });
    const ui::SessionState start = state();
    int messages = 0;
    const QObject listener;
    for (const auto signal : {&ui::Session::noted, &ui::Session::advised})
        QObject::connect(&session(), signal, &listener, [&](const QString&) { ++messages; });
    QObject::connect(&session().jobs(), &ui::Jobs::failed, &listener, [&](const QString&) { ++messages; });
    // These end the session or run on, and have tests of their own.
    const QStringList skipped{"file.sample", "file.repair", "file.close", "file.quit", "scan.play"};
    std::vector<std::string> idle;
    for (const ui::ActionGroup& group : ui::allActions()) {
        for (const ui::ActionSpec& spec : group.actions) {
            if (skipped.contains(spec.id)) continue;
            session().change([&](ui::SessionState& chosen) { chosen = start; });
            settle();
            QAction& each = action(spec.id);
            const bool chosenAlready = each.isChecked();
            const std::pair before(appearance(), messages);
            each.trigger();
            settle();
            if (std::pair(appearance(), messages) == before && !chosenAlready && each.isVisible())
                idle.emplace_back(spec.id);
            closeWhatOpened();
            if (QAction& learning = action("learn.toggle"); learning.isChecked()) learning.trigger();
            session().edits().travel("History", command::GoTo{2});
            settle();
        }
    }
    // Each of these waits for something that this test does not set up.
    EXPECT_THAT(idle, testing::IsSubsetOf({"file.resume",           "learn.accept",
                                           "learn.accept-class",    "learn.accept-everywhere",
                                           "learn.next-doubt",      "learn.show-confidence",
                                           "learn.show-proposals",  "tool.confirm",
                                           "tool.step-back",        "rays.clear",
                                           "mesh.centre",           "mesh.label",
                                           "mesh.intersect",        "mesh.remove",
                                           "review.next-finding",   "review.end-comparison",
                                           "review.swap-truth",     "review.fix-finding",
                                           "review.ignore-finding", "review.flip",
                                           "review.differences",    "review.next-difference",
                                           "review.take-theirs",    "review.tables"}));
}

TEST_F(Keyboard, DigitsNeedNoShiftOnAzerty) {
    openYard();
    press("6");
    const Label sixth = state().rule.target;
    const int size = state().workspace.display.pointSize;
    press("1");
    ASSERT_NE(state().rule.target, sixth);
    // There the sixth key of the top row, whose code is 15, gives a minus, which is another action's key.
    ASSERT_EQ(QProcess::execute("setxkbmap", {"fr"}), 0);
    press("15");
    QProcess::execute("setxkbmap", {"us"});
    EXPECT_EQ(state().rule.target, sixth);
    EXPECT_EQ(state().workspace.display.pointSize, size);
}

/// With STIPPLE_WRITE_KEYS set, it brings the page up to date instead.
TEST(KeyPage, ListsTheActionTable) {
    QString tables;
    QString menu;
    for (const ui::ActionGroup& group : ui::allActions()) {
        if (const QString top = QString(group.menu).section('/', 0, 0); std::exchange(menu, top) != top)
            tables += "\n## " + top + "\n\n| Action | Keys | Name |\n|---|---|---|\n";
        for (const ui::ActionSpec& spec : group.actions) {
            QStringList keys = QString(spec.keys).split(' ', Qt::SkipEmptyParts);
            for (QString& key : keys) key = key == "`" ? "`` ` ``" : QString('`' + key + '`');
            tables +=
                QString("| %1 | %2 | `%3` |\n").arg(QString(spec.text).remove("…"), keys.join(", "), spec.id);
        }
    }
    const Path page = Path(STIPPLE_SOURCE_DIR) / "docs/keys.md";
    const std::string text = readFile(page);
    const std::string wanted = text.substr(0, text.find("\n## File\n")) + tables.toStdString();
    if (qEnvironmentVariableIsSet("STIPPLE_WRITE_KEYS")) writeFile(page, wanted);
    EXPECT_EQ(readFile(page), wanted);
}

}  // namespace
}  // namespace stipple::test

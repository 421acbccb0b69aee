#pragma once

#include <gmock/gmock.h>

#include <QApplication>

#include "tests/interaction/yard.h"
#include "tests/support/files.h"
#include "ui/window/main_window.h"
#include "ui/workbench/workbench.h"

namespace stipple::test {

/// Handles events until the condition holds. Throws after half a minute.
void waitUntil(const std::function<bool()>& condition, const char* what);

/// The real window, worked through the X server as a user would: each key and button goes through xdotool.
/// Places are in the screen's device pixels.
class WindowTest : public testing::Test {
protected:
    enum Button { Left = 1, Middle = 2, Right = 3, WheelUp = 4 };

    WindowTest();

    void start(ui::Backend backend = ui::Backend::Cpu);
    /// Opens the yard, seen straight from above.
    void openYard(const yard::Labels& labels = {}, ui::Backend backend = ui::Backend::Cpu);
    void open(const Path& path);
    void quit();
    /// Waits until no work is left and the picture is final.
    void settle();
    static void awaitDialog();
    /// Waits until a project is open and has the keys.
    void awaitWindow();

    ui::Session& session() { return window->workbench()->session(); }
    const ui::SessionState& state() { return session().state(); }
    template <typename Widget = QWidget>
    Widget& find(const QString& name) {
        auto* widget = window->findChild<Widget*>(name);
        if (!widget) fail("there is no widget \"{}\"", name.toStdString());
        return *widget;
    }
    std::string textOf(const QString& label);
    /// What the open project's banner says.
    std::string message();

    /// xdotool's arguments, with spaces between them.
    void send(const QString& command);
    /// Keys by their X names, such as "l ctrl+z".
    void press(const QString& keys);
    void type(const QString& text);
    /// Runs the best match in the command palette.
    void command(const QString& query);
    void enter(const QString& field, const QString& text);
    void moveTo(const QPoint& place);
    void click(const QPoint& place, Button button = Left);
    void drag(const std::vector<QPoint>& path, Button button = Left);
    /// Clicks the cell of the first row that shows `text` in a list.
    void clickRow(const QString& list, const QString& text, int column, Button button = Left);

    QPoint at(const Vec3& point);
    static QPoint at(const QWidget& widget, const QPoint& place);
    /// The corners of a rectangle a little larger than the box is on the screen.
    std::vector<QPoint> around(const Box& box);

    /// yard::describe() of an export made now.
    std::string exported();

    TempFolder folder;
    const Path source = folder / "yard";
    std::unique_ptr<ui::MainWindow> window;
};

}  // namespace stipple::test

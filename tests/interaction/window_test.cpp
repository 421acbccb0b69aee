#include "tests/interaction/window_test.h"

#include <QDialog>
#include <QLabel>
#include <QProcess>
#include <QSettings>
#include <QThread>
#include <QTreeWidget>
#include <QWindow>

#include "core/exporting/export_project.h"
#include "ui/kit/banner.h"
#include "ui/kit/preferences.h"
#include "ui/session/own_classes.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

void xdotool(const QStringList& arguments) {
    if (QProcess::execute("xdotool", arguments) != 0)
        fail("xdotool {} failed", arguments.join(' ').toStdString());
}

/// Returns once Qt has handled the input. The X server keeps events in order, so a resize that follows tells.
void sendInput(const QStringList& arguments) {
    xdotool(arguments);
    QWindow marker;
    marker.resize(10, 10);
    const QString id = QString::number(marker.winId());
    QGuiApplication::sync();
    xdotool({"windowsize", id, "100", "100"});
    waitUntil([&] { return marker.width() > 10; }, "the input");
}

}  // namespace

void waitUntil(const std::function<bool()>& condition, const char* what) {
    const Stopwatch stopwatch;
    while (true) {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (condition()) return;
        if (stopwatch.milliseconds() > 30'000) fail("gave up waiting for {}", what);
        QThread::msleep(2);
    }
}

WindowTest::WindowTest() {
    QSettings().clear();
    std::filesystem::remove(Path(qgetenv("XDG_CONFIG_HOME").constData()) / "stipple/keys.json");
    std::filesystem::remove(ui::rememberedClassesFile());
    ui::preferences::takeFirstRunHint();
}

void WindowTest::start(ui::Backend backend) {
    window = std::make_unique<ui::MainWindow>(backend);
    window->showAsLeft();
    waitUntil([this] { return window->isActiveWindow(); }, "the window");
}

void WindowTest::openYard(const yard::Labels& labels, ui::Backend backend) {
    yard::write(source, labels);
    start(backend);
    open(source);
    window->workbench()->banner().hide();
    press("F4 F1 f");
    // Room round the parts for the outlines, and for the trajectory.
    moveTo(at(yard::wall.centre()));
    send("click 5 click 5");
    settle();
}

void WindowTest::open(const Path& path) {
    window->open(path);
    waitUntil(
        [this] { return window->workbench() && session().project()->complete() && window->isActiveWindow(); },
        "the project");
    settle();
}

void WindowTest::quit() {
    send("key --delay 0 ctrl+q");
    waitUntil([this] { return !window->isVisible(); }, "the window to close");
    window.reset();
}

void WindowTest::settle() {
    waitUntil(
        [this] {
            return !window->workbench() || (session().jobs().unfinished().empty() &&
                                            window->workbench()->view().viewport().settled());
        },
        "the window to settle");
}

void WindowTest::awaitDialog() {
    waitUntil([] { return qobject_cast<QDialog*>(QApplication::activeWindow()) != nullptr; }, "the dialog");
}

void WindowTest::awaitWindow() {
    waitUntil([this] { return window->isActiveWindow() && window->workbench(); }, "the keys to come back");
    settle();
}

std::string WindowTest::textOf(const QString& label) {
    return find<QLabel>(label).text().toStdString();
}

std::string WindowTest::message() {
    const ui::Banner& banner = window->workbench()->banner();
    return banner.isHidden() ? "" : banner.findChild<QLabel*>("message")->text().toStdString();
}

void WindowTest::send(const QString& command) {
    sendInput(command.split(' '));
}

void WindowTest::press(const QString& keys) {
    for (const QString& key : keys.split(' ')) {
        send("key --delay 0 " + key);
        settle();
    }
}

void WindowTest::type(const QString& text) {
    sendInput({"type", "--delay", "0", "--", text});
}

void WindowTest::command(const QString& query) {
    press("ctrl+f");
    waitUntil([] { return QApplication::activePopupWidget() != nullptr; }, "the command palette");
    type(query);
    press("Return");
}

void WindowTest::enter(const QString& field, const QString& text) {
    const QWidget& widget = find(field);
    click(at(widget, widget.rect().center()));
    press("ctrl+a");
    type(text);
    press("Return");
}

void WindowTest::moveTo(const QPoint& place) {
    send(QString("mousemove %1 %2").arg(place.x()).arg(place.y()));
}

void WindowTest::click(const QPoint& place, Button button) {
    drag({place}, button);
}

void WindowTest::drag(const std::vector<QPoint>& path, Button button) {
    moveTo(path.front());
    send(QString("mousedown %1").arg(button));
    settle();
    for (const QPoint& place : std::span(path).subspan(1)) moveTo(place);
    send(QString("mouseup %1").arg(button));
    settle();
}

void WindowTest::clickRow(const QString& list, const QString& text, int column, Button button) {
    auto& tree = find<QTreeWidget>(list);
    for (QTreeWidgetItemIterator row(&tree, QTreeWidgetItemIterator::NoChildren); *row; ++row) {
        for (int shown = 0; shown < tree.columnCount(); ++shown) {
            if ((*row)->text(shown) != text) continue;
            tree.scrollToItem(*row);
            const int x = tree.columnViewportPosition(column) + tree.columnWidth(column) / 2;
            click(at(*tree.viewport(), {x, tree.visualItemRect(*row).center().y()}), button);
            return;
        }
    }
    fail("the list {} has no row \"{}\"", list.toStdString(), text.toStdString());
}

QPoint WindowTest::at(const Vec3& point) {
    const Pixel pixel = projectionOf(session().camera()).pixelOf(point);
    return at(window->workbench()->view(), {}) + QPointF(pixel.x, pixel.y).toPoint();
}

QPoint WindowTest::at(const QWidget& widget, const QPoint& place) {
    return widget.mapToGlobal(place) * widget.devicePixelRatio();
}

std::vector<QPoint> WindowTest::around(const Box& box) {
    QRect extent;
    for (int corner = 0; corner < 8; ++corner) extent |= QRect(at(box.corner(corner)), QSize(1, 1));
    extent.adjust(-6, -6, 6, 6);
    return {extent.topLeft(), extent.topRight(), extent.bottomRight(), extent.bottomLeft()};
}

std::string WindowTest::exported() {
    settle();
    const TempFolder out;
    Progress progress;
    exportProject(*session().project(), out / "labelled", {}, progress);
    return yard::describe(out / "labelled");
}

}  // namespace stipple::test

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    const stipple::test::TempFolder home;
    for (const char* name :
         {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(name, home.path().c_str());
    }
    qputenv("QT_QPA_PLATFORM", "xcb");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QApplication::setDesktopSettingsAware(false);
    const QApplication application(argc, argv);
    // Whether two of a test's clicks make a double one must not depend on the machine's speed.
    QApplication::setDoubleClickInterval(0);
    stipple::ui::prepareApplication();
    return RUN_ALL_TESTS();
}

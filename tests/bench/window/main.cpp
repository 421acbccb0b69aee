// Opens a project in the real window on the CPU back end, orbits the whole drive with mouse events, and
// prints the figures as JSON. The screen must hold a 1920 x 1080 view with its panels: 2600 x 1400 does.
//
// Usage: window_bench PROJECT

#include <sys/resource.h>

#include <QApplication>
#include <QMouseEvent>
#include <QScreen>
#include <QTemporaryDir>
#include <QWindow>

#include "core/view/navigation.h"
#include "ui/kit/preferences.h"
#include "ui/session/camera_moves.h"
#include "ui/view/cloud_view.h"
#include "ui/window/main_window.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

constexpr QSize viewSize(1920, 1080);
/// The first second lets the point budget settle.
constexpr double warmUpMs = 1000;
constexpr double measuredMs = 8000;
/// A common mouse reports 125 times a second.
constexpr int mouseIntervalMs = 8;

void waitUntil(const std::function<bool()>& condition) {
    const Stopwatch stopwatch;
    QTimer heartbeat;
    heartbeat.start(1000);
    while (!condition()) {
        if (stopwatch.milliseconds() > 120'000) fail("the window did not answer for two minutes");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void sendMouse(const QWidget& view, QEvent::Type type, const QPointF& offset) {
    const QPointF place = view.mapTo(view.window(), QRectF(view.rect()).center() + offset);
    QMouseEvent event(type, place, view.window()->mapToGlobal(place),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::RightButton,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : Qt::RightButton, Qt::NoModifier);
    QCoreApplication::sendEvent(view.window()->windowHandle(), &event);
}

/// The points of each frame that was painted with a new camera.
std::vector<std::uint64_t> orbit(CloudView& view) {
    const Stopwatch stopwatch;
    std::vector<std::uint64_t> points;
    Camera last;
    QTimer mouse;
    QObject::connect(&view.viewport(), &Viewport::painted, &mouse, [&] {
        const DrawPlan& plan = view.viewport().frame()->plan;
        if (std::exchange(last, plan.view.camera) != plan.view.camera &&
            stopwatch.milliseconds() > warmUpMs) {
            points.push_back(plan.points);
        }
    });
    QObject::connect(&mouse, &QTimer::timeout, [&] {
        const double phase = stopwatch.milliseconds() / 1000;
        sendMouse(view, QEvent::MouseMove, {400 * std::sin(phase), 60 * std::sin(2 * phase)});
    });
    sendMouse(view, QEvent::MouseButtonPress, {});
    mouse.start(mouseIntervalMs);
    waitUntil([&] { return stopwatch.milliseconds() > warmUpMs + measuredMs; });
    sendMouse(view, QEvent::MouseButtonRelease, {});
    return points;
}

void measure(const Path& project, const Stopwatch& sinceStart) {
    if (!Project::isProject(project)) failIn(project, "not a project");
    MainWindow window(Backend::Cpu);
    window.showAsLeft();
    window.open(project);
    waitUntil([&] { return window.workbench() != nullptr; });
    CloudView& view = window.workbench()->view();
    Viewport& viewport = view.viewport();
    double firstPictureMs = 0;
    QObject::connect(&viewport, &Viewport::painted, &window, [&] {
        if (firstPictureMs == 0 && viewport.frame()->plan.points > 0)
            firstPictureMs = sinceStart.milliseconds();
    });
    waitUntil([&] { return firstPictureMs > 0; });

    window.showNormal();
    window.resize(window.size() + viewSize - view.size());
    if (!window.screen()->geometry().contains(window.geometry())) fail("the screen is too small");
    waitUntil([&] { return view.size() == viewSize; });
    Session& session = window.workbench()->session();
    session.change([](SessionState& state) { state.scans.setScope(ScanScope::Drive); });
    session.moveCamera(lookFrom(session.camera(), StandardView::Oblique));
    fitView(session);
    waitUntil([&] { return viewport.settled(); });

    std::vector<std::uint64_t> points = orbit(view);
    if (points.empty()) fail("no frame was drawn");
    std::ranges::sort(points);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print(
        R"({{"frames_per_second": {:.1f}, "points_per_frame": {}, "first_picture_ms": {:.0f}, "peak_rss_mb": {}}})"
        "\n",
        points.size() * 1000 / measuredMs, points[points.size() / 2], firstPictureMs, usage.ru_maxrss / 1024);
}

}  // namespace
}  // namespace stipple::ui

int main(int argc, char** argv) {
    const stipple::Stopwatch sinceStart;
    if (argc != 2) {
        std::fputs("usage: window_bench PROJECT\n", stderr);
        return 2;
    }
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    const QApplication application(argc, argv);
    stipple::ui::prepareApplication();
    stipple::ui::preferences::takeFirstRunHint();
    try {
        stipple::ui::measure(argv[1], sinceStart);
    } catch (const stipple::Error& error) {
        fmt::print(stderr, "window_bench: {}\n", error.what());
        return 1;
    }
    return 0;
}

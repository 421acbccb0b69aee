// Opens a project in the real window on the CPU back end, orbits the whole drive with mouse events or plays
// up to 1,000 of its scans, and prints the figures as JSON. The screen must hold a 1920 x 1080 view with its
// panels: 2600 x 1400 does.
//
// Usage: window_bench PROJECT [play]

#include <sys/resource.h>

#include <QApplication>
#include <QMouseEvent>
#include <QScreen>
#include <QTemporaryDir>
#include <QWindow>

#include "core/raster/cpu_raster.h"
#include "core/raster/cpu_target.h"
#include "core/raster/trial.h"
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

/// Enough to draw a frame again.
struct Painted {
    View view;
    std::uint64_t budget = 0;
    std::uint64_t points = 0;
};

/// The frames that were painted with a new camera.
std::vector<Painted> orbit(CloudView& view) {
    const Stopwatch stopwatch;
    std::vector<Painted> frames;
    Camera last;
    QTimer mouse;
    QObject::connect(&view.viewport(), &Viewport::painted, &mouse, [&] {
        const DrawPlan& plan = view.viewport().frame()->plan;
        if (std::exchange(last, plan.view.camera) != plan.view.camera &&
            stopwatch.milliseconds() > warmUpMs) {
            frames.push_back({plan.view, view.viewport().frame()->budget, plan.points});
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
    return frames;
}

/// Of the pixels that the picture at rest covers, the share that the frame has within 1% of the same depth.
double likeness(const Project& project, const Painted& frame, std::uint64_t restBudget) {
    const auto depthsAt = [&](std::uint64_t budget) {
        Planner planner(project);
        const DrawPlan plan = planLoaded(project, planner, frame.view, budget);
        CpuRaster raster;
        raster.draw(plan, Progress());
        return raster.depths(plan);
    };
    const std::vector<float> moving = depthsAt(frame.budget), rest = depthsAt(restBudget);
    double covered = 0, alike = 0;
    for (std::size_t pixel = 0; pixel < rest.size(); ++pixel) {
        if (!std::isfinite(rest[pixel])) continue;
        ++covered;
        alike += static_cast<int>(std::abs(moving[pixel] - rest[pixel]) <= 0.01 * rest[pixel]);
    }
    return alike / covered;
}

long peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

/// Plays scan by scan, as Space does. A stall is the time from one picture of a new scan to the next.
void play(Workbench& workbench) {
    Session& session = workbench.session();
    Viewport& viewport = workbench.view().viewport();
    const auto last =
        static_cast<std::uint32_t>(std::min<std::size_t>(session.project()->info().scans.size(), 1000) - 1);
    session.change([](SessionState& state) {
        state.scans.setScope(ScanScope::Single);
        state.scans.jumpTo(0);
    });
    waitUntil([&] { return viewport.settled(); });
    Stopwatch sinceShown;
    double longestMs = 0;
    std::uint32_t shown = 0, seen = 0;
    QObject connection;
    QObject::connect(&viewport, &Viewport::painted, &connection, [&] {
        const DrawPlan& plan = viewport.frame()->plan;
        if (plan.points == 0 || plan.view.play.window.last == shown) return;
        shown = plan.view.play.window.last;
        ++seen;
        longestMs = std::max(longestMs, std::exchange(sinceShown, {}).milliseconds());
    });
    workbench.commands()["scan.play"]->trigger();
    while (shown < last) waitUntil([&, before = shown] { return shown != before; });
    fmt::print(R"({{"scans": {}, "scans_shown": {}, "longest_stall_ms": {:.0f}}})"
               "\n",
               last + 1, seen + 1, longestMs);
}

void measure(const Path& project, bool plays, const Stopwatch& sinceStart) {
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

    if (plays) return play(*window.workbench());

    const std::uint64_t restBudget = viewport.frame()->budget;
    std::vector<Painted> frames = orbit(view);
    if (frames.empty()) fail("no frame was drawn");
    const long peak = peakMegabytes();
    waitUntil([&] { return viewport.settled(); });
    double worst = 1;
    for (const std::size_t quarter : {1, 2, 3}) {
        worst = std::min(worst, likeness(*session.project(), frames[quarter * frames.size() / 4],
                                         std::max(restBudget, viewport.frame()->budget)));
    }
    std::ranges::sort(frames, {}, &Painted::points);
    fmt::print(R"({{"frames_per_second": {:.1f}, "points_per_frame": {}, "likeness": {:.3f}, )"
               R"("first_picture_ms": {:.0f}, "peak_rss_mb": {}}})"
               "\n",
               frames.size() * 1000 / measuredMs, frames[frames.size() / 2].points, worst, firstPictureMs,
               peak);
}

}  // namespace
}  // namespace stipple::ui

int main(int argc, char** argv) {
    const stipple::Stopwatch sinceStart;
    if (argc != 2 && (argc != 3 || std::string_view(argv[2]) != "play")) {
        std::fputs("usage: window_bench PROJECT [play]\n", stderr);
        return 2;
    }
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toLocal8Bit());
    const QApplication application(argc, argv);
    stipple::ui::prepareApplication();
    stipple::ui::preferences::takeFirstRunHint();
    try {
        stipple::holdVectorTarget();
        stipple::ui::measure(argv[1], argc == 3, sinceStart);
    } catch (const stipple::Error& error) {
        fmt::print(stderr, "window_bench: {}\n", error.what());
        return 1;
    }
    return 0;
}

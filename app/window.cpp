#include "app/window.h"

#include <QApplication>
#include <clocale>

#include "core/platform/crash_log.h"
#include "core/platform/system.h"
#include "ui/help/crash_report.h"
#include "ui/kit/preferences.h"
#include "ui/window/main_window.h"

namespace stipple {
namespace {

/// Qt aborts when it cannot reach a display.
void exitWithoutDisplay(QtMsgType type, const QMessageLogContext&, const QString&) {
    if (type != QtFatalMsg) return;
    fmt::print(stderr,
               "stipple: cannot open a window: no display at DISPLAY=\"{}\". The commands in stipple --help "
               "need none.\n",
               qgetenv("DISPLAY").constData());
    std::_Exit(1);
}

/// Qt takes the first of these that works. Debian's VTK speaks only GLX, so wherever the GPU may come to
/// draw, XWayland goes before Wayland itself.
const char* platformsFor(std::optional<ui::Backend> renderer) {
    if (qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) return "xcb";
    return renderer == ui::Backend::Cpu || qEnvironmentVariableIsEmpty("DISPLAY") ? "wayland;xcb"
                                                                                  : "xcb;wayland";
}

}  // namespace

int runWindow(const WindowOptions& options, int argc, char** argv) {
    ui::nameApplication();
    std::optional<ui::Backend> renderer = ui::preferences::renderer();
    if (!options.renderer.empty()) renderer = options.renderer == "gpu" ? ui::Backend::Gpu : ui::Backend::Cpu;
    leaveOwnConsole();
    if (onFreeDesktop() && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", platformsFor(renderer));
    const QtMessageHandler usualHandler = qInstallMessageHandler(exitWithoutDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(usualHandler);
    // Qt takes on the user's locale, whose decimal comma would reach the libraries that read files.
    std::setlocale(LC_NUMERIC, "C");
    ui::prepareApplication();

    ui::MainWindow window(renderer);
    window.showAsLeft();
    if (const auto report = takeCrashReport()) ui::offerCrashReport(window, *report);
    if (!options.path.empty()) window.open(options.path, options.source, options.readOnly);
    return QApplication::exec();
}

}  // namespace stipple

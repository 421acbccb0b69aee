#include "app/window.h"

#include <QApplication>
#include <clocale>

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

}  // namespace

int runWindow(const WindowOptions& options, int argc, char** argv) {
    // Debian's VTK speaks only GLX, so the window uses X11 on Wayland too.
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "xcb");
    const QtMessageHandler usualHandler = qInstallMessageHandler(exitWithoutDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(usualHandler);
    // Qt takes on the user's locale, whose decimal comma would reach the libraries that read files.
    std::setlocale(LC_NUMERIC, "C");
    ui::prepareApplication();

    std::optional<ui::Backend> renderer;
    if (!options.renderer.empty()) renderer = options.renderer == "gpu" ? ui::Backend::Gpu : ui::Backend::Cpu;
    ui::MainWindow window(renderer);
    window.showAsLeft();
    if (!options.path.empty()) window.open(options.path, options.source, options.readOnly);
    return QApplication::exec();
}

}  // namespace stipple

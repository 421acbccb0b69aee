#pragma once

class QWidget;

namespace stipple::ui {

/// Shows the installed manual in a window of its own, so that it needs no browser and no network.
void showManual(QWidget& parent);

}  // namespace stipple::ui

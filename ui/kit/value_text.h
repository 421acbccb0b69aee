#pragma once

#include <QString>
#include <string>

#include "core/model/play.h"

namespace stipple::ui {

/// The decimals that show about three figures of a difference of `scale`.
int decimalsFor(double scale);
/// With no zeros at its end.
QString valueText(double value, double scale);
/// As the source has it: a whole number in full, and any other with the figures that its type holds.
QString valueText(double value);
/// "2", "0.1 to 0.4", "from 3" or "up to 7".
QString intervalText(const Interval& limits);
/// Stipple's own columns in plain words. A field keeps its name.
QString columnText(const std::string& name);

}  // namespace stipple::ui

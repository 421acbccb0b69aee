#pragma once

#include <QColor>
#include <QIcon>

#include "core/model/colour.h"

namespace stipple::ui {

/// The colours that code paints with. resources/theme.qss holds the same ones.
namespace theme {
inline constexpr QColor panel(0x20, 0x23, 0x29);
inline constexpr QColor well(0x18, 0x1a, 0x1f);
inline constexpr QColor line(0x38, 0x3d, 0x47);
inline constexpr QColor text(0xdd, 0xe1, 0xe8);
inline constexpr QColor quietText(0x93, 0x9b, 0xa9);
inline constexpr QColor accent(0x4c, 0xb8, 0xf5);
inline constexpr QColor warning(0xff, 0x7b, 0x72);
}  // namespace theme

void applyTheme();

/// One of resources/icons, by its name without the extension.
QIcon icon(const QString& name);
QIcon swatch(Rgb colour);

/// The content of a file that is built into the program, by its path in the repository.
QByteArray resource(const QString& path);

}  // namespace stipple::ui

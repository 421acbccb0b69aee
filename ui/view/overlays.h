#pragma once

// What is painted over the picture of either back end. The painter works in device pixels, except for text.

#include <QPainter>

#include "core/select/shape.h"
#include "core/view/trajectory.h"
#include "ui/session/session.h"
#include "ui/view/viewport.h"

namespace stipple::ui {

inline constexpr std::array axisColours{QColor(0xff, 0x6b, 0x62), QColor(0x6f, 0xd3, 0x7b),
                                        QColor(0x5c, 0x9d, 0xff)};

inline QPointF toPoint(const Pixel& pixel) {
    return {pixel.x, pixel.y};
}

/// `width` is in logical pixels.
void paintEdges(QPainter& painter, const std::vector<ScreenLine>& lines, const QColor& colour, int width = 1);
void paintHandle(QPainter& painter, const Pixel& centre, double radius, const QColor& colour);

void paintTrajectory(QPainter& painter, const Session& session, const Projection& projection);
/// With its handles while the clip tool is in hand.
void paintClip(QPainter& painter, const Session& session, const Projection& projection);
/// Of the camera whose image is on show.
void paintFrustum(QPainter& painter, const Session& session, const Projection& projection);
void paintOutline(QPainter& painter, const Outline& outline, const QColor& colour);
/// The shape in hand, and the brush at the cursor.
void paintTool(QPainter& painter, const Session& session, const std::optional<Shape>& shape,
               const std::optional<Pixel>& cursor);
void paintHovered(QPainter& painter, const Session& session, const Projection& projection);
void paintRing(QPainter& painter, const Pixel& centre, double radius, const QColor& colour);

/// Text on a dark plate, in a corner of `area`, in logical pixels.
void paintPlate(QPainter& painter, const QRect& area, Qt::Alignment corner, const QString& text);

/// A number of points, beside the cursor.
void paintCount(QPainter& painter, const QPointF& cursor, std::uint64_t points);

/// Which scans an edit will touch. Empty for a single cloud that is whole.
QString scopeText(const Session& session);
QString performanceText(const Viewport& viewport);

}  // namespace stipple::ui

#pragma once

#include <QPainterPath>
#include <QWidget>

#include "core/team/work_unit.h"

namespace stipple::ui {

class Session;
class WorkUnits;

QColor colourOf(UnitState state);
/// Such as "in progress".
QString stateText(UnitState state);

/// The units from above, each in the colour of its state and filled as far as it is labelled. Tiles lie where
/// they are, and a drive's units along its path. Any others stand in rows. A click puts one in play.
class UnitMap : public QWidget {
public:
    UnitMap(const Session& session, WorkUnits& units);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// In the widget.
    struct Figure {
        QPainterPath whole, labelled;
        QPointF middle;
    };

    std::vector<Figure> figures() const;
    std::optional<std::size_t> unitAt(const QPointF& place) const;

    const Session& session_;
    WorkUnits& units_;
};

}  // namespace stipple::ui

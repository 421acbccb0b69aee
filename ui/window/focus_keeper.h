#pragma once

#include <QObject>

class QStackedWidget;

namespace stipple::ui {

/// Keeps the keys going where the user expects: back to the current page after a field is typed in, and to
/// each dialog and back again even with no window manager to see to it.
class FocusKeeper : public QObject {
public:
    explicit FocusKeeper(QStackedWidget& pages);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void watchField(QWidget& widget, QEvent& event);

    QStackedWidget& pages_;
};

}  // namespace stipple::ui

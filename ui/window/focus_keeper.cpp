#include "ui/window/focus_keeper.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QDialog>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTimer>

namespace stipple::ui {
namespace {

void activateSoon(QWidget* window) {
    QTimer::singleShot(0, window, [window] {
        const QWidget* modal = QApplication::activeModalWidget();
        if (window->isVisible() && (!modal || modal == window)) window->activateWindow();
    });
}

}  // namespace

FocusKeeper::FocusKeeper(QStackedWidget& pages) : QObject(&pages), pages_(pages) {
    qApp->installEventFilter(this);
}

bool FocusKeeper::eventFilter(QObject* watched, QEvent* event) {
    switch (event->type()) {
        case QEvent::Show:
        case QEvent::Hide:
            if (auto* dialog = qobject_cast<QDialog*>(watched);
                dialog && !event->spontaneous() && dialog->parentWidget()) {
                activateSoon(event->type() == QEvent::Show ? dialog : dialog->parentWidget()->window());
            }
            break;
        case QEvent::MouseButtonPress:
            if (watched->isWidgetType() && !QApplication::activeWindow() &&
                !QApplication::activePopupWidget()) {
                static_cast<QWidget*>(watched)->activateWindow();
            }
            break;
        case QEvent::ShortcutOverride:
        case QEvent::KeyPress:
            if (qobject_cast<QLineEdit*>(watched) || qobject_cast<QAbstractSpinBox*>(watched)) {
                watchField(*static_cast<QWidget*>(watched), *event);
            }
            break;
        default: break;
    }
    return false;
}

/// Tab, Enter and Esc belong to the field, not to their actions. The last two end the typing.
void FocusKeeper::watchField(QWidget& widget, QEvent& event) {
    const int key = static_cast<QKeyEvent&>(event).key();
    if (key == Qt::Key_Tab && event.type() == QEvent::ShortcutOverride) event.accept();
    if (!pages_.isAncestorOf(&widget) ||
        (key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Escape))
        return;
    if (event.type() == QEvent::ShortcutOverride) {
        event.accept();
    } else {
        pages_.currentWidget()->setFocus();
    }
}

}  // namespace stipple::ui

#include "ui/kit/banner.h"

#include <QBoxLayout>
#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QStyle>
#include <QThreadPool>
#include <QToolButton>

#include "core/base/log.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {

Banner::Banner(QWidget* parent)
    : QFrame(parent), text_(plainLabel({}, "message")), buttons_(new QHBoxLayout) {
    setObjectName("banner");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::ArrowCursor);
    text_->setWordWrap(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text_->setFocusPolicy(Qt::NoFocus);
    auto* dismiss = new QToolButton;
    dismiss->setIcon(icon("close"));
    dismiss->setToolTip("Dismiss");
    dismiss->setFocusPolicy(Qt::NoFocus);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    // In a nested layout the text's height would be stale while the banner is hidden.
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(12, 8, 6, 8);
    layout->addWidget(text_, 0, 0);
    layout->addWidget(dismiss, 0, 1, Qt::AlignTop);
    layout->addLayout(buttons_, 1, 0);
    layout->setColumnStretch(0, 1);
    buttons_->addStretch();
    parent->installEventFilter(this);
    hide();
}

void Banner::showFailure(const QString& text) {
    showLasting(text, true);
}

void Banner::showWhileItLasts(const QString& text) {
    lasting_.removeAll(std::exchange(passing_, text));
    hideAdvice();
    if (!text.isEmpty()) showFailure(text);
}

void Banner::showWarning(const QString& text) {
    showLasting(text, false);
}

void Banner::showLasting(const QString& text, bool failure) {
    constexpr int mostShown = 4;
    QThreadPool::globalInstance()->start([line = text.toStdString()] { logFailure(line); });
    if (isHidden()) lasting_.clear();
    setProperty("failure", failure || (!lasting_.empty() && property("failure").toBool()));
    lasting_.removeAll(text);
    lasting_ << text;
    if (lasting_.size() > mostShown) lasting_.removeFirst();
    display({});
}

void Banner::showAdvice(const QString& text) {
    if (isHidden()) lasting_.clear();
    if (lasting_.empty()) setProperty("failure", false);
    display(text);
}

void Banner::addButton(const QString& text, const std::function<void()>& onClick) {
    QPushButton* button = pushButton(text, onClick);
    button->setObjectName(text);
    button->setFocusPolicy(Qt::NoFocus);
    buttons_->insertWidget(buttons_->count() - 1, button);
    button->show();
    place();
}

void Banner::hideAdvice() {
    if (!isHidden()) display({});
}

void Banner::display(const QString& advice) {
    for (QPushButton* button : findChildren<QPushButton*>()) {
        buttons_->removeWidget(button);
        button->hide();
        button->deleteLater();
    }
    text_->setText((lasting_.join("\n\n") + "\n\n" + advice).trimmed());
    style()->polish(this);
    place();
    setVisible(!text_->text().isEmpty());
    raise();
}

bool Banner::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize) place();
    return false;
}

void Banner::place() {
    const int wanted =
        std::max(fontMetrics().size(0, text_->text()).width(), buttons_->sizeHint().width()) + 70;
    const int wide = std::min({wanted, 900, parentWidget()->width() - 24});
    setGeometry((parentWidget()->width() - wide) / 2, 12, wide, heightForWidth(wide));
}

}  // namespace stipple::ui

#pragma once

#include <QFrame>
#include <functional>

class QBoxLayout;
class QLabel;

namespace stipple::ui {

/// A message that floats at the top of its parent until it is dismissed, and blocks nothing.
class Banner : public QFrame {
public:
    explicit Banner(QWidget* parent);

    /// Failures and warnings add up, and stay until the button is clicked, so that no stray key loses them.
    /// Both also go to the log.
    void showFailure(const QString& text);
    /// A failure that may pass. An empty text takes it away.
    void showWhileItLasts(const QString& text);
    void showWarning(const QString& text);
    /// It goes below a failure or a warning.
    void showAdvice(const QString& text);
    /// It belongs to the advice that is on show, and goes with that.
    void addButton(const QString& text, const std::function<void()>& onClick);

    void hideAdvice();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showLasting(const QString& text, bool failure);
    void display(const QString& advice);
    void place();

    QLabel* text_;
    QBoxLayout* buttons_;
    QStringList lasting_;
    QString passing_;
};

}  // namespace stipple::ui

#include <QPainter>
#include <QWidget>
#include <utility>

#include "core/base/stopwatch.h"
#include "ui/view/frame.h"

namespace stipple::ui {
namespace {

class CpuCanvas : public QWidget, public Canvas {
public:
    explicit CpuCanvas(OnPainted onPainted) : onPainted_(std::move(onPainted)) {
        setAttribute(Qt::WA_OpaquePaintEvent);
    }

    QWidget& widget() override { return *this; }

    void present(std::shared_ptr<const Frame> frame) override {
        picture_ = frame->picture;
        fresh_ = true;
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        const Stopwatch stopwatch;
        QPainter painter(this);
        if (picture_.deviceIndependentSize() != QSizeF(size()))
            painter.fillRect(rect(), QColor(backgroundColour));
        painter.drawImage(QPoint(), picture_);
        if (std::exchange(fresh_, false)) onPainted_(stopwatch.milliseconds(), false);
    }

private:
    OnPainted onPainted_;
    QImage picture_;
    bool fresh_ = false;
};

}  // namespace

std::unique_ptr<Canvas> makeCpuCanvas(Canvas::OnPainted onPainted) {
    return std::make_unique<CpuCanvas>(std::move(onPainted));
}

}  // namespace stipple::ui

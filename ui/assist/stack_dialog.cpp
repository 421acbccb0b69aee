#include "ui/assist/stack_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>

#include "core/view/navigation.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/view/overlays.h"

namespace stipple::ui {
namespace {

class StackView : public QWidget {
public:
    explicit StackView(std::shared_ptr<ObjectStack> stack) : stack_(std::move(stack)) {
        setObjectName("stack");
        setMinimumSize(760, 460);
        setCursor(Qt::CrossCursor);
        const Vec3 centre = stack_->bounds().centre();
        const double size = stack_->bounds().longestSide();
        camera_ = {.eye = centre + Vec3{0, 0, size + 10},
                   .target = centre,
                   .orthographic = true,
                   .viewHeight = size + 3};
    }

protected:
    void resizeEvent(QResizeEvent*) override {
        camera_.width = qRound(width() * devicePixelRatio());
        camera_.height = qRound(height() * devicePixelRatio());
        redraw();
    }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.scale(1 / devicePixelRatio(), 1 / devicePixelRatio());
        painter.drawImage(0, 0, picture_);
        painter.setRenderHint(QPainter::Antialiasing);
        if (!lasso_.vertices.empty()) paintOutline(painter, lasso_, adds_ ? theme::accent : theme::warning);
    }

    void mousePressEvent(QMouseEvent* event) override {
        last_ = pixelOf(*event);
        adds_ = !event->modifiers().testFlag(Qt::ControlModifier);
        if (event->button() == Qt::LeftButton) lasso_.vertices = {last_};
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        const Pixel pixel = pixelOf(*event);
        const Pixel before = std::exchange(last_, pixel);
        if (!lasso_.vertices.empty()) {
            if (lasso_.vertices.size() < maxShapeVertices) lasso_.vertices.push_back(pixel);
            update();
            return;
        }
        const double radiansPerPixel = 0.006 / devicePixelRatio();
        const Pixel shift{pixel.x - before.x, pixel.y - before.y};
        camera_ = event->buttons().testFlag(Qt::MiddleButton)
                      ? pan(camera_, camera_.target, shift)
                      : orbit(camera_, stack_->bounds().centre(), -shift.x * radiansPerPixel,
                              shift.y * radiansPerPixel);
        redraw();
    }

    void mouseReleaseEvent(QMouseEvent*) override {
        if (lasso_.vertices.size() >= 3) stack_->correct(camera_, lasso_, adds_);
        lasso_.vertices.clear();
        redraw();
    }

    void wheelEvent(QWheelEvent* event) override {
        camera_.viewHeight =
            std::clamp(camera_.viewHeight / std::pow(1.2, event->angleDelta().y() / 120.0), 0.2, 200.0);
        redraw();
    }

private:
    Pixel pixelOf(const QMouseEvent& event) const {
        return {event.position().x() * devicePixelRatio(), event.position().y() * devicePixelRatio()};
    }

    /// The object is drawn over its surroundings, which would otherwise hide it from most sides.
    void redraw() {
        picture_ = QImage(camera_.width, camera_.height, QImage::Format_RGB32);
        picture_.fill(QColor(backgroundColour));
        const Projection projection = projectionOf(camera_);
        const int side = qRound(2 * devicePixelRatio());
        for (const bool taken : {false, true}) {
            const QRgb colour = taken ? QColor(highlightColour).rgb() : theme::quietText.rgb();
            for (std::size_t place = 0; place < stack_->samples().size(); ++place) {
                if (stack_->taken(place) != taken) continue;
                const Pixel at = projection.pixelOf(stack_->samples()[place].position);
                if (!projection.onScreen(at) || !projection.onScreen({at.x + side, at.y + side})) continue;
                for (int row = 0; row < side; ++row)
                    std::fill_n(reinterpret_cast<QRgb*>(picture_.scanLine(static_cast<int>(at.y) + row)) +
                                    static_cast<int>(at.x),
                                side, colour);
            }
        }
        update();
    }

    std::shared_ptr<ObjectStack> stack_;
    Camera camera_;
    QImage picture_;
    Outline lasso_;
    bool adds_ = true;
    Pixel last_;
};

}  // namespace

void showStack(QWidget& parent, std::shared_ptr<ObjectStack> stack, const std::function<void()>& then) {
    auto* dialog = new QDialog(&parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("The object's scans, stacked");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(new StackView(std::move(stack)), 1);
    layout->addWidget(plainLabel(
        "A lasso adds points in every scan, and with Ctrl removes them. The right button turns the view.",
        "quiet"));
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &parent, then);
    dialog->open();
}

}  // namespace stipple::ui

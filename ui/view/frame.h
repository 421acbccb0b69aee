#pragma once

#include <QImage>
#include <functional>
#include <memory>

#include "core/raster/plan.h"
#include "ui/kit/backend.h"

class QWidget;

namespace stipple::ui {

struct Frame {
    DrawPlan plan;
    /// The CPU back end's picture of the plan.
    QImage picture;
    /// Spent off the GUI thread.
    double milliseconds = 0;
    /// The number of the last request that it answers.
    std::uint64_t request = 0;
    /// In points.
    std::uint64_t budget = 0;
    /// Planned with the budget for a moving camera.
    bool quick = false;
    /// No better picture of this request will follow.
    bool final = false;
};

/// A widget that puts frames on the screen.
class Canvas {
public:
    /// Called when all of a frame has been painted, with the time that this took, and whether the canvas
    /// itself left out detail to keep within the budget.
    using OnPainted = std::function<void(double milliseconds, bool budgetReached)>;
    /// Called with the cause, once, when the canvas can draw no more. It may not destroy the canvas.
    using OnBroken = std::function<void(const std::string& cause)>;

    virtual ~Canvas() = default;

    virtual QWidget& widget() = 0;
    virtual void present(std::shared_ptr<const Frame> frame) = 0;
};

std::unique_ptr<Canvas> makeCpuCanvas(Canvas::OnPainted onPainted);
std::unique_ptr<Canvas> makeGpuCanvas(Canvas::OnPainted onPainted, Canvas::OnBroken onBroken);

enum class OpenGl { NotBuiltIn, Missing, Software, Hardware };

/// What a context of OpenGL 3.3 would run on.
OpenGl probeOpenGl();

}  // namespace stipple::ui

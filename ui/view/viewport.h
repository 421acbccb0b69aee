#pragma once

#include <QWidget>

#include "ui/view/frame.h"

namespace stipple {
class Project;
}

namespace stipple::ui {

class RenderLoop;

/// Shows views of a project on either back end. It takes no input. If the GPU fails, it says so through
/// failed() and goes on with the CPU.
class Viewport : public QWidget {
    Q_OBJECT

public:
    Viewport(std::shared_ptr<const Project> project, Backend backend, QWidget* parent = nullptr);
    ~Viewport() override;

    Backend backend() const { return backend_; }
    void draw(View view);
    /// The frame on the screen. Null before the first.
    const Frame* frame() const { return frame_.get(); }
    /// The time that the last frame took, from planning to painting.
    double frameMs() const { return frameMs_; }
    /// Whether the screen shows the last view in its final detail.
    bool settled() const;

Q_SIGNALS:
    void painted();
    void failed(const QString& message);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void start();
    void fallBack(const std::string& cause);
    void present(std::shared_ptr<const Frame> frame);
    void notePainted(double milliseconds, bool budgetReached);

    std::shared_ptr<const Project> project_;
    Backend backend_;
    std::unique_ptr<Canvas> canvas_;
    std::shared_ptr<const Frame> frame_;
    std::uint64_t lastRequest_ = 0;
    bool painted_ = false;
    double frameMs_ = 0;
    std::unique_ptr<RenderLoop> loop_;
};

}  // namespace stipple::ui

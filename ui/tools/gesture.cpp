#include "ui/tools/gesture.h"

#include "core/view/trajectory.h"
#include "ui/kit/feel.h"

namespace stipple::ui {
namespace {

/// In logical pixels.
constexpr double snapDistance = 6;

void extendPath(std::vector<Pixel>& path, const Pixel& pixel) {
    if (distanceBetween(path.back(), pixel) >= 1 && path.size() < maxShapeVertices) path.push_back(pixel);
}

class LassoGesture : public Gesture {
public:
    explicit LassoGesture(const Pixel& start) : path_{start} {}

    void move(const Pixel& pixel) override { extendPath(path_, pixel); }
    Shape shape() const override { return Outline{Outline::Tool::Lasso, path_}; }

private:
    std::vector<Pixel> path_;
};

class BrushGesture : public Gesture {
public:
    BrushGesture(const Pixel& start, double radius) : brush_{{start}, radius} {}

    void move(const Pixel& pixel) override { extendPath(brush_.path, pixel); }
    Shape shape() const override { return brush_; }

private:
    Brush brush_;
};

class RectangleGesture : public Gesture {
public:
    explicit RectangleGesture(const Pixel& start) : start_(start), end_(start) {}

    void move(const Pixel& pixel) override { end_ = pixel; }
    Shape shape() const override { return Outline::rectangle(start_, end_); }

private:
    Pixel start_, end_;
};

class LineGesture : public Gesture {
public:
    explicit LineGesture(const Pixel& start) : start_(start), end_(start) {}

    void move(const Pixel& pixel) override { end_ = pixel; }
    Shape shape() const override { return Outline{Outline::Tool::Polygon, {start_, end_}}; }

private:
    Pixel start_, end_;
};

class PointGesture : public Gesture {
public:
    explicit PointGesture(const PointShape& point) : point_(point) {}

    void move(const Pixel& pixel) override { point_.pixel = pixel; }
    Shape shape() const override { return point_; }

private:
    PointShape point_;
};

/// A click on its first corner closes it, and so does a second click on its last.
class PolygonGesture : public Gesture {
public:
    PolygonGesture(const Pixel& start, double snap) : corners_{start}, snap_(snap) {}

    void move(const Pixel& pixel) override { cursor_ = pixel; }
    bool release() override { return false; }

    bool press(const Pixel& pixel) override {
        const bool again = distanceBetween(corners_.back(), pixel) < snap_ / 2;
        if ((again || distanceBetween(corners_.front(), pixel) < snap_) && close()) return true;
        if (!again) corners_.push_back(pixel);
        return false;
    }

    bool close() override {
        if (corners_.size() < 3) return false;
        cursor_.reset();
        return true;
    }

    bool stepBack() override {
        corners_.pop_back();
        return !corners_.empty();
    }

    Shape shape() const override {
        Outline outline{Outline::Tool::Polygon, corners_};
        if (cursor_) outline.vertices.push_back(*cursor_);
        return outline;
    }

private:
    std::vector<Pixel> corners_;
    std::optional<Pixel> cursor_;
    double snap_;
};

}  // namespace

std::unique_ptr<Gesture> beginGesture(const SessionState& state, const Pixel& pixel) {
    const double ratio = state.workspace.display.pixelRatio;
    const Tool& tool = state.tool;
    if (tool == polygonTool) return std::make_unique<PolygonGesture>(pixel, snapDistance * ratio);
    if (tool == rectangleTool || tool == clipTool) return std::make_unique<RectangleGesture>(pixel);
    if (tool == pointTool) return std::make_unique<PointGesture>(PointShape{pixel, pickRadius * ratio});
    if (tool == brushTool) return std::make_unique<BrushGesture>(pixel, state.brushRadius * ratio);
    if (tool == sectionTool) return std::make_unique<LineGesture>(pixel);
    return std::make_unique<LassoGesture>(pixel);
}

}  // namespace stipple::ui

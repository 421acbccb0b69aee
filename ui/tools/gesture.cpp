#include "ui/tools/gesture.h"

#include "core/view/navigation.h"
#include "core/view/trajectory.h"
#include "core/view/upright.h"
#include "ui/kit/feel.h"
#include "ui/session/pointer.h"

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

/// Corners that are clicked one by one, and stay on the cloud. A second click on the last one ends them.
class CornerGesture : public Gesture {
public:
    CornerGesture(Session& session, const InImage& image, const Pixel& start, std::size_t fewest)
        : session_(session), image_(image), fewest_(fewest) {
        add(start);
    }

    void move(const Pixel& pixel) override { cursor_ = pixel; }
    bool release() override { return false; }

    bool press(const Pixel& pixel) override {
        const std::vector<Pixel> placed = corners();
        const bool again = !placed.empty() && distanceBetween(placed.back(), pixel) < snap() / 2;
        if ((again || (!placed.empty() && distanceBetween(placed.front(), pixel) < snap())) && close())
            return true;
        if (!again) add(pixel);
        return false;
    }

    bool close() override {
        if (anchors_.size() < fewest_) return false;
        if (!isInFront()) {
            Q_EMIT session_.noted("Some corners are behind you: step back, or look from above");
            return false;
        }
        cursor_.reset();
        return true;
    }

    bool stepBack() override {
        anchors_.pop_back();
        return !anchors_.empty();
    }

    bool isAnchored() const override { return true; }
    bool isInFront() const override { return corners().size() == anchors_.size(); }

protected:
    const Camera& camera() const { return image_ ? *image_ : session_.camera(); }
    double snap() const { return snapDistance * session_.state().workspace.display.pixelRatio; }

    /// The corners, and the cursor while it stands for the next.
    std::vector<Pixel> path() const {
        std::vector<Pixel> pixels = corners();
        if (cursor_) pixels.push_back(*cursor_);
        return pixels;
    }

    /// Those in front of the eye, and not so near its plane that they land nowhere.
    std::vector<Pixel> corners() const {
        constexpr double farthest = 1e6;
        const Projection projection = projectionOf(camera());
        std::vector<Pixel> pixels;
        for (const auto& anchor : anchors_) {
            const Pixel pixel = projection.pixelOf(*anchor);
            if (projection.depth.at(*anchor) > 0 && distanceBetween(pixel, {}) < farthest)
                pixels.push_back(pixel);
        }
        return pixels;
    }

private:
    /// It lies level with the last one until a pick tells the depth of the cloud there.
    void add(const Pixel& pixel) {
        const Vec3 last = anchors_.empty() ? camera().target : *anchors_.back();
        const auto anchor = anchors_.emplace_back(
            std::make_shared<Vec3>(pointOnLevel(camera(), pixel, last[axisOf(camera().vertical)])));
        const auto place = [anchor, pixel,
                            projection = projectionOf(camera())](const std::optional<Hit>& hit) {
            if (hit) *anchor = projection.unproject(pixel, projection.depth.at(hit->position));
        };
        session_.jobs().run(Lane::Queries, {}, session_.pointer().picking(pixel, pickRadius, place, image_));
    }

    Session& session_;
    const InImage& image_;
    std::size_t fewest_;
    std::vector<std::shared_ptr<Vec3>> anchors_;
    std::optional<Pixel> cursor_;
};

class PolygonGesture : public CornerGesture {
public:
    PolygonGesture(Session& session, const InImage& image, const Pixel& start)
        : CornerGesture(session, image, start, 3) {}

    Shape shape() const override { return Outline{Outline::Tool::Polygon, path()}; }
};

/// Takes what lies above or below a line, as far as the edge of the view. One drag makes a straight line.
class SideGesture : public CornerGesture {
public:
    SideGesture(Session& session, const InImage& image, const Pixel& start, bool above)
        : CornerGesture(session, image, start, 2), above_(above) {}

    bool release() override {
        const std::vector<Pixel> line = path();
        if (!std::exchange(firstPress_, false) || line.size() != 2 ||
            distanceBetween(line[0], line[1]) < 2 * snap())
            return false;
        press(line[1]);
        return close();
    }

    Shape shape() const override {
        Outline outline{Outline::Tool::Polygon, path()};
        std::vector<Pixel>& line = outline.vertices;
        if (line.size() < 2) return outline;
        const auto [top, bottom] = std::ranges::minmax(line, {}, &Pixel::y);
        const double edge = above_ ? std::min(top.y, 0.0) : std::max<double>(bottom.y, camera().height);
        line.insert(line.end(), {{line.back().x, edge}, {line.front().x, edge}});
        return outline;
    }

private:
    bool above_;
    bool firstPress_ = true;
};

}  // namespace

std::unique_ptr<Gesture> beginGesture(Session& session, const InImage& image, const Pixel& pixel) {
    const SessionState& state = session.state();
    const double ratio = state.workspace.display.pixelRatio;
    const Tool& tool = state.tool;
    if (tool == polygonTool) return std::make_unique<PolygonGesture>(session, image, pixel);
    if (tool == aboveLineTool || tool == belowLineTool)
        return std::make_unique<SideGesture>(session, image, pixel, tool == aboveLineTool);
    if (tool == rectangleTool || tool == clipTool) return std::make_unique<RectangleGesture>(pixel);
    if (tool == pointTool) return std::make_unique<PointGesture>(PointShape{pixel, pickRadius * ratio});
    if (tool == brushTool) return std::make_unique<BrushGesture>(pixel, state.brushRadius * ratio);
    if (tool == sectionTool) return std::make_unique<LineGesture>(pixel);
    return std::make_unique<LassoGesture>(pixel);
}

}  // namespace stipple::ui

#include "core/cameras/recorded_view.h"

#include "core/base/parallel.h"

namespace stipple {

Pixel RecordedView::straightened(const Pixel& pixel) const {
    // What lies to the side or behind goes far off the picture, in its own direction.
    constexpr double leastDepth = 1e-3;
    const Vec3 sight = lens_.directionOf(pixel), &forward = flat_.depth.normal;
    const Vec3 ahead = sight + forward * std::max(leastDepth - sight.dot(forward), 0.0);
    return {flat_.x.normal.dot(ahead) / forward.dot(ahead), flat_.y.normal.dot(ahead) / forward.dot(ahead)};
}

std::vector<Pixel> RecordedView::straightenedPath(std::vector<Pixel> path, bool closed) const {
    constexpr double stepPixels = 4;
    if (closed) path.push_back(path[0]);
    const double mostSteps = std::max<std::size_t>(maxShapeVertices / path.size(), 1);
    std::vector<Pixel> curve;
    for (std::size_t i = 0; i + 1 < path.size(); ++i) {
        const Pixel &from = path[i], edge{path[i + 1].x - from.x, path[i + 1].y - from.y};
        const auto steps = static_cast<int>(std::min(mostSteps, 1 + std::hypot(edge.x, edge.y) / stepPixels));
        for (int step = 0; step < steps; ++step)
            curve.push_back(
                straightened(Pixel{from.x + edge.x * step / steps, from.y + edge.y * step / steps}));
    }
    if (!closed) curve.push_back(straightened(path.back()));
    return curve;
}

Shape RecordedView::straightened(Shape shape) const {
    if (auto* outline = std::get_if<Outline>(&shape))
        outline->vertices = straightenedPath(outline->vertices, true);
    if (auto* brush = std::get_if<Brush>(&shape)) brush->path = straightenedPath(brush->path, false);
    if (auto* point = std::get_if<PointShape>(&shape)) point->pixel = straightened(point->pixel);
    return shape;
}

Picture RecordedView::recorded(const Picture& flat) const {
    Picture picture{.width = lens_.ideal().width, .height = lens_.ideal().height, .points = flat.points};
    picture.pixels.assign(static_cast<std::size_t>(picture.width) * picture.height, 0xff000000);
    parallelFor(picture.height, [&](std::size_t row) {
        for (int column = 0; column < picture.width; ++column) {
            const Pixel from = straightened(Pixel{column + 0.5, row + 0.5});
            if (!flat_.onScreen(from)) continue;
            picture.pixels[row * picture.width + column] =
                flat.pixels[static_cast<std::size_t>(from.y) * flat.width + static_cast<std::size_t>(from.x)];
        }
    });
    return picture;
}

}  // namespace stipple

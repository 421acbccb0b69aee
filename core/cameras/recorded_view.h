#pragma once

#include "core/cameras/lens.h"
#include "core/select/shape.h"

namespace stipple {

/// Lets tools that know only a lens's straightened camera work in the pixels of the image as it was recorded.
class RecordedView {
public:
    explicit RecordedView(const Lens& lens) : lens_(lens), flat_(projectionOf(lens.straightened())) {}

    /// From the recorded image to the straightened one, in which straight edges become curves.
    Pixel straightened(const Pixel& pixel) const;
    Shape straightened(Shape shape) const;
    /// The other way, for a picture of the straightened camera.
    Picture recorded(const Picture& flat) const;

private:
    std::vector<Pixel> straightenedPath(std::vector<Pixel> path, bool closed) const;

    Lens lens_;
    Projection flat_;
};

}  // namespace stipple

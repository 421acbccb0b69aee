#pragma once

#include "core/select/pick.h"
#include "ui/kit/feel.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// Finds the points that the hand points at, in the main view or in a camera image.
class Pointer {
public:
    explicit Pointer(Session& session) : session_(session), hoverQuery_(session.jobs()) {}

    /// The workspace for a shape that is drawn there, and for a pick. In an image, a pick finds only what the
    /// image shows, which is one scan.
    Workspace drawingIn(const InImage& image) const;
    Workspace pickingIn(const InImage& image) const;

    /// The point under the cursor.
    const std::optional<Hit>& hovered() const { return hovered_; }
    void hover(const std::optional<Pixel>& pixel, const InImage& image = {});
    /// Work that picks near a pixel of the view as it is now. The radius is in logical pixels.
    Jobs::Work picking(const Pixel& pixel, double radius, std::function<void(const std::optional<Hit>&)> then,
                       const InImage& image = {}) const;

    /// Selects the point's object. An unlabelled point, or none, selects nothing.
    void selectAt(const std::optional<Hit>& hit);
    void selectAt(const Pixel& pixel, const InImage& image = {});

private:
    Session& session_;
    LatestQuery hoverQuery_;
    std::optional<Hit> hovered_;
};

}  // namespace stipple::ui

#pragma once

#include "ui/session/session.h"

namespace stipple::ui {

/// Turns drags, the wheel and clicks with no tool into camera moves and picks.
class Navigator {
public:
    enum class Drag { Orbit, Pan, LookRound };

    explicit Navigator(Session& session) : session_(session), anchorQuery_(session.jobs()) {}

    void begin(Drag drag, const Pixel& pixel);
    void move(const Pixel& pixel);
    /// Returns whether the cursor stayed put, which makes the drag a click.
    bool end();
    bool dragging() const { return drag_.has_value(); }
    /// The point that the camera is turning about.
    std::optional<Vec3> pivot() const;

    void zoomAt(const Pixel& pixel, double notches);
    /// Jumps to the scan on the trajectory there, or else selects the object.
    void click(const Pixel& pixel);
    void centreAt(const Pixel& pixel);

private:
    void findAnchor(const Pixel& pixel);
    /// Brings the scan into play and the camera to its sensor.
    void goToScan(std::uint32_t scan);

    Session& session_;
    LatestQuery anchorQuery_;
    Vec3 anchor_;
    std::optional<Drag> drag_;
    Pixel last_;
    bool moved_ = false;
};

}  // namespace stipple::ui

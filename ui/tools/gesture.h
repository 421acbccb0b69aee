#pragma once

#include <memory>

#include "core/select/shape.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// One shape while it is drawn, from its first press on. Positions are in device pixels.
class Gesture {
public:
    virtual ~Gesture() = default;

    virtual void move(const Pixel& pixel) = 0;
    /// A later press, and each release, return whether the shape is now complete.
    virtual bool press(const Pixel&) { return false; }
    virtual bool release() { return true; }
    /// Enter and Backspace. The first returns whether the shape is complete, the second whether any is left.
    virtual bool close() { return false; }
    virtual bool stepBack() { return true; }

    virtual Shape shape() const = 0;
    /// Whether the shape stays on the cloud while the view moves, so that parts of it may be off the screen.
    virtual bool isAnchored() const { return false; }
    /// False while it cannot be drawn or used, as part of it is behind the eye.
    virtual bool isInFront() const { return true; }
};

/// For the tool in hand. `image` must outlive the gesture, and is read as it changes.
std::unique_ptr<Gesture> beginGesture(Session& session, const InImage& image, const Pixel& pixel);

}  // namespace stipple::ui

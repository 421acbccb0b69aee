#pragma once

#include <memory>

#include "core/select/shape.h"
#include "ui/session/session_state.h"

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
};

/// For the state's tool, which is not Navigate.
std::unique_ptr<Gesture> beginGesture(const SessionState& state, const Pixel& pixel);

}  // namespace stipple::ui

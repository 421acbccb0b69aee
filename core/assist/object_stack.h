#pragma once

#include "core/assist/object.h"
#include "core/select/shape.h"

namespace stipple {

/// An object's scans laid over one another in its own frame, with what stands round it, so that one lasso
/// corrects them all.
class ObjectStack {
public:
    ObjectStack(const Project& project, const Play& play, const FoundObject& object,
                const Progress& progress);

    /// With their positions in the object's frame, but in the world's units and axes.
    const Samples& samples() const { return samples_; }
    bool taken(std::size_t place) const { return taken_[place]; }
    /// Of the object as it was found.
    const Box& bounds() const { return bounds_; }

    /// Adds the points in the outline to the object, or removes them.
    void correct(const Camera& camera, const Outline& outline, bool add);
    Selection selection() const;

private:
    Box bounds_;
    Samples samples_;
    std::vector<bool> taken_;
    /// The object's points in scans that it was not followed through.
    Selection offTrack_;
};

}  // namespace stipple

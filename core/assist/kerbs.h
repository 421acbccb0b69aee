#pragma once

// Finds a road as the ground that a disc can roll over from a click without touching a kerb or a rough patch.
// The disc is too wide for a gap in a kerb and for a footpath.

#include "core/assist/samples.h"
#include "core/spatial/grid_shapes.h"

namespace stipple {

class Kerbs {
public:
    /// `ground` has the ground's samples within `reach` of the click along x and y.
    Kerbs(const Project& project, const Samples& ground, const Vec3& click, double reach);

    /// The road, for placeOf(). With a `leniency` of 1 the usual edges stop it, and with 2 those twice as
    /// high.
    GridMask road(float leniency) const;
    int placeOf(const Vec3& position) const;

private:
    bool measureAlongScanLines(const Project& project, const Samples& ground);
    void measureAlongRows(const Samples& ground);
    /// Of the cells round the click, for a grid of edges.
    float usualOf(const Grid<float>& values) const;
    /// From each cell to the nearest edge, in metres.
    Grid<float> clearances(float leniency) const;
    /// The nearest cell to the click in which a disc of that radius is free. Negative for none.
    int startFor(const Grid<float>& clearances, float radius) const;
    /// What discs at those centres cover, and the edges round it up to their crests.
    GridMask widened(const GridMask& centres, float radius, float leniency) const;

    Vec3 corner_;
    /// The click is in the middle. The first two are 1 at what just counts as an edge.
    Grid<float> steps_;
    Grid<float> grit_;
    GridMask seen_;
    /// With the gaps between scan lines and the sensor's blind spot.
    GridMask covered_;
    /// Where the sensor has passed, which a disc can too.
    GridMask driven_;
};

}  // namespace stipple

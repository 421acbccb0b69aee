#pragma once

#include <string>

#include "core/assist/pieces.h"

namespace stipple {

/// The most room that something takes, in metres.
struct Envelope {
    double length = infinity, width = infinity, height = infinity;

    bool holds(const Extent& extent) const {
        return extent.footprint.length() <= length && extent.footprint.width() <= width &&
               extent.top <= height;
    }
};

namespace envelope {
inline constexpr Envelope person{1.1, 1.1, 2.2};
inline constexpr Envelope rider{2.5, 1.2, 2.2};
inline constexpr Envelope car{5.2, 2.1, 2.2};
inline constexpr Envelope lorry{19, 3.1, 4.3};
}  // namespace envelope

/// What a class's name says of its objects.
struct ThingKind {
    enum class Form { Unknown, Person, Pole, Tree, Vehicle, Compact };

    Form form = Form::Unknown;
    Envelope most;
    /// What is shorter than this is only a part of one.
    double shortest = 0;

    /// By its words, such as "car" in "moving-car" or "vehicle.car".
    static ThingKind named(const std::string& className);
};

}  // namespace stipple

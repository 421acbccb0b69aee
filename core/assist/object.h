#pragma once

#include <vector>

#include "core/assist/track.h"

namespace stipple {

struct Clicks {
    /// The first chooses the object, and the rest add to it.
    std::vector<Hit> inside;
    std::vector<Hit> outside;
    /// Steps from the usual candidate to smaller ones, below 0, and larger ones.
    int size = 0;
    /// The class that the object is to get, whose name may tell what kind of thing to look for.
    std::optional<ClassId> classId;

    static constexpr int mostSteps = 4;
};

struct FoundObject {
    Selection points;
    /// Empty for an object that stands still.
    Track track;
};

/// The clicked object in every scan in play, from geometry alone. Throws Error when the first click is on
/// open ground or not in play.
FoundObject findObject(const Project& project, const Play& play, const Clicks& clicks,
                       const Progress& progress);

}  // namespace stipple

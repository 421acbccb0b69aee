#pragma once

#include "core/team/unit_board.h"
#include "core/team/unit_file.h"

namespace stipple {

/// One person's go at a unit, from taking it to the last time that they hand it in.
struct Sitting {
    std::string id;
    /// In seconds since 1970.
    std::int64_t began = 0;
    /// The file name of the hand-in that it went on from, and that of the last one that it made. Either may
    /// be empty.
    std::string resumed, latest;
};

Sitting sittingOf(const Project& project);
void putSitting(Project& project, const Sitting& sitting);

}  // namespace stipple

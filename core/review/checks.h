#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/geometry.h"
#include "core/model/label.h"

namespace stipple {

class Project;

/// Something in the labels that deserves a second look.
struct Finding {
    enum class Kind {
        NoInstance,
        Pieces,
        Vanishes,
        Jumps,
        Speck,
        OutsideBox,
        BoxesOverlap,
        BoxJumps,
        NoAttribute
    };

    Kind kind = Kind::Speck;
    Label label = 0;
    std::uint64_t points = 0;
    /// Where and when to look.
    Box bounds;
    std::uint32_t firstScan = 0;
    std::uint32_t lastScan = 0;
    /// A sentence for the user, with class names as plain text.
    std::string message;
};

/// Reads every labelled point, a segment at a time on each core. The findings come by kind, the largest
/// first.
std::vector<Finding> runChecks(const Project& project, Progress& progress);

/// As `stipple check` prints it, such as "no-instance".
const char* nameOf(Finding::Kind kind);

}  // namespace stipple

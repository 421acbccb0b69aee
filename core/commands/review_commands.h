#pragma once

// The commands of a review and of a job's lead.

#include <memory>

#include "core/base/error.h"
#include "core/model/schema.h"
#include "core/review/checks.h"

namespace stipple {

class RivalLabels;
class Selection;

namespace command {

struct FixFinding {
    Finding finding;
};

struct IgnoreFinding {
    Finding finding;
};

/// As takeTheirs().
struct TakeTheirs {
    std::shared_ptr<const RivalLabels> theirs;
    std::shared_ptr<const Selection> points;
    std::vector<ClassInfo> classes;
};

/// Merges a hand-in. Its outcome's note says whose it is; one that is there already makes no step.
struct Collect {
    Path file;
    /// Their label stays where the lead has changed the same point.
    bool theyWin = false;
};

}  // namespace command
}  // namespace stipple

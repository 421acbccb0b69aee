#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/geometry.h"
#include "core/model/label.h"
#include "core/model/play.h"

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
        NoAttribute,
        PartlyLabelled,
        DoubtfulJoin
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
    /// The class round a speck, or the other object of a doubtful join.
    Label other = 0;

    bool operator==(const Finding&) const = default;
};

struct CheckScope {
    ScanWindow scans;
    /// Only the findings whose middle lies in it.
    std::optional<Box> within;
    bool withIgnored = false;
};

/// Reads the labels of the scope, and the points of the segments that have changed since the last check. The
/// findings come by kind, the largest first.
std::vector<Finding> runChecks(const Project& project, Progress& progress, const CheckScope& scope = {});

/// What tells a finding from others and outlasts small edits, for one that is to be ignored: the name of a
/// setting.
std::string ignoringSettingOf(const Project& project, const Finding& finding);

/// As `stipple check` prints it, such as "no-instance".
const char* nameOf(Finding::Kind kind);

}  // namespace stipple

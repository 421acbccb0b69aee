#pragma once

// The two files of a unit. The lead writes its start, which lists its points, scan by scan, with their labels
// and whether it owns them. A hand-in says only how the labels of that list have changed.

#include "core/store/codec.h"
#include "core/team/team_json.h"

namespace stipple {

/// A header, and columns of numbers. Its last bytes are a checksum of the rest, which is also its name.
struct UnitFile {
    Path path;
    TeamJson header;
    std::vector<std::string> columns;
    std::string digest;

    /// Throws an Error that names it, for a file that is cut short, damaged, or not of that kind.
    static UnitFile read(const Path& file, const std::string& kind);
    /// Also sets the digest.
    std::string bytes();
};

inline constexpr const char* startKind = "start";
inline constexpr const char* handInKind = "hand-in";

/// The points that a unit has in one scan.
struct UnitScan {
    /// Ascending.
    std::vector<std::uint32_t> indices;
    /// 1, or 0 in the margin.
    std::vector<std::uint32_t> owned;
    std::vector<Label> labels;
};

void appendScan(UnitFile& start, const UnitScan& scan);
/// `place` is in the start's list of scans.
UnitScan scanOf(const UnitFile& start, std::size_t place);

void appendLabels(UnitFile& handIn, std::span<const Label> atStart, std::vector<Label> now);
std::vector<Label> labelsOf(const UnitFile& handIn, std::size_t place, std::span<const Label> atStart);

/// Which of a unit's hand-ins it is. Of two, the greater counts.
struct HandInId {
    std::uint32_t unit = 0;
    std::uint32_t version = 0;
    std::string digest;

    auto operator<=>(const HandInId&) const = default;
    static HandInId of(const UnitFile& handIn);
    /// None for a file that has been given another name.
    static std::optional<HandInId> named(const Path& file);
    std::string fileName() const;
};

/// For each sitting that a hand-in is of or goes on from, the last version that it includes.
std::map<std::string, std::uint32_t> lineageOf(const UnitFile& handIn);
/// Whether neither includes the other's work, so that to take one after the other would erase some.
bool areRivals(const UnitFile& first, const UnitFile& second);

std::string startFileName(std::uint32_t unit);

}  // namespace stipple

#pragma once

// Nothing in a .bin file says how wide its records are. But each column has values of its own kind, so the
// numbers repeat in character with the period of a record.

#include <array>
#include <span>
#include <vector>

namespace stipple {

class ColumnPeriods {
public:
    /// The first numbers of a file.
    explicit ColumnPeriods(std::span<const double> values);

    /// False if columns of this width plainly mix values of different kinds.
    bool allow(int width) const;
    /// Whether records of `width`, which is a multiple of `usual`, are more than several of those in a row. A
    /// grid has such a period too, so it takes colours or scores where a second point would start.
    bool isWider(int width, int usual) const;

private:
    /// Whether nearly every point lies in the direction of the one before, as a scanner gives them.
    bool sweeps(int width) const;

    std::vector<double> values_;
    /// Each value's rank, and how far that is from the middle, so that no outlier and no unit counts for more
    /// than another. Both have a mean near 0.
    std::array<std::vector<double>, 2> traits_;
};

inline constexpr int widestGuessedRecord = 16;

}  // namespace stipple

#pragma once

// Nothing in a .bin file says how wide its records are. But each column has values of its own kind, so the
// numbers repeat in character with the period of a record.

#include <span>
#include <vector>

namespace stipple {

class ColumnPeriods {
public:
    /// The first numbers of a file.
    explicit ColumnPeriods(std::span<const double> values);

    /// False if columns of this width plainly mix values of different kinds.
    bool allow(int width) const;

private:
    /// The share of the variance that lies between the columns.
    double explainedBy(int width) const;

    /// From -0.5 to 0.5, so that no outlier and no unit counts for more than another.
    std::vector<double> ranks_;
};

inline constexpr int widestGuessedRecord = 16;

}  // namespace stipple

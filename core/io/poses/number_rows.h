#pragma once

#include <string>
#include <vector>

#include "core/base/error.h"

namespace stipple {

/// A line of a pose, calibration or times file.
struct NumberRow {
    std::uint64_t line = 0;
    /// The first cell as it is written, which may be a name.
    std::string first;
    /// Whether `numbers` leaves out the first cell, because that is not a number.
    bool named = false;
    std::vector<double> numbers;
};

/// Skips blank lines, comments, and a title or header above the first row. With `oneColumn`, a comma is
/// always a decimal comma. With `textAsNan`, a cell may hold text.
std::vector<NumberRow> readNumberRows(const Path& file, bool oneColumn = false, bool textAsNan = false);

}  // namespace stipple

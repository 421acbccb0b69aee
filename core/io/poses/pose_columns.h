#pragma once

// Pose files whose rows are a position and a quaternion or angles, in whatever order their program chose. A
// form is a list such as "time,x,y,z,qw,qx,qy,qz"; the empty one is a matrix, or TUM's.

#include <string>
#include <vector>

#include "core/io/poses/number_rows.h"

namespace stipple {

/// The form that a header above the rows gives, or nothing.
std::string formInHeader(const Path& file, const std::vector<NumberRow>& rows);
/// The forms other than TUM's that the values allow, the most usual first.
std::vector<std::string> formsByValues(const std::vector<NumberRow>& rows);
/// As matrices, each after its time or name if the form has one.
std::vector<NumberRow> asMatrixRows(const Path& file, const std::vector<NumberRow>& rows,
                                    const std::string& form);

}  // namespace stipple

#pragma once

#include <map>

#include "core/colouring/base_colours.h"
#include "core/select/pick.h"

namespace stipple {

/// What a point has in the columns that a picture shows, from which to filter for points like it.
struct Likeness {
    /// By the names that a filter takes. Empty for a point that has no value there.
    std::map<std::string, double> values;
    /// A tolerance to start from, which is 0 for values with distinct colours.
    double tolerance = 0;
    /// The least change of tolerance that is worth making.
    double step = 1;

    /// Adds the filters to the play, in place of any on the same columns.
    void filter(Play& play) const;
    /// Each notch widens or narrows the tolerance by a quarter, and by at least a step.
    void widen(double notches);
};

/// `images`, if the picture shows those, gets a column for each channel. It may read the disk and the source.
Likeness likenessAt(const Project& project, const Hit& hit, const Legend& legend,
                    const std::shared_ptr<const Column>& images, const Progress& progress);

/// Drops the colouring and the filters whose columns the project does not have, and returns their names.
std::vector<std::string> dropMissingColumns(const Project& project, Play& play, BaseColouring& base);

}  // namespace stipple

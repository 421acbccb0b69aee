#include "core/io/withheld.h"

#include <algorithm>

namespace stipple {

bool anyWithheld(const Source& source, const Progress& progress) {
    bool found = false;
    for (std::size_t scan = 0; scan < source.info().scans.size() && !found; ++scan) {
        source.readField(scan, withheldField, [&](std::span<const double> flags) {
            found = found || std::ranges::count(flags, 1.0) > 0;
            progress.throwIfCancelled();
        });
    }
    return found;
}

}  // namespace stipple

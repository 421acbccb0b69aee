#include "core/review/remarks.h"

#include "core/project/project.h"
#include "core/review/clusters.h"
#include "core/select/point_query.h"

namespace stipple {

Selection pinnedPoints(const Project& project, const std::vector<Remark>& remarks, Progress& progress) {
    const double reach = touchingDistance(project);
    const Vec3 corner{reach, reach, reach};
    Selection pinned;
    for (const Remark& remark : remarks) {
        if (remark.resolved) continue;
        const Play near{.window = {remark.scan, remark.scan},
                        .clip = Box{remark.position - corner, remark.position + corner}};
        pinned.combine(Selection::Combine::Add, select(project, queryInPlay(project, near), progress));
    }
    return pinned;
}

}  // namespace stipple

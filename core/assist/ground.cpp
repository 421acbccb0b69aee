#include "core/assist/ground.h"

#include "core/columns/terrain.h"
#include "core/project/project.h"

namespace stipple {

PointQuery queryGround(const Project& project, Play play) {
    play.withoutGround = false;
    PointQuery query = queryInPlay(project, play);
    query.slotsIn = [&project, inPlay = std::move(query.slotsIn)](NodeAccess& node) {
        const Slots members = inPlay(node);
        Slots ground;
        if (members.empty()) return ground;
        const Heights heights = project.derived<Terrain>().heightsOf(node, members);
        for (std::size_t place = 0; place < members.size(); ++place) {
            if (heights[place].ground) ground.push_back(members[place]);
        }
        return ground;
    };
    return query;
}

}  // namespace stipple

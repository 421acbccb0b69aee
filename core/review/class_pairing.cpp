#include "core/review/class_pairing.h"

#include <algorithm>

#include "core/io/text/cells.h"
#include "core/project/class_ids.h"

namespace stipple {

ClassPairing pairClasses(const LabelOrigin& ours, const LabelOrigin& theirs) {
    ClassPairing pairing;
    if (!theirs.ownClasses) return pairing;
    std::set<ClassId> taken = ours.idsInUse;
    taken.insert(theirs.idsInUse.begin(), theirs.idsInUse.end());
    for (const ClassInfo& info : theirs.classes.classes) taken.insert(info.id);

    for (const ClassInfo& their : theirs.classes.classes) {
        const auto sameName = [&](const ClassInfo& info) {
            return lowerCase(trimmed(info.name)) == lowerCase(trimmed(their.name));
        };
        const ClassInfo* our = ours.classes.find(their.id);
        if (theirs.classes.isUnlabelled(their.id) || (our && sameName(*our))) continue;
        if (theirs.importedClasses.find(their.id) && (!our || ours.importedClasses.find(their.id))) {
            if (our) pairing.otherNames[their.id] = their.name;
            continue;
        }
        if (const auto namesake = std::ranges::find_if(ours.classes.classes, sameName);
            namesake != ours.classes.classes.end()) {
            pairing.ids[their.id] = namesake->id;
            continue;
        }
        ClassInfo& added = pairing.added.emplace_back(their);
        added.digit.reset();
        if (!our && !ours.classes.isUnlabelled(their.id)) continue;
        added.id = pairing.ids[their.id] = freeClassId(ours.classes, taken, their.id);
        taken.insert(added.id);
    }
    return pairing;
}

}  // namespace stipple

#include "core/review/class_pairing.h"

#include <algorithm>

#include "core/io/text/cells.h"
#include "core/project/class_ids.h"

namespace stipple {

ClassPairing pairClasses(const ClassSide& ours, const ClassSide& theirs) {
    ClassPairing pairing;
    std::set<ClassId> taken = ours.idsInUse;
    taken.insert(theirs.idsInUse.begin(), theirs.idsInUse.end());
    for (const ClassInfo& info : theirs.now.classes) taken.insert(info.id);

    for (const ClassInfo& their : theirs.now.classes) {
        const auto sameName = [&](const ClassInfo& info) {
            return lowerCase(trimmed(info.name)) == lowerCase(trimmed(their.name));
        };
        const ClassInfo* our = ours.now.find(their.id);
        if (theirs.now.isUnlabelled(their.id) || (our && sameName(*our))) continue;
        const auto namesake = std::ranges::find_if(ours.now.classes, sameName);
        const bool movedHere = !our && ours.imported.find(their.id) &&
                               sameName(*ours.imported.find(their.id)) && namesake != ours.now.classes.end();
        if (!movedHere && theirs.imported.find(their.id) && (!our || ours.imported.find(their.id))) {
            if (our) pairing.otherNames[their.id] = their.name;
            continue;
        }
        if (namesake != ours.now.classes.end()) {
            pairing.ids[their.id] = namesake->id;
            continue;
        }
        ClassInfo& added = pairing.added.emplace_back(their);
        added.digit.reset();
        if (!our && !ours.now.isUnlabelled(their.id)) continue;
        added.id = pairing.ids[their.id] = freeClassId(ours.now, taken, their.id);
        taken.insert(added.id);
    }
    return pairing;
}

Schema withAdditions(Schema schema, const std::vector<ClassInfo>& classes,
                     const std::vector<AttributeInfo>& attributes) {
    schema.classes.insert(schema.classes.end(), classes.begin(), classes.end());
    for (const AttributeInfo& attribute : attributes) {
        if (schema.findAttribute(attribute.name) == nullptr) schema.attributes.push_back(attribute);
    }
    return schema;
}

}  // namespace stipple

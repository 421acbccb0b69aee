#include "core/review/same_objects.h"

#include <algorithm>

namespace stipple {
namespace {

bool shareABox(const ObjectRecord& first, const ObjectRecord& second) {
    return std::ranges::any_of(first.keyBoxes, [&](const auto& key) {
        const auto other = second.keyBoxes.find(key.first);
        return other != second.keyBoxes.end() && sharedVolume(key.second.box, other->second.box) > 0;
    });
}

bool wasRead(const ObjectRecord& object) {
    return std::ranges::any_of(object.keyBoxes, [](const auto& key) { return !key.second.byUser; });
}

}  // namespace

SameObjects::SameObjects(const Project::Snapshot& ours, Numbering numbering, const LabelPairs& pairs,
                         const std::vector<ObjectRecord>& theirRecords, bool theyKeepBoxes)
    : pairs_(pairs), ourNumbers_(ours, numbering) {
    pairByPoints(ours.counts->total());
    pairByBoxes(*ours.objects, theirRecords);
    if (theyKeepBoxes) return;
    // Every import of a source gives its boxes the same numbers, and label files are made from those.
    for (const auto& [id, our] : ours.objects->records()) {
        if (wasRead(*our) && ours.counts->total().pointsOf(our->label) == 0)
            same_.emplace(our->label, our->label);
    }
}

void SameObjects::pairByPoints(const Tally& ours) {
    for (const auto& [pair, points] : pairs_)
        theirPoints_.add(pair.second, static_cast<std::int64_t>(points));
    for (const auto& [pair, shared] : pairs_) {
        const auto [here, there] = pair;
        if (instanceOf(here) == 0 || instanceOf(there) == 0) continue;
        if (classOf(here) != classOf(there)) {
            if (instanceOf(here) == instanceOf(there)) reclassed_.insert(there);
            continue;
        }
        const auto [smaller, larger] = std::minmax({ours.pointsOf(here), theirPoints_.pointsOf(there)});
        // Under one id, one side may have carried the object on. Under two, it takes more to be sure.
        if (2 * static_cast<std::int64_t>(shared) > (here == there ? smaller : larger))
            same_.emplace(there, here);
    }
}

void SameObjects::pairByBoxes(const ObjectTable& ours, const std::vector<ObjectRecord>& theirs) {
    for (const ObjectRecord& their : theirs) {
        if (their.keyBoxes.empty() || isOurs(their.label)) continue;
        if (const auto namesake = ours.find(their.label); namesake && shareABox(*namesake, their)) {
            same_.emplace(their.label, their.label);
            continue;
        }
        // An earlier merge may have brought it in under another number.
        const auto& [scan, box] = *their.keyBoxes.begin();
        for (const auto& [id, our] : ours.records()) {
            const auto key = our->keyBoxes.find(scan);
            if (key == our->keyBoxes.end() || key->second != box) continue;
            if (classOf(our->label) == classOf(their.label)) {
                same_.emplace(their.label, our->label);
            } else {
                reclassed_.insert(their.label);
            }
        }
    }
}

bool SameObjects::overlap(const ObjectRecord& our, const ObjectRecord& their) const {
    return pairs_.contains({our.label, their.label}) || shareABox(our, their);
}

std::map<Label, Label> SameObjects::renumber(const std::set<Label>& arriving,
                                             InstanceNumbers& numbers) const {
    for (const auto& [label, points] : theirPoints_.entries()) numbers.reserve(label);
    for (const Label label : arriving) numbers.reserve(label);
    std::map<Label, Label> renumbered;
    for (const Label label : arriving) {
        const bool free =
            !ourNumbers_.inUse().contains(label) && (ourNumbers_.isFree(label) || reclassed_.contains(label));
        const Label here = free ? label : isOurs(label) ? same_.at(label) : numbers.take(classOf(label));
        if (here != label) renumbered[label] = here;
    }
    return renumbered;
}

}  // namespace stipple

#include "core/review/object_pairing.h"

#include <algorithm>

#include "core/spatial/disjoint_sets.h"

namespace stipple {
namespace {

bool isObject(Label label) {
    return instanceOf(label) != 0;
}

/// The object of the same class that has most of an object's former points, if there is one.
std::optional<Label> heirOf(Label object, const Tally& points) {
    std::int64_t total = 0;
    for (const Tally::Entry& entry : points.entries()) total += entry.points;
    for (const auto& [label, count] : points.entries()) {
        if (2 * count > total && isObject(label) && classOf(label) == classOf(object)) return label;
    }
    return std::nullopt;
}

}  // namespace

/// The objects of both sides, in groups that are one object.
class ObjectPairing::Groups {
public:
    struct Group {
        std::vector<Label> ours, theirs;
    };

    Groups(const Tally& ours, const Tally& theirs)
        : ours_(ours.entries()), theirs_(theirs.entries()), sets_(ours_.size() + theirs_.size()) {}

    void join(Label our, Label their) {
        sets_.join(placeIn(ours_, our), static_cast<int>(ours_.size()) + placeIn(theirs_, their));
    }

    std::map<int, Group> list() {
        std::map<int, Group> groups;
        int member = 0;
        for (const Tally::Entry& entry : ours_) groups[sets_.find(member++)].ours.push_back(entry.label);
        for (const Tally::Entry& entry : theirs_) groups[sets_.find(member++)].theirs.push_back(entry.label);
        return groups;
    }

private:
    static int placeIn(const std::vector<Tally::Entry>& entries, Label label) {
        return static_cast<int>(std::ranges::lower_bound(entries, label, {}, &Tally::Entry::label) -
                                entries.begin());
    }

    const std::vector<Tally::Entry>& ours_;
    const std::vector<Tally::Entry>& theirs_;
    DisjointSets sets_;
};

void ObjectPairing::addScan(std::uint32_t scan, const LabelTriples& triples, bool merged) {
    std::set<Label> weLabelled, theyLabelled;
    for (const auto& [labels, points] : triples) {
        const auto [ours, base, theirs] = labels;
        triples_[labels] += points;
        if (isObject(ours)) (ours == base ? weKept_ : weLabelled).insert(ours);
        if (isObject(theirs)) (theirs == base ? theyKept_ : theyLabelled).insert(theirs);
        if (isObject(ours)) ourPoints_.add(ours, points);
        if (isObject(theirs)) theirPoints_.add(theirs, points);
        if (!isObject(base)) continue;
        if (ours != base) ourMoves_.emplace(base, ours);
        if (theirs != base) theirMoves_.emplace(base, theirs);
        if (merged && ours == base && theirs != base) leaving_.add(ours, points);
    }
    // An object that one side has left as it was says nothing against what the other did to it.
    for (const auto& [labels, points] : triples) {
        overlaps_.add(scan, weLabelled.contains(labels.ours) ? labels.ours : 0,
                      theyLabelled.contains(labels.theirs) ? labels.theirs : 0,
                      static_cast<std::uint64_t>(points));
    }
    weGrew_.merge(weLabelled);
    if (merged) theyGrew_.merge(theyLabelled);
}

/// An object of the base is the same on both sides. Where one side has made it part of another, or given it
/// another number, the points that the other side added to it follow.
void ObjectPairing::joinByDescent(Groups& groups, bool allScans, std::set<Label>& retired) const {
    std::map<Label, Tally> whatWeMadeOf, whatTheyMadeOf;
    for (const auto& [labels, points] : triples_) {
        if (!isObject(labels.base)) continue;
        if (labels.theirs == labels.base) whatWeMadeOf[labels.base].add(labels.ours, points);
        if (labels.ours == labels.base) whatTheyMadeOf[labels.base].add(labels.theirs, points);
    }
    for (const auto& [object, ours] : whatWeMadeOf) {
        if (const auto heir = weKept_.contains(object) ? object : heirOf(object, ours))
            groups.join(*heir, object);
    }
    for (const auto& [object, theirs] : whatTheyMadeOf) {
        if (!allScans || theyKept_.contains(object) || !weGrew_.contains(object)) continue;
        if (const auto heir = heirOf(object, theirs)) {
            groups.join(object, *heir);
            retired.insert(object);
        }
    }
}

/// To join those would undo a split.
bool ObjectPairing::wasSplitOff(const ObjectOverlap& overlap) const {
    return (theyKept_.contains(overlap.first) && theirMoves_.contains({overlap.first, overlap.second})) ||
           (weKept_.contains(overlap.second) && ourMoves_.contains({overlap.second, overlap.first}));
}

void ObjectPairing::settle(const Project::Snapshot& project, InstanceNumbers& numbers, Numbering ofSource,
                           bool allScans, const std::set<ClassId>& locked) {
    const Tally& everywhere = project.counts->total();
    Tally ours;
    for (const auto& [label, points] : everywhere.entries()) {
        if (!isObject(label)) continue;
        ours.add(label, points);
        if (points > ourPoints_.pointsOf(label) && theyKept_.contains(label)) weKept_.insert(label);
        if (points <= leaving_.pointsOf(label) && !locked.contains(classOf(label))) emptied_.insert(label);
    }
    // Records that are never in play have labels too.
    for (const auto& [label, points] : ourPoints_.entries()) ours.add(label, points);

    Groups groups(ours, theirPoints_);
    std::set<Label> retired;
    joinByDescent(groups, allScans, retired);
    const std::vector<ObjectOverlap> overlaps = overlaps_.list();
    for (const ObjectOverlap& overlap : overlaps) {
        if (overlap.isOneObject() && !wasSplitOff(overlap)) groups.join(overlap.first, overlap.second);
    }

    std::set<InstanceId> heldInAnyClass;
    for (const auto& [label, points] : ours.entries()) {
        if (ofSource == Numbering::AcrossClasses && !emptied_.contains(label))
            heldInAnyClass.insert(instanceOf(label));
    }
    const auto isFree = [&](Label label) {
        if (heldInAnyClass.contains(instanceOf(label))) return false;
        if (everywhere.pointsOf(label) > 0) return emptied_.contains(label);
        return !project.objects->find(label) || theyKept_.contains(label);
    };
    for (const auto& [label, points] : theirPoints_.entries()) numbers.reserve(label);
    const auto list = groups.list();
    const auto nameInUse = [&](const Groups::Group& group) -> std::optional<Label> {
        const auto rank = [&](Label label) {
            return std::pair(retired.contains(label), !weKept_.contains(label));
        };
        const auto best = std::ranges::min_element(group.ours, {}, rank);
        return best == group.ours.end() || retired.contains(*best) ? std::nullopt : std::optional(*best);
    };
    std::set<Label> given;
    for (const auto& [number, group] : list) {
        if (const auto name = group.theirs.empty() ? std::nullopt : nameInUse(group)) given.insert(*name);
    }
    for (const auto& [number, group] : list) {
        if (group.theirs.empty()) continue;
        const Label first = group.theirs.front();
        const bool arrives =
            std::ranges::any_of(group.theirs, [&](Label label) { return theyGrew_.contains(label); });
        const std::optional<Label> inUse = nameInUse(group);
        if (!inUse && !arrives) continue;
        const Label name = inUse                                     ? *inUse
                           : isFree(first) && !given.contains(first) ? first
                                                                     : numbers.take(classOf(first));
        for (const Label label : group.theirs) {
            if (label != name) theirs_[label] = name;
        }
        for (const Label label : group.ours) {
            if (label != name && arrives && !locked.contains(classOf(label))) ours_[label] = name;
        }
        joined_ += inUse && arrives && !(group.ours == group.theirs && theyKept_.contains(first)) ? 1 : 0;
    }
    for (const ObjectOverlap& overlap : overlaps) {
        const Label our = renamed(overlap.first, ours_), their = renamed(overlap.second, theirs_);
        if (our != their && theyGrew_.contains(overlap.second) && !wasSplitOff(overlap))
            doubts_.insert(DoubtfulJoin::of(our, their, overlap.scan));
    }
}

}  // namespace stipple

#include "core/team/ledger.h"

#include <algorithm>

#include "core/project/source_labels.h"
#include "core/review/three_way.h"
#include "core/spatial/disjoint_sets.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {

// NOLINTBEGIN: the JSON library dictates these names.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandInId, unit, version, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnitObject, inherited, ownsPoints, ownsBoxes, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ObjectOverlap, first, second, shared, firstPoints, secondPoints, scan)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CollectedUnit, handIn, person, classes, objects, recordsBefore,
                                   recordsAfter, recorded, borders)
// NOLINTEND

namespace {

std::string prefixOf(const UnitBoard& board) {
    return fmt::format("{}collected.{}.", property::settingPrefix, board.job);
}

/// The objects of all units, numbered by unit and then by label.
class Joiner {
public:
    explicit Joiner(Ledger& ledger)
        : members_(membersOf(ledger)), sets_(members_.size()), units_(members_.size()) {
        for (std::size_t place = 0; place < members_.size(); ++place) units_[place] = {members_[place].unit};
    }

    /// The surest first, so that the order of collecting plays no part.
    void joinByPoints(const Ledger& ledger) {
        for (const auto& [number, unit] : ledger) {
            for (const auto& [other, overlaps] : unit.borders) {
                for (const ObjectOverlap& overlap : overlaps)
                    edges_.push_back(
                        {numberOf(number, overlap.first), numberOf(other, overlap.second), &overlap});
            }
        }
        std::ranges::stable_sort(edges_, std::greater(),
                                 [](const Edge& edge) { return edge.overlap->shared; });
        for (const Edge& edge : edges_) {
            if (edge.overlap->isOneObject()) join(edge.first, edge.second);
        }
    }

    /// An object of the start may be hidden where two units meet.
    void joinByDescent() {
        std::map<Label, int> latest;
        for (int member = 0; member < std::ssize(members_); ++member) {
            if (!members_[member].object->inherited) continue;
            const auto [before, isFirst] = latest.try_emplace(members_[member].label, member);
            if (isFirst) firstHeirs_.push_back(member);
            join(std::exchange(before->second, member), member);
        }
    }

    void name(const std::vector<Label>& startObjects, InstanceNumbers& numbers) {
        std::map<int, Label> names;
        std::set<Label> given(startObjects.begin(), startObjects.end());
        for (const Label label : startObjects) numbers.reserve(label);
        for (const int member : firstHeirs_) names.try_emplace(sets_.find(member), members_[member].label);
        for (int member = 0; member < std::ssize(members_); ++member) {
            const Label former = members_[member].object->name;
            if (former == 0) continue;
            numbers.reserve(former);
            if (!names.contains(sets_.find(member)) && given.insert(former).second)
                names[sets_.find(member)] = former;
        }
        for (int member = 0; member < std::ssize(members_); ++member) {
            const UnitObject& object = *members_[member].object;
            Label& name = names[sets_.find(member)];
            if (name == 0 && (object.ownsPoints || object.ownsBoxes))
                name = numbers.take(classOf(members_[member].label));
        }
        for (int member = 0; member < std::ssize(members_); ++member)
            members_[member].object->name = names[sets_.find(member)];
    }

    std::set<DoubtfulJoin> doubts() const {
        std::set<DoubtfulJoin> doubts;
        for (const Edge& edge : edges_) {
            const Label first = members_[edge.first].object->name,
                        second = members_[edge.second].object->name;
            if (first != second && first != 0 && second != 0)
                doubts.insert(DoubtfulJoin::of(first, second, edge.overlap->scan));
        }
        return doubts;
    }

private:
    struct Member {
        std::uint32_t unit = 0;
        Label label = 0;
        UnitObject* object = nullptr;
    };
    struct Edge {
        int first = 0, second = 0;
        const ObjectOverlap* overlap = nullptr;
    };

    static std::vector<Member> membersOf(Ledger& ledger) {
        std::vector<Member> members;
        for (auto& [number, unit] : ledger) {
            for (auto& [label, object] : unit.objects) members.push_back({number, label, &object});
        }
        return members;
    }

    int numberOf(std::uint32_t unit, Label label) const {
        const auto keyOf = [](const Member& member) { return std::pair(member.unit, member.label); };
        const auto found = std::ranges::lower_bound(members_, std::pair(unit, label), {}, keyOf);
        if (found == members_.end() || keyOf(*found) != std::pair(unit, label))
            fail("the record of what was collected is damaged");
        return static_cast<int>(found - members_.begin());
    }

    void join(int first, int second) {
        std::set<std::uint32_t>&one = units_[sets_.find(first)], &other = units_[sets_.find(second)];
        if (std::ranges::any_of(other, [&](std::uint32_t unit) { return one.contains(unit); })) return;
        one.merge(other);
        sets_.join(first, second);
        units_[sets_.find(first)].swap(one);
    }

    std::vector<Member> members_;
    DisjointSets sets_;
    /// For the member that stands for each set.
    std::vector<std::set<std::uint32_t>> units_;
    std::vector<Edge> edges_;
    /// For each object of the start, the member of the lowest unit. Its set keeps the label.
    std::vector<int> firstHeirs_;
};

}  // namespace

Label CollectedUnit::nameOf(Label theirs) const {
    const Label label = renumbered(theirs, classes);
    const auto object = instanceOf(label) == 0 ? objects.end() : objects.find(label);
    return object == objects.end() ? label : object->second.name;
}

Ledger ledgerOf(const Project& project, const UnitBoard& board) {
    Ledger ledger;
    for (const auto& [name, text] : project.store().reader().properties(prefixOf(board))) {
        CollectedUnit unit = readingJson(
            project.folder(), [&json = text] { return TeamJson::parse(json).get<CollectedUnit>(); });
        ledger[unit.handIn.unit] = std::move(unit);
    }
    return ledger;
}

Entry entryOf(const CollectedUnit& unit, const UnitBoard& board) {
    return {prefixOf(board) + std::to_string(unit.handIn.unit), textOfJson(unit)};
}

std::set<DoubtfulJoin> nameObjects(Ledger& ledger, const std::vector<Label>& startObjects,
                                   InstanceNumbers& numbers) {
    Joiner joiner(ledger);
    joiner.joinByPoints(ledger);
    joiner.joinByDescent();
    joiner.name(startObjects, numbers);
    return joiner.doubts();
}

std::map<Label, ObjectRecord> recordsOf(const Ledger& ledger, const std::set<Label>& labels,
                                        std::uint32_t untouched, const UnitBoard& board,
                                        const ProjectInfo& info, const Schema& schema) {
    struct Part {
        Label label = 0;
        ObjectRecord before, after;
        ScanWindow scans;
    };
    std::vector<Part> parts;
    for (const auto& [number, unit] : ledger) {
        if (unit.recordsBefore.empty() && unit.recordsAfter.empty()) continue;
        std::map<Label, std::optional<Label>> localLabels;
        for (const Label label : unit.recorded) localLabels[label] = std::nullopt;
        for (const auto& [label, object] : unit.objects) {
            if (number != untouched) localLabels[object.name] = label;
        }
        std::erase_if(localLabels, [&](const auto& entry) { return !labels.contains(entry.first); });
        if (localLabels.empty()) continue;
        const auto before = entriesFrom(unit.recordsBefore, info).objects,
                   after = entriesFrom(unit.recordsAfter, info).objects;
        for (const auto& [label, local] : localLabels) {
            Part part{label, before->describe(label), local ? after->describe(*local) : ObjectRecord(),
                      board.unit(number).scans};
            if (number == untouched) part.after = part.before;
            // Only one who had the object before them can have taken an attribute from it.
            if (local != label || !unit.objects.at(label).inherited)
                part.after.absorb({.attributes = part.before.attributes});
            parts.push_back(std::move(part));
        }
    }

    std::map<Label, ObjectRecord> records;
    const auto apply = [&](const Part& part, const ObjectRecord& from, const ObjectRecord& to) {
        std::vector<bool> covered(info.scans.size());
        std::fill(covered.begin() + part.scans.first, covered.begin() + part.scans.last + 1, true);
        ObjectRecord& record = records[part.label];
        record = threeWay(std::move(record), from, to, Winner::Ours, covered, schema);
    };
    for (const Part& part : parts) apply(part, {}, part.before);
    for (const Part& part : parts) apply(part, part.before, part.after);
    return records;
}

}  // namespace stipple

#include "core/review/three_way.h"

#include <algorithm>
#include <set>

#include "core/edit/project_change.h"

namespace stipple {
namespace {

void mergeAttribute(Attributes& ours, const Attributes& base, const Attributes& theirs,
                    const std::string& name, Winner winner, const std::vector<bool>& covered, bool perScan) {
    Attributes merged;
    for (std::uint32_t scan = 0; scan < (perScan ? covered.size() : 1); ++scan) {
        const AttributeValue our = valueAt(ours, name, scan);
        setValue(merged, name, scan,
                 perScan && !covered[scan]
                     ? our
                     : threeWay(our, valueAt(base, name, scan), valueAt(theirs, name, scan), winner));
    }
    ours.erase(name);
    ours.merge(merged);
}

std::optional<KeyBox> boxIn(const ObjectRecord& object, std::uint32_t scan) {
    const auto found = object.keyBoxes.find(scan);
    return found == object.keyBoxes.end() ? std::nullopt : std::optional(found->second);
}

void mergeFitted(ObjectRecord& ours, const ObjectRecord& base, const ObjectRecord& theirs, Winner winner,
                 const std::vector<bool>& covered) {
    std::vector<ScanWindow> fitted;
    bool changed = false;
    for (std::uint32_t scan = 0; scan < covered.size(); ++scan) {
        const bool was = ours.fittedIn(scan);
        const bool is =
            covered[scan] ? threeWay(was, base.fittedIn(scan), theirs.fittedIn(scan), winner) : was;
        changed = changed || is != was;
        if (!is) continue;
        if (fitted.empty() || fitted.back().last + 1 != scan) fitted.push_back({scan});
        fitted.back().last = scan;
    }
    if (changed) ours.fitted = std::move(fitted);
}

/// Rewording keeps a remark's place, author and time. Of two that share all three, the text tells.
const Remark* sameRemark(const std::vector<Remark>& remarks, const Remark& wanted,
                         const std::vector<Remark>& besideWanted) {
    constexpr double samePlace = 1e-4;
    const auto samePin = [&](const Remark& remark) {
        return remark.scan == wanted.scan && remark.author == wanted.author && remark.time == wanted.time &&
               (remark.position - wanted.position).norm() < samePlace;
    };
    const Remark* reworded = nullptr;
    for (const Remark& remark : remarks) {
        if (!samePin(remark)) continue;
        if (remark.text == wanted.text) return &remark;
        const auto isThatOne = [&](const Remark& other) {
            return samePin(other) && other.text == remark.text;
        };
        if (std::ranges::none_of(besideWanted, isThatOne)) reworded = &remark;
    }
    return reworded;
}

}  // namespace

ObjectRecord threeWay(ObjectRecord ours, const ObjectRecord& base, const ObjectRecord& theirs, Winner winner,
                      const std::vector<bool>& covered, const Schema& schema) {
    std::set<std::string> names;
    std::set<std::uint32_t> boxed;
    for (const ObjectRecord* side : {&base, &theirs}) {
        for (const auto& [name, track] : side->attributes) names.insert(name);
        for (const auto& [scan, box] : side->keyBoxes) boxed.insert(scan);
    }
    for (const std::string& name : names) {
        if (base.attributes == theirs.attributes) break;
        const auto changesInTime = [&](const ObjectRecord* side) {
            return side->attributes.contains(name) && side->attributes.at(name).rbegin()->first > 0;
        };
        const AttributeInfo* info = schema.findAttribute(name);
        const bool perScan = (info != nullptr && info->perScan) || changesInTime(&ours) ||
                             changesInTime(&base) || changesInTime(&theirs);
        mergeAttribute(ours.attributes, base.attributes, theirs.attributes, name, winner, covered, perScan);
    }
    for (const std::uint32_t scan : boxed) {
        if (!covered.at(scan)) continue;
        const std::optional<KeyBox> box =
            threeWay(boxIn(ours, scan), boxIn(base, scan), boxIn(theirs, scan), winner);
        ours.keyBoxes.erase(scan);
        if (box) ours.keyBoxes.emplace(scan, *box);
    }
    if (base.fitted != theirs.fitted) mergeFitted(ours, base, theirs, winner, covered);
    return ours;
}

std::size_t mergeRemarks(ProjectChange& change, const ProjectInfo& info, const std::vector<Remark>& base,
                         const std::vector<Remark>& theirs, Winner winner) {
    const std::vector<Remark>& ours = *change.project().remarks;
    std::uint32_t lastId = ours.empty() ? 0 : ours.back().id;
    std::size_t added = 0;
    for (const Remark& their : theirs) {
        const Remark* was = sameRemark(base, their, theirs);
        const Remark* our = sameRemark(ours, their, theirs);
        if (our == nullptr && was != nullptr) continue;
        Remark merged = our != nullptr ? *our : their;
        if (our == nullptr) {
            merged.id = ++lastId;
            change.put(entryOf(merged, info), added++ == 0 ? "added remarks" : "");
            continue;
        }
        if (was != nullptr) merged.text = threeWay(our->text, was->text, their.text, winner);
        merged.resolved = threeWay(our->resolved, was != nullptr && was->resolved, their.resolved, winner);
        if (merged != *our) change.put(entryOf(merged, info), fmt::format("changed remark {}", merged.id));
    }
    for (const Remark& was : base) {
        const Remark* our = sameRemark(theirs, was, base) == nullptr ? sameRemark(ours, was, base) : nullptr;
        if (our != nullptr && (our->text == was.text || winner == Winner::Theirs))
            change.put(removalOf(*our), fmt::format("deleted remark {}", our->id));
    }
    return added;
}

void putRecord(ProjectChange& change, ObjectTable& table, const ProjectInfo& info, ObjectRecord record) {
    const bool hasPoints = change.project().counts->total().pointsOf(record.label) > 0;
    const ObjectRecord was = table.describe(record.label);
    record.id = was.id;
    if (record == was) return;
    if (!hasPoints && !table.find(record.label)) record.id = table.newIdFor(record.label);
    change.put(entryOf(record, info), "");
    table.put(std::move(record));
}

std::vector<NodeId> nodesOfScans(const Forest& forest, const std::vector<bool>& wanted) {
    std::vector<NodeId> nodes;
    for (std::uint32_t number = 0; number < forest.segments.size(); ++number) {
        const Segment::Header& header = forest.segments[number]->header;
        if (std::count(wanted.begin() + header.firstScan, wanted.begin() + header.lastScan + 1, true) > 0)
            std::ranges::copy(nodesWithPoints(forest, number), std::back_inserter(nodes));
    }
    return nodes;
}

Label LabelConflicts::InNode::settle(std::uint32_t slot, Label ours, Label theirs) {
    if (ours == theirs) return ours;
    ++counts_[{classOf(ours), classOf(theirs)}];
    losers_.resize(points_, RivalLabels::none);
    losers_[slot] = all_.winner_ == Winner::Ours ? theirs : ours;
    return all_.winner_ == Winner::Ours ? ours : theirs;
}

void LabelConflicts::InNode::finish() {
    if (losers_.empty()) return;
    all_.losers_->put(node_, losers_);
    const std::lock_guard lock(all_.mutex_);
    all_.counts_[node_] = std::move(counts_);
}

void LabelConflicts::addTo(MergeReport& report) const {
    for (const auto& [node, counts] : counts_) {
        for (const auto& [classes, points] : counts) report.conflicts[classes] += points;
    }
    if (!counts_.empty()) report.losers = losers_;
}

}  // namespace stipple

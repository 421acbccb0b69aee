#include <algorithm>

#include "core/edit/project_change.h"
#include "core/project/scan_matcher.h"
#include "core/review/object_pairing.h"
#include "core/review/three_way.h"

namespace stipple {
namespace {

/// The labels that the import read go through the class map that it used.
IncomingClasses classesOfBase(const ProjectInfo& info, const Path& base) {
    const Path read = info.options.labels.empty() ? info.source : info.options.labels;
    std::error_code missing;
    for (const char* inside : {"", "labels", "predictions"}) {
        if (equivalent(base / inside, read, missing) || equivalent(base, read / inside, missing))
            return {.ids = info.classMap};
    }
    return equivalent(base, read, missing) ? IncomingClasses{.ids = info.classMap} : IncomingClasses();
}

class ThreeWayMerge {
public:
    ThreeWayMerge(Project& project, Editor& editor, const Path& other, const MergeOptions& options,
                  Progress& progress)
        : project_(project),
          options_(options),
          progress_(progress),
          winner_(options.mode == Mode::Overwrite ? Winner::Theirs : Winner::Ours),
          change_(editor.begin(progress)),
          ours_(project),
          theirs_(other, ours_, progress, {options.classMap}),
          base_(options.base, ours_, progress, classesOfBase(project.info(), options.base)),
          covered_(ours_.scans().size()),
          touched_(covered_.size()) {
        for (std::uint32_t scan = 0; scan < covered_.size(); ++scan)
            covered_[scan] = options.scans.contains(scan) && theirs_.hasScan(scan);
    }

    MergeReport run() {
        countAll();
        pairing_.settle(change_.project(), change_.numbers(), numberingOf(project_.info()),
                        std::ranges::count(covered_, false) == 0, options_.locked);
        report_.renumbered = pairing_.theirs();
        report_.joined = pairing_.joined();
        const Schema schema = takeClasses();
        if (theirs_.isProject()) {
            takeObjects(schema);
            report_.addedRemarks = mergeRemarks(change_, project_.info(), coveredRemarks(base_),
                                                coveredRemarks(theirs_), winner_);
        }
        keepDoubts();
        takeLabels();
        return std::move(report_);
    }

private:
    /// Another set may have other ids for no label.
    Label inOurTerms(Label label, const LabelSet& set) const {
        const bool foreign =
            set.schema().isUnlabelled(classOf(label)) && !ours_.schema().isUnlabelled(classOf(label));
        return foreign ? ours_.schema().deletedLabel() : label;
    }

    LabelTriples countScan(std::uint32_t scan) {
        constexpr std::uint32_t chunk = 1 << 20;
        LabelTriples triples;
        std::vector<Label> ours, base, theirs;
        const std::uint32_t records = ours_.scans()[scan].records;
        for (std::uint32_t index = 0; index < records; index += ours.size()) {
            for (const auto& [set, labels] :
                 {std::pair(&ours_, &ours), {&base_, &base}, {&theirs_, &theirs}}) {
                labels->resize(std::min(chunk, records - index));
                set->read({scan, index}, *labels);
            }
            const auto at = [&](std::size_t place) {
                return LabelTriple{ours[place], base[place], theirs[place]};
            };
            for (std::size_t begin = 0, end = 0; begin < ours.size(); begin = end) {
                while (end < ours.size() && at(end) == at(begin)) ++end;
                triples[{ours[begin], inOurTerms(base[begin], base_), inOurTerms(theirs[begin], theirs_)}] +=
                    static_cast<std::int64_t>(end - begin);
            }
        }
        return triples;
    }

    /// A scan that comes with no label file or field reads as unlabelled, but nobody has deleted its labels.
    bool comesWithoutLabels(std::uint32_t scan, const LabelTriples& triples) {
        const auto isLabel = [&](Label label) { return !ours_.schema().isUnlabelled(classOf(label)); };
        const auto theyLabel = [&](const auto& entry) { return isLabel(entry.first.theirs); };
        const auto baseLabels = [&](const auto& entry) { return isLabel(entry.first.base); };
        if (theirs_.isProject() || std::ranges::any_of(triples, theyLabel) ||
            std::ranges::none_of(triples, baseLabels))
            return false;
        if (!bareScans_) {
            const auto origin = openOrigin(theirs_.path(), originOf(project_).get(), progress_);
            ScanMatcher matcher(ours_.scans(), project_.info().sequence);
            bareScans_.emplace();
            for (std::uint32_t their = 0; origin->hasPoints() && their < origin->scans.size(); ++their) {
                if (!origin->points(progress_).labelled(their))
                    bareScans_->insert(matcher.namedLike(origin->scans[their].name));
            }
        }
        return bareScans_->contains(scan);
    }

    void countAll() {
        std::set<ClassId> theirClasses, baseClasses;
        std::size_t baseless = 0, bare = 0;
        progress_.begin("Comparing", covered_.size());
        for (std::uint32_t scan = 0; scan < covered_.size(); ++scan) {
            progress_.advance(1);
            if (!theirs_.hasScan(scan)) continue;
            const LabelTriples triples = countScan(scan);
            if (comesWithoutLabels(scan, triples)) {
                bare += covered_[scan] ? 1 : 0;
                covered_[scan] = false;
                continue;
            }
            pairing_.addScan(scan, triples, covered_[scan]);
            baseless += covered_[scan] && !base_.hasScan(scan) ? 1 : 0;
            for (const auto& [labels, points] : triples) {
                if (!covered_[scan] || labels.theirs == labels.base) continue;
                theirClasses.insert(classOf(labels.theirs));
                baseClasses.insert(classOf(labels.base));
                touched_[scan] = true;
            }
        }
        report_.warnings = theirs_.warnings(theirClasses);
        for (std::string& warning : base_.classWarnings(baseClasses))
            report_.warnings.push_back(std::move(warning));
        if (bare > 0) {
            report_.warnings.push_back(fmt::format(
                "{}: {} scans that come without labels are left as they are, not taken as deletions.",
                theirs_.path().string(), bare));
        }
        if (baseless > 0) {
            report_.warnings.push_back(
                fmt::format("{} lacks {} of the merged scans, which count as unlabelled in it.",
                            base_.path().string(), baseless));
        }
    }

    Schema takeClasses() {
        report_.renumberedClasses = theirs_.pairedClasses();
        report_.addedClasses = theirs_.addedClasses();
        Schema schema = *change_.project().schema;
        const Schema& base = base_.isProject() ? base_.ownClasses() : project_.info().importedClasses;
        for (ClassInfo& our : schema.classes) {
            const ClassInfo *was = base.find(our.id), *their = theirs_.ownClasses().find(our.id);
            const bool imported = project_.info().importedClasses.find(our.id) != nullptr;
            if (!theirs_.isProject() || !options_.classMap.empty() || !imported || !was || !their) continue;
            our.name = threeWay(our.name, was->name, their->name, winner_);
            our.colour = threeWay(our.colour, was->colour, their->colour, winner_);
            our.group = threeWay(our.group, was->group, their->group, winner_);
            our.countable = threeWay(our.countable, was->countable, their->countable, winner_);
        }
        schema = withAdditions(std::move(schema), report_.addedClasses, theirs_.attributes());
        if (schema != *change_.project().schema) change_.put(entryOf(schema), "took classes or attributes");
        return schema;
    }

    /// A base that is no project keeps no records. The boxes that were read with the source stand for them.
    ObjectTable baseObjects() const {
        ObjectTable table;
        for (ObjectRecord& record : base_.objects({})) table.put(std::move(record));
        if (base_.isProject()) return table;
        for (const auto& [id, our] : change_.project().objects->records()) {
            ObjectRecord read{.id = id, .label = our->label, .keyBoxes = our->keyBoxes};
            std::erase_if(read.keyBoxes, [](const auto& box) { return box.second.byUser; });
            if (!read.keyBoxes.empty()) table.put(std::move(read));
        }
        return table;
    }

    /// Where the record of one of their objects goes. None for one that is here already, or that we deleted.
    std::optional<Label> labelHere(const ObjectRecord& their, const ObjectRecord* was,
                                   const ObjectTable& table) {
        const Tally& points = change_.project().counts->total();
        const auto exists = [&](Label label) { return table.find(label) || points.pointsOf(label) > 0; };
        const auto sameId = table.records().find(their.id);
        if (pairing_.theyHave(their.label)) {
            const Label label = renamed(their.label, pairing_.theirs());
            if (exists(label)) return label;
            // Its points are about to change class. The record follows them, and keeps its id.
            const Label former = was != nullptr ? was->label : ObjectTable::firstLabelOf(their.id);
            if (pairing_.empties(former)) return former;
            if (!pairing_.theyKept(their.label)) return label;
        }
        if (was != nullptr || pairing_.theyKept(their.label)) {
            const Label label = sameId != table.records().end() ? sameId->second->label : their.label;
            return label != 0 && exists(label) ? std::optional(label) : std::nullopt;
        }
        const auto hasItsBoxes = [&](const auto& our) { return our.second->keyBoxes == their.keyBoxes; };
        if (their.keyBoxes.empty() || std::ranges::any_of(table.records(), hasItsBoxes)) return std::nullopt;
        return change_.numbers().keepOrTake(their.label);
    }

    void takeObjects(const Schema& schema) {
        ObjectTable table = *change_.project().objects;
        ObjectTable base = baseObjects();
        const auto take = [&](const ObjectRecord& their, const ObjectRecord* was) {
            const std::optional<Label> label = labelHere(their, was, table);
            if (!label) return;
            // We have changed nothing of an object that is new here.
            const bool isNew = !table.find(*label) && change_.project().counts->total().pointsOf(*label) == 0;
            const ObjectRecord from = was != nullptr && !isNew ? *was : ObjectRecord();
            putRecord(change_, table, project_.info(),
                      threeWay(table.describe(*label), from, their, winner_, covered_, schema));
        };
        for (const ObjectRecord& their : theirs_.objects({})) {
            const auto was = base.records().find(their.id);
            take(their, was == base.records().end() ? nullptr : was->second.get());
            base.remove(their.id);
        }
        for (const auto& [id, was] : base.records()) take({.id = id, .label = was->label}, was.get());
    }

    std::vector<Remark> coveredRemarks(const LabelSet& set) const {
        std::vector<Remark> remarks = set.remarks();
        std::erase_if(remarks, [&](const Remark& remark) { return !covered_[remark.scan]; });
        return remarks;
    }

    void keepDoubts() {
        std::set<DoubtfulJoin> doubts = pairing_.doubts();
        report_.doubtful = doubts.size();
        for (const DoubtfulJoin& doubt : doubtfulJoinsOf(project_, JoinedBy::Merge)) {
            doubts.insert(DoubtfulJoin::of(renamed(doubt.first, pairing_.ours()),
                                           renamed(doubt.second, pairing_.ours()), doubt.scan));
        }
        change_.put(entryOf(doubts, JoinedBy::Merge, project_.info()), "");
    }

    /// Those of the scans in which they changed a label, or that hold an object of ours that is joined to
    /// another.
    std::vector<NodeId> touchedNodes() const {
        std::vector<bool> scans = touched_;
        for (std::uint32_t scan = 0; scan < scans.size(); ++scan) {
            for (const auto& [from, to] : pairing_.ours())
                scans[scan] = scans[scan] || change_.project().counts->ofScan(scan).pointsOf(from) > 0;
        }
        return nodesOfScans(*change_.project().forest, scans);
    }

    void takeLabels() {
        SlotLabels theirsBySlot(project_, theirs_), baseBySlot(project_, base_);
        LabelConflicts conflicts(winner_);
        report_.edit = change_.edit("merge", std::nullopt, touchedNodes(), [&](NodeAccess& node) {
            std::vector<Label> labels = node.labels().labels;
            const std::vector<Label> theirs = theirsBySlot.of(node), base = baseBySlot.of(node);
            LabelConflicts::InNode inNode(conflicts, node.id(), labels.size());
            for (const ScanRun& run : node.labels().runs) {
                for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                    const Label our = labels[slot];
                    labels[slot] = renamed(our, pairing_.ours());
                    if (!touched_[run.scan] || theirs[slot] == base[slot]) continue;
                    const Label was = inOurTerms(base[slot], base_),
                                their = inOurTerms(theirs[slot], theirs_);
                    if (their == was || options_.locked.contains(classOf(our))) continue;
                    const Label taken = renamed(their, pairing_.theirs());
                    labels[slot] = our == was ? taken : inNode.settle(slot, labels[slot], taken);
                }
            }
            inNode.finish();
            return labels;
        });
        conflicts.addTo(report_);
    }

    Project& project_;
    const MergeOptions& options_;
    Progress& progress_;
    Winner winner_;
    ProjectChange change_;
    LabelSet ours_, theirs_, base_;
    /// By scan: whether it is merged, and whether they changed a label in it too.
    std::vector<bool> covered_, touched_;
    std::optional<std::set<std::optional<std::uint32_t>>> bareScans_;
    ObjectPairing pairing_;
    MergeReport report_;
};

}  // namespace

MergeReport mergeThreeWay(Project& project, Editor& editor, const Path& other, const MergeOptions& options,
                          Progress& progress) {
    return ThreeWayMerge(project, editor, other, options, progress).run();
}

}  // namespace stipple

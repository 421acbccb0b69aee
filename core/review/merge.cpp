#include "core/review/merge.h"

#include "core/edit/project_change.h"
#include "core/project/source_labels.h"
#include "core/project/source_link.h"
#include "core/review/compare.h"
#include "core/review/object_pairing.h"
#include "core/review/same_objects.h"
#include "core/review/three_way.h"

namespace stipple {
namespace {

/// The objects that bring points or boxes into the merged scans.
std::set<Label> arrivingObjects(const LabelPairs& merged, const std::vector<ObjectRecord>& records) {
    std::set<Label> arriving;
    for (const auto& [pair, points] : merged) {
        if (instanceOf(pair.second) != 0) arriving.insert(pair.second);
    }
    for (const ObjectRecord& record : records) {
        if (!record.keyBoxes.empty()) arriving.insert(record.label);
    }
    return arriving;
}

void takeClasses(ProjectChange& change, const LabelSet& theirs, MergeReport& report) {
    report.renumberedClasses = theirs.pairedClasses();
    report.addedClasses = theirs.addedClasses();
    const Schema schema = withAdditions(*change.project().schema, report.addedClasses, theirs.attributes());
    if (schema != *change.project().schema) change.put(entryOf(schema), "added classes or attributes");
}

/// A remark with the same text at the same place is the same remark, and is resolved if either side says so.
void takeRemarks(ProjectChange& change, const LabelSet& theirs, const ProjectInfo& info,
                 const ScanWindow& scans, MergeReport& report) {
    constexpr double samePlace = 1e-4;
    const std::vector<Remark>& ours = *change.project().remarks;
    std::uint32_t lastId = ours.empty() ? 0 : ours.back().id;
    for (Remark remark : theirs.remarks()) {
        if (!scans.contains(remark.scan)) continue;
        const auto same = std::ranges::find_if(ours, [&](const Remark& our) {
            return our.scan == remark.scan && our.text == remark.text &&
                   (our.position - remark.position).norm() < samePlace;
        });
        if (same == ours.end()) {
            remark.id = ++lastId;
            change.put(entryOf(remark, info), report.addedRemarks++ == 0 ? "added remarks" : "");
        } else if (remark.resolved && !same->resolved) {
            remark = *same;
            remark.resolved = true;
            change.put(entryOf(remark, info), fmt::format("resolved remark {}", remark.id));
        }
    }
}

/// Each of their objects is the one that its points go to, or ours of the same id that it overlaps, or else a
/// new one, which keeps its id if that is free. Where both have an attribute or a box, the mode says whose
/// stays.
void takeObjects(ProjectChange& change, const std::vector<ObjectRecord>& records, const SameObjects& same,
                 const ProjectInfo& info, const MergeOptions& options, const MergeReport& report) {
    ObjectTable table = *change.project().objects;
    const Tally& points = change.project().counts->total();
    const auto exists = [&](Label label) {
        return label != 0 && (table.find(label) || points.pointsOf(label) > 0);
    };
    bool any = false;
    for (const ObjectRecord& their : records) {
        const auto byId = table.records().find(their.id);
        const Label namesake =
            byId != table.records().end() ? byId->second->label : ObjectTable::firstLabelOf(their.id);
        ObjectRecord merged = their;
        merged.label = renamed(their.label, report.renumbered);
        // The same object under another class, here or there. Its points decide which, and the record follows
        // them.
        if (!exists(merged.label) && exists(namesake) && same.overlap(table.describe(namesake), their))
            merged.label = namesake;
        if (exists(merged.label)) {
            const ObjectRecord ours = table.describe(merged.label);
            if (options.mode == Mode::NoOverwrite) merged = ours;
            merged.absorb(options.mode == Mode::NoOverwrite ? their : ours);
            merged.id = ours.id;
        } else if (exists(namesake)) {
            merged.id = table.newIdFor(merged.label);
        } else if (byId != table.records().end()) {
            // It was deleted here.
            if (options.mode != Mode::Overwrite) continue;
        }
        if (merged == table.describe(merged.label)) continue;
        change.put(entryOf(merged, info), std::exchange(any, true) ? "" : "took boxes and attributes");
        table.put(std::move(merged));
    }
}

/// Once the source's own newer labels are all taken in, an export onto it undoes nobody's work.
void noteSourceMerged(const Project& project, const LabelSet& theirs, const ScanWindow& scans,
                      Progress& progress) {
    const Path& source = project.info().source;
    std::error_code missing;
    if (!equivalent(theirs.path(), source, missing) && !equivalent(theirs.path(), source / "labels", missing))
        return;
    std::vector<std::string> harmless;
    const std::unique_ptr<Source> linked = openLinkedSource(project, progress, harmless);
    std::vector<std::uint32_t> merged;
    for (std::uint32_t scan = 0; scan < theirs.scans().size(); ++scan) {
        if (scans.contains(scan) && theirs.hasScan(scan)) merged.push_back(scan);
    }
    KnownLabels(project.home()).add(KnownLabels::How::Merged, *linked, merged, progress);
}

}  // namespace

std::uint64_t MergeReport::conflictingPoints() const {
    std::uint64_t sum = 0;
    for (const auto& [classes, points] : conflicts) sum += points;
    return sum;
}

MergeReport mergeLabels(Project& project, Editor& editor, const Path& other, const MergeOptions& options,
                        Progress& progress) {
    if (options.mode == Mode::Delete) fail("a merge's mode is overwrite, no-overwrite or update");
    if (options.scans.last != ScanWindow().last) requireScan(project, options.scans.last);
    if (!options.base.empty()) return mergeThreeWay(project, editor, other, options, progress);
    ProjectChange change = editor.begin(progress);
    LabelSet ours(project);
    LabelSet theirs(other, ours, progress, {options.classMap});
    const LabelPairs merged = countPairs(ours, theirs, options.scans, progress);
    const bool whole = options.scans.covers(0, static_cast<std::uint32_t>(ours.scans().size() - 1));

    MergeReport report{.warnings = theirs.warnings(secondClassesOf(merged))};
    const Relabeller rule({.mode = options.mode}, options.locked, ours.schema(), *change.project().counts);
    bool takesAll = true;
    const LabelPairs everywhere = whole ? merged : countPairs(ours, theirs, {}, progress);
    const SameObjects same(change.project(), numberingOf(project.info()), everywhere, theirs.objects({}),
                           theirs.isProject());
    std::vector<ObjectRecord> records = theirs.objects(options.scans);
    const std::set<Label> arriving = arrivingObjects(merged, records);
    std::erase_if(records, [&](const ObjectRecord& record) { return !arriving.contains(record.label); });
    report.renumbered = same.renumber(arriving, change.numbers());
    for (const auto& [pair, points] : merged) {
        const auto classes = std::pair(classOf(pair.first), classOf(pair.second));
        if (theirs.schema().isUnlabelled(classes.second)) continue;
        takesAll = takesAll && (pair.first == pair.second || rule.admits(pair.first));
        if (!ours.schema().isUnlabelled(classes.first) && classes.first != classes.second)
            report.conflicts[classes] += points;
    }
    takeClasses(change, theirs, report);
    takeObjects(change, records, same, project.info(), options, report);
    takeRemarks(change, theirs, project.info(), options.scans, report);

    const PointQuery query = queryInPlay(project, {.window = options.scans});
    SlotLabels theirsBySlot(project, theirs);
    const auto losers = std::make_shared<RivalLabels>(true);
    report.edit = change.edit("merge", std::nullopt, query.nodes, [&](NodeAccess& node) {
        std::vector<Label> labels = node.labels().labels;
        const std::vector<Label> incoming = theirsBySlot.of(node);
        std::vector<Label> lost;
        for (const std::uint32_t slot : query.slotsIn(node)) {
            if (theirs.schema().isUnlabelled(classOf(incoming[slot]))) continue;
            Label loser = renamed(incoming[slot], report.renumbered);
            if (rule.admits(labels[slot])) std::swap(labels[slot], loser);
            if (classOf(loser) == classOf(labels[slot]) ||
                ours.schema().isUnlabelled(classOf(node.labels().labels[slot])))
                continue;
            lost.resize(labels.size(), RivalLabels::none);
            lost[slot] = loser;
        }
        if (!lost.empty()) losers->put(node.id(), lost);
        return labels;
    });
    if (!report.conflicts.empty()) report.losers = losers;
    try {
        if (takesAll) noteSourceMerged(project, theirs, options.scans, progress);
    } catch (const Error& error) {
        report.warnings.push_back(
            fmt::format("An export onto the source may need --force: {}", error.what()));
    }
    return report;
}

}  // namespace stipple

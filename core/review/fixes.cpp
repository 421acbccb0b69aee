#include "core/review/fixes.h"

#include <algorithm>

#include "core/edit/project_change.h"
#include "core/review/unlabelled_rest.h"
#include "core/store/properties.h"

namespace stipple {
namespace {

using Kind = Finding::Kind;

/// A speck inside an object joins that object.
Label labelRound(const Project& project, const Finding& speck, Progress& progress) {
    const Play near{.window = {speck.firstScan, speck.lastScan},
                    .clip = grown(speck.bounds, touchingDistance(project))};
    const PointQuery query = withLabels(queryInPlay(project, near),
                                        [&](Label label) { return classOf(label) == classOf(speck.other); });
    Tally tally;
    std::mutex mutex;
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        const std::lock_guard lock(mutex);
        for (const std::uint32_t slot : members) tally.add(node.labels().labels[slot], 1);
    });
    return tally.entries().empty()
               ? speck.other
               : std::ranges::max_element(tally.entries(), {}, &Tally::Entry::points)->label;
}

Selection restOf(const Project& project, const Finding& finding) {
    const bool inFirst = project.counts()->ofScan(finding.firstScan).pointsOf(finding.label) > 0;
    const RestProbe probe{finding.label, inFirst ? finding.firstScan : finding.lastScan,
                          inFirst ? finding.lastScan : finding.firstScan, finding.bounds};
    const std::vector<NodeId> nodes =
        queryInPlay(project, {.window = {finding.firstScan, finding.lastScan}}).nodes;
    return findUnlabelledRests(project, nodes, {&probe, 1}, touchingDistance(project)).front().points;
}

}  // namespace

std::string fixFor(const Finding& finding, const Schema& schema) {
    if (finding.kind == Kind::Speck) return "makes it " + schema.describe(classOf(finding.other)).name;
    if (finding.kind == Kind::PartlyLabelled) return "labels the rest";
    return finding.kind == Kind::DoubtfulJoin ? "joins them" : "";
}

EditResult fixFinding(Editor& editor, const Workspace& workspace, const Finding& finding,
                      Progress& progress) {
    const Project& project = editor.project();
    const Workspace everywhere{.locked = workspace.locked};
    if (finding.kind == Kind::DoubtfulJoin)
        return editor.relabel(everywhere, Relabelling::mergeObjects({finding.other}, finding.label),
                              progress);
    if (finding.kind == Kind::PartlyLabelled) {
        return editor.label(everywhere, std::make_shared<const Selection>(restOf(project, finding)),
                            {.mode = Mode::NoOverwrite, .target = finding.label}, "fix", progress);
    }
    if (finding.kind != Kind::Speck) fail("there is no plain fix for this: {}", finding.message);
    const auto speck = [&] {
        return queryInPlay(project,
                           {.window = {finding.firstScan, finding.lastScan}, .clip = finding.bounds});
    };
    return editor.label(
        everywhere, speck,
        {.target = labelRound(project, finding, progress), .from = LabelMatch{classOf(finding.label)}}, "fix",
        progress);
}

EditResult ignoreFinding(Editor& editor, const Finding& finding, Progress& progress) {
    ProjectChange change = editor.begin(progress);
    change.put({property::settingPrefix + ignoringSettingOf(editor.project(), finding), "ignored"},
               finding.message);
    return change.edit("ignore");
}

}  // namespace stipple

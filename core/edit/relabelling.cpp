#include "core/edit/relabelling.h"

#include <algorithm>

namespace stipple {
namespace {

LabelMatch objectMatch(Label object) {
    return {classOf(object), instanceOf(object)};
}

}  // namespace

Relabelling Relabelling::changeClass(const LabelMatch& from, ClassId to) {
    return {.tool = from.instance ? "change class" : "remap class", .from = {from}, .toClass = to};
}

Relabelling Relabelling::mergeObjects(const std::vector<Label>& objects, Label into) {
    Relabelling merge{.tool = "merge objects", .toClass = classOf(into), .toInstance = instanceOf(into)};
    std::ranges::transform(objects, std::back_inserter(merge.from), objectMatch);
    return merge;
}

Relabelling Relabelling::splitAtScan(Label object, std::uint32_t scan) {
    return {.tool = "split object",
            .from = {objectMatch(object)},
            .toClass = classOf(object),
            .scans = {.first = scan}};
}

Relabelling Relabelling::deleteObject(Label object) {
    return {.tool = "delete object", .from = {objectMatch(object)}};
}

std::map<Label, Label> mappingOf(const Relabelling& relabelling, const Project::Snapshot& project,
                                 InstanceNumbers& numbers) {
    const Schema& schema = *project.schema;
    const bool wholeSequence =
        relabelling.scans.covers(0, static_cast<std::uint32_t>(project.counts->scans() - 1));
    const auto newLabelOf = [&](Label label) {
        if (!relabelling.toClass) return schema.deletedLabel();
        const ClassId to = *relabelling.toClass;
        if (relabelling.toInstance) return makeLabel(to, *relabelling.toInstance);
        if (instanceOf(label) == 0 || schema.isUnlabelled(to)) return makeLabel(to);
        const Label same = makeLabel(to, instanceOf(label));
        return same == label && wholeSequence ? label : numbers.keepOrTake(same);
    };

    std::map<Label, Label> mapping;
    for (const Label label : std::set(numbers.inUse())) {
        const auto matches = [&](const LabelMatch& match) { return match.matches(label); };
        if (std::ranges::any_of(relabelling.from, matches)) mapping[label] = newLabelOf(label);
    }
    return mapping;
}

}  // namespace stipple

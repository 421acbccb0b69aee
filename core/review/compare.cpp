#include "core/review/compare.h"

#include <algorithm>

namespace stipple {
namespace {

void scoreClasses(Comparison& comparison, const Schema& schema) {
    std::map<ClassId, double> either;
    for (const auto& [truth, row] : comparison.confusion) {
        if (schema.isUnlabelled(truth)) continue;
        comparison.iou[truth] = row.contains(truth) ? static_cast<double>(row.at(truth)) : 0;
        for (const auto& [other, points] : row) {
            either[truth] += static_cast<double>(points);
            if (other != truth) either[other] += static_cast<double>(points);
        }
    }
    for (auto& [id, iou] : comparison.iou) {
        iou /= either[id];
        comparison.meanIou = comparison.meanIou.value_or(0) + iou;
    }
    if (comparison.meanIou) *comparison.meanIou /= static_cast<double>(comparison.iou.size());
}

/// For each true object t, the sum over the other's objects s of |s and t| * IoU(s, t), over |t|; then the
/// mean. The classes of s and t need not agree.
std::optional<double> scoreAssociation(const LabelPairs& pairs, const Schema& schema) {
    std::map<Label, double> truthSizes;
    std::map<Label, double> otherSizes;
    for (const auto& [pair, points] : pairs) {
        if (schema.isUnlabelled(classOf(pair.first))) continue;
        if (instanceOf(pair.first) != 0) truthSizes[pair.first] += static_cast<double>(points);
        if (instanceOf(pair.second) != 0) otherSizes[pair.second] += static_cast<double>(points);
    }
    if (truthSizes.empty()) return std::nullopt;
    double sum = 0;
    for (const auto& [pair, points] : pairs) {
        if (!truthSizes.contains(pair.first) || !otherSizes.contains(pair.second)) continue;
        const auto shared = static_cast<double>(points);
        sum += shared * shared / (truthSizes[pair.first] + otherSizes[pair.second] - shared) /
               truthSizes[pair.first];
    }
    return sum / static_cast<double>(truthSizes.size());
}

}  // namespace

LabelPairs countPairs(LabelSet& first, LabelSet& second, const ScanWindow& scans, Progress& progress) {
    constexpr std::uint32_t chunk = 1 << 20;
    LabelPairs pairs;
    std::vector<Label> ours;
    std::vector<Label> theirs;
    progress.begin("Comparing", first.scans().size());
    for (std::uint32_t scan = 0; scan < first.scans().size(); ++scan) {
        const std::uint32_t records = scans.contains(scan) && first.hasScan(scan) && second.hasScan(scan)
                                          ? first.scans()[scan].records
                                          : 0;
        for (std::uint32_t index = 0; index < records; index += ours.size()) {
            ours.resize(std::min(chunk, records - index));
            theirs.resize(ours.size());
            first.read({scan, index}, ours);
            second.read({scan, index}, theirs);
            for (std::size_t begin = 0, end = 0; begin < ours.size(); begin = end) {
                while (end < ours.size() && ours[end] == ours[begin] && theirs[end] == theirs[begin]) ++end;
                pairs[{ours[begin], theirs[begin]}] += end - begin;
            }
        }
        progress.advance(1);
    }
    return pairs;
}

std::set<ClassId> secondClassesOf(const LabelPairs& pairs) {
    std::set<ClassId> classes;
    for (const auto& [pair, points] : pairs) classes.insert(classOf(pair.second));
    return classes;
}

Comparison scorePairs(const LabelPairs& truthAndOther, const Schema& truthSchema) {
    Comparison comparison{.classes = truthSchema};
    for (const auto& [pair, points] : truthAndOther) {
        comparison.points += points;
        comparison.confusion[classOf(pair.first)][classOf(pair.second)] += points;
        if (classOf(pair.first) != classOf(pair.second)) comparison.differing += points;
    }
    scoreClasses(comparison, truthSchema);
    comparison.association = scoreAssociation(truthAndOther, truthSchema);
    if (comparison.association) comparison.lstq = std::sqrt(*comparison.meanIou * *comparison.association);
    return comparison;
}

Comparison compare(LabelSet& reference, LabelSet& other, Progress& progress, TruthSide truth) {
    const LabelPairs pairs = countPairs(reference, other, {}, progress);
    LabelPairs swapped;
    for (const auto& [pair, points] : pairs) swapped[{pair.second, pair.first}] = points;
    Comparison comparison = truth == TruthSide::Reference ? scorePairs(pairs, reference.schema())
                                                          : scorePairs(swapped, other.schema());
    for (std::uint32_t scan = 0; scan < reference.scans().size() && truth == TruthSide::Reference; ++scan)
        comparison.absentScans += other.hasScan(scan) ? 0 : 1;
    comparison.warnings = reference.warnings({});
    std::ranges::move(other.warnings(secondClassesOf(pairs)), std::back_inserter(comparison.warnings));
    return comparison;
}

Comparison compare(const Path& truth, const Path& other, const Path& classMap, Progress& progress) {
    // Label files say nothing of their classes, so the side that has points is the reference.
    if (holdsLabelsAlone(truth) && !holdsLabelsAlone(other)) {
        LabelSet reference(other, progress, classMap);
        LabelSet truthLabels(truth, reference, progress);
        return compare(reference, truthLabels, progress, TruthSide::Other);
    }
    LabelSet reference(truth, progress);
    LabelSet otherLabels(other, reference, progress, {classMap});
    return compare(reference, otherLabels, progress);
}

}  // namespace stipple

#include "core/review/objects.h"

#include <algorithm>
#include <mutex>

#include "core/model/object_table.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {

std::vector<ObjectInfo> listObjects(const LabelCounts& counts) {
    return listObjects(counts, {});
}

std::vector<ObjectInfo> listObjects(const LabelCounts& counts, const ObjectTable& table) {
    std::vector<ObjectInfo> objects;
    for (const auto& [label, points] : counts.total().entries()) {
        if (instanceOf(label) != 0) objects.push_back({label, points, UINT32_MAX, 0});
    }
    for (std::uint32_t scan = 0; scan < counts.scans(); ++scan) {
        for (const Tally::Entry& entry : counts.ofScan(scan).entries()) {
            if (instanceOf(entry.label) == 0) continue;
            ObjectInfo& object = *std::ranges::lower_bound(objects, entry.label, {}, &ObjectInfo::label);
            object.firstScan = std::min(object.firstScan, scan);
            object.lastScan = scan;
        }
    }
    for (const auto& [id, object] : table.records()) {
        if (!object->keyBoxes.empty() && counts.total().pointsOf(object->label) == 0)
            objects.push_back(
                {object->label, 0, object->keyBoxes.begin()->first, object->keyBoxes.rbegin()->first});
    }
    std::ranges::sort(
        objects, {}, [](const ObjectInfo& object) { return std::pair(classOf(object.label), object.label); });
    return objects;
}

LabelledShare labelledShare(const Tally& tally, const Schema& schema) {
    LabelledShare share;
    for (const auto& [label, points] : tally.entries()) {
        share.points += points;
        if (!schema.isUnlabelled(classOf(label))) share.labelled += points;
    }
    return share;
}

Box boundsOf(const Project& project, const LabelMatch& match, const ScanWindow& scans, Progress& progress) {
    const PointQuery query =
        queryLabels(project, {.window = scans}, [&](Label label) { return match.matches(label); });
    Box bounds;
    std::mutex mutex;
    progress.begin("Finding the object", query.nodes.size());
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        Box own;
        for (const std::uint32_t slot : members) own.extend(node.geometry().position(slot));
        const std::lock_guard lock(mutex);
        bounds.extend(own);
    });
    const auto object =
        project.snapshot().objects->find(makeLabel(match.classId, match.instance.value_or(0)));
    if (!bounds.empty() || !object) return bounds;
    const auto key = object->keyBoxes.lower_bound(scans.first);
    if (key == object->keyBoxes.end() || key->first > scans.last) return bounds;
    return (project.info().scans[key->first].pose * key->second.box).bounds();
}

}  // namespace stipple

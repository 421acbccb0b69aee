#include "core/view/framing.h"

namespace stipple {

std::vector<Box> boxesToFit(const Forest& forest, const Play& play) {
    std::vector<Box> boxes;
    for (const auto& segment : forest.segments) {
        const Segment::Header& header = segment->header;
        if (segment->nodes.empty() || play.window.countWithin(header.firstScan, header.lastScan) == 0)
            continue;
        Box box = header.bounds;
        const double slack = (header.height.high - header.height.low) / 2;
        box.min.z = std::max(box.min.z, header.height.low - slack);
        box.max.z = std::min(box.max.z, header.height.high + slack);
        boxes.push_back(box.intersection(play.box().value_or(box)));
    }
    return boxes;
}

Box crowdedPart(const Forest& forest, double share) {
    std::vector<const Node*> leaves;
    double points = 0;
    for (const auto& segment : forest.segments) {
        for (const Node& node : segment->nodes) {
            if (node.children == 0) points += leaves.emplace_back(&node)->points;
        }
    }
    const auto limit = [&](auto placeOfLeaf) {
        std::ranges::sort(leaves, {}, placeOfLeaf);
        double passed = 0;
        return placeOfLeaf(*std::ranges::find_if(
            leaves, [&](const Node* leaf) { return (passed += leaf->points) >= share * points; }));
    };
    Box box;
    for (int axis = 0; axis < 3 && !leaves.empty(); ++axis) {
        box.min[axis] = limit([axis](const Node* leaf) { return leaf->bounds.min[axis]; });
        box.max[axis] = -limit([axis](const Node* leaf) { return -leaf->bounds.max[axis]; });
    }
    return box;
}

double sensorReach(const Forest& forest, std::span<const Scan> scans) {
    double reach = 0;
    for (const auto& segment : forest.segments) {
        if (segment->nodes.empty()) continue;
        const Segment::Header& header = segment->header;
        Box path;
        for (std::uint32_t scan = header.firstScan; scan <= header.lastScan; ++scan)
            path.extend(scans[scan].pose.origin());
        for (int axis = 0; axis < 3; ++axis) {
            reach = std::max(
                {reach, header.bounds.max[axis] - path.max[axis], path.min[axis] - header.bounds.min[axis]});
        }
    }
    return reach;
}

}  // namespace stipple

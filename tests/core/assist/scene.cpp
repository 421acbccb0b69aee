#include "tests/core/assist/scene.h"

#include <sstream>

#include "core/assist/proposal.h"
#include "core/sample/lidar.h"
#include "core/sample/street.h"
#include "core/script/script.h"
#include "core/store/store.h"

namespace stipple::test {

Records groundOf(Random& random, double reach, const std::function<double(double x, double y)>& height) {
    Records records(static_cast<std::size_t>(4 * reach * reach / (0.15 * 0.15)));
    for (Record& record : records) {
        const Vec3 place = random.within(reach);
        record = {{place.x, place.y, (height ? height(place.x, place.y) : 0) + random.between(-0.015, 0.015)},
                  road};
    }
    return records;
}

Records block(Random& random, const Box& box, Label label, double spacing) {
    Records records;
    const Vec3 size = box.size();
    for (const auto& [axis, level] :
         {std::pair{0, box.min.x}, {0, box.max.x}, {1, box.min.y}, {1, box.max.y}, {2, box.max.z}}) {
        const double area = size.x * size.y * size.z / size[axis];
        for (int point = 0; point < area / (spacing * spacing); ++point) {
            Vec3 position;
            for (int other = 0; other < 3; ++other)
                position[other] = random.between(box.min[other], box.max[other]);
            position[axis] = level;
            records.push_back({position + random.within(0.01), label});
        }
    }
    return records;
}

Records carAt(Random& random, const Vec3& centre, Label label) {
    std::vector<Records> parts{
        block(random, {centre + Vec3{-2.1, -0.9, 0.3}, centre + Vec3{2.1, 0.9, 0.9}}, label),
        block(random, {centre + Vec3{-1.2, -0.8, 0.9}, centre + Vec3{0.9, 0.8, 1.4}}, label)};
    for (const double x : {-1.3, 1.3}) {
        for (const double y : {-0.8, 0.8})
            parts.push_back(
                block(random, {centre + Vec3{x - 0.2, y - 0.1, 0.07}, centre + Vec3{x + 0.2, y + 0.1, 0.3}},
                      label));
    }
    return joined(parts);
}

Scene::Scene(std::size_t scans, const std::function<Records(Random&, int scan)>& recordsOf, bool sequence,
             const Budgets& budgets)
    : sequence_(sequence) {
    Random random(scans);
    for (std::size_t scan = 0; scan < scans; ++scan)
        scans_.push_back(recordsOf(random, static_cast<int>(scan)));
    import(budgets);
}

Scene::Scene(int scans) {
    for (int scan = 0; scan < scans; ++scan) {
        const Sweep sweep = simulateSweep(0.1 * scan, 64, 1024);
        const Pose pose = sensorPose(0.1 * scan);
        Records& records = scans_.emplace_back();
        for (std::size_t place = 0; place < sweep.points.size(); ++place) {
            const auto& point = sweep.points[place];
            records.push_back({pose * Vec3{point[0], point[1], point[2]}, sweep.labels[place]});
        }
    }
    import({});
}

void Scene::import(const Budgets& budgets) {
    MemorySource source;
    for (Records records : scans_) {
        std::vector<Label>& labels = truth_.emplace_back();
        for (Record& record : records) labels.push_back(std::exchange(record.label, 0));
        source.addScan(std::move(records));
    }
    source.info().sequence = sequence_;
    source.info().schema.classes.push_back({15, "motorcycle"});
    source.info().schema.classes.push_back({20, "other-vehicle"});
    project_.emplace(source, budgets);
}

PointId Scene::pointOf(Label label, std::uint32_t scan, const Vec3& position) const {
    const auto nearest = std::ranges::min_element(scans_[scan], {}, [&](const Record& record) {
        return record.label == label ? (record.position - position).norm() : infinity;
    });
    return {scan, static_cast<std::uint32_t>(nearest - scans_[scan].begin())};
}

PointId Scene::pointOf(Label label, std::uint32_t scan) const {
    Box bounds;
    for (const Record& record : scans_[scan]) {
        if (record.label == label) bounds.extend(record.position);
    }
    return pointOf(label, scan, bounds.centre());
}

std::string Scene::run(const std::string& lines) const {
    std::istringstream in(lines);
    std::ostringstream out;
    Progress progress;
    runScript(project(), in, out, progress);
    return out.str();
}

void Scene::reveal(std::uint32_t scan, const std::function<bool(const Record&)>& keep) const {
    Progress progress;
    const Samples samples = gather(project(), queryInPlay(project(), {.window = {scan, scan}}), progress);
    std::map<NodeId, std::vector<std::uint32_t>> indices;
    std::vector<std::optional<Label>> labels;
    for (const Sample& sample : samples) {
        if (!indices.contains(sample.node))
            indices[sample.node] = project().store().reader().indices(sample.node);
        const Record& record = scans_[scan][indices[sample.node][sample.slot]];
        labels.push_back(!keep || keep(record) ? std::optional(record.label) : std::nullopt);
    }
    Proposal proposal;
    proposal.add(samples, labels);
    Editor editor(project());
    proposal.apply(editor, {}, Mode::Overwrite, "truth", progress);
}

double Scene::iou(ClassId given, const std::function<bool(Label)>& wanted) const {
    const AllLabels labels = labelsOf(project());
    double both = 0;
    double either = 0;
    for (std::size_t scan = 0; scan < labels.size(); ++scan) {
        for (std::size_t index = 0; index < labels[scan].size(); ++index) {
            both += classOf(labels[scan][index]) == given && wanted(truth_[scan][index]);
            either += classOf(labels[scan][index]) == given || wanted(truth_[scan][index]);
        }
    }
    return both / either;
}

double Scene::iou(ClassId given, Label wanted) const {
    return iou(given, [wanted](Label label) { return label == wanted; });
}

std::size_t Scene::countOf(ClassId given, Label truly) const {
    const AllLabels labels = labelsOf(project());
    std::size_t count = 0;
    for (std::size_t scan = 0; scan < labels.size(); ++scan) {
        for (std::size_t index = 0; index < labels[scan].size(); ++index)
            count += classOf(labels[scan][index]) == given && truth_[scan][index] == truly;
    }
    return count;
}

std::string toJson(PointId point) {
    return fmt::format(R"({{"scan":{},"index":{}}})", point.scan, point.index);
}

}  // namespace stipple::test

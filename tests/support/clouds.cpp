#include "tests/support/clouds.h"

#include "core/project/indexer.h"
#include "core/project/project_labels.h"

namespace stipple::test {
namespace {

template <typename Value>
std::string_view bytesOf(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

Vec3 randomPosition(Random& random, const std::vector<Record>& earlier) {
    const double kind = random.between(0, 1);
    if (kind < 0.01) return {std::nan(""), 1, 2};
    if (kind < 0.02) return {};
    if (kind < 0.12 && !earlier.empty())
        return earlier[random.below(std::min<std::size_t>(earlier.size(), 5))].position;
    if (kind < 0.3) return {random.between(-20, 20), random.between(-20, 20), -1.75};
    if (kind < 0.9)
        return Vec3{4.0 * random.below(3), 3.0 * random.below(2), 0.5} +
               random.within(kind < 0.6 ? 0.4 : 0.02);
    return random.within(20);
}

}  // namespace

MemorySource::MemorySource() {
    info_.sequence = true;
    info_.schema = {.name = "test",
                    .classes = {{0, "unlabelled", 0x808080},
                                {10, "car", 0x2060e0, "vehicle", true},
                                {40, "road", 0xc040c0},
                                {50, "building", 0x20c080}},
                    .initialClass = 10};
}

void MemorySource::addScan(std::vector<Record> records, const Pose& pose) {
    info_.scans.push_back({.name = fmt::format("{:06}.bin", records_.size()),
                           .records = static_cast<std::uint32_t>(records.size()),
                           .pose = pose});
    for (std::uint32_t index = 0; index < records.size(); ++index) records[index].index = index;
    records_.push_back(std::move(records));
}

void MemorySource::read(std::size_t scan, const RecordSink& sink) const {
    for (std::span<const Record> rest = records_[scan]; !rest.empty();) {
        const std::size_t count = std::min<std::size_t>(rest.size(), 700);
        sink(rest.first(count));
        rest = rest.subspan(count);
    }
}

void MemorySource::writeSequence(const Path& folder, std::size_t except) const {
    std::string poses;
    for (std::size_t scan = 0; scan < records_.size(); ++scan) {
        for (const double value : info_.scans[scan].pose.rows) poses += fmt::format("{} ", value);
        poses += '\n';
        if (scan == except) continue;
        std::vector<float> floats;
        std::vector<Label> labels;
        for (const Record& record : records_[scan]) {
            for (int axis = 0; axis < 3; ++axis) floats.push_back(static_cast<float>(record.position[axis]));
            floats.push_back(record.intensity);
            labels.push_back(record.label);
        }
        writeFile(folder / fmt::format("velodyne/{:06}.bin", scan), bytesOf(floats));
        writeFile(folder / fmt::format("labels/{:06}.label", scan), bytesOf(labels));
    }
    writeFile(folder / "poses.txt", poses);
}

Label randomLabel(Random& random) {
    constexpr std::array<ClassId, 4> classes{0, 10, 40, 50};
    const ClassId classId = classes[random.below(classes.size())];
    return makeLabel(classId, classId == 0 ? 0 : random.below(3));
}

MemorySource randomDrive(Random& random, const Vec3& centre, std::size_t scans, std::size_t recordsEach) {
    MemorySource source;
    for (std::size_t scan = 0; scan < scans; ++scan) {
        std::vector<Record> records;
        Label label = 0;
        while (records.size() < recordsEach) {
            if (random.chance(0.2)) label = randomLabel(random);
            records.push_back({.position = randomPosition(random, records),
                               .label = label,
                               .intensity = static_cast<float>(random.between(0, 1))});
        }
        const double yaw = random.between(-0.2, 0.2);
        const Vec3 origin = centre + Vec3{0.5 * static_cast<double>(scan), 0, 0};
        source.addScan(records, {{std::cos(yaw), -std::sin(yaw), 0, origin.x, std::sin(yaw), std::cos(yaw), 0,
                                  origin.y, 0, 0, 1, origin.z}});
    }
    return source;
}

std::vector<Record> clump(const Vec3& centre, std::size_t count, Label label, double side) {
    Random random(count);
    std::vector<Record> records;
    while (records.size() < count)
        records.push_back({.position = centre + random.within(side / 2), .label = label});
    return records;
}

std::vector<Record> sheet(const Vec3& low, const Vec3& high, Label label) {
    constexpr double spacing = 0.05;
    std::vector<Record> records;
    for (int row = 0; low.y + row * spacing < high.y; ++row) {
        for (int column = 0; low.x + column * spacing < high.x; ++column)
            records.push_back({.position = low + Vec3{column * spacing, row * spacing, 0}, .label = label});
    }
    return records;
}

std::vector<Record> joined(const std::vector<std::vector<Record>>& parts) {
    std::vector<Record> records;
    for (const std::vector<Record>& part : parts) records.insert(records.end(), part.begin(), part.end());
    return records;
}

TestProject::TestProject(const Source& source, const Budgets& budgets) {
    Project::create(folder_ / "project", projectInfoFor(source), source.info().frame);
    project_ = std::make_unique<Project>(folder_ / "project", Access::ReadWrite, budgets);
    Progress progress;
    indexRemainingScans(source, *project_, progress);
}

void TestProject::reopen() {
    const Budgets budgets = project_->budgets();
    project_.reset();
    project_ = std::make_unique<Project>(folder_ / "project", Access::ReadWrite, budgets);
}

AllLabels labelsOf(const Project& project) {
    ProjectLabels feed(project);
    AllLabels labels;
    for (const Scan& scan : project.info().scans) {
        const auto number = static_cast<std::uint32_t>(labels.size());
        feed.read({number, 0}, labels.emplace_back(scan.records));
    }
    return labels;
}

AllLabels labelsOf(const MemorySource& source) {
    AllLabels labels(source.info().scans.size());
    for (std::size_t scan = 0; scan < labels.size(); ++scan) {
        for (const Record& record : source.records(scan)) labels[scan].push_back(record.label);
    }
    return labels;
}

}  // namespace stipple::test

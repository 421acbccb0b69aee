#include "tests/core/io/io_support.h"

#include "core/io/table/layout.h"

namespace stipple::test {
namespace {

class FixedFeed final : public LabelFeed {
public:
    explicit FixedFeed(const Labels& labels) : labels_(labels) {}

    void read(PointId first, std::span<Label> labels) override {
        const std::vector<Label>& scan = labels_.at(first.scan);
        if (first.index + labels.size() > scan.size()) fail("the feed ran out");
        std::copy_n(scan.begin() + first.index, labels.size(), labels.begin());
    }

private:
    const Labels& labels_;
};

}  // namespace

std::unique_ptr<Source> open(const Path& path, const SourceOptions& options) {
    Progress progress;
    return openSource(path, options, progress);
}

std::string refusal(const Path& path, const SourceOptions& options) {
    return errorOf([&] { labelsOf(*open(path, options)); });
}

std::vector<Record> recordsOf(const Source& source, std::size_t scan) {
    std::vector<Record> all;
    source.read(scan, [&](std::span<const Record> records) {
        all.insert(all.end(), records.begin(), records.end());
    });
    return all;
}

std::vector<Vec3> positionsOf(const Source& source, std::size_t scan) {
    std::vector<Vec3> positions;
    for (const Record& record : recordsOf(source, scan)) positions.push_back(record.position);
    return positions;
}

Labels labelsOf(const Source& source) {
    Labels labels(source.info().scans.size());
    for (std::size_t scan = 0; scan < labels.size(); ++scan) {
        for (const Record& record : recordsOf(source, scan)) labels[scan].push_back(record.label);
    }
    return labels;
}

std::vector<std::string> exportTo(const Path& out, const Source& source, const Labels& labels,
                                  const ExportOptions& options) {
    Progress progress;
    FixedFeed feed(labels);
    return exportLabels(source, feed, source.info().schema, out, options, progress);
}

std::string joined(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + '\n';
    return text;
}

std::string warningsOf(const Path& path, const SourceOptions& options) {
    return joined(open(path, options)->info().warnings);
}

LasFile::Record LasFile::extraField(const std::string& name, std::optional<std::uint64_t> noData) {
    std::string descriptor(192, '\0');
    descriptor[2] = 3;
    descriptor[3] = noData ? 1 : 0;
    name.copy(&descriptor[4], 32);
    store(&descriptor[40], noData.value_or(0));
    return {"LASF_Spec", 4, descriptor};
}

std::string LasFile::bytes() const {
    const auto framed = [](const Record& record, std::size_t headSize) {
        std::string head(headSize, '\0');
        record.user.copy(&head[2], 16);
        store(&head[18], record.id);
        store<std::uint16_t>(&head[20], record.content.size());
        return head + record.content;
    };
    std::string file = "LASF" + std::string(timeOffset ? 389 : 371, '\0');
    store<std::uint16_t>(&file[6], timeOffset ? 81 : 17);
    store(&file[24], std::array<char, 2>{1, static_cast<char>(timeOffset ? 5 : 4)});
    if (timeOffset) store(&file[391], *timeOffset);
    store<std::uint16_t>(&file[94], file.size());
    for (const Record& record : vlrs) file += framed(record, 54);
    store<std::uint32_t>(&file[96], file.size());
    store<std::uint32_t>(&file[100], vlrs.size());
    file[104] = 6;
    store<std::uint16_t>(&file[105], 30 + extraBytes.size());
    store(&file[131], Vec3{0.01, 0.01, 0.01});
    const Box box = boundsOf(points);
    store(&file[179], std::array{box.max.x, box.min.x, box.max.y, box.min.y, box.max.z, box.min.z});
    store<std::uint64_t>(&file[247], points.size());
    for (const Vec3& point : points) {
        std::string record(30, '\0');
        for (int axis = 0; axis < 3; ++axis)
            store<std::int32_t>(&record[4L * axis], std::lround(point[axis] * 100));
        record[16] = 2;
        store(&record[22], 0.5);
        file += record + extraBytes;
    }
    store<std::uint64_t>(&file[235], evlrs.empty() ? 0 : file.size());
    store<std::uint32_t>(&file[243], evlrs.size());
    for (const Record& record : evlrs) file += framed(record, 60);
    return file;
}

std::vector<double> fieldOf(const Source& source, const std::string& name, std::size_t scan) {
    std::vector<double> all;
    source.readField(scan, name, [&](std::span<const double> values) {
        all.insert(all.end(), values.begin(), values.end());
    });
    return all;
}

}  // namespace stipple::test

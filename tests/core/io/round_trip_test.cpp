// Seeded clouds in every format, written here byte by byte, edited, exported and read again.

#include <fmt/format.h>
#include <pcl/PCLPointCloud2.h>
#include <pcl/io/lzf.h>

#include "core/io/formats/pdal.h"
#include "core/io/table/layout.h"
#include "tests/core/io/io_support.h"

// As in pcl/io/auto_io.h, whose readers include a part of Boost 1.74 that Clang no longer compiles.
namespace pcl::io {
int load(const std::string& file, PCLPointCloud2& cloud);
}

namespace stipple::test {
namespace {

struct Point {
    float x, y, z, intensity;
    std::uint8_t label;
};
using Points = std::vector<Point>;

template <typename Value>
std::string binary(Value value, bool bigEndian = false) {
    std::string bytes = bytesOf<Value>({value});
    if (bigEndian) std::ranges::reverse(bytes);
    return bytes;
}

std::string rows(const Points& points, bool labelled, const char* separator = " ",
                 const char* ending = "\n") {
    std::string text;
    for (const Point& p : points) {
        text += fmt::format("{:.4f}", fmt::join(std::array{p.x, p.y, p.z, p.intensity}, separator));
        text += (labelled ? separator + std::to_string(p.label) : "") + ending;
    }
    return text;
}

std::string records(const Points& points, bool labelled, bool bigEndian = false) {
    std::string bytes;
    for (const Point& p : points) {
        for (const float value : {p.x, p.y, p.z, p.intensity}) bytes += binary(value, bigEndian);
        if (labelled) bytes += binary(p.label);
    }
    return bytes;
}

std::string pcd(const Points& points, bool labelled, const std::string& encoding) {
    return fmt::format(
        "# a remark\nVERSION 0.7\nFIELDS x y z intensity{}\nSIZE 4 4 4 4{}\nTYPE F F F F{}\n"
        "COUNT 1 1 1 1{}\nWIDTH {}\nHEIGHT 2\nVIEWPOINT 1 2 3 1 0 0 0\nPOINTS {}\nDATA {}\n{}",
        labelled ? " label" : "", labelled ? " 1" : "", labelled ? " U" : "", labelled ? " 1" : "",
        points.size() / 2, points.size(), encoding,
        encoding == "ascii" ? rows(points, labelled) : records(points, labelled));
}

std::string compressedPcd(const Points& points, bool labelled) {
    std::string byField;
    for (const auto field : {&Point::x, &Point::y, &Point::z, &Point::intensity}) {
        for (const Point& p : points) byField += binary(p.*field);
    }
    for (const Point& p : points) byField += labelled ? binary(p.label) : "";
    const auto size = static_cast<std::uint32_t>(byField.size());
    std::string packed(2 * byField.size() + 16, '\0');
    packed.resize(pcl::lzfCompress(byField.data(), size, packed.data(), packed.size()));
    const std::string plain = pcd(points, labelled, "binary");
    return plain.substr(0, plain.find("DATA binary")) + "DATA binary_compressed\n" +
           bytesOf(std::vector<std::uint32_t>{static_cast<std::uint32_t>(packed.size()), size}) + packed;
}

std::string plyFace(const std::string& encoding) {
    if (encoding == "ascii") return "3 0 1 1\n";
    const std::string one = binary<int>(1, encoding == "binary_big_endian");
    return '\3' + binary<int>(0) + one + one;
}

std::string ply(const Points& points, bool labelled, const std::string& encoding) {
    return fmt::format(
        "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
        "property float intensity\n{}element face 1\nproperty list uchar int "
        "vertex_indices\nend_header\n{}{}",
        encoding, points.size(), labelled ? "property uchar label\n" : "",
        encoding == "ascii" ? rows(points, labelled)
                            : records(points, labelled, encoding == "binary_big_endian"),
        plyFace(encoding));
}

constexpr std::size_t lasLengths[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
const std::string evlr = std::string(2, '\0') + "mine" + std::string(14, '\0') + binary<std::uint64_t>(4) +
                         std::string(32, '\0') + "tail";

/// With two undescribed extra bytes, noise in every field that Stipple has no use for, and in 1.4 an EVLR.
std::string las(const Points& points, bool labelled, int format) {
    const bool modern = format >= 4;
    const std::size_t length = lasLengths[format] + 2;
    std::string file = "LASF" + std::string(modern ? 371 : 223, '\0');
    store(&file[24], std::array<char, 2>{1, static_cast<char>(modern ? 4 : 2)});
    store<std::uint16_t>(&file[94], file.size());
    store<std::uint32_t>(&file[96], file.size());
    file[104] = static_cast<char>(format);
    store<std::uint16_t>(&file[105], length);
    store<std::uint32_t>(&file[modern ? 247 : 107], points.size());
    store(&file[131], std::array<double, 3>{0.0625, 0.0625, 0.0625});
    std::mt19937 noise(format);
    for (const Point& p : points) {
        std::string record(length, '\0');
        std::ranges::generate(record, [&] { return static_cast<char>(noise()); });
        store(&record[0],
              std::array{static_cast<int>(p.x * 16), static_cast<int>(p.y * 16), static_cast<int>(p.z * 16)});
        store<std::uint16_t>(&record[12], p.intensity);
        const int label = labelled ? p.label : 0;
        record[format < 6 ? 15 : 16] = static_cast<char>(format < 6 ? (record[15] & 0xE0) | label : label);
        file += record;
    }
    if (!modern) return file;
    store<std::uint64_t>(&file[235], file.size());
    store<std::uint32_t>(&file[243], 1);
    return file + evlr;
}

struct Format {
    std::string name;
    std::function<std::string(const Points&, bool labelled)> write;
};

void PrintTo(const Format& format, std::ostream* out) {
    *out << format.name;
}

std::vector<Format> formats() {
    using std::placeholders::_1, std::placeholders::_2;
    std::vector<Format> all{
        {"compressed.pcd", compressedPcd},
        {"comma.csv",
         [](const Points& p, bool l) {
             return (l ? "x,y,z,intensity,label\n" : "x,y,z,intensity\n") + rows(p, l, ",");
         }},
        {"windows.txt",
         [](const Points& p, bool l) {
             return fmt::format("\xEF\xBB\xBFSurvey\r\n\r\n\"X\";\"Y\";\"Z\";\"I\"{}\r\n{}\r\n",
                                l ? ";\"CLASS\"" : "", rows(p, l, ";", ";\r\n"));
         }},
    };
    for (const std::string encoding : {"ascii", "binary"})
        all.push_back({encoding + ".pcd", std::bind(pcd, _1, _2, encoding)});
    for (const std::string encoding : {"ascii", "binary_little_endian", "binary_big_endian"}) {
        all.push_back({encoding + ".ply", std::bind(ply, _1, _2, encoding)});
    }
    for (int format = 0; format <= 10; ++format)
        all.push_back({fmt::format("format{}.las", format), std::bind(las, _1, _2, format)});
    return all;
}

/// More than one block of them, with coordinates that every format holds exactly.
Points randomPoints(std::mt19937& random) {
    Points points(2 * (2100 + random() % 500));
    const auto coordinate = [&] { return static_cast<float>(random() % 4000) / 16 - 100; };
    for (Point& p : points)
        p = {coordinate(), coordinate(), coordinate(), static_cast<float>(random() % 256),
             static_cast<std::uint8_t>(random() % 32)};
    return points;
}

void expectPoints(const Source& source, const Points& points, const Labels& labels) {
    const std::vector<Record> read = recordsOf(source);
    ASSERT_EQ(read.size(), points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        ASSERT_LT((read[i].position - Vec3{points[i].x, points[i].y, points[i].z}).norm(), 1e-9) << i;
        ASSERT_EQ(read[i].intensity, points[i].intensity) << i;
        ASSERT_EQ(read[i].label, labels[0][i]) << i;
    }
}

Labels labelsIn(const Points& points) {
    Labels labels(1);
    for (const Point& point : points) labels[0].push_back(point.label);
    return labels;
}

Labels withLargeLabels(Labels labels, std::mt19937& random) {
    for (int edit = 0; edit < 500; ++edit) labels[0][random() % labels[0].size()] = random() % 0xFFFF0000;
    return labels;
}

#if STIPPLE_HAS_ALL_OF_PCL
double pclValue(const pcl::PCLPointCloud2& cloud, const std::string& name, std::size_t point) {
    const auto field = std::ranges::find(cloud.fields, name, &pcl::PCLPointField::name);
    if (field == cloud.fields.end()) fail("PCL finds no field {}", name);
    const char* bytes = reinterpret_cast<const char*>(&cloud.data[point * cloud.point_step + field->offset]);
    if (field->datatype == pcl::PCLPointField::FLOAT32) return load<float>(bytes);
    return load<std::uint32_t>(bytes);
}

void expectPclAgrees(const Path& file, const Points& points, const Labels& labels) {
    pcl::PCLPointCloud2 cloud;
    ASSERT_GE(pcl::io::load(file.string(), cloud), 0);
    ASSERT_EQ(cloud.width * cloud.height, points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        std::vector<double> values;
        for (const char* name : {"x", "y", "z", "intensity", "label", "instance"})
            values.push_back(pclValue(cloud, name, i));
        const Point& p = points[i];
        ASSERT_EQ(values, (std::vector<double>{p.x, p.y, p.z, p.intensity, 1.0 * classOf(labels[0][i]),
                                               1.0 * instanceOf(labels[0][i])}))
            << i;
    }
}
#else
void expectPclAgrees(const Path&, const Points&, const Labels&) {}
#endif

/// Compares PDAL's view of `file`, with the class in the field that it calls `classField`.
void expectPdalAgrees(const Path& file, const std::string& classField, const Points& points,
                      const Labels& labels) {
    const Path text = file.string() + ".csv";
    runPdal(file,
            {"translate", file.string(), text.string(),
             "--writers.text.order=X,Y,Z,Intensity," + classField +
                 (classField == "LABEL" ? ",INSTANCE" : ",instance"),
             "--writers.text.keep_unspecified=false", "--writers.text.write_header=false",
             "--writers.text.precision=4"},
            Progress());
    std::string expected;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Point& p = points[i];
        expected += fmt::format("{:.4f}\n", fmt::join(std::array<double, 6>{p.x, p.y, p.z, p.intensity,
                                                                            1.0 * classOf(labels[0][i]),
                                                                            1.0 * instanceOf(labels[0][i])},
                                                      ","));
    }
    EXPECT_TRUE(readFile(text) == expected) << readFile(text).substr(0, 200);
}

class RoundTrip : public ::testing::TestWithParam<Format> {
protected:
    std::unique_ptr<Source> source(bool labelled) {
        writeFile(in, GetParam().write(points, labelled));
        return open(in);
    }

    std::mt19937 random{static_cast<unsigned>(GetParam().name.size() + GetParam().name[6])};
    Points points = randomPoints(random);
    TempFolder folder;
    Path in = folder / ("à " + GetParam().name);
    Path out = folder / GetParam().name;
};

TEST_P(RoundTrip, UneditedIsIdentical) {
    for (const bool labelled : {false, true}) {
        const auto read = source(labelled);
        if (labelled) expectPoints(*read, points, labelsIn(points));
        exportTo(out, *read, labelsOf(*read));
        EXPECT_TRUE(readFile(out) == readFile(in));
    }
}

TEST_P(RoundTrip, EditedIsWhatItsWriterWouldHaveWritten) {
    const auto read = source(true);
    for (int edit = 0; edit < 500; ++edit) points[random() % points.size()].label = random() % 32;
    exportTo(out, *read, labelsIn(points));
    // PCL pads a compressed file.
    const std::string written = readFile(out), expected = GetParam().write(points, true);
    EXPECT_TRUE(GetParam().name == "compressed.pcd" ? expected.starts_with(written) : written == expected);
}

TEST_P(RoundTrip, AddsFieldsForWhatDoesNotFit) {
    for (const bool labelled : {true, false}) {
        const auto read = source(labelled);
        Labels labels = withLargeLabels(labelsOf(*read), random);
        exportTo(out, *read, labels);
        expectPoints(*open(out), points, labels);
        EXPECT_EQ(open(out)->info().scans[0].fingerprint, read->info().scans[0].fingerprint);

        labels = withLargeLabels(labels, random);
        EXPECT_THAT(exportTo(out, *open(out), labels), IsEmpty());
        expectPoints(*open(out), points, labels);
        if (!labelled && (out.extension() == ".pcd" || out.extension() == ".ply"))
            expectPclAgrees(out, points, labels);
    }
    if (out.extension() == ".ply") {
        EXPECT_TRUE(readFile(out).ends_with(plyFace(out.stem().string())));
    }
}

TEST_P(RoundTrip, RefusesATruncatedFile) {
    const std::string whole = GetParam().write(points, true);
    // Nothing announces the length of plain text, so only a cut inside a row shows.
    const bool text = out.extension() == ".csv" || out.extension() == ".txt";
    writeFile(in, whole.substr(0, text ? whole.find('\n', 2000) + 5 : 2000));
    EXPECT_THAT(refusal(in), AllOf(HasSubstr(in.string()), HasSubstr(text ? "has 1 values" : "truncated")));
}

INSTANTIATE_TEST_SUITE_P(Formats, RoundTrip, ::testing::ValuesIn(formats()));

TEST(Laz, KeepsEveryByteOfItsLasTwin) {
    if (!findPdal()) GTEST_SKIP() << "no pdal";
    std::mt19937 random(1);
    const TempFolder folder;
    for (const int format : {1, 2, 6, 8}) {
        const Points points = randomPoints(random);
        writeFile(folder / "in.las", las(points, true, format));
        const auto source = open(folder / "in.las");
        exportTo(folder / "twin.laz", *source, labelsIn(points));
        const auto twin = open(folder / "twin.laz");
        exportTo(folder / "back.las", *twin, labelsIn(points));
        EXPECT_TRUE(readFile(folder / "back.las") == readFile(folder / "in.las")) << format;

        const Labels labels = withLargeLabels(labelsIn(points), random);
        exportTo(folder / "edited.laz", *twin, labels);
        expectPoints(*open(folder / "edited.laz"), points, labels);
        if (format < 6) continue;
        expectPdalAgrees(folder / "edited.laz", "full_class", points, labels);
        exportTo(folder / "edited.las", *source, labels);
        const std::string edited = readFile(folder / "edited.las");
        EXPECT_EQ(edited.substr(load<std::uint64_t>(&edited[235])), evlr);
    }
}

TEST(Conversion, EveryFormatKeepsPointsAndLabels) {
    std::mt19937 random(2);
    const TempFolder folder;
    const Points points = randomPoints(random);
    writeFile(folder / "in.txt", rows(points, false));
    const auto source = open(folder / "in.txt");
    const Labels labels = withLargeLabels(labelsIn(points), random);
    for (const std::string extension : {"pcd", "ply", "las", "laz", "csv", "xyz", "bin"}) {
        SCOPED_TRACE(extension);
        if (extension == "laz" && !findPdal()) continue;
        const Path out = folder / ("out." + extension);
        exportTo(out, *source, labels);
        expectPoints(*open(out), points, labels);
        EXPECT_EQ(open(out)->info().schema, source->info().schema);
        if (extension == "pcd" || extension == "ply") expectPclAgrees(out, points, labels);
        if (findPdal() && extension != "xyz" && extension != "bin") {
            expectPdalAgrees(out,
                             extension.starts_with("la") ? "full_class"
                             : extension == "pcd"        ? "LABEL"
                                                         : "label",
                             points, labels);
        }
    }
    if (!findPdal()) GTEST_SKIP() << "no pdal, so LAZ and PDAL's own view are unchecked";
}

}  // namespace
}  // namespace stipple::test

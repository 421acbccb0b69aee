// LASzip against pdal, whose coder is another program altogether.

#include <cstdlib>

#include "core/io/formats/las/las_fields.h"
#include "core/io/formats/las/laszip.h"
#include "core/io/formats/pdal.h"
#include "tests/core/io/io_support.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

/// While one lives, pdal does what LASzip would.
struct WithPdal {
    WithPdal() { setVariable("STIPPLE_LAZ", "pdal"); }
    ~WithPdal() { setVariable("STIPPLE_LAZ", ""); }
};

/// A wandering track, with noise in every other field and in three extra bytes.
std::string lasOf(int format, std::uint32_t points) {
    LasHeader header(format, points, {0.01, 0.01, 0.01}, {});
    header.addFields({}, std::vector<Field>{{"a", Scalar::UInt8}, {"b", Scalar::UInt16}});
    std::mt19937 random(format);
    std::string file = header.bytes(), record(header.recordLength(), '\0');
    std::array<std::int32_t, 3> position{};
    for (std::uint32_t point = 0; point < points; ++point) {
        for (std::int32_t& axis : position) axis += static_cast<int>(random() % 201) - 100;
        store(record.data(), position);
        record[sizeof position + random() % (record.size() - sizeof position)] = static_cast<char>(random());
        file += record;
    }
    return file;
}

class LazFiles : public testing::Test {
protected:
    void SetUp() override {
        if (!usesLaszip()) GTEST_SKIP() << "no LASzip";
    }

    Path convert(const Path& from, const std::string& name) {
        const auto source = open(from);
        exportTo(folder / name, *source, labelsOf(*source));
        return folder / name;
    }

    Path lazOf(const std::string& las) {
        writeFile(folder / "in.las", las);
        return convert(folder / "in.las", "twin.laz");
    }

    TempFolder folder;
};

TEST_F(LazFiles, KeepEveryByteInEachFormatWhereverTheChunksEnd) {
    for (const auto& [format, points] : {std::pair<int, std::uint32_t>{0, 5 * lazChunkPoints + 1},
                                         {1, lazChunkPoints},
                                         {2, 1},
                                         {3, 900},
                                         {6, 2 * lazChunkPoints - 1},
                                         {7, 900},
                                         {8, 900}}) {
        const std::string las = lasOf(format, points);
        EXPECT_TRUE(readFile(convert(lazOf(las), "back.las")) == las) << format << " " << points;
    }
}

TEST_F(LazFiles, AreTheSameToLaszipAndToPdal) {
    if (!findPdal()) GTEST_SKIP() << "no pdal";
    for (const int format : {3, 7}) {
        const Path ours = lazOf(lasOf(format, 2 * lazChunkPoints + 7));
        const std::vector<Vec3> positions = positionsOf(*open(folder / "in.las"));
        const std::vector<double> extra = fieldOf(*open(folder / "in.las"), "b");
        {
            const WithPdal pdal;
            EXPECT_TRUE(positionsOf(*open(ours)) == positions) << format;
            EXPECT_TRUE(fieldOf(*open(ours), "b") == extra) << format;
            convert(folder / "in.las", "theirs.laz");
        }
        EXPECT_TRUE(positionsOf(*open(folder / "theirs.laz")) == positions) << format;
        EXPECT_TRUE(fieldOf(*open(folder / "theirs.laz"), "b") == extra) << format;
    }
}

TEST_F(LazFiles, AnyPartReadsAsInTheWhole) {
    const auto source = open(lazOf(lasOf(6, 2 * lazChunkPoints + 7)));
    const std::vector<Vec3> whole = positionsOf(*open(folder / "in.las"));
    ASSERT_TRUE(source->seekable(0));
    for (const std::uint32_t first : {0U, lazChunkPoints - 3, lazChunkPoints, 2 * lazChunkPoints + 1}) {
        std::uint32_t next = first;
        source->readPart(0, first, 6, [&](std::span<const Record> records) {
            for (const Record& record : records) {
                EXPECT_EQ(record.index, next);
                EXPECT_EQ(record.position, whole[next++]);
            }
        });
        EXPECT_EQ(next, first + 6);
        EXPECT_EQ(source->fieldAt(0, "b", first), fieldOf(*open(folder / "in.las"), "b")[first]);
    }
}

TEST_F(LazFiles, AnUnchangedOneIsCopied) {
    // No writer would leave these bytes after the table of chunks.
    const std::string marked = readFile(lazOf(lasOf(1, 500))) + "mark";
    writeFile(folder / "marked.laz", marked);
    EXPECT_TRUE(readFile(convert(folder / "marked.laz", "copy.laz")) == marked);
}

TEST_F(LazFiles, DamageIsNamed) {
    const std::string whole = readFile(lazOf(lasOf(1, lazChunkPoints + 500)));
    const auto refusalOf = [&](const std::string& bytes) {
        writeFile(folder / "bad.laz", bytes);
        return refusal(folder / "bad.laz");
    };
    EXPECT_THAT(refusalOf(whole.substr(0, whole.size() / 2)),
                AllOf(HasSubstr("bad.laz"), HasSubstr("truncated")));
    EXPECT_THAT(refusalOf(std::string(whole).replace(whole.size() / 2, 64, 64, 'x')),
                AllOf(HasSubstr("bad.laz"), HasSubstr("damaged")));
    constexpr std::size_t formatAt = 104;
    EXPECT_THAT(refusalOf(std::string(whole).replace(formatAt, 1, "\x82")),
                HasSubstr("its compression is not that of point format 2"));
}

TEST_F(LazFiles, NoDamagedSizeBringsTheProgramDown) {
    for (const int format : {3, 8}) {
        const std::string whole = readFile(lazOf(lasOf(format, 40)));
        const std::size_t description = whole.find("laszip encoded"), points = LasHeader::lengthOf(whole);
        const auto table = load<std::uint64_t>(&whole[points]);
        int refused = 0;
        for (const auto& [begin, end] :
             {std::pair(description + 52, points + 110), {table, whole.size() - 3}}) {
            for (std::size_t at = begin; at < end; at += 2) {
                writeFile(folder / "bad.laz",
                          std::string(whole).replace(at, 4, 4, at % 4 < 2 ? '\xff' : '\0'));
                const std::string message = refusal(folder / "bad.laz");
                if (message == "no error") continue;
                EXPECT_THAT(message, HasSubstr("bad.laz"));
                ++refused;
            }
        }
        EXPECT_GT(refused, 20);
    }
}

}  // namespace
}  // namespace stipple::test

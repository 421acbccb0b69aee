#include "core/io/formats/pdal.h"
#include "tests/core/io/io_support.h"
#include "tests/support/made_files.h"

namespace stipple::test {
namespace {

using ::testing::IsNan;

class E57 : public ::testing::Test {
protected:
    static E57Station stationWith(std::vector<E57Column> more, std::string xml = {}) {
        more.insert(more.begin(), {{"cartesianX", {1, 2}}, {"cartesianY", {3, 4}}, {"cartesianZ", {5, 6}}});
        return {std::move(more), std::move(xml)};
    }

    std::unique_ptr<Source> openWith(const std::vector<E57Station>& stations,
                                     std::size_t piece = 1000) const {
        writeFile(file, e57File(stations, piece));
        return open(file);
    }

    TempFolder folder;
    Path file = folder / "site.e57";
};

TEST_F(E57, KeepsIntensitiesInTheScannersOwnUnit) {
    EXPECT_THAT(fieldOf(*openWith({stationWith({{"intensity", {0.395, 0.554}}})}), "intensity"),
                ElementsAre(0.395F, 0.554F));
    EXPECT_THAT(fieldOf(*openWith({stationWith({{"intensity", {-2047, 2048}, -2047, 2048}})}), "intensity"),
                ElementsAre(-2047, 2048));
    EXPECT_THAT(
        fieldOf(*openWith({stationWith({{"intensity", {7, 7}, 7, 7}, {"isIntensityInvalid", {0, 1}, 0, 1}})}),
                "intensity"),
        ElementsAre(7, IsNan()));
}

TEST_F(E57, InvalidRecordsKeepTheirPlacesAndAreNoPoints) {
    E57Station station = stationWith({{"cartesianInvalidState", {2, 0}, 0, 2}});
    for (const double x : {0.0, std::nan("")}) {
        station.columns[0].values[0] = x;
        const std::vector<Vec3> positions = positionsOf(*openWith({station}));
        ASSERT_EQ(positions.size(), 2);
        EXPECT_FALSE(positions[0].finite());
        EXPECT_EQ(positions[1], (Vec3{2, 4, 6}));
    }
}

TEST_F(E57, ScansOfDifferentKindsAreEachPlacedByTheirPose) {
    const E57Station coloured = stationWith({{"colorRed", {65535, 0}, 0, 65535},
                                             {"colorGreen", {0, 257}, 0, 65535},
                                             {"colorBlue", {0, 0}, 0, 65535}});
    const E57Station spherical{
        {{"sphericalRange", {2}}, {"sphericalAzimuth", {0}}, {"sphericalElevation", {std::asin(0.6)}}},
        "<pose><rotation><w>1</w><x/><y/><z>1</z></rotation><translation><x>100</x><y/><z/></translation></"
        "pose>"};
    const auto source = openWith({coloured, spherical});
    const std::vector<Record> records = recordsOf(*source);
    ASSERT_EQ(records.size(), 3);
    EXPECT_THAT((std::array{records[0].colour, records[1].colour, records[2].colour}),
                ElementsAre(0xFF0000, 0x000100, 0));
    EXPECT_LT((records[2].position - Vec3{100, 1.6, 1.2}).norm(), 1e-12);
    EXPECT_THAT(fieldOf(*source, "station"), ElementsAre(0, 0, 1));
}

TEST_F(E57, IntegersOfAnyWidthSurviveAnyCutIntoPackets) {
    std::mt19937_64 random(4);
    for (int round = 0; round < 12; ++round) {
        E57Station station;
        for (const char* name : {"cartesianX", "cartesianY", "cartesianZ"}) {
            const auto range = static_cast<long long>(random() >> (14 + random() % 49));
            E57Column& column =
                station.columns.emplace_back(name, std::vector<double>(9000), -range, range, 0.25);
            for (double& value : column.values)
                value = 0.25 * static_cast<double>(std::uniform_int_distribution(-range, range)(random));
        }
        const std::vector<Vec3> positions = positionsOf(*openWith({station}, 1 + random() % 9000));
        for (int axis = 0; axis < 3; ++axis)
            EXPECT_TRUE(std::ranges::equal(positions, station.columns[axis].values, {}, [&](const Vec3& p) {
                return p[axis];
            })) << round;
    }
}

TEST_F(E57, DamageGetsItsTrueCause) {
    const std::string sound = e57File({stationWith({})});
    const auto refusalOf = [&](const std::string& bytes) {
        writeFile(file, bytes);
        return refusal(file);
    };
    EXPECT_THAT(refusalOf(sound.substr(0, 600)), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf(std::string(sound).replace(100, 1, "?")), HasSubstr("checksum"));
    EXPECT_THAT(
        refusalOf(withE57Checksums(std::string(sound).replace(sound.find("Count=\"2"), 8, "Count=\"9"))),
        HasSubstr("damaged"));
}

TEST_F(E57, AgreesWithPdalThroughWhichTheFirstEditionStillReads) {
    if (!findPdal()) GTEST_SKIP() << "no pdal";
    E57Station station = stationWith({});
    station.columns[0] = {"cartesianX", {-1.25, 2.5}, -900, 900, 0.25};
    const auto source = openWith({station, station});
    EXPECT_EQ(positionsOf(*source), positionsOf(*open(file, {.edition = Edition::First})));
}

}  // namespace
}  // namespace stipple::test

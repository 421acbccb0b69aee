#include "core/project/reimport.h"

#include <gmock/gmock.h>

#include "core/io/withheld.h"
#include "core/project/source_link.h"
#include "core/review/checks.h"
#include "core/select/scan_bounds.h"
#include "tests/support/clouds.h"
#include "tests/support/files.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

/// A field of 60 x 20 points, as one file and as three tiles. It is class 40, with specks of 48, and with a
/// car in the shape of a U that opens to the west and has its bend in the last tile.
class Area : public ::testing::Test {
protected:
    Area() {
        const std::string header = "x,y,z,label,instance,withheld\n";
        std::string whole = header;
        for (int tile = 0; tile < 3; ++tile) {
            std::string text;
            for (int i = 0; i < 400; ++i) {
                const int x = 20 * tile + i / 20, y = i % 20;
                const bool car = x >= 30 && x <= 45 && (y == 0 || y == 19 || x == 45),
                           speck = x % 10 == 0 && y == 9;
                text += fmt::format("{},{},1,{},{},{:d}\n", x + 1, y + 1,
                                    car     ? 10
                                    : speck ? 48
                                            : 40,
                                    car ? 1 : 0, x == 59);
            }
            writeFile(tiles / fmt::format("{}.csv", tile), header + text);
            whole += text;
        }
        writeFile(folder / "whole.csv", whole);
    }

    std::shared_ptr<Project> imported(const Path& source, const SourceOptions& options,
                                      const Budgets& budgets = {}) {
        Importer importer(source, Path(source).replace_extension(".stipple"), options, progress, budgets);
        importer.run(progress);
        return importer.project();
    }

    std::shared_ptr<Project> again(const SourceOptions& options) {
        const Reimport made = reimport(tiles, home, options, progress);
        if (made.importer) made.importer->run(progress);
        return made.importer ? made.importer->project()
                             : std::make_shared<Project>(made.folder, Access::ReadOnly);
    }

    TempFolder folder;
    Path tiles = folder / "tiles", home = folder / "tiles.stipple";
    Progress progress;
};

TEST_F(Area, EachTileHasItsOwnBoundsHoweverTheIndexCutsThem) {
    for (const std::uint32_t segmentPoints : {150, 900, 5000}) {
        remove_all(home);
        const auto project =
            imported(tiles, {.sameFrame = true}, {.segmentPoints = segmentPoints, .leafPoints = 30});
        std::map<std::uint32_t, Box> bounds;
        extendScanBounds(*project, *project->forest(), 0, bounds, progress);
        ASSERT_EQ(bounds.size(), 3);
        for (const auto& [tile, box] : bounds) {
            EXPECT_EQ(box.min, (Vec3{20.0 * tile + 1, 1, 1}));
            EXPECT_EQ(box.max, (Vec3{20.0 * tile + 20, 20, 1}));
        }
    }
}

TEST_F(Area, ChecksFindInTilesWhatTheyFindInOneFile) {
    const auto findingsOf = [&](const Project& project) {
        std::vector<std::pair<std::string, std::uint64_t>> found;
        for (const Finding& finding : runChecks(project, progress))
            found.emplace_back(nameOf(finding.kind), finding.points);
        return found;
    };
    const auto expected = findingsOf(*imported(folder / "whole.csv", {}));
    EXPECT_THAT(expected, testing::Contains(testing::Pair("speck", 1)));
    EXPECT_EQ(findingsOf(*imported(tiles, {.sameFrame = true})), expected);
    remove_all(home);
    EXPECT_EQ(findingsOf(*imported(tiles, {.sameFrame = true}, {.segmentPoints = 400})), expected);
}

TEST_F(Area, WithheldPointsAreFoundInAnyTile) {
    EXPECT_TRUE(anyWithheld(*openSource(tiles, {}, progress), progress));
    EXPECT_FALSE(anyWithheld(*openSource(tiles / "0.csv", {}, progress), progress));
}

TEST_F(Area, ReadingItAnewLosesNoEdit) {
    imported(tiles, {});
    EXPECT_THAT(errorOf([&] { again({.labelField = "absent"}); }), testing::HasSubstr("no field"));
    EXPECT_FALSE(Project(home, Access::ReadOnly).info().posed);

    SourceOptions options;
    {
        const auto replaced = again({.classes = "asprs"});
        EXPECT_EQ(replaced->folder(), home);
        applyScript(*replaced,
                    R"({"op":"camera","eye":[9,9,90],"target":[9,9,0],"up":[0,1,0],"size":[64,48],"fov":60})"
                    "\n"
                    R"({"op":"label","shape":{"rectangle":[0,0,64,48]},"mode":"overwrite","class":6})");
        ASSERT_EQ(replaced->history().total, 1);
        options = choicesOf(replaced->info().options);
    }
    options.sameFrame = true;
    EXPECT_EQ(again(options)->folder(), home);
    options.classes = "numbered";
    EXPECT_EQ(again(options)->folder(), folder / "tiles-2.stipple");
    const Project kept(home, Access::ReadOnly);
    EXPECT_EQ(kept.info().kind, SourceKind::Tiles);
    EXPECT_EQ(kept.history().total, 1);
}

}  // namespace
}  // namespace stipple::test

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <sstream>
#include <thread>

#include "core/io/paths.h"
#include "core/io/text/cells.h"
#include "core/project/project.h"
#include "tests/support/files.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

const std::string camera =
    R"({"op":"camera","eye":[0,0,100],"target":[0,0,0],"up":[0,1,0],"size":[400,300],"height":30})"
    "\n";

std::string labelMiddle(int classId) {
    return fmt::format(
        R"({{"op":"label","shape":{{"rectangle":[100,100,300,200]}},"mode":"overwrite","class":{}}})"
        "\n",
        classId);
}

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// Runs the real program with no display.
class CommandLine : public testing::Test {
protected:
    Child start(const std::vector<std::string>& arguments, const std::string& input) {
        writeFile(temp / "in", input);
        return {STIPPLE_PROGRAM, arguments, temp.path()};
    }

    Outcome finish(Child& child) { return {child.wait(), readFile(temp / "out"), readFile(temp / "err")}; }

    Outcome run(const std::vector<std::string>& arguments, const std::string& input = "") {
        Child child = start(arguments, input);
        return finish(child);
    }

    std::string succeed(const std::vector<std::string>& arguments, const std::string& input = "") {
        const Outcome outcome = run(arguments, input);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    void SetUp() override {
        succeed({"sample", "a street", "--scans", "3"});
        succeed({"import", "a street", "project"});
    }

    TempFolder temp;
};

TEST_F(CommandLine, AJobSurvivesAKillAtAnyStep) {
    // Ever later, until the command gets through.
    const auto killedUntilDone = [&](const std::vector<std::string>& arguments,
                                     const std::function<bool()>& done) {
        for (int wait = 5; wait < 60'000; wait += wait / 2) {
            Child child = start(arguments, "");
            for (int waited = 0; waited < wait && !done(); ++waited)
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            child.kill();
            const Outcome outcome = finish(child);
            if (done()) return;
            ASSERT_EQ(outcome.status, Child::killed) << outcome.err;
        }
    };
    killedUntilDone({"team", "plan", "project", "job", "--scans", "2"},
                    [&] { return exists(temp / "job/plan.json"); });
    std::filesystem::copy(temp / "project", temp / "alone", std::filesystem::copy_options::recursive);
    succeed({"apply", "alone"}, camera + labelMiddle(999));
    for (const std::string unit : {"2", "1"}) {
        killedUntilDone({"team", "take", "job", unit, "--unit", unit}, [&] { return exists(temp / unit); });
        succeed({"apply", unit}, camera + labelMiddle(999));
        const auto files = [&] { return listFolder(temp / "job/handed-in").size(); };
        killedUntilDone({"team", "hand-in", unit}, [&, before = files()] { return files() > before; });
    }
    killedUntilDone({"team", "collect", "project"}, [&] {
        return readFile(temp / "out").find("unit") != std::string::npos ||
               readFile(temp / "out").find("nothing") != std::string::npos;
    });
    EXPECT_EQ(succeed({"team", "collect", "project"}), "nothing new is handed in\n");
    EXPECT_EQ(json::parse(succeed({"compare", "alone", "project", "--json"}))["differing"], 0);
    succeed({"verify", "project"});

    writeFile(temp / "job/handed-in/half.handin", "Stipple");
    const Outcome refused = run({"team", "collect", "project"});
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("half.handin: only partly copied"));
    succeed({"team", "approve", "project", "1"});
    EXPECT_THAT(succeed({"team", "fetch", "1"}), HasSubstr("approved by"));
    EXPECT_EQ(json::parse(succeed({"units", "project", "--json"}))["units"][1]["state"], "done");
    EXPECT_THAT(succeed({"team", "report", "job"}), HasSubstr("\"class 999\""));
}

TEST_F(CommandLine, LabelsExportsComparesAndMergesTheSampleDrive) {
    EXPECT_EQ(succeed({"info", "project", "--json"}), succeed({"info", "a street", "--json"}));
    const std::string replies = succeed({"apply", "project"}, camera + labelMiddle(999));
    const json changed = json::parse(replies.substr(replies.find('\n')))["changed"];
    EXPECT_EQ(json::parse(succeed({"info", "project", "--json"}))["classes"]["999"], changed);
    succeed({"reindex", "project"});
    succeed({"export", "project", "exported"});
    EXPECT_EQ(json::parse(succeed({"compare", "a street", "exported", "--json"}))["differing"], changed);
    EXPECT_THAT(succeed({"stats", "project"}), HasSubstr("999,\"class 999\""));
    EXPECT_TRUE(json::parse(succeed({"check", "project", "--json"})).at("findings").is_array());

    EXPECT_EQ(json::parse(succeed({"merge", "project", "a street", "--mode", "overwrite", "--scans", "0-2",
                                   "--json"}))["conflicts"],
              changed);
    EXPECT_EQ(json::parse(succeed({"compare", "a street", "project", "--json"}))["miou"], 1);
}

TEST_F(CommandLine, BenchMeasuresBothBackEndsOrSaysWhyNot) {
    const json figures = json::parse(succeed({"bench", "project", "--json"}));
    EXPECT_EQ(figures.at("points"), json::parse(succeed({"info", "project", "--json"}))["points"]);
    EXPECT_GT(figures.at("frame_points"), 0);
    EXPECT_GT(figures.at("cpu_frames_per_second"), 0);
    EXPECT_NE(figures.contains("gpu_failure"), figures.contains("mapper_frames_per_second"));
    EXPECT_THAT(run({"bench", "a street"}).err, HasSubstr("import it first"));
}

TEST_F(CommandLine, ExitsWithOneForBadInputAndTwoForWrongUsage) {
    EXPECT_EQ(run({"import", "a street"}).status, 2);
    EXPECT_EQ(run({"info", "project", "--colour"}).status, 2);
    EXPECT_EQ(run({"--read-only", "apply", "project"}, camera + labelMiddle(5)).status, 2);
    EXPECT_EQ(run({"info", "project", "--labels", "theirs"}).status, 1);
    EXPECT_THAT(run({"apply", "project"}, camera + R"({"op":"render","file":"a street/poses.txt"})").err,
                HasSubstr("replaces only a .png"));
    EXPECT_EQ(run({"import", "a street", "project"}).status, 1);
    EXPECT_THAT(run({"apply", "a street"}).err, HasSubstr("a street: not a Stipple project"));

    const Outcome mixed = run({"apply", "project"}, "nonsense\n" + camera);
    EXPECT_EQ(mixed.status, 1);
    EXPECT_THAT(mixed.out, HasSubstr(R"("ok":true)"));

    std::filesystem::resize_file(temp / "a street/velodyne/000001.bin", 1001);
    const Outcome truncated = run({"import", "a street", "second"});
    EXPECT_EQ(truncated.status, 1);
    EXPECT_THAT(truncated.err, HasSubstr("000001.bin"));
    EXPECT_EQ(std::ranges::count(truncated.err, '\n'), 1);
    EXPECT_FALSE(std::filesystem::exists(temp / "second"));
}

TEST_F(CommandLine, EveryCommandHasAnExampleAndIsInTheManual) {
    const Path checkout = checkoutFolder();
    // Later versions of CLI11 write headings in capitals, wrap descriptions and drop indents.
    const std::string help = lowerCase(succeed({"--help"}));
    std::istringstream lines(help.substr(help.find("subcommands:\n") + 13));
    int commands = 0;
    for (std::string line; std::getline(lines, line) && !line.empty();) {
        const std::string name = line.substr(2, line.find(' ', 2) - 2);
        if (name.empty()) continue;
        ++commands;
        EXPECT_THAT(succeed({name, "--help"}), testing::ContainsRegex("Example:\n *stipple " + name));
        EXPECT_THAT(readFile(checkout / "docs/commands.md"), HasSubstr("`stipple " + name));
        EXPECT_THAT(readFile(checkout / "resources/install/stipple.1"), HasSubstr(".BI " + name));
    }
    EXPECT_GT(commands, 10);
}

TEST_F(CommandLine, WritesRaysVoxelsAndCompletion) {
    EXPECT_THAT(run({"rays", "project", "rays"}).err, HasSubstr("no camera images"));
    EXPECT_THAT(run({"voxels", "project", "voxels", "--scans", "2-3"}).err, HasSubstr("no scan 3"));
    const auto frames = [&](int z) {
        writeFile(temp / "frames.json", fmt::format(R"({{"frames":[{{"intrinsics":[90,0,20,0,90,10,0,0,1],)"
                                                    R"("camtoworld":[1,0,0,9,0,1,0,0,0,0,1,{}]}}]}})",
                                                    z));
    };
    frames(-9);
    EXPECT_THAT(
        succeed({"rays", "project", "rays", "--frames", "frames.json", "--reduce", "2", "--voxel", "2"}),
        HasSubstr("Rays: 200. Hits: 200."));
    EXPECT_THAT(readFile(temp / "rays/directions.npy"), HasSubstr("(200, 3)"));
    frames(900);
    EXPECT_THAT(run({"rays", "project", "none", "--frames", "frames.json", "--fill-misses"}).err,
                HasSubstr("every ray misses"));
    EXPECT_FALSE(exists(temp / "none"));
    EXPECT_EQ(run({"rays", "project", "none", "--random", "5", "--batch", "5"}).status, 2);
    succeed({"voxels", "project", "voxels"});
    EXPECT_THAT(readFile(temp / "voxels/classes.npy"), HasSubstr("<u2"));
    succeed({"completion", "project", "grids", "--scans", "2"});
    EXPECT_EQ(file_size(temp / "grids/voxels/000002.label"), 2 * 256 * 256 * 32);
}

TEST_F(CommandLine, ReindexesOnceTheImportsLabelAndClassFilesAreGone) {
    std::filesystem::rename(temp / "a street/labels", temp / "predicted");
    writeFile(temp / "classes.json", R"({"classes":[{"id":0,"name":"none"},{"id":40,"name":"way"}]})");
    succeed({"import", "a street", "second", "--labels", "predicted", "--classes", "classes.json"});
    for (const char* name : {"predicted", "classes.json"}) std::filesystem::remove_all(temp / name);
    succeed({"reindex", "second"});
    EXPECT_EQ(succeed({"info", "second", "--json"}), succeed({"info", "project", "--json"}));
    EXPECT_THAT(succeed({"stats", "second"}), HasSubstr("way"));
}

TEST_F(CommandLine, FailsWhenItsOutputCannotBeWritten) {
    if (!onPosix()) GTEST_SKIP() << "no disk can be made to refuse";
    std::filesystem::remove(temp / "out");
    std::filesystem::create_symlink("/dev/full", temp / "out");
    for (const char* command : {"stats", "apply"})
        EXPECT_EQ(run({command, "project"}, camera).status, 1) << command;
}

TEST_F(CommandLine, ASecondWriterIsRefusedAndMayRead) {
    const Project first(temp / "project", Access::ReadWrite);
    EXPECT_THAT(run({"apply", "project"}, camera).err, HasSubstr("in use by another Stipple"));
    const Outcome reader = run({"apply", "project", "--read-only"}, camera + labelMiddle(5));
    EXPECT_THAT(reader.out, AllOf(HasSubstr(R"("ok":true)"), HasSubstr("read-only")));
    succeed({"export", "project", "out folder"});
}

TEST_F(CommandLine, VerifyNamesDamageAndRepairMendsIt) {
    succeed({"apply", "project"}, camera + labelMiddle(999));
    const std::string before = succeed({"info", "project", "--json"});
    EXPECT_EQ(json::parse(succeed({"snapshots", "project", "--json"}))["snapshots"].size(), 1);
    std::filesystem::resize_file(temp / "project/geometry-1/00000.bin", 5000);
    const Outcome damaged = run({"verify", "project"});
    EXPECT_EQ(damaged.status, 1);
    EXPECT_THAT(damaged.out, HasSubstr("00000.bin"));
    succeed({"repair", "project"});
    EXPECT_EQ(json::parse(succeed({"verify", "project", "--json"}))["ok"], true);
    EXPECT_EQ(succeed({"info", "project", "--json"}), before);
}

TEST_F(CommandLine, InputPastALimitIsRefusedByName) {
    writeFile(temp / "wide.csv", std::string(17 << 20, '1'));
    writeFile(temp / "deep.json", std::string(100'000, '['));
    writeFile(temp / "long.yaml", "labels:\n" + std::string(2 << 20, '#'));
    EXPECT_THAT(run({"info", "wide.csv"}).err, HasSubstr("16 MB"));
    EXPECT_THAT(run({"info", "a street", "--classes", "deep.json"}).err, HasSubstr("32 deep"));
    EXPECT_THAT(run({"info", "a street", "--classes", "long.yaml"}).err, HasSubstr("1 MB"));
    EXPECT_THAT(run({"apply", "project", "deep.json"}).err, HasSubstr("32 deep"));

    // Windows would write all of it.
    if (!onPosix()) return;
    writeFile(temp / "huge.bin", "");
    std::filesystem::resize_file(temp / "huge.bin", std::uint64_t{16} << 32);
    EXPECT_THAT(run({"info", "huge.bin", "--record-width", "4"}).err, HasSubstr("4,294,967,294"));
}

TEST_F(CommandLine, OddNamesStayText) {
    const std::string text = "-x'; DROP TABLE edits; <b>$(\"%20?#";
    const std::string name = onPosix() ? text : "-x'; DROP TABLE edits; $(%20#&^";
    std::filesystem::rename(temp / "a street", temp / name);
    writeFile(
        temp / "classes.json",
        json{{"classes", {{{"id", 40}, {"name", "=../" + text}}, {{"id", 0}, {"name", "none"}}}}}.dump());
    succeed({"import", "--classes", "classes.json", "./" + name, "./" + name + ".stipple"});
    succeed({"export", "./" + name + ".stipple", "./" + name + ".ply"});
    EXPECT_TRUE(exists(temp / (name + ".ply")));
    EXPECT_THAT(succeed({"stats", "./" + name + ".stipple"}),
                HasSubstr(R"(40,"'=../-x'; DROP TABLE edits; <b>$(""%20?#")"));
}

TEST_F(CommandLine, ALongPathInAnyScriptServesAndItsProjectMovesWithItsSource) {
    Path deep = "Straße 道路 улица 🚗";
    for (int level = 0; level < 6; ++level) deep /= std::string(50, 'd');
    create_directories(temp / deep);
    rename(temp / "a street", temp / deep / "道");
    const auto in = [&](const char* name) { return (temp / deep / name).string(); };
    succeed({"import", in("道"), in("道.stipple"), "--poses", in("道/poses.txt")});
    succeed({"apply", in("道.stipple")}, camera + labelMiddle(999) + R"({"op":"snapshot","name":"é"})");
    rename(temp / *deep.begin(), temp / "Ελλάδα");
    deep = "Ελλάδα" / deep.lexically_relative(*deep.begin());
    succeed({"reindex", in("道.stipple")});
    succeed({"export", in("道.stipple"), in("出")});
    EXPECT_EQ(json::parse(succeed({"compare", in("道.stipple"), in("出"), "--json"}))["differing"], 0);
    EXPECT_GT(json::parse(succeed({"compare", in("道"), in("出"), "--json"}))["differing"], 0);
    EXPECT_THAT(run({"info", in("无")}).err, HasSubstr("Ελλάδα"));
}

class StoredProject : public CommandLine, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Each, StoredProject, testing::Values("v1", "v2"),
                         [](const auto& test) { return test.param; });

TEST_P(StoredProject, OpensWholeAndItsScriptGivesTheSameResults) {
    for (const Path& part : listFolder(checkoutFolder() / "tests/fixtures" / GetParam()))
        copy(part, temp / part.filename(), std::filesystem::copy_options::recursive);
    const auto expectLabels = [&](const Path& expected) {
        succeed({"export", "drive.stipple", "exported"});
        for (const Path name : {"000000.label", "000001.label", "000002.label"})
            EXPECT_TRUE(readFile(temp / "exported/labels" / name) == readFile(temp / expected / name))
                << expected;
    };
    succeed({"verify", "drive.stipple"});
    expectLabels("as-stored");
    if (GetParam() != "v1") {
        EXPECT_EQ(json::parse(succeed({"units", "drive.stipple", "--json"}))["units"][0]["state"], "done");
    }

    std::istringstream replies(succeed({"apply", "drive.stipple", "script.jsonl"}));
    std::istringstream expected(readFile(temp / "replies.jsonl"));
    for (std::string reply, wanted; std::getline(expected, wanted);) {
        ASSERT_TRUE(std::getline(replies, reply));
        // A later release may add fields.
        const json given = json::parse(reply).flatten(), required = json::parse(wanted).flatten();
        for (const auto& [place, value] : required.items()) {
            if (value.is_number_float()) {
                EXPECT_NEAR(given.at(place), value, 1e-9) << place;
            } else {
                EXPECT_EQ(given.at(place), value) << place;
            }
        }
    }
    expectLabels("after-script");
    succeed({"apply", "drive.stipple"}, R"({"op":"goto","edit":0})");
    expectLabels("drive/labels");
}

TEST_F(CommandLine, AKillLosesNoAcknowledgedEditAndLeavesNoneHalfDone) {
    std::string script = camera;
    for (int edit = 1; edit <= 3000; ++edit) script += labelMiddle(1000 + edit);
    for (const int repliesBeforeKill : {2, 9, 30}) {
        Child child = start({"apply", "project"}, script);
        while (std::ranges::count(readFile(temp / "out"), '\n') < repliesBeforeKill && child.running())
            std::this_thread::sleep_for(std::chrono::microseconds(300));
        child.kill();
        const auto acknowledged = std::ranges::count(finish(child).out, '\n') - 1;

        const json classes = json::parse(succeed({"info", "project", "--json"}))["classes"];
        std::vector<int> edits;
        for (const auto& item : classes.items()) {
            if (std::stoi(item.key()) > 1000) edits.push_back(std::stoi(item.key()) - 1000);
        }
        EXPECT_THAT(edits, testing::ElementsAre(testing::AnyOf(acknowledged, acknowledged + 1)));
        succeed({"apply", "project"}, R"({"op":"goto","edit":0})");
        EXPECT_EQ(json::parse(succeed({"compare", "a street", "project", "--json"}))["differing"], 0);
    }
}

}  // namespace
}  // namespace stipple::test

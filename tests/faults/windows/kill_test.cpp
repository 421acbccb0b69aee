// Nothing can stand between a Windows program and its disk, so here the kills come by the clock.
#include <gtest/gtest.h>

#include <thread>

#include "core/base/stopwatch.h"
#include "tests/faults/trials.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

/// The process that is killed. A file appears when it starts, whose length is the number of acknowledged
/// steps.
int runUntilKilled(const std::string& name, const Path& sources, const Path& root) {
    std::uintmax_t acknowledged = 0;
    writeFile(sources / "acknowledged", "");
    runTrial(name, sources, root, [&] { resize_file(sources / "acknowledged", ++acknowledged); });
    return 0;
}

class Faults : public testing::TestWithParam<std::string> {};

TEST_P(Faults, AKillAtAnyMomentLeavesAWholeEditAndEveryAcknowledgedOne) {
    const Trial trial(GetParam());
    const TempFolder folder;
    const Path root = folder / "root", acknowledged = trial.sources() / "acknowledged";
    Random random(26);
    double longestMs = 500;
    for (int kills = 0; kills < 5 && !HasFailure();) {
        trial.start(root);
        remove(acknowledged);
        Child child(programFolder() / "fault_tests.exe",
                    {"--until-killed", GetParam(), trial.sources().string(), root.string()}, folder.path());
        while (!exists(acknowledged) && child.running()) std::this_thread::yield();
        const Stopwatch stopwatch;
        const double fatalMs = random.between(0, longestMs);
        while (stopwatch.milliseconds() < fatalMs && child.running()) std::this_thread::yield();
        child.kill();
        if (child.wait() == Child::killed) {
            ++kills;
        } else {
            ASSERT_EQ(child.wait(), 0) << readFile(folder / "err");
            longestMs = stopwatch.milliseconds();
        }
        trial.check(root, file_size(acknowledged));
    }
}

INSTANTIATE_TEST_SUITE_P(Each, Faults, testing::ValuesIn(trialNames()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace stipple::test

int main(int argc, char** argv) {
    if (argc == 5 && std::string_view(argv[1]) == "--until-killed")
        return stipple::test::runUntilKilled(argv[2], argv[3], argv[4]);
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

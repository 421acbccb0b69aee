// With STIPPLE_STRESS set, every write is failed and there are 1,000 kills. Otherwise a sample is taken.
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <regex>
#include <thread>

#include "tests/faults/posix/watched_disk.h"
#include "tests/faults/trials.h"

namespace stipple::test {
namespace {

const bool stress = std::getenv("STIPPLE_STRESS") != nullptr;

/// The process that is killed. It leaves a file's length as the number of its acknowledged steps.
int runUntilKilled(const std::string& name, const Path& sources, const Path& root, int fatalCall,
                   int delayUs) {
    int calls = 0;
    const WatchedDisk disk(root, [&](const WatchedDisk&, DiskCall) {
        if (calls++ != fatalCall) return 0;
        if (delayUs == 0) std::raise(SIGKILL);
        std::thread([delayUs] {
            std::this_thread::sleep_for(std::chrono::microseconds(delayUs));
            std::raise(SIGKILL);
        }).detach();
        return 0;
    });
    std::uintmax_t acknowledged = 0;
    runTrial(name, sources, root, [&] { resize_file(sources / "acknowledged", ++acknowledged); });
    return 0;
}

class Faults : public testing::TestWithParam<std::string> {
protected:
    /// Returns the acknowledged steps.
    std::size_t run(const WatchedDisk::Judge& judge, const SavePatience& patience = {}) {
        trial.start(root);
        acknowledged = 0;
        const WatchedDisk disk(root, judge);
        try {
            runTrial(GetParam(), trial.sources(), root, [&] { ++acknowledged; }, patience);
        } catch (const std::runtime_error& error) {
            EXPECT_NE(std::string(error.what()).find(root), std::string::npos) << error.what();
            // The folder to which a repair copies the old store is no claim of damage.
            EXPECT_FALSE(std::regex_search(error.what(), std::regex("damaged(?!-)"))) << error.what();
        }
        return acknowledged;
    }

    std::vector<DiskCall> calls() {
        std::vector<DiskCall> made;
        run([&](const WatchedDisk&, DiskCall call) {
            made.push_back(call);
            return 0;
        });
        return made;
    }

    /// Each sync and rename, and a seeded choice of the writes.
    std::vector<std::size_t> callsToFail() {
        const std::vector<DiskCall> all = calls();
        std::vector<std::size_t> chosen;
        for (std::size_t call = 0; call < all.size(); ++call) {
            if (stress || all[call] != DiskCall::Write || random.below(all.size()) < 12)
                chosen.push_back(call);
        }
        fmt::print("{}: failing {} of {} calls\n", GetParam(), chosen.size(), all.size());
        return chosen;
    }

    /// Returns false if the work ended first.
    bool runAndKill(std::size_t call, int delayUs) {
        trial.start(root);
        writeFile(trial.sources() / "acknowledged", "");
        std::vector<std::string> words{
            "/proc/self/exe",     "--until-killed",       GetParam(), trial.sources(), root,
            std::to_string(call), std::to_string(delayUs)};
        std::vector<char*> arguments(words.size() + 1);
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        pid_t process = 0;
        int status = 0;
        EXPECT_EQ(posix_spawn(&process, arguments[0], nullptr, nullptr, arguments.data(), environ), 0);
        waitpid(process, &status, 0);
        EXPECT_TRUE(status == 0 || status == SIGKILL) << status;
        return status == SIGKILL;
    }

    const Trial trial{GetParam()};
    TempFolder folder;
    const Path root = folder / "root";
    Random random{26};
    std::atomic<std::size_t> acknowledged = 0;
};

TEST_P(Faults, AKillAtAnyMomentLeavesAWholeEditAndEveryAcknowledgedOne) {
    const std::size_t total = calls().size();
    const std::size_t wanted = stress ? 1000 / trialNames().size() : 5;
    for (std::size_t kills = 0; kills < wanted && !HasFailure();) {
        const std::size_t call = random.below(total);
        const int delayUs = random.chance(0.3) ? 0 : static_cast<int>(random.below(3000));
        SCOPED_TRACE(fmt::format("killed {} microseconds after call {}", delayUs, call));
        if (runAndKill(call, delayUs)) ++kills;
        trial.check(root, file_size(trial.sources() / "acknowledged"));
    }
}

TEST_P(Faults, AFailedCallOrAFullDiskLosesNothing) {
    for (const std::size_t failing : callsToFail()) {
        for (const int code : {EIO, ENOSPC}) {
            SCOPED_TRACE(fmt::format("call {} fails with errno {}", failing, code));
            std::size_t call = 0;
            trial.check(root, run([&](const WatchedDisk&, DiskCall) {
                            const std::size_t number = call++;
                            return number == failing || (number > failing && code == ENOSPC) ? code : 0;
                        }));
            if (HasFailure()) return;
        }
    }
}

TEST_P(Faults, APowerLossLosesNothingAcknowledged) {
    std::vector<std::pair<Path, std::size_t>> images;
    const auto losePower = [&](const WatchedDisk& disk) {
        for (const Survivors survivors :
             {Survivors::Nothing, Survivors::Names, Survivors::NamesAndSomeBlocks}) {
            images.emplace_back(folder / std::to_string(images.size()), acknowledged);
            disk.losePower(images.back().first, survivors, random);
        }
    };
    trial.start(root);
    {
        const WatchedDisk disk(root, [&](const WatchedDisk& self, DiskCall call) {
            if (call != DiskCall::Write || (stress && random.chance(0.1))) losePower(self);
            return 0;
        });
        runTrial(GetParam(), trial.sources(), root, [&] { ++acknowledged; });
        losePower(disk);
    }
    fmt::print("{}: {} power losses\n", GetParam(), images.size());
    for (const auto& [image, steps] : images) {
        SCOPED_TRACE(image);
        trial.check(image, steps);
        if (HasFailure()) return;
    }
}

class PatientEdits : public Faults {};

TEST_P(PatientEdits, AreSavedWhenSpaceReturns) {
    for (const std::size_t failing : callsToFail()) {
        SCOPED_TRACE(fmt::format("the disk fills at call {}", failing));
        std::size_t call = 0;
        int refusals = 0;
        const SavePatience patience{.tryAgain = [&](const Error&) { return ++refusals < 10; },
                                    .onEnd = [] {}};
        const std::size_t steps =
            run([&](const WatchedDisk&, DiskCall) { return call++ >= failing && refusals < 2 ? ENOSPC : 0; },
                patience);
        // With no refusal, the disk was full before the project was open, or only after the last edit.
        EXPECT_TRUE(steps == trial.steps() || (steps == 0 && refusals == 0));
        trial.check(root, steps);
        if (HasFailure()) return;
    }
}

const auto byName = [](const auto& test) { return test.param; };
INSTANTIATE_TEST_SUITE_P(Each, Faults, testing::ValuesIn(trialNames()), byName);
INSTANTIATE_TEST_SUITE_P(Each, PatientEdits, testing::Values("edit", "undo", "merge"), byName);

}  // namespace
}  // namespace stipple::test

int main(int argc, char** argv) {
    if (argc == 7 && std::string_view(argv[1]) == "--until-killed")
        return stipple::test::runUntilKilled(argv[2], argv[3], argv[4], std::stoi(argv[5]),
                                             std::stoi(argv[6]));
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

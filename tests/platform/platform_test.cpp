// Both twins must pass these. It needs nothing of Stipple's but core/base and core/platform, so that it
// builds for Windows by itself, and it runs itself wherever it needs a second process.
#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <iostream>
#include <thread>

#include "core/base/big_buffer.h"
#include "core/base/process.h"
#include "core/platform/crash_log.h"
#include "core/platform/files.h"
#include "core/platform/open_folder.h"
#include "core/platform/system.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

void put(const Path& path, std::string_view text) {
    File(path, File::Mode::Create).write(0, std::as_bytes(std::span(text)));
}

std::string contentOf(const Path& path) {
    const File file(path, File::Mode::Read);
    std::string text(file.size(), 0);
    file.read(0, std::as_writable_bytes(std::span(text)));
    return text;
}

std::string errorOf(const std::function<void()>& work) try {
    work();
    return "no error";
} catch (const Error& error) {
    return error.what();
}

/// What the second process does.
int play(const std::string& role, std::span<char*> arguments) {
    prepareProcess();
    // With plain chars, GCC 12.2 for Windows would not take it as UTF-8.
    const std::string place = environmentValue("FOLDER").value_or("");
    const Path folder = std::u8string(place.begin(), place.end());
    if (role == "echo") {
        for (const char* argument : arguments) std::cout << argument << '\n';
        std::cout << folder.filename().string();
        return 0;
    }
    if (role == "hold") {
        OpenFolder held(folder);
        if (!held.tryLock() || !held.joinReaders()) return 1;
        put(folder / "draft", std::to_string(processId()));
        moveIntoPlace(folder / "draft", folder / "held");
        std::this_thread::sleep_for(std::chrono::minutes(1));
    }
    if (role == "crash") {
        logCrashes();
        std::abort();
    }
    if (role == "report") {
        const auto report = takeCrashReport();
        std::cout << (report ? contentOf(*report) : "none");
        return 0;
    }
    return 1;
}

class Platform : public testing::Test {
protected:
    Platform() { fs::create_directory(folder); }

    bool runSelf(std::vector<std::string> arguments) {
        const std::string place = folder.string();
        fs::remove(scratch / "log");
        return runProgram(
            programFolder() / "platform_tests", std::move(arguments),
            {"FOLDER=" + place, "XDG_STATE_HOME=" + place + "/new", "LOCALAPPDATA=" + place + "/new"},
            scratch / "log", progress);
    }
    std::string printed() { return contentOf(scratch / "log"); }

    ScratchFolder scratch;
    const Path folder = scratch / u8"Straße 東京";
    Progress progress;
};

TEST_F(Platform, ReadsAndWritesAtAnyPlaceAndNamesWhatFails) {
    const Path path = folder / "a file";
    put(path, "0123456789");
    const File file(path, File::Mode::Update);
    file.write(8, std::as_bytes(std::span("abc", 3)));
    file.sync();
    File(path, File::Mode::Read).sync();
    syncFolder(folder);
    EXPECT_EQ(contentOf(path), "01234567abc");

    std::array<std::byte, 4> bytes{};
    EXPECT_EQ(errorOf([&] { file.read(9, bytes); }),
              path.string() + ": truncated: it ends 2 bytes too early");
    EXPECT_EQ(errorOf([&] { file.read((1ULL << 32) + 1, bytes); }),
              path.string() + ": truncated: it ends 4 bytes too early");
    EXPECT_TRUE(errorOf([&] {
                    contentOf(folder / "none");
                }).starts_with((folder / "none").string() + ": cannot open: "));
}

TEST_F(Platform, TakesPathsOfMoreThan260Characters) {
    const Path path = folder / "." / std::string(250, 'n');
    put(folder / "draft", "long");
    moveIntoPlace(folder / "draft", path);
    EXPECT_EQ(contentOf(path), "long");
    moveIntoPlace(path, folder / "short");
}

TEST_F(Platform, ARenameKeepsAFilesIdentityAndReplacesTheOldFile) {
    put(folder / "old", "old");
    put(folder / "new", "newer");
    const auto identity = identityOf(folder / "new");
    const auto marks = changeMarksOf(folder / "old");
    const OpenFolder open(folder);
    const std::uint64_t before = open.identityOf("old");
    EXPECT_EQ(changeMarksOf(folder / "old"), marks);

    moveIntoPlace(folder / "new", folder / "old");
    EXPECT_EQ(contentOf(folder / "old"), "newer");
    EXPECT_EQ(identityOf(folder / "old"), identity);
    EXPECT_NE(changeMarksOf(folder / "old"), marks);
    EXPECT_NE(open.identityOf("old"), before);
    EXPECT_EQ(open.identityOf("new"), 0U);
    EXPECT_FALSE(identityOf(folder / "new") || changeMarksOf(folder / "new"));
}

TEST_F(Platform, ALockedFolderCanBeMovedIntoPlace) {
    fs::create_directory(folder / "stage");
    OpenFolder stage(folder / "stage");
    ASSERT_TRUE(stage.tryLock());
    put(folder / "stage/file", "staged");
    moveIntoPlace(folder / "stage", folder / "out");
    EXPECT_EQ(contentOf(folder / "out/file"), "staged");
    EXPECT_FALSE(OpenFolder(folder / "out").tryLock());
}

TEST_F(Platform, AMappingOutlastsItsFile) {
    put(folder / "full", "mapped");
    put(folder / "empty", "");
    const MappedFile mapped(File(folder / "full", File::Mode::Read));
    EXPECT_EQ(std::string_view(reinterpret_cast<const char*>(mapped.bytes().data()), mapped.bytes().size()),
              "mapped");
    EXPECT_TRUE(MappedFile(File(folder / "empty", File::Mode::Read)).bytes().empty());
}

TEST_F(Platform, TheLockAndTheReadersKnowNothingOfEachOther) {
    OpenFolder writer(folder), reader(folder), other(folder);
    ASSERT_TRUE(reader.joinReaders() && other.joinReaders());
    EXPECT_TRUE(writer.tryLock());
    EXPECT_FALSE(other.tryLock());
    other.leaveReaders();
    EXPECT_TRUE(writer.hasReaders());
    reader.leaveReaders();
    EXPECT_FALSE(writer.hasReaders());
}

TEST_F(Platform, AKilledProcessLeavesNoLock) {
    auto running = std::async(std::launch::async, [&] { return errorOf([&] { runSelf({"hold"}); }); });
    while (!fs::exists(folder / "held"))
        ASSERT_EQ(running.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
    const auto holder = static_cast<std::uint32_t>(std::stoul(contentOf(folder / "held")));
    OpenFolder ours(folder);
    EXPECT_TRUE(processExists(holder));
    EXPECT_FALSE(ours.tryLock());
    EXPECT_TRUE(ours.hasReaders());

    progress.cancel();
    EXPECT_EQ(running.get(), "cancelled");
    EXPECT_FALSE(processExists(holder));
    EXPECT_TRUE(ours.tryLock());
    EXPECT_FALSE(ours.hasReaders());
}

TEST_F(Platform, AProgramGetsItsArgumentsAndVariablesAsTheyAre) {
    const std::vector<std::string> arguments{"echo",      "two words", "",
                                             R"(a"b\"c)", R"(end\)",   "%PATH% $HOME &"};
    std::string expected;
    for (const std::string& argument : std::span(arguments).subspan(1)) expected += argument + '\n';
    ASSERT_TRUE(runSelf(arguments));
    EXPECT_EQ(printed(), expected + "Straße 東京");
    EXPECT_FALSE(runSelf({"fail"}));
    EXPECT_NE(
        errorOf([&] { runProgram(folder / "none", {}, {}, folder / "log", progress); }).find("cannot run"),
        std::string::npos);
    EXPECT_TRUE(runnable(programFolder() / "platform_tests"));
    EXPECT_FALSE(runnable(folder / "none") || findOnPath("stipple-has-no-such-program"));
}

TEST_F(Platform, ACrashIsLoggedAndReportedOnce) {
    EXPECT_FALSE(runSelf({"crash"}));
    const std::string log = contentOf(folder / "new/stipple/stipple.log");
    EXPECT_NE(log.find("crashed at:\n"), std::string::npos);
    EXPECT_NE(log.find("platform_tests"), std::string::npos);
    ASSERT_TRUE(runSelf({"report"}));
    EXPECT_EQ(printed(), log);
    ASSERT_TRUE(runSelf({"report"}));
    EXPECT_EQ(printed(), "none");
}

TEST_F(Platform, ALargeBufferCountsAsMemoryOnceItIsFilled) {
    const std::uint64_t before = residentBytes();
    BigBuffer<char> buffer;
    const std::span<char> bytes = buffer.take(64 << 20);
    std::ranges::fill(bytes, 1);
    EXPECT_GT(residentBytes(), before + (48 << 20));
    EXPECT_EQ(buffer.take(100).data(), bytes.data());
}

TEST_F(Platform, KnowsItsDiskAndGivesEachProjectOneAddress) {
    EXPECT_TRUE(mayWrite(folder));
    EXPECT_FALSE(mayWrite(folder / "none"));
    EXPECT_NE(diskOf(folder / "not/made/yet"), Disk::Network);
    EXPECT_EQ(windowAddressOf(folder), windowAddressOf(folder / "."));
    EXPECT_NE(windowAddressOf(folder), windowAddressOf(scratch.path()));
}

}  // namespace
}  // namespace stipple

int main(int argc, char** argv) {
    if (argc > 1 && argv[1][0] != '-') return stipple::play(argv[1], {argv + 2, argv + argc});
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

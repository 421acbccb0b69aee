#include <sys/resource.h>

#include <QAbstractButton>
#include <QLabel>
#include <csignal>

#include "core/store/database.h"
#include "tests/interaction/window_test.h"
#include "ui/kit/banner.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

/// While it lives, this process can write nothing to any file.
class FullDisk {
public:
    FullDisk() {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit none{0, usual_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &none);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

private:
    rlimit usual_{};
};

class Safety : public WindowTest {
protected:
    /// Does not wait for the edit.
    void dragRound(const Box& box) {
        const std::vector<QPoint> corners = around(box);
        moveTo(corners[0]);
        send("mousedown 1");
        moveTo(corners[2]);
        send("mouseup 1");
    }

    void label(const Box& box) {
        press("r");
        dragRound(box);
        settle();
    }

    const Path project = folder / "yard.stipple";
};

TEST_F(Safety, EditsOnAFullDiskAreShownAsNotSavedAndWaitForSpace) {
    openYard();
    press("r");
    {
        const FullDisk full;
        dragRound(yard::car);
        waitUntil([this] { return textOf("saving") == "Not saved"; }, "the warning");
        dragRound(yard::wall);
        send("key Escape");
        send("key ctrl+q");
        awaitDialog();
        send("key Escape");
        EXPECT_EQ(session().project()->history().total, 0);
    }
    EXPECT_THAT(message(), HasSubstr("Not saved"));
    EXPECT_EQ(exported(), "car 10; wall 10");
    EXPECT_EQ(textOf("saving"), "");
    EXPECT_EQ(message(), "");
}

TEST_F(Safety, AProjectThatAnotherHasOpensReadOnly) {
    openYard({.van = 18});
    quit();
    const Project other(project, Access::ReadWrite);
    start();
    open(source);
    EXPECT_EQ(textOf("saving"), "Read-only");
    label(yard::car);
    EXPECT_THAT(message(), HasSubstr("read-only"));
    EXPECT_EQ(exported(), "van 18");
}

TEST_F(Safety, ASnapshotIsTakenRestoredAndTheRestoringUndone) {
    openYard();
    label(yard::car);
    command("take a snapshot");
    awaitDialog();
    type("<b>Friday");
    press("Return");
    awaitWindow();
    label(yard::wall);
    command("restore a snapshot");
    waitUntil([] { return QApplication::activePopupWidget() != nullptr; }, "the snapshots");
    type("friday");
    press("Return");
    EXPECT_EQ(exported(), "car 10");
    press("ctrl+z");
    EXPECT_EQ(exported(), "car 10; wall 10");
}

TEST_F(Safety, OneKeyCannotWipeAWholeClassOrStackScansWithNoPoses) {
    yard::write(source, {.road = 40});
    std::filesystem::remove(source / "poses.txt");
    start();
    open(source);
    session().change([](ui::SessionState& chosen) { chosen.select(40); });
    press("Delete ctrl+r");
    EXPECT_EQ(exported(), "road 40");
    EXPECT_EQ(state().scans.scope(), ScanScope::Single);
    EXPECT_FALSE(find("chip Scans").isVisible());
}

TEST_F(Safety, AFailureStaysAndDoesNotSwallowLaterAdvice) {
    openYard();
    const auto shown = [&] {
        return window->workbench()->findChild<QLabel*>("message")->text().toStdString();
    };
    Q_EMIT session().jobs().failed("It broke");
    Q_EMIT session().advised("Some advice");
    EXPECT_EQ(shown(), "It broke\n\nSome advice");
    press("Escape");
    EXPECT_EQ(shown(), "It broke");
}

TEST_F(Safety, ADamagedProjectIsRepairedOnRequest) {
    openYard();
    label(yard::car);
    quit();
    Database(Project::storeFile(project), Database::Mode::Write)
        .runScript("UPDATE segments SET tree = x'00'");
    start();
    window->open(source);
    awaitDialog();
    const auto& repair = find<QAbstractButton>("yes");
    click(at(repair, repair.rect().center()));
    awaitWindow();
    EXPECT_THAT(message(), HasSubstr("with every label"));
    EXPECT_EQ(exported(), "car 10");
}

}  // namespace
}  // namespace stipple::test

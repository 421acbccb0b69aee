#include <QListWidget>
#include <QMessageBox>
#include <QTextBrowser>

#include "tests/interaction/window_test.h"
#include "ui/help/crash_report.h"
#include "ui/session/edits.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

using Help = WindowTest;

TEST_F(Help, TheManualShowsEachPageAndFollowsItsLinks) {
    start();
    press("ctrl+F1");
    auto& pages = find<QListWidget>("manual pages");
    auto& page = find<QTextBrowser>("manual page");
    ASSERT_GT(pages.count(), 10);
    for (int row = 0; row < pages.count(); ++row) {
        pages.setCurrentRow(row);
        EXPECT_GT(page.toPlainText().size(), 500) << pages.item(row)->text().toStdString();
    }
    pages.setCurrentRow(0);
    page.setSource(QUrl("docs/python.md#speed"));
    EXPECT_TRUE(page.toPlainText().startsWith("Python"));
    page.setSource(QUrl("installing.md"));
    EXPECT_THAT(pages.currentItem()->text().toStdString(), HasSubstr("Installing"));
}

TEST_F(Help, ACrashReportIsOfferedAsText) {
    start();
    writeFile(folder / "crash.log", "<b>crashed</b>");
    ui::offerCrashReport(*window, folder / "crash.log");
    EXPECT_EQ(find<QMessageBox>("crash report").detailedText(), "<b>crashed</b>");
}

TEST_F(Help, OnlyTheSampleHasStepsAndTheyFollowTheLabels) {
    openYard();
    EXPECT_EQ(window->findChild<QWidget*>("firstSteps"), nullptr);
    quit();

    yard::write(ui::sampleDriveFolder());
    start();
    open(ui::sampleDriveFolder());
    EXPECT_THAT(textOf("first step"), HasSubstr("Label a car"));
    for (std::uint32_t scan = 0; scan < yard::scans; ++scan) {
        const std::vector<ClassId> road(session().project()->info().scans[scan].records, 40);
        session().edits().run("Road", command::SetScanLabels{scan, road});
        settle();
        EXPECT_THAT(textOf("first step"),
                    HasSubstr(scan + 1 < yard::scans ? "for the brush" : "Press Ctrl+E"));
    }
    press("ctrl+e");
    awaitDialog();
    press("Return");
    waitUntil([&] { return textOf("first step").starts_with("That is a finished scene"); }, "the last step");
}

}  // namespace
}  // namespace stipple::test

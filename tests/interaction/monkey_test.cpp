// Seeded, random keys and mouse events. STIPPLE_STRESS makes it 10,000 of them on a larger drive.
#include <malloc.h>

#include <QDialog>
#include <QTimer>

#include "core/edit/editor.h"
#include "core/sample/sample_drive.h"
#include "tests/interaction/window_test.h"
#include "tests/support/clouds.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/session/import_run.h"

namespace stipple::test {
namespace {

class Monkey : public WindowTest {
protected:
    /// xdotool's words for some events. Buttons and keys are all let go at the end.
    QString nextEvents(int count) {
        static const QStringList keys =
            QString(
                "a b c d e f g h i j k l l m n o p q r r s t u v w x y z 1 2 3 4 5 0 Up Down Left Right Home "
                "End "
                "Prior Next Return Return Escape Escape Tab BackSpace Delete space comma period plus minus "
                "bracketleft bracketright F1 F2 F3 F4 F5 F7 F8 F12")
                .split(' ');
        static const QStringList modifiers{"", "", "", "", "shift+", "ctrl+", "ctrl+shift+", "alt+"};
        QStringList words;
        for (int event = 0; event < count; ++event) {
            const double kind = random.between(0, 1);
            const int button = random.chance(0.8) ? Left : static_cast<int>(2 + random.below(2));
            if (kind < 0.04) {
                // Chance alone seldom makes a whole stroke over points in play.
                words << QString(
                             "mouseup 1 key --delay 0 Escape ctrl+r f r %1 mousemove %2 300 mousedown 1 "
                             "mousemove 750 %3 mouseup 1")
                             .arg(random.below(10))
                             .arg(400 + random.below(700))
                             .arg(400 + random.below(300));
            } else if (kind < 0.35) {
                words << "key --delay 0 " + modifiers[random.below(modifiers.size())] +
                             keys[random.below(keys.size())];
            } else if (kind < 0.65) {
                const bool anywhere = random.chance(0.3);
                words << QString("mousemove %1 %2")
                             .arg(anywhere ? random.below(1500) : 400 + random.below(700))
                             .arg(anywhere ? random.below(900) : 150 + random.below(550));
            } else if (kind < 0.95) {
                words << QString(kind < 0.8 ? "mousedown %1" : "mouseup %1").arg(button);
            } else {
                words << QString("click --delay 0 %1").arg(WheelUp + random.below(2));
            }
        }
        return words.join(' ') + " mouseup 1 mouseup 2 mouseup 3";
    }

    /// Whatever the events did to the window, it ends up with the drive open and nothing in front.
    void returnToDrive() {
        while (QWidget* popup = QApplication::activePopupWidget()) popup->close();
        for (QDialog* dialog : window->findChildren<QDialog*>()) dialog->reject();
        waitUntil(
            [this] {
                if (!window->isVisible()) window->showAsLeft();
                const bool open = window->workbench() && session().project()->info().source == source;
                if (!open) window->open(source);
                return open;
            },
            "the drive");
        window->activateWindow();
    }

    Random random{static_cast<std::uint64_t>(qEnvironmentVariableIntValue("STIPPLE_SEED"))};
};

/// Closes the dialogs in which random text would name files outside the test's folder.
class FileGuard : public QObject {
    bool eventFilter(QObject* watched, QEvent* event) override {
        auto* dialog = qobject_cast<QDialog*>(watched);
        if (!dialog || !(dialog->inherits("QFileDialog") || dynamic_cast<ui::ExportDialog*>(dialog)))
            return false;
        if (event->type() == QEvent::Show) {
            dialog->setEnabled(false);
            QTimer::singleShot(0, dialog, &QDialog::reject);
        }
        return false;
    }
};

TEST_F(Monkey, RandomInputFromTheStartOfAnImportCanAllBeUndone) {
    const bool stress = qEnvironmentVariableIsSet("STIPPLE_STRESS");
    const int rounds = stress ? 5 : 1;
    const int eventsEach = stress ? 2000 : 400;
    constexpr int batch = 25;
    Progress progress;
    writeSampleDrive(source, {.scans = stress ? 80 : 4, .beams = stress ? 64 : 16, .columns = 1024},
                     progress);
    const TestProject untouched(*openSource(source, {}, progress));
    FileGuard guard;
    qApp->installEventFilter(&guard);
    start();
    for (int round = 0; round < rounds; ++round) {
        int duringImport = 0;
        for (int sent = 0; sent < eventsEach; sent += batch) {
            if (sent % (4 * batch) == 0) returnToDrive();
            if (window->workbench() && !session().project()->complete()) duringImport += batch;
            send(nextEvents(batch));
        }
        waitUntil(
            [this] {
                returnToDrive();
                session().jobs().cancelSlowEdit();
                session().importRun().resume();
                return session().project()->complete() && !session().jobs().busy(ui::Lane::Edits);
            },
            "the edits");
        const Path project = session().project()->folder();
        fmt::print("{} events, {} during the import: {} edits, and {} MB on the heap\n", eventsEach,
                   duringImport, session().project()->history().total,
                   (mallinfo2().uordblks + mallinfo2().hblkhd) >> 20);
        window->close();
        waitUntil([this] { return !window->workbench() && !window->isVisible(); }, "the project to close");
        {
            Project reopened(project, Access::ReadWrite);
            Editor(reopened).goTo(0, progress);
            ASSERT_TRUE(labelsOf(reopened) == labelsOf(*untouched));
        }
        std::filesystem::remove_all(project);
    }
}

}  // namespace
}  // namespace stipple::test

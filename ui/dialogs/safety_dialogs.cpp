#include "ui/dialogs/safety_dialogs.h"

#include <QDateTime>
#include <QMessageBox>
#include <QPushButton>

#include "ui/actions/command_palette.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {

void askBefore(QWidget& parent, const QString& title, const QString& text, const QString& yes,
               const std::function<void()>& then) {
    auto* box = new QMessageBox(QMessageBox::Warning, title, {}, QMessageBox::Cancel, &parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    box->setDefaultButton(QMessageBox::Cancel);
    QPushButton* button = box->addButton(yes, QMessageBox::AcceptRole);
    button->setObjectName("yes");
    QObject::connect(button, &QPushButton::clicked, &parent, then);
    box->open();
}

void chooseSnapshot(QWidget& parent, const std::vector<SnapshotInfo>& snapshots,
                    const std::function<void(const SnapshotInfo&)>& then) {
    std::vector<PaletteEntry> commands;
    commands.reserve(snapshots.size());
    for (const SnapshotInfo& snapshot : snapshots) {
        commands.push_back(
            {snapshot.name.empty() ? "Automatic backup" : QString::fromStdString(snapshot.name),
             QDateTime::fromSecsSinceEpoch(snapshot.time).toString("yyyy-MM-dd HH:mm"),
             {},
             [then, snapshot] { then(snapshot); }});
    }
    showCommandPalette(parent, std::move(commands), "Choose the snapshot to go back to");
}

void askWhereSourceIs(QWidget& parent, const ProjectInfo& info, const Path& project,
                      const std::function<void(const Path&)>& then) {
    const QString title = "Where is " + pathText(info.source.filename()) + " now?";
    if (info.sequence) return askFolder(parent, title, project.parent_path(), then);
    askFile(parent, title, project.parent_path(), {}, then);
}

}  // namespace stipple::ui

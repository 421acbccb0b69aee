#include "ui/help/crash_report.h"

#include <QFile>
#include <QMessageBox>

#include "ui/kit/text.h"

namespace stipple::ui {

void offerCrashReport(QWidget& parent, const Path& report) {
    QFile file(pathText(report));
    if (!file.open(QIODevice::ReadOnly)) return;
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Stipple crashed", {}, QMessageBox::Close, &parent);
    box->setObjectName("crash report");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setTextInteractionFlags(Qt::TextSelectableByMouse);
    box->setText(
        "Stipple crashed the last time that it ran. Every edit that it had saved is safe.\n\n"
        "The details are in this file, to attach to a bug report:\n" +
        file.fileName());
    box->setDetailedText(QString::fromUtf8(file.readAll()));
    box->setModal(false);
    box->show();
}

}  // namespace stipple::ui

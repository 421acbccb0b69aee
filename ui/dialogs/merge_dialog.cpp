#include "ui/dialogs/merge_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include "ui/kit/text.h"

namespace stipple::ui {

void showMergeDialog(QWidget& parent, const Path& other, std::size_t scans,
                     const std::function<void(const MergeOptions&)>& onAccepted) {
    auto* dialog = new QDialog(&parent);
    dialog->setWindowTitle("Merge labels");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* mode = new QComboBox;
    mode->addItem("No overwrite: fill only our unlabelled points", static_cast<int>(Mode::NoOverwrite));
    mode->addItem("Overwrite: their labels win", static_cast<int>(Mode::Overwrite));
    mode->addItem("Update: change only our labelled points", static_cast<int>(Mode::Update));
    auto* first = new QSpinBox;
    auto* last = new QSpinBox;
    first->setMaximum(scans - 1);
    last->setMaximum(scans - 1);
    last->setValue(scans - 1);
    QObject::connect(first, &QSpinBox::valueChanged, last, &QSpinBox::setMinimum);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton("Merge", QDialogButtonBox::AcceptRole)->setDefault(true);

    auto* form = new QFormLayout(dialog);
    form->addRow("From", plainLabel(pathText(other)));
    form->addRow("Mode", mode);
    form->addRow("First scan", first);
    form->addRow("Last scan", last);
    form->addRow(plainLabel("The merge is one edit, which Undo takes back.", "quiet"));
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, &parent, [=] {
        onAccepted({.mode = static_cast<Mode>(mode->currentData().toInt()),
                    .scans = {static_cast<std::uint32_t>(first->value()),
                              static_cast<std::uint32_t>(last->value())}});
    });
    dialog->open();
}

}  // namespace stipple::ui

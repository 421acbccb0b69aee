#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>

#include "ui/bearings/bearings.h"
#include "ui/kit/text.h"
#include "ui/session/edits.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

constexpr std::array<std::pair<const char*, double>, 5> units{{{"metres", 1},
                                                               {"centimetres", 0.01},
                                                               {"millimetres", 0.001},
                                                               {"feet", 0.3048},
                                                               {"US survey feet", 1200.0 / 3937}}};
constexpr std::array<std::pair<const char*, Vec3>, 6> ups{{{"z", {0, 0, 1}},
                                                           {"y", {0, 1, 0}},
                                                           {"x", {1, 0, 0}},
                                                           {"-z", {0, 0, -1}},
                                                           {"-y, as from a depth camera", {0, -1, 0}},
                                                           {"-x", {-1, 0, 0}}}};

QComboBox* unitField(const QString& name, double metres) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    for (const auto& [text, size] : units)
        box->addItem(text, std::abs(size / metres - 1) < 1e-9 ? metres : size);
    if (box->findData(metres) < 0) box->addItem(QString("%1 m").arg(metres), metres);
    box->setCurrentIndex(box->findData(metres));
    return box;
}

void showUnitsDialog(Workbench& workbench) {
    const WorldFrame frame = workbench.session().project()->frame();
    auto* dialog = new QDialog(&workbench);
    dialog->setWindowTitle("Units and up axis");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QComboBox* across = unitField("unit", frame.metresPerUnit);
    QComboBox* heights = unitField("heightUnit", frame.metresPerHeightUnit);
    auto* up = new QComboBox;
    up->setObjectName("upAxis");
    for (const auto& [text, direction] : ups) {
        up->addItem(text);
        if (direction == frame.up) up->setCurrentIndex(up->count() - 1);
    }
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow("&Coordinates are in", across);
    form->addRow("&Heights are in", heights);
    form->addRow("&Up is", up);
    form->addRow(plainLabel(
        "The view, the ruler, the assists and the checks go by these.\nNo coordinate changes.", "quiet"));
    form->addRow(buttons);
    QObject::connect(across, &QComboBox::currentTextChanged, heights, &QComboBox::setCurrentText);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &workbench, [=, &session = workbench.session()] {
        const WorldFrame chosen{across->currentData().toDouble(), heights->currentData().toDouble(),
                                ups[up->currentIndex()].second};
        session.edits().run("Units", command::SetFrame{chosen});
    });
    dialog->open();
}

}  // namespace

Feature unitsFeature() {
    return {{{"View", {{"view.units", "Units and up axis…"}}}}, [](Workbench& workbench) {
                workbench.bind("view.units", {[&workbench] { showUnitsDialog(workbench); }});
            }};
}

}  // namespace stipple::ui

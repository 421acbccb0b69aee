#include "ui/team/team_dialogs.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "core/base/user.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/team/unit_map.h"

namespace stipple::ui {
namespace {

class FormDialog : public QDialog {
public:
    FormDialog(QWidget& parent, const QString& title) : QDialog(&parent) {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(460);
    }

    QFormLayout& form() { return *form_; }

    void addHint(const QString& text) {
        QLabel* hint = plainLabel(text, "quiet");
        hint->setWordWrap(true);
        form_->addRow(hint);
    }

    /// Returns the button that accepts.
    QPushButton& ask(const QString& verb, const std::function<void()>& then) {
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        QPushButton* go = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
        go->setDefault(true);
        form_->addRow(buttons);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(this, &QDialog::accepted, this, then);
        open();
        return *go;
    }

private:
    QFormLayout* form_ = new QFormLayout(this);
};

/// With `units`, the first choice is to keep those, which gives no division.
std::function<std::optional<Division>()> addDivisionRows(FormDialog& dialog, const ProjectInfo& info,
                                                         std::size_t units) {
    using Kind = Division::Kind;
    auto* kind = new QComboBox;
    kind->setObjectName("unitKind");
    if (units > 0) kind->addItem("The project's " + countText(units, "unit"));
    if (info.kind == SourceKind::Drive) kind->addItem("Ranges of scans", static_cast<int>(Kind::Scans));
    if (info.kind == SourceKind::Drive && info.posed)
        kind->addItem("Stretches of road", static_cast<int>(Kind::Road));
    if (info.kind == SourceKind::Tiles) kind->addItem("The source's files", static_cast<int>(Kind::Scans));
    if (info.posed) kind->addItem("Square tiles", static_cast<int>(Kind::Tiles));
    auto* size = new QDoubleSpinBox;
    auto* margin = new QDoubleSpinBox;
    size->setObjectName("unitSize");
    margin->setObjectName("unitMargin");
    const bool files = info.kind == SourceKind::Tiles;
    const auto byScans = [kind] { return kind->currentData() == static_cast<int>(Kind::Scans); };
    const auto followSize = [=] {
        margin->setMaximum(size->value());
        margin->setValue(!byScans() ? size->value() / 20 : files ? 0 : std::ceil(size->value() / 20));
    };
    const auto followKind = [=] {
        for (QDoubleSpinBox* field : {size, margin}) {
            field->setEnabled(kind->currentData().isValid());
            field->setDecimals(byScans() ? 0 : 1);
            field->setSuffix(!byScans() ? " m" : files ? " files" : " scans");
        }
        size->setRange(byScans() ? 1 : 0.1, 1e6);
        size->setValue(byScans() && files ? 1 : 100);
        followSize();
    };
    QObject::connect(kind, &QComboBox::currentIndexChanged, size, followKind);
    QObject::connect(size, &QDoubleSpinBox::valueChanged, margin, followSize);
    followKind();
    dialog.form().addRow("Units", kind);
    dialog.form().addRow("Size", size);
    dialog.form().addRow("Margin", margin);
    dialog.addHint(
        "Each point belongs to one unit. A unit's margin is in play with it, so that objects can be followed "
        "across its border.");
    return [=] {
        return kind->currentData().isValid()
                   ? std::optional(Division{static_cast<Kind>(kind->currentData().toInt()), size->value(),
                                            margin->value()})
                   : std::nullopt;
    };
}

}  // namespace

void showDivisionDialog(QWidget& parent, const ProjectInfo& info, bool hasUnits,
                        const std::function<void(const Division&)>& then) {
    auto* dialog = new FormDialog(parent, "Divide into work units");
    const auto division = addDivisionRows(*dialog, info, 0);
    if (hasUnits) dialog->addHint("The present units and their states are dropped. No label changes.");
    dialog->ask("Divide", [=] { then(*division()); });
}

void showPlanDialog(QWidget& parent, const ProjectInfo& info, std::size_t units,
                    const std::function<void(const Path&, const PlanOptions&)>& then) {
    auto* dialog = new FormDialog(parent, "Plan a job");
    const Path beside = info.source.parent_path();
    auto* folder = new QLineEdit;
    folder->setObjectName("jobFolder");
    folder->setPlaceholderText("A new or empty folder that everyone can reach");
    folder->setMinimumWidth(320);
    auto* row = new QHBoxLayout;
    row->addWidget(folder);
    row->addWidget(pushButton("Choose…", [=] {
        askFolder(*dialog, "The job's folder", beside,
                  [folder](const Path& path) { folder->setText(pathText(path)); });
    }));
    dialog->form().addRow("Folder", row);
    const auto division = addDivisionRows(*dialog, info, units);
    auto* assigned = new QCheckBox("I assign the units, as a synced folder needs");
    dialog->form().addRow(assigned);
    QPushButton& go = dialog->ask(
        "Plan", [=] { then(typedPath(folder->text(), beside), {division(), assigned->isChecked()}); });
    go.setEnabled(false);
    QObject::connect(folder, &QLineEdit::textChanged, &go,
                     [&go](const QString& text) { go.setEnabled(!text.trimmed().isEmpty()); });
    folder->setFocus();
}

void showTakeDialog(QWidget& parent, const SharedFolder& job, const std::vector<UnitStatus>& status,
                    const std::function<void(std::uint32_t)>& then) {
    auto* dialog = new FormDialog(parent, "Take a unit");
    const std::string user = userName();
    QTreeWidget* list = panelList("jobUnits", 3, {asContents, asContents, asContents, 0});
    list->setFocusPolicy(Qt::StrongFocus);
    list->setMinimumHeight(260);
    QTreeWidgetItem *own = nullptr, *free = nullptr;
    for (const UnitStatus& unit : status) {
        auto* row =
            new QTreeWidgetItem(list, {QString::number(unit.number), QString::fromStdString(unit.extent),
                                       stateText(unit.state), QString::fromStdString(unit.person)});
        const bool mine = unit.person == user,
                   open = unit.state != UnitState::Done && unit.state != UnitState::Approved;
        row->setForeground(2, colourOf(unit.state));
        row->setDisabled(!mine && (!unit.person.empty() || job.assigned()));
        if (QTreeWidgetItem*& first = mine ? own : free; open && !row->isDisabled() && first == nullptr)
            first = row;
    }
    dialog->form().addRow(list);
    dialog->addHint("You are " + QString::fromStdString(user) +
                    (job.assigned() ? ", and the lead assigns the units" : "") +
                    ". Only the unit's scans are imported, into a project on this computer. One that you "
                    "hold already opens as you left it.");
    QPushButton& go = dialog->ask("Take", [=] { then(list->indexOfTopLevelItem(list->currentItem()) + 1); });
    go.setEnabled(false);
    QObject::connect(list, &QTreeWidget::currentItemChanged, &go,
                     [&go](const QTreeWidgetItem* row) { go.setEnabled(row != nullptr); });
    QObject::connect(list, &QTreeWidget::itemDoubleClicked, &go, &QPushButton::click);
    list->setCurrentItem(own != nullptr ? own : free);
    list->setFocus();
}

}  // namespace stipple::ui

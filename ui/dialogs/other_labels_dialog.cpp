#include "ui/dialogs/other_labels_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include "ui/kit/files.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

/// Asks where the labels are, and for a class map.
class OtherLabelsDialog : public QDialog {
public:
    OtherLabelsDialog(QWidget& parent, const QString& title, const ProjectInfo& info)
        : QDialog(&parent), beside_(info.source.parent_path()) {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        other_->setObjectName("otherLabels");
        other_->setPlaceholderText("A project, a labelled source, or label files");
        other_->setMinimumWidth(380);
        classMap_->setObjectName("classMap");
        classMap_->setPlaceholderText("None, or a YAML file with a learning_map_inv");
        addPathRow("Labels", *other_, true);
        addPathRow("Class map", *classMap_, false);
    }

    QLineEdit& addBase() {
        base_ = new QLineEdit;
        base_->setObjectName("baseLabels");
        base_->setPlaceholderText("None, or the labels that both sides started from");
        addPathRow("Base", *base_, true);
        return *base_;
    }

    QFormLayout& form() { return *form_; }
    Path classMap() const { return typedPath(classMap_->text(), beside_); }
    Path other() const { return labelsIn(*other_); }
    Path base() const { return labelsIn(*base_); }

    void ask(const QString& verb, const std::function<void()>& then) {
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        QPushButton* go = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
        go->setDefault(true);
        go->setEnabled(false);
        form_->addRow(buttons);
        connect(other_, &QLineEdit::textChanged, go,
                [go](const QString& text) { go->setEnabled(!text.trimmed().isEmpty()); });
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(this, &QDialog::accepted, this, then);
        other_->setFocus();
        open();
    }

private:
    /// Any file in a project stands for the project.
    Path labelsIn(const QLineEdit& field) const {
        const Path path = typedPath(field.text(), beside_);
        return !path.empty() && Project::isProject(path.parent_path()) ? path.parent_path() : path;
    }

    void addPathRow(const QString& name, QLineEdit& field, bool mayBeFolder) {
        const auto take = [&field](const Path& path) { field.setText(pathText(path)); };
        auto* row = new QHBoxLayout;
        row->addWidget(&field);
        if (mayBeFolder)
            row->addWidget(
                pushButton("Project or folder…", [=, this] { askFolder(*this, name, beside_, take); }));
        row->addWidget(pushButton("File…", [=, this] { askFile(*this, name, beside_, {}, take); }));
        form_->addRow(name, row);
    }

    Path beside_;
    QFormLayout* form_ = new QFormLayout(this);
    QLineEdit* other_ = new QLineEdit;
    QLineEdit* classMap_ = new QLineEdit;
    QLineEdit* base_ = nullptr;
};

}  // namespace

void showCompareDialog(QWidget& parent, const ProjectInfo& info,
                       const std::function<void(const CompareRequest&)>& then) {
    auto* dialog = new OtherLabelsDialog(parent, "Compare labels", info);
    auto* truth = new QComboBox;
    truth->addItems({"Those labels: score this project", "This project: score those labels"});
    dialog->form().addRow("The truth is", truth);
    dialog->ask("Compare", [=] {
        then({dialog->other(), dialog->classMap(),
              truth->currentIndex() == 0 ? TruthSide::Other : TruthSide::Reference});
    });
}

void showMergeDialog(QWidget& parent, const ProjectInfo& info,
                     const std::function<void(const Path&, const MergeOptions&)>& then) {
    auto* dialog = new OtherLabelsDialog(parent, "Merge labels", info);
    auto* mode = new QComboBox;
    const auto offerModes = [mode](const QString& base) {
        const bool threeWay = !base.trimmed().isEmpty();
        const int chosen = mode->currentIndex();
        mode->clear();
        mode->addItem(threeWay ? "Take what they changed; ours win a conflict"
                               : "No overwrite: fill only our unlabelled points",
                      static_cast<int>(Mode::NoOverwrite));
        mode->addItem(
            threeWay ? "Take what they changed; theirs win a conflict" : "Overwrite: their labels win",
            static_cast<int>(Mode::Overwrite));
        if (!threeWay)
            mode->addItem("Update: change only our labelled points", static_cast<int>(Mode::Update));
        mode->setCurrentIndex(chosen >= 0 && chosen < mode->count() ? chosen : 0);
    };
    offerModes({});
    QObject::connect(&dialog->addBase(), &QLineEdit::textChanged, mode, offerModes);
    auto* first = new QSpinBox;
    auto* last = new QSpinBox;
    QFormLayout& form = dialog->form();
    form.addRow("Mode", mode);
    for (const auto& [name, field] : {std::pair{"First", first}, {"Last", last}}) {
        field->setMaximum(info.scans.size() - 1);
        form.addRow(QString(name) + (info.kind == SourceKind::Tiles ? " tile" : " scan"), field);
        form.setRowVisible(field, info.scans.size() > 1);
    }
    last->setValue(last->maximum());
    QObject::connect(first, &QSpinBox::valueChanged, last, &QSpinBox::setMinimum);
    form.addRow(plainLabel("The merge is one edit, which Undo takes back.", "quiet"));
    dialog->ask("Merge", [=] {
        then(dialog->other(), {.mode = static_cast<Mode>(mode->currentData().toInt()),
                               .scans = {static_cast<std::uint32_t>(first->value()),
                                         static_cast<std::uint32_t>(last->value())},
                               .classMap = dialog->classMap(),
                               .base = dialog->base()});
    });
}

}  // namespace stipple::ui

#include "ui/dialogs/export_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QProgressBar>
#include <QPushButton>
#include <QScreen>
#include <QSpinBox>

#include "core/io/arrays/scenes.h"
#include "core/io/formats/formats.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

const QString kitti = "semantickitti", arrays = "npy";

QHBoxLayout* row(std::initializer_list<QWidget*> widgets) {
    auto* layout = new QHBoxLayout;
    for (QWidget* widget : widgets) layout->addWidget(widget);
    return layout;
}

bool isReadOnly(const ProjectInfo& info) {
    return isReadOnlyFormat(formatOf(info.scans[0].name));
}

/// Beside the source, under a name of its own.
ExportRequest firstRequest(const ProjectInfo& info) {
    const std::string ending =
        info.scans[0].name.ends_with(".pcd.bin") ? ".pcd.bin" : info.source.extension().string();
    std::string name = info.source.filename().string();
    if (isSceneFile(info.source)) return {info.source.parent_path() += "-labelled"};
    if (info.sequence) {
        name += "-labelled";
    } else {
        name =
            name.substr(0, name.size() - ending.size()) + "-labelled" + (isReadOnly(info) ? ".ply" : ending);
    }
    return {info.source.parent_path() / name, {.format = isReadOnly(info) ? "ply" : ""}};
}

}  // namespace

ExportDialog::ExportDialog(QWidget& parent, const Project& project, Jobs& jobs,
                           const std::optional<ExportRequest>& last)
    : QDialog(&parent),
      info_(project.info()),
      jobs_(jobs),
      choices_(new QWidget),
      destination_(new QLineEdit),
      format_(new QComboBox),
      firstScan_(new QSpinBox),
      lastScan_(new QSpinBox),
      merge_(new QCheckBox("&Merge into one cloud, in world coordinates")),
      someClasses_(new QCheckBox("&Only the points of chosen classes")),
      classes_(new QListWidget),
      classMap_(new QLineEdit),
      colours_(new QCheckBox("Write class colours as &RGB")),
      imageColours_(new QCheckBox("Write the camera &images' colours as RGB")),
      classesOnly_(new QCheckBox("Write &no instances, only classes")),
      localOrigin_(new QCheckBox("Measure from a nearby origin, so that 32-bit &positions suffice")),
      status_(plainLabel()),
      progress_(new QProgressBar),
      go_(new QPushButton("Export")),
      hide_(new QPushButton("Keep labelling")) {
    setWindowTitle("Export");
    setAttribute(Qt::WA_DeleteOnClose);
    if (!isReadOnly(info_)) format_->addItem("As the source, with only its labels changed", "");
    for (const std::string& name : exportFormats()) {
        const QString format = QString::fromStdString(name);
        format_->addItem(format == kitti    ? "SemanticKITTI"
                         : format == arrays ? "NPY arrays, as Pointcept loads them"
                                            : format.toUpper(),
                         format);
    }
    listClasses(project);
    layOut();
    connect(someClasses_, &QCheckBox::toggled, classes_, &QWidget::setVisible);
    connect(destination_, &QLineEdit::textChanged, this, &ExportDialog::warnOfReplacing);
    fill(last.value_or(firstRequest(info_)));
    setRunning(false);

    connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::fitDestinationToFormat);
    connect(merge_, &QCheckBox::toggled, this, &ExportDialog::fitDestinationToFormat);
    connect(someClasses_, &QCheckBox::clicked, this, [this](bool shown) {
        if (shown) classes_->setFocus();
    });
    for (const auto& [box, other] : {std::pair{colours_, imageColours_}, {imageColours_, colours_}})
        connect(box, &QCheckBox::clicked, other, [rival = other] { rival->setChecked(false); });
    connect(firstScan_, &QSpinBox::valueChanged, lastScan_, &QSpinBox::setMinimum);
    connect(&jobs, &Jobs::changed, this, &ExportDialog::showProgress);
}

void ExportDialog::hideImageColours() {
    imageColours_->setChecked(false);
    static_cast<QFormLayout*>(choices_->layout())->setRowVisible(imageColours_, false);
}

void ExportDialog::layOut() {
    destination_->setObjectName("destination");
    destination_->setMinimumWidth(420);
    classMap_->setPlaceholderText("None, or a YAML file with a learning_map");
    status_->setObjectName("exportStatus");
    status_->setWordWrap(true);
    const auto browseButton = [this](QLineEdit* field) {
        QPushButton* button = pushButton("Browse…", [this, field] { browse(*field, field == destination_); });
        button->setAutoDefault(false);
        return button;
    };
    const auto addRow = [](QFormLayout* form, const QString& text, QWidget* buddy, QLayout* fields) {
        auto* label = new QLabel(text);
        label->setBuddy(buddy);
        form->addRow(label, fields);
    };

    auto* form = new QFormLayout(choices_);
    form->setContentsMargins({});
    form->setHorizontalSpacing(10);
    form->setVerticalSpacing(6);
    addRow(form, "Export &to", destination_, row({destination_, browseButton(destination_)}));
    form->addRow("&Format", format_);
    QHBoxLayout* scans = row({firstScan_, plainLabel("to"), lastScan_});
    scans->addStretch();
    addRow(form, info_.kind == SourceKind::Tiles ? "Tile&s" : "&Scans", firstScan_, scans);
    form->addRow("", merge_);
    form->setRowVisible(scans, info_.sequence);
    form->setRowVisible(merge_, info_.sequence && info_.posed);
    form->addRow("", someClasses_);
    form->addRow("", classes_);
    classes_->setObjectName("chosenClasses");
    classes_->setMaximumHeight(screen()->availableSize().height() / 5);
    classes_->hide();
    addRow(form, "&Class map", classMap_, row({classMap_, browseButton(classMap_)}));
    form->addRow("", colours_);
    form->addRow("", imageColours_);
    form->addRow("", classesOnly_);
    form->addRow("", localOrigin_);
    localOrigin_->setToolTip("For PCD and PLY files that PCL or Open3D are to read");

    const std::array<QWidget*, 12> tabOrder{destination_, format_,       firstScan_,   lastScan_,
                                            merge_,       someClasses_,  classes_,     classMap_,
                                            colours_,     imageColours_, classesOnly_, localOrigin_};
    for (std::size_t i = 1; i < tabOrder.size(); ++i) setTabOrder(tabOrder[i - 1], tabOrder[i]);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(go_, QDialogButtonBox::AcceptRole);
    buttons->addButton(hide_, QDialogButtonBox::ActionRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::start);
    connect(buttons, &QDialogButtonBox::rejected, this, &ExportDialog::cancel);
    connect(hide_, &QPushButton::clicked, this, &QWidget::close);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    for (QWidget* part : std::initializer_list<QWidget*>{choices_, status_, progress_, buttons})
        layout->addWidget(part);
}

void ExportDialog::listClasses(const Project& project) {
    for (const auto& [id, points] : project.counts()->total().byClass()) {
        const ClassInfo info = project.schema()->describe(id);
        auto* item = new QListWidgetItem(
            swatch(info.colour), QString::fromStdString(info.name) + "  ·  " + countText(points, "point"),
            classes_);
        item->setData(Qt::UserRole, id);
    }
}

void ExportDialog::fill(const ExportRequest& request) {
    const ExportOptions& options = request.options;
    const int lastScan = static_cast<int>(info_.scans.size()) - 1;
    destination_->setText(pathText(request.out));
    destination_->selectAll();
    format_->setCurrentIndex(std::max(0, format_->findData(QString::fromStdString(options.format))));
    firstScan_->setRange(0, lastScan);
    firstScan_->setValue(options.scans ? static_cast<int>(options.scans->first) : 0);
    lastScan_->setRange(firstScan_->value(), lastScan);
    lastScan_->setValue(options.scans ? static_cast<int>(options.scans->second) : lastScan);
    merge_->setChecked(options.merge);
    someClasses_->setChecked(!options.onlyClasses.empty());
    for (int place = 0; place < classes_->count(); ++place) {
        QListWidgetItem* item = classes_->item(place);
        const bool chosen = std::ranges::count(options.onlyClasses, item->data(Qt::UserRole).toInt()) > 0;
        item->setCheckState(chosen ? Qt::Checked : Qt::Unchecked);
    }
    classMap_->setText(pathText(options.classMap));
    colours_->setChecked(options.classColours);
    imageColours_->setChecked(options.imageColours);
    classesOnly_->setChecked(options.classesOnly);
    localOrigin_->setChecked(options.localOrigin);
}

ExportRequest ExportDialog::request() const {
    const auto pathIn = [this](const QLineEdit* field) {
        return typedPath(field->text(), info_.source.parent_path());
    };
    ExportOptions options{.format = format_->currentData().toString().toStdString(),
                          .merge = merge_->isChecked(),
                          .classMap = pathIn(classMap_),
                          .classColours = colours_->isChecked(),
                          .imageColours = imageColours_->isChecked(),
                          .classesOnly = classesOnly_->isChecked(),
                          .localOrigin = localOrigin_->isChecked()};
    if (firstScan_->value() > 0 || lastScan_->value() < lastScan_->maximum())
        options.scans = {firstScan_->value(), lastScan_->value()};
    for (int place = 0; someClasses_->isChecked() && place < classes_->count(); ++place) {
        const QListWidgetItem* item = classes_->item(place);
        if (item->checkState() == Qt::Checked)
            options.onlyClasses.push_back(item->data(Qt::UserRole).toInt());
    }
    return {pathIn(destination_), options};
}

bool ExportDialog::writesFolder() const {
    const bool ownScene = format_->currentData() == "" && isSceneFile(info_.scans[0].name);
    return format_->currentData() == kitti || format_->currentData() == arrays || ownScene ||
           (info_.sequence && !merge_->isChecked());
}

void ExportDialog::fitDestinationToFormat() {
    Path out = toPath(destination_->text());
    while (!formatOf(out).empty()) out.replace_extension();
    if (!writesFolder()) {
        const std::string format = format_->currentData().toString().toStdString();
        out += !format.empty() ? '.' + format : info_.sequence ? ".ply" : info_.source.extension().string();
    }
    destination_->setText(pathText(out));
}

void ExportDialog::warnOfReplacing() {
    const Path out = request().out;
    std::error_code unknown;
    const bool isSource = equivalent(out, info_.source, unknown);
    status_->setStyleSheet("color: " + (isSource ? theme::warning : theme::quietText).name());
    status_->setText(isSource ? "This is the source: its own labels will be replaced."
                     : is_directory(out, unknown)
                         ? "The folder exists. Files of the same names will be replaced, and the others stay."
                     : is_regular_file(out, unknown) ? "The file exists, and will be replaced."
                                                     : "");
    go_->setEnabled(!out.empty());
}

void ExportDialog::browse(QLineEdit& field, bool destination) {
    auto* dialog =
        new QFileDialog(this, destination ? "Export to" : "Class map", pathText(request().out.parent_path()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    if (destination && !writesFolder()) {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->selectFile(pathText(request().out.filename()));
    } else {
        dialog->setFileMode(destination ? QFileDialog::Directory : QFileDialog::ExistingFile);
    }
    connect(dialog, &QFileDialog::fileSelected, &field, &QLineEdit::setText);
    dialog->open();
}

void ExportDialog::start() {
    const ExportRequest chosen = request();
    if (someClasses_->isChecked() && chosen.options.onlyClasses.empty())
        return showFailure("Tick at least one class.");
    setRunning(true);
    onExport(chosen);
}

void ExportDialog::cancel() {
    for (const auto& job : jobs_.unfinished()) {
        if (progress_->isVisible() && job->title == exportTitle) job->progress->cancel();
    }
    close();
}

void ExportDialog::showFailure(const QString& message) {
    setRunning(false);
    status_->setStyleSheet("color: " + theme::warning.name());
    status_->setText(message);
}

void ExportDialog::setRunning(bool running) {
    choices_->setEnabled(!running);
    progress_->setVisible(running);
    progress_->setValue(0);
    go_->setVisible(!running);
    hide_->setVisible(running);
    (running ? hide_ : go_)->setDefault(true);
    if (running) {
        status_->setStyleSheet({});
        status_->clear();
        hide_->setFocus();
    } else {
        destination_->setFocus();
    }
}

void ExportDialog::showProgress() {
    for (const auto& job : jobs_.unfinished()) {
        if (!progress_->isVisible() || job->title != exportTitle) continue;
        status_->setText(job->stage);
        progress_->setValue(job->percent);
    }
}

}  // namespace stipple::ui

#include "ui/dialogs/import_dialog.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>

#include "core/io/schema_file.h"
#include "core/io/text/cells.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

enum class PathKind { File, FileOrFolder, NewFile };
enum class Placing { Usual, Auto, File, Topic, Estimated, SameFrame, None };

Placing placingOf(const SourceOptions& options) {
    if (options.sameFrame) return Placing::SameFrame;
    if (options.noPoses) return Placing::None;
    if (!options.poses.empty()) return Placing::File;
    if (options.estimatePoses) return Placing::Estimated;
    if (!options.poseTopic.empty()) return Placing::Topic;
    return options.autoPoses ? Placing::Auto : Placing::Usual;
}

/// Each field is named after its flag, shows that flag, and knows how to put its value into the options.
class ImportDialog : public QDialog {
public:
    ImportDialog(QWidget& window, const ImportRequest& start, ImportTopic topic, const QString& remark)
        : QDialog(&window), start_(start), remark_(plainLabel(remark)) {
        setWindowTitle("Import options");
        setObjectName("importDialog");
        setAttribute(Qt::WA_DeleteOnClose);
        form_ = new QFormLayout;
        source_ = addPathRow("&Source", "source", start.source,
                             "A cloud, a folder of scans or tiles, or a bag", PathKind::FileOrFolder);
        auto* layout = new QVBoxLayout(this);
        layout->setSpacing(10);
        layout->addLayout(form_);

        auto* pages = new QTabWidget;
        pages->setDocumentMode(true);
        pages->tabBar()->setDrawBase(false);
        for (const auto fill : {&ImportDialog::addPoints, &ImportDialog::addPoses, &ImportDialog::addLabels,
                                &ImportDialog::addClasses, &ImportDialog::addUnits}) {
            auto* page = new QWidget;
            form_ = new QFormLayout(page);
            (this->*fill)();
            pages->addTab(page, importTopicNames[pages->count()]);
        }
        pages->setCurrentIndex(static_cast<int>(topic));
        remark_->setObjectName("importRemark");
        remark_->setWordWrap(true);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        buttons->addButton("Open", QDialogButtonBox::AcceptRole)->setDefault(true);
        for (QWidget* part : std::initializer_list<QWidget*>{pages, remark_, buttons})
            layout->addWidget(part);
        connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::acceptIfSound);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        resize(760, 0);
    }

    /// Throws Error for a field that makes no sense.
    ImportRequest request() const {
        if (source_->text().trimmed().isEmpty()) fail("Name the source");
        ImportRequest chosen{sourcePath(), start_.options};
        for (const auto& take : takers_) take(chosen.options);
        return chosen;
    }

private:
    void acceptIfSound() try {
        request();
        accept();
    } catch (const Error& error) {
        remark_->setText(error.what() + QString("."));
    }

    Path sourcePath() const { return typedPath(source_->text(), toPath(QDir::homePath())); }

    /// A field that is greyed out counts as empty.
    Path pathIn(const QLineEdit* field) const {
        return field->isEnabled() ? typedPath(field->text(), sourcePath().parent_path()) : Path();
    }

    void addRow(const QString& label, const QString& flag, QWidget* field,
                std::initializer_list<QWidget*> beside = {}) {
        field->setObjectName(flag);
        auto* row = new QHBoxLayout;
        row->addWidget(field, 1);
        for (QWidget* widget : beside) row->addWidget(widget);
        if (flag.startsWith("--")) {
            QLabel* hint = plainLabel(flag, "quiet");
            hint->setFixedWidth(fontMetrics().horizontalAdvance("--instance-field") + 8);
            row->addWidget(hint);
        }
        auto* title = new QLabel(label);
        title->setBuddy(field);
        form_->addRow(title, row);
    }

    static QPushButton* sideButton(const QString& text, const std::function<void()>& onClick) {
        QPushButton* button = pushButton(text, onClick);
        button->setAutoDefault(false);
        return button;
    }

    QLineEdit* addPathRow(const QString& label, const QString& flag, const Path& value, const QString& prompt,
                          PathKind kind) {
        auto* field = new QLineEdit(pathText(value));
        field->setPlaceholderText(prompt);
        const QString title = QString(label).remove('&');
        const auto show = [field](const Path& path) {
            field->setText(pathText(path));
            Q_EMIT field->textEdited(field->text());
        };
        QPushButton* file = sideButton("File…", [=, this] {
            if (kind == PathKind::NewFile)
                return askNewFile(*this, title, sourcePath().parent_path() / "poses.txt", {}, show);
            askFile(*this, title, sourcePath().parent_path(), {}, show);
        });
        if (kind == PathKind::FileOrFolder) {
            addRow(label, flag, field, {file, sideButton("Folder…", [=, this] {
                                            askFolder(*this, title, sourcePath().parent_path(), show);
                                        })});
        } else {
            addRow(label, flag, field, {file});
        }
        return field;
    }

    QLineEdit* addPath(const QString& label, const QString& flag, Path SourceOptions::* option,
                       const QString& prompt, PathKind kind = PathKind::File) {
        QLineEdit* field = addPathRow(label, flag, start_.options.*option, prompt, kind);
        takers_.emplace_back([=, this](SourceOptions& options) { options.*option = pathIn(field); });
        return field;
    }

    QLineEdit* addText(const QString& label, const QString& flag, std::string SourceOptions::* option,
                       const QString& prompt) {
        auto* field = new QLineEdit(QString::fromStdString(start_.options.*option));
        field->setPlaceholderText(prompt);
        addRow(label, flag, field);
        takers_.emplace_back(
            [=](SourceOptions& options) { options.*option = field->text().trimmed().toStdString(); });
        return field;
    }

    QCheckBox* addSwitch(const QString& text, const QString& flag, bool SourceOptions::* option) {
        auto* box = new QCheckBox(text);
        box->setChecked(start_.options.*option);
        addRow("", flag, box);
        takers_.emplace_back(
            [=](SourceOptions& options) { options.*option = box->isEnabled() && box->isChecked(); });
        return box;
    }

    /// The least value reads as `usual`, and stands for the option's default.
    void addNumber(const QString& label, const QString& flag, int SourceOptions::* option, int least,
                   int most, const QString& usual) {
        auto* field = new QSpinBox;
        field->setRange(least, most);
        field->setSpecialValueText(usual);
        field->setValue(start_.options.*option);
        addRow(label, flag, field);
        takers_.emplace_back([=](SourceOptions& options) {
            options.*option = field->value() == least ? SourceOptions().*option : field->value();
        });
    }

    template <typename Value>
    void addChoice(const QString& label, const QString& flag, Value SourceOptions::* option,
                   const std::vector<std::pair<const char*, Value>>& choices) {
        auto* box = new QComboBox;
        for (const auto& [text, value] : choices) {
            box->addItem(text);
            if (value == start_.options.*option) box->setCurrentIndex(box->count() - 1);
        }
        addRow(label, flag, box);
        takers_.emplace_back(
            [=](SourceOptions& options) { options.*option = choices[box->currentIndex()].second; });
    }

    void addTimeRange() {
        const auto& range = start_.options.timeRange;
        auto* from = new QLineEdit(range ? QString::number(range->first, 'g', 15) : "");
        auto* to = new QLineEdit(range ? QString::number(range->second, 'g', 15) : "");
        from->setPlaceholderText("The start");
        to->setPlaceholderText("The end");
        to->setObjectName("--time-to");
        addRow("Seconds &from", "--time", from, {plainLabel("to"), to});
        takers_.emplace_back([=](SourceOptions& options) {
            constexpr double end = 1e9;
            const auto seconds = [](const QLineEdit* field, double usual) {
                const std::string text = field->text().trimmed().toStdString();
                return text.empty() ? usual : parseNumber(text).value_or(std::nan(""));
            };
            const std::pair chosen(seconds(from, 0), seconds(to, end));
            if (!(0 <= chosen.first && chosen.first <= chosen.second && chosen.second <= end))
                fail("The time range takes seconds from the first scan, such as 30 to 92.5");
            options.timeRange = chosen == std::pair(0.0, end) ? std::nullopt : std::optional(chosen);
        });
    }

    void addPoints() {
        addText("&Bag's topic", "--topic", &SourceOptions::topic, "Its only topic of clouds");
        addText("&nuScenes scene", "--scene", &SourceOptions::scene, "Its only scene");
        addTimeRange();
        addNumber("One scan &in every", "--every", &SourceOptions::every, 1, 1'000'000, "1: all of them");
        addText("Colu&mns", "--columns", &SourceOptions::columns,
                "Of text, .bin or .npy, such as id,x,y,z,label");
        addNumber("&Record width", "--record-width", &SourceOptions::recordWidth, 2, 64,
                  "As the .bin file suggests");
        addSwitch("The numbers of a .bin file are &doubles", "--doubles", &SourceOptions::doubles);
        addSwitch("Take &all text files as scans, whatever their names", "--all-files",
                  &SourceOptions::allFiles);
        addSwitch("Take every row of a &PTS file, whatever its count", "--ignore-count",
                  &SourceOptions::ignoreCount);
    }

    void addPoses() {
        auto* placing = new QComboBox;
        placing->addItems({"The data set's own, or a bag's TF", "Any that Stipple recognises", "A pose file",
                           "A bag's odometry or pose topic", "Estimated from the scans",
                           "None: the files share one frame already", "None: each scan opens by itself"});
        placing->setCurrentIndex(static_cast<int>(placingOf(start_.options)));
        addRow("&Poses", "--poses", placing);
        const auto choose = [placing](Placing way) {
            return [=] { placing->setCurrentIndex(static_cast<int>(way)); };
        };
        QLineEdit* file = addPath("Pose &file", "--poses FILE", &SourceOptions::poses,
                                  "KITTI's, TUM's, or rows with a header");
        connect(file, &QLineEdit::textEdited, this, choose(Placing::File));
        addText("Its colu&mns", "--pose-columns", &SourceOptions::poseColumns,
                "Such as time,x,y,z,qw,qx,qy,qz");
        addPath("&Calibration", "--calib", &SourceOptions::calibration, "KITTI's, for poses of a camera");
        QLineEdit* topic = addText("Pose &topic", "--pose-topic", &SourceOptions::poseTopic, "Such as /odom");
        connect(topic, &QLineEdit::textEdited, this, choose(Placing::Topic));
        addText("Fi&xed frame", "--frame", &SourceOptions::fixedFrame, "The root of a bag's TF tree");
        QCheckBox* refine = addSwitch("&Refine the poses by registering the scans", "--refine-poses",
                                      &SourceOptions::refinePoses);
        addSwitch("&Leave out the scans that have no pose", "--skip-unposed", &SourceOptions::skipUnposed);
        addSwitch("The clouds are corrected for the sensor's motion &already", "--no-deskew",
                  &SourceOptions::noDeskew);
        addPath("Sa&ve them as", "--save-poses", &SourceOptions::savePoses, "Not saved", PathKind::NewFile);

        const auto follow = [=] {
            refine->setEnabled(placing->currentIndex() < static_cast<int>(Placing::Estimated));
        };
        connect(placing, &QComboBox::currentIndexChanged, this, follow);
        follow();
        takers_.emplace_back([placing](SourceOptions& options) {
            const auto way = static_cast<Placing>(placing->currentIndex());
            if (way != Placing::File) options.poses.clear();
            if (way != Placing::Topic) options.poseTopic.clear();
            if (way == Placing::File && options.poses.empty()) fail("Name the pose file");
            if (way == Placing::Topic && options.poseTopic.empty()) fail("Name the pose topic");
            // A pose file that was found, and not named, keeps the freedom with which it was read.
            options.autoPoses = way == Placing::Auto || (way == Placing::File && options.autoPoses);
            options.estimatePoses = way == Placing::Estimated;
            options.sameFrame = way == Placing::SameFrame;
            options.noPoses = way == Placing::None;
        });
    }

    void addLabels() {
        addPath("&Label files", "--labels", &SourceOptions::labels, "Those beside the scans",
                PathKind::FileOrFolder);
        addText("&Class field", "--label-field", &SourceOptions::labelField,
                "The usual one; or a name, or none");
        addText("&Instance field", "--instance-field", &SourceOptions::instanceField,
                "The usual one; or a name, or none");
        addChoice("Instances &are", "--instance-form", &SourceOptions::instanceForm,
                  {{"As their values suggest", InstanceForm::Guessed},
                   {"Plain", InstanceForm::Plain},
                   {"KITTI-360's class × 1000 + id", InstanceForm::Kitti360}});
    }

    void addClasses() {
        auto* classes = new QComboBox;
        classes->setEditable(true);
        for (const std::string& preset : presetNames()) classes->addItem(QString::fromStdString(preset));
        classes->setEditText(pathText(start_.options.classes));
        classes->lineEdit()->setPlaceholderText("The source's own; or a preset, or a class file");
        const auto show = [classes](const Path& file) { classes->setEditText(pathText(file)); };
        addRow("&Classes", "--classes", classes, {sideButton("File…", [=, this] {
                   askFile(*this, "Classes", sourcePath().parent_path(), {}, show);
               })});
        takers_.emplace_back([=, this](SourceOptions& options) {
            const std::string name = classes->currentText().trimmed().toStdString();
            options.classes = findPreset(name) ? Path(name) : pathIn(classes->lineEdit());
        });
        addPath("Class &map", "--class-map", &SourceOptions::classMap,
                "None, or a YAML file with a learning_map_inv");
    }

    void addUnits() {
        addChoice("&Coordinates are in", "--units", &SourceOptions::metresPerUnit,
                  {{"What the source says, or else metres", {}},
                   {"metres", 1},
                   {"centimetres", 0.01},
                   {"millimetres", 0.001},
                   {"feet", 0.3048},
                   {"US survey feet", 1200.0 / 3937}});
        addChoice("&Up is", "--up", &SourceOptions::up,
                  {{"What the source says, or else z", {}},
                   {"z", Vec3{0, 0, 1}},
                   {"y", Vec3{0, 1, 0}},
                   {"x", Vec3{1, 0, 0}},
                   {"-z", Vec3{0, 0, -1}},
                   {"-y, as from a depth camera", Vec3{0, -1, 0}},
                   {"-x", Vec3{-1, 0, 0}}});
    }

    ImportRequest start_;
    QLabel* remark_;
    QLineEdit* source_ = nullptr;
    /// The one that rows are being added to.
    QFormLayout* form_ = nullptr;
    std::vector<std::function<void(SourceOptions&)>> takers_;
};

}  // namespace

void showImportDialog(QWidget& window, const ImportRequest& start, ImportTopic topic, const QString& remark,
                      std::function<void(const ImportRequest&)> open) {
    auto* dialog = new ImportDialog(window, start, topic, remark);
    QObject::connect(dialog, &QDialog::accepted, &window,
                     [dialog, open = std::move(open)] { open(dialog->request()); });
    dialog->open();
}

}  // namespace stipple::ui

#include "ui/dialogs/reading_dialog.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/kit/text.h"

namespace stipple::ui {
namespace {

QStringList cellTexts(const std::vector<std::string>& cells) {
    QStringList texts;
    for (const std::string& cell : cells) texts << QString::fromStdString(cell);
    return texts;
}

class ReadingDialog : public QDialog {
public:
    ReadingDialog(QWidget& window, const Ambiguous& question)
        : QDialog(&window), readings_(question.readings()) {
        setWindowTitle("Open " + pathText(question.file().filename()));
        setAttribute(Qt::WA_DeleteOnClose);
        QLabel* cause = plainLabel(pathText(question.file().filename()) + ": " +
                                   QString::fromStdString(question.cause()) + '.');
        cause->setWordWrap(true);
        for (const Reading& reading : readings_)
            choices_->addItem(QString::fromStdString(reading.description));
        choices_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        columns_->setObjectName("columns");
        preview_->setObjectName("preview");
        preview_->setRootIsDecorated(false);
        preview_->setSelectionMode(QAbstractItemView::NoSelection);
        preview_->setFocusPolicy(Qt::NoFocus);
        preview_->header()->setSectionResizeMode(QHeaderView::Stretch);
        flag_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        flag_->setWordWrap(true);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        buttons->addButton("Open", QDialogButtonBox::AcceptRole)->setDefault(true);

        auto* form = new QFormLayout(this);
        form->setSpacing(10);
        form->addRow(cause);
        form->addRow("&Read it as", choices_);
        form->addRow("&Columns", columns_);
        QLabel* hint = plainLabel(
            "Stipple uses x, y, z, intensity, red, green, blue, label and instance. It keeps the rest.",
            "quiet");
        form->addRow("", hint);
        for (QWidget* field : std::initializer_list<QWidget*>{columns_, hint})
            form->setRowVisible(field, readings_[0].flag.starts_with("--columns"));
        form->addRow(preview_);
        form->addRow(flag_);
        form->addRow(buttons);

        connect(choices_, &QComboBox::currentIndexChanged, this, &ReadingDialog::showReading);
        connect(columns_, &QLineEdit::textEdited, this, &ReadingDialog::renameColumns);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        showReading();
        resize(780, 440);
    }

    SourceOptions options() const {
        SourceOptions chosen = readings_[choices_->currentIndex()].options;
        chosen.columns = columns_->text().toStdString();
        return chosen;
    }

private:
    void showReading() {
        const Reading& reading = readings_[choices_->currentIndex()];
        columns_->setText(QString::fromStdString(reading.options.columns));
        showFlag(QString::fromStdString(reading.flag));
        preview_->clear();
        preview_->setHidden(reading.preview.empty());
        if (reading.preview.empty()) return;
        preview_->setColumnCount(static_cast<int>(reading.preview[0].size()));
        preview_->setHeaderLabels(cellTexts(reading.preview[0]));
        for (const auto& row : std::span(reading.preview).subspan(1))
            new QTreeWidgetItem(preview_, cellTexts(row));
    }

    void renameColumns(const QString& names) {
        for (int column = 0; column < preview_->columnCount(); ++column) {
            preview_->headerItem()->setText(column, names.section(',', column, column).trimmed());
        }
        showFlag("--columns " + names);
    }

    void showFlag(const QString& flag) { flag_->setText("On the command line: " + flag); }

    std::vector<Reading> readings_;
    QComboBox* choices_ = new QComboBox;
    QLineEdit* columns_ = new QLineEdit;
    QTreeWidget* preview_ = new QTreeWidget;
    QLabel* flag_ = plainLabel({}, "quiet");
};

}  // namespace

void showReadingDialog(QWidget& window, const Ambiguous& question,
                       std::function<void(const SourceOptions&)> open) {
    auto* dialog = new ReadingDialog(window, question);
    QObject::connect(dialog, &QDialog::accepted, &window,
                     [dialog, open = std::move(open)] { open(dialog->options()); });
    dialog->open();
}

}  // namespace stipple::ui

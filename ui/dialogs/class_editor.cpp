#include "ui/dialogs/class_editor.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>

#include "core/edit/class_list.h"
#include "core/io/schema_file.h"
#include "ui/dialogs/class_table.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/session/class_choices.h"
#include "ui/session/edits.h"
#include "ui/session/own_classes.h"

namespace stipple::ui {
namespace {

class ClassEditor : public QDialog {
public:
    ClassEditor(QWidget& parent, Session& session)
        : QDialog(&parent),
          session_(session),
          before_(withDigits(*session.project()->schema(), session.state())),
          points_(session.project()->counts()->total().byClass()),
          table_(new ClassTable(before_, points_)) {
        setWindowTitle("Classes");
        setAttribute(Qt::WA_DeleteOnClose);
        status_->setWordWrap(true);
        keepUnlabelled_->setChecked(true);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        buttons->button(QDialogButtonBox::Ok)->setObjectName("keepClasses");
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(buttonRow());
        layout->addWidget(table_, 1);
        layout->addWidget(keepUnlabelled_);
        layout->addWidget(status_);
        layout->addWidget(buttons);
        connect(table_, &ClassTable::edited, this, &ClassEditor::showStatus);
        connect(keepUnlabelled_, &QCheckBox::toggled, this, [this] { showStatus({}); });
        connect(buttons, &QDialogButtonBox::accepted, this, &ClassEditor::keep);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        showStatus({});
        resize(780, std::min(680, parent.height() - 90));
        table_->setFocus();
    }

protected:
    /// Enter ends the typing in a cell, and must not also close the dialog.
    void keyPressEvent(QKeyEvent* event) override {
        if (!table_->hasFocus() || event->key() == Qt::Key_Escape) QDialog::keyPressEvent(event);
    }

private:
    QLayout* buttonRow() {
        auto* row = new QHBoxLayout;
        const auto add = [&](const QString& text, const std::function<void()>& run) {
            QPushButton* button = pushButton(text, run);
            button->setObjectName(QString(text).remove('&'));
            row->addWidget(button);
            return button;
        };
        add("&Add", [this] { table_->addClass(); });
        add("&Delete", [this] { table_->deleteClass(); });
        add("&Up", [this] { table_->moveClass(-1); });
        add("Dow&n", [this] { table_->moveClass(1); });
        row->addStretch();
        auto* starts = new QMenu(this);
        starts->addAction("&An empty list", [this] { table_->setSchema(emptied(before_)); });
        for (const std::string& name : presetNames()) {
            const Schema preset = *findPreset(name);
            starts->addAction(QString::fromStdString(preset.name),
                              [this, preset] { table_->setSchema(preset); });
        }
        add("Start &from", [] {})->setMenu(starts);
        const Path beside = session_.project()->info().source.parent_path();
        add("&Load…", [this, beside] {
            askFile(*this, "Load classes", beside, "Class files (*.json *.yaml *.yml *.xml)",
                    [this](const Path& file) { load(file); });
        });
        add("&Save…", [this, beside] {
            askNewFile(*this, "Save the classes", beside / "classes.json", "JSON (*.json)",
                       [this](const Path& file) { save(file); });
        });
        return row;
    }

    /// Runs `work` off the GUI thread, and shows its failure here.
    void withDisk(const std::function<std::function<void()>()>& work) {
        session_.jobs().run(Lane::Transfers, {}, [work, self = QPointer(this)](Progress&) -> Jobs::Reply {
            try {
                return [self, reply = work()] {
                    if (self) reply();
                };
            } catch (const Error& error) {
                return [self, cause = QString(error.what())] {
                    if (self) self->showStatus(cause);
                };
            }
        });
    }

    void load(const Path& file) {
        withDisk([this, file] { return [this, loaded = loadSchema(file)] { table_->setSchema(loaded); }; });
    }

    void save(const Path& file) {
        withDisk([this, file, list = list()] {
            saveClasses(list, file);
            return [this, file] {
                status_->setText("Saved " + pathText(file) + ". A command takes it as --classes.");
            };
        });
    }

    Schema list() const {
        Schema schema = table_->schema();
        const auto real = std::ranges::find_if(
            schema.classes, [&](const ClassInfo& info) { return !schema.isUnlabelled(info.id); });
        if (real != schema.classes.end() &&
            (!schema.find(schema.initialClass) || schema.isUnlabelled(schema.initialClass)))
            schema.initialClass = real->id;
        return schema;
    }

    /// The ids that unlabelled points carry, and that the new list gives a meaning.
    std::vector<ClassId> idsToFree() const {
        std::vector<ClassId> ids = before_.unlabelledIds;
        std::erase_if(ids, [&](ClassId id) {
            return !points_.contains(id) || table_->moved().contains(id) || table_->schema().isUnlabelled(id);
        });
        return ids;
    }

    std::map<ClassId, ClassId> moves() const {
        std::map<ClassId, ClassId> moved = table_->moved();
        for (const ClassId id : idsToFree()) {
            if (keepUnlabelled_->isChecked()) moved[id] = table_->schema().unlabelledIds.front();
        }
        return moved;
    }

    void showStatus(const QString& failure) {
        constexpr std::size_t mostChanges = 4;
        keepUnlabelled_->setVisible(!idsToFree().empty());
        keepUnlabelled_->setText(QString("&Keep the unlabelled points unlabelled, by giving them the id %1")
                                     .arg(table_->schema().unlabelledIds.front()));
        PointsByClass staying = points_;
        for (const auto& [from, to] : moves()) staying.erase(from);
        std::vector<std::string> changes = changesOfMeaning(before_, table_->schema(), staying);
        if (changes.size() > mostChanges) {
            changes[mostChanges - 1] =
                fmt::format("{} more ids in use change their meaning.", changes.size() - mostChanges + 1);
            changes.resize(mostChanges);
        }
        status_->setStyleSheet(
            "color: " + (failure.isEmpty() && changes.empty() ? theme::quietText : theme::warning).name());
        status_->setText(!failure.isEmpty() ? failure
                         : changes.empty()
                             ? "Double-click a cell to change it. Undo takes back all that you change here."
                             : linesText(changes));
    }

    void keep() {
        if (table_->schema() != before_) {
            session_.edits().run(
                "Classes", command::SetClasses{list(), moves()},
                [&session = session_, moved = moves()](const Outcome&) {
                    const auto schema = session.project()->schema();
                    const ClassId active = classOf(session.state().rule.target);
                    if (moved.contains(active) || !schema->find(active))
                        session.chooseClass(moved.contains(active) ? moved.at(active) : schema->initialClass);
                });
            session_.jobs().run(Lane::Transfers, "Keeping the classes for the next file",
                                [list = list()](Progress&) {
                                    rememberClasses(list);
                                    return Jobs::Reply();
                                });
        }
        accept();
    }

    Session& session_;
    Schema before_;
    PointsByClass points_;
    ClassTable* table_;
    QCheckBox* keepUnlabelled_ = new QCheckBox;
    QLabel* status_ = plainLabel({}, "classStatus");
};

}  // namespace

void offerOwnClasses(QWidget& parent, const Schema& classes, const std::function<void(bool)>& then) {
    constexpr int mostNames = 8;
    QStringList names;
    for (const ClassInfo& info : classes.classes) {
        if (!classes.isUnlabelled(info.id)) names << QString::fromStdString(info.name);
    }
    auto* box = new QMessageBox(QMessageBox::Question, "Classes", {}, QMessageBox::Cancel, &parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText("Use the classes that you last made?\n\n" + names.mid(0, mostNames).join(", ") +
                 (names.size() > mostNames ? "…" : ""));
    for (const bool wanted : {true, false}) {
        QPushButton* button =
            box->addButton(wanted ? "&Use them" : "&Not for this file", QMessageBox::AcceptRole);
        if (wanted) box->setDefaultButton(button);
        QObject::connect(
            button, &QPushButton::clicked, &parent, [then, wanted] { then(wanted); }, Qt::QueuedConnection);
    }
    box->open();
}

void showClassEditor(QWidget& parent, Session& session) {
    (new ClassEditor(parent, session))->open();
}

}  // namespace stipple::ui

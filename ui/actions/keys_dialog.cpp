#include "ui/actions/keys_dialog.h"

#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

enum Column { ActionColumn, KeysColumn, ConflictColumn };

constexpr std::array<std::pair<const char*, const char*>, 11> mouseUses{{
    {"Draw with the tool", "Left drag"},
    {"Add to the selection", "Shift+left drag"},
    {"Subtract from the selection", "Ctrl+left drag"},
    {"Intersect with the selection", "Ctrl+Shift+left drag"},
    {"Orbit", "Right drag"},
    {"Look round", "Ctrl+right drag"},
    {"Pan", "Middle drag or Shift+right drag"},
    {"Zoom", "Wheel"},
    {"Select an object or a scan", "Left click with no tool"},
    {"Centre on a point", "Double click with no tool"},
    {"Size of the brush", "Ctrl+wheel"},
}};

class KeysDialog : public QDialog {
public:
    KeysDialog(QWidget& window, Actions& actions) : QDialog(&window), actions_(actions) {
        setWindowTitle("Keys");
        setAttribute(Qt::WA_DeleteOnClose);
        list_->setObjectName("keys");
        recorder_->setObjectName("newKey");
        fillList();
        auto* search = searchField("Search actions and keys");
        connect(search, &QLineEdit::textChanged, this,
                [this](const QString& text) { filterTree(*list_, text); });
        connect(recorder_, &QKeySequenceEdit::keySequenceChanged, this, &KeysDialog::addKey,
                Qt::QueuedConnection);

        auto* buttons = new QHBoxLayout;
        buttons->addWidget(plainLabel("Add a key:"));
        buttons->addWidget(recorder_, 1);
        buttons->addWidget(pushButton(
            "No key", [this] { changeCurrent([&](const QString& id) { keymap().set(id, {}); }); }));
        buttons->addWidget(
            pushButton("Default", [this] { changeCurrent([&](const QString& id) { keymap().reset(id); }); }));
        buttons->addWidget(pushButton("All defaults", [this] {
            keymap().resetAll();
            store();
        }));
        buttons->addWidget(pushButton("Close", [this] { close(); }));
        status_->setWordWrap(true);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(search);
        layout->addWidget(list_);
        layout->addWidget(status_);
        layout->addLayout(buttons);
        resize(760, std::min(760, window.height() - 60));
        showKeys();
    }

private:
    Keymap& keymap() { return actions_.keymap(); }

    void fillList() {
        list_->setHeaderLabels({"Action", "Keys", "Conflict"});
        list_->setColumnWidth(ActionColumn, 320);
        list_->setColumnWidth(KeysColumn, 220);
        QTreeWidgetItem* section = groupItem(*list_, "Mouse");
        for (const auto& [use, gesture] : mouseUses) new QTreeWidgetItem(section, {use, gesture});
        for (const ActionGroup& group : actions_.table()) {
            const QString menu = QString(group.menu).section('/', 0, 0);
            if (menu != section->text(ActionColumn)) section = groupItem(*list_, menu);
            for (const ActionSpec& spec : group.actions)
                rows_[spec.id] = new QTreeWidgetItem(section, {spec.text});
        }
    }

    void showKeys() {
        for (const auto& [id, row] : rows_.asKeyValueRange()) {
            QStringList conflicts;
            for (const QKeySequence& key : keymap().keysOf(id)) {
                for (const QString& other : keymap().claimants(key)) {
                    if (other != id) conflicts << key.toString() + " is also: " + actions_[other]->text();
                }
            }
            row->setText(KeysColumn, keysText(keymap().keysOf(id)));
            row->setText(ConflictColumn, conflicts.join("; "));
            row->setToolTip(ConflictColumn, conflicts.join('\n'));
            row->setForeground(ConflictColumn, theme::warning);
        }
        status_->setText("Choose an action to change its keys. Changes are kept in " + keymap().file());
    }

    void addKey(const QKeySequence& pressed) {
        if (pressed.isEmpty()) return;
        const QKeySequence key(pressed[0]);
        changeCurrent([&](const QString& id) {
            if (!keymap().keysOf(id).contains(key)) keymap().set(id, keymap().keysOf(id) << key);
        });
        recorder_->clear();
        list_->setFocus();
    }

    void changeCurrent(const std::function<void(const QString&)>& change) {
        const QString id = rows_.key(list_->currentItem());
        if (id.isEmpty()) return;
        change(id);
        store();
    }

    void store() {
        actions_.applyKeys();
        showKeys();
        try {
            keymap().save();
        } catch (const Error& error) {
            status_->setText(error.what());
        }
    }

    Actions& actions_;
    QTreeWidget* list_ = new QTreeWidget;
    QMap<QString, QTreeWidgetItem*> rows_;
    QKeySequenceEdit* recorder_ = new QKeySequenceEdit;
    QLabel* status_ = plainLabel({}, "quiet");
};

}  // namespace

void showKeysDialog(QWidget& window, Actions& actions) {
    (new KeysDialog(window, actions))->open();
}

}  // namespace stipple::ui

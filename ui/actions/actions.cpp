#include "ui/actions/actions.h"

#include <QApplication>
#include <QGridLayout>
#include <QKeyEvent>
#include <QMenuBar>
#include <QStandardPaths>
#include <QToolButton>

#include "ui/kit/theme.h"

namespace stipple::ui {

namespace {

/// The digit on a key of the top row, where the layout needs Shift for it, as AZERTY does.
std::optional<QKeySequence> asDigit(const QKeyEvent& event) {
    constexpr quint32 codeOfOne = 10;
    const quint32 place = event.nativeScanCode() - codeOfOne;
    if (place > 9 || event.modifiers().testFlag(Qt::ShiftModifier)) return std::nullopt;
    const auto digit = static_cast<Qt::Key>(Qt::Key_0 + (place + 1) % 10);
    if (event.key() >= Qt::Key_0 && event.key() <= Qt::Key_9) return std::nullopt;
    return QKeyCombination(event.modifiers(), digit);
}

}  // namespace

Actions::Actions(QWidget& window, ActionTable table)
    : window_(window),
      table_(std::move(table)),
      keymap_(table_, QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
                          "/stipple/keys.json") {
    for (const ActionGroup& group : table_) {
        for (const ActionSpec& spec : group.actions) {
            auto* action = new QAction(spec.icon ? icon(spec.icon) : QIcon(), spec.text, this);
            action->setObjectName(spec.id);
            Entry& entry = entries_[spec.id] = {.action = action};
            connect(action, &QAction::triggered, this, [this, &entry] {
                // A copy, since an action may end its own binding.
                if (const auto run = entry.binding.run) run();
                refresh();
            });
            window.addAction(action);
        }
    }
    applyKeys();
    refresh();
    qApp->installEventFilter(this);
}

bool Actions::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
    const auto digit = asDigit(*static_cast<QKeyEvent*>(event));
    const QWidget* focus = QApplication::focusWidget();
    const bool typing = focus && (focus->inherits("QLineEdit") || focus->inherits("QAbstractSpinBox"));
    if (!digit || typing || QApplication::activeWindow() != &window_ || QApplication::activePopupWidget())
        return false;
    const QStringList ids = keymap_.claimants(*digit);
    if (ids.empty()) return false;
    event->accept();
    if (event->type() == QEvent::KeyPress) (*this)[ids.front()]->trigger();
    return true;
}

void Actions::bind(const QString& id, QObject& owner, Binding binding) {
    Entry& entry = entries_.at(id);
    entry.action->setCheckable(binding.checked != nullptr);
    entry.action->setAutoRepeat(binding.checked == nullptr);
    entry.binding = std::move(binding);
    connect(&owner, &QObject::destroyed, this, [&entry] {
        entry.binding = {};
        entry.shown = {};
        entry.action->setEnabled(false);
    });
}

void Actions::refresh() {
    for (const auto& [id, entry] : entries_) {
        const Binding& binding = entry.binding;
        entry.action->setEnabled(binding.run && (!binding.enabled || binding.enabled()));
        entry.action->setChecked(binding.checked && binding.checked());
        entry.action->setVisible(!entry.shown || entry.shown());
    }
    const auto isShown = [](const QAction* action) { return action->isVisible() && !action->isSeparator(); };
    for (QMenu* menu : std::as_const(menus_))
        menu->menuAction()->setVisible(std::ranges::any_of(menu->actions(), isShown));
}

void Actions::applyKeys() {
    for (const auto& [id, entry] : entries_) {
        Keys keys;
        for (const QKeySequence& key : keymap_.keysOf(id)) {
            if (keymap_.claimants(key).front() == id) keys << key;
        }
        entry.action->setShortcuts(keys);
        entry.action->setToolTip(entry.action->text() + (keys.empty() ? "" : "  (" + keysText(keys) + ")"));
    }
}

void Actions::fill(QMenuBar& bar) {
    for (const ActionGroup& group : table_) {
        const QString parent = QString(group.menu).section('/', 0, 0);
        if (!menus_.contains(parent)) menus_[parent] = bar.addMenu(parent);
        if (!menus_.contains(group.menu)) {
            menus_[group.menu] = menus_[parent]->addMenu(QString(group.menu).section('/', 1));
        }
        QMenu* menu = menus_[group.menu];
        if (!menu->isEmpty()) menu->addSeparator();
        for (const ActionSpec& spec : group.actions) menu->addAction((*this)[spec.id]);
    }
}

QToolButton* Actions::button(const QString& id, const QString& text) const {
    QAction* action = (*this)[id];
    if (!text.isEmpty()) action->setIconText(text);
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextOnly);
    button->setFocusPolicy(Qt::NoFocus);
    connect(action, &QAction::visibleChanged, button,
            [button, action] { button->setVisible(action->isVisible()); });
    return button;
}

QGridLayout* buttonGrid(const Actions& actions,
                        const std::vector<std::pair<const char*, const char*>>& buttons) {
    auto* grid = new QGridLayout;
    grid->setSpacing(3);
    for (const auto& [id, text] : buttons) {
        QToolButton* button = actions.button(id, text);
        button->setProperty("textual", true);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(button, grid->count() / 3, grid->count() % 3);
    }
    return grid;
}

}  // namespace stipple::ui

#pragma once

#include <QAction>
#include <functional>
#include <map>

#include "ui/actions/keymap.h"

class QGridLayout;
class QMenu;
class QMenuBar;
class QToolButton;

namespace stipple::ui {

/// The QActions of the action table, for as long as the window lives. One is enabled while it is bound.
class Actions : public QObject {
public:
    struct Binding {
        std::function<void()> run;
        /// With this, the action shows a tick.
        std::function<bool()> checked;
        std::function<bool()> enabled;
    };

    Actions(QWidget& window, ActionTable table);

    const ActionTable& table() const { return table_; }

    QAction* operator[](const QString& id) const { return entries_.at(id).action; }
    /// The binding lasts as long as its owner.
    void bind(const QString& id, QObject& owner, Binding binding);
    /// Leaves a bound action out of menus and panels unless `shown` holds, as it means nothing in some
    /// projects.
    void showOnlyIf(const QString& id, std::function<bool()> shown) {
        entries_.at(id).shown = std::move(shown);
    }
    /// Asks each binding again whether it is checked and enabled.
    void refresh();

    Keymap& keymap() { return keymap_; }
    /// Call it after changing the keymap.
    void applyKeys();

    void fill(QMenuBar& bar);
    /// A button that never takes the keyboard from the view. With a text, it shows that instead of an icon.
    QToolButton* button(const QString& id, const QString& text = {}) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Entry {
        QAction* action = nullptr;
        Binding binding;
        std::function<bool()> shown;
    };

    QWidget& window_;
    ActionTable table_;
    Keymap keymap_;
    QMap<QString, QMenu*> menus_;
    std::map<QString, Entry> entries_;
};

/// Buttons for actions, three in a row: each an id and a short text.
QGridLayout* buttonGrid(const Actions& actions,
                        const std::vector<std::pair<const char*, const char*>>& buttons);

}  // namespace stipple::ui

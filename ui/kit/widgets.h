#pragma once

// Small parts that the panels share. None takes the keyboard from the view unless it is typed in.

#include <QLineEdit>
#include <QTreeWidget>
#include <functional>

#include "core/base/error.h"

class QCheckBox;
class QMenu;
class QPushButton;
class QAbstractSpinBox;

namespace stipple::ui {

/// Asks for a line of text and returns at once. `then` gets it trimmed, and never empty.
void askText(QWidget& parent, const QString& title, const QString& question, const std::string& text,
             const std::function<void(const std::string&)>& then);

/// Each opens a chooser and returns at once. `filter` is QFileDialog's.
void askFolder(QWidget& parent, const QString& title, const Path& start,
               const std::function<void(const Path&)>& then);
void askFile(QWidget& parent, const QString& title, const Path& start, const QString& filter,
             const std::function<void(const Path&)>& then);

/// Asks before it names a file that exists. `start` proposes the name, and gives the usual extension.
void askNewFile(QWidget& parent, const QString& title, const Path& start, const QString& filter,
                const std::function<void(const Path&)>& then);

/// The panel, with a scroll bar when it is too tall.
QWidget* scrolling(QWidget* panel);

QPushButton* pushButton(const QString& text, const std::function<void()>& onClick);
/// Shows and triggers an action that has a tick.
QCheckBox* checkBox(QAction* action);
/// A menu that deletes itself when it closes.
QMenu* popupMenu(QWidget& parent);
QLineEdit* searchField(const QString& prompt);
/// Makes it report a typed value only once that is finished.
void prepareSpinBox(QAbstractSpinBox& box, const QString& name);

/// A list whose column `wide` takes the room that the others, of the given widths, leave. A width of
/// `asContents` fits its column to what it holds. Only the left button moves the highlight.
inline constexpr int asContents = -1;
QTreeWidget* panelList(const QString& name, int wide, const std::vector<int>& widths);
/// A heading that stays open and cannot be selected.
QTreeWidgetItem* groupItem(QTreeWidget& tree, const QString& text);
/// Shows the children that hold `text` in a column or in their heading.
void filterTree(QTreeWidget& tree, const QString& text);

}  // namespace stipple::ui

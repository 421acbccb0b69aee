#include "ui/kit/widgets.h"

#include <QAbstractSpinBox>
#include <QAction>
#include <QCheckBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QInputDialog>
#include <QMenu>
#include <QMouseEvent>
#include <QPushButton>
#include <QScrollArea>

#include "ui/kit/text.h"
#include "ui/kit/theme.h"

namespace stipple::ui {
namespace {

void ask(QFileDialog* dialog, QFileDialog::FileMode mode, const std::function<void(const Path&)>& then) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    // Queued, so that the chooser has gone before another dialog opens.
    QObject::connect(
        dialog, &QFileDialog::fileSelected, dialog->parent(),
        [then](const QString& name) { then(toPath(name)); }, Qt::QueuedConnection);
    dialog->open();
}

class PanelList : public QTreeWidget {
    void mousePressEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton) QTreeWidget::mousePressEvent(event);
    }
    void mouseReleaseEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton) QTreeWidget::mouseReleaseEvent(event);
    }
    void mouseDoubleClickEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton) QTreeWidget::mouseDoubleClickEvent(event);
    }
    /// A drag would move the highlight with no click to act on it.
    void mouseMoveEvent(QMouseEvent* event) override {
        if (event->buttons() == Qt::NoButton) QTreeWidget::mouseMoveEvent(event);
    }
};

}  // namespace

void askFolder(QWidget& parent, const QString& title, const Path& start,
               const std::function<void(const Path&)>& then) {
    ask(new QFileDialog(&parent, title, pathText(start)), QFileDialog::Directory, then);
}

void askFile(QWidget& parent, const QString& title, const Path& start, const QString& filter,
             const std::function<void(const Path&)>& then) {
    ask(new QFileDialog(&parent, title, pathText(start), filter), QFileDialog::ExistingFile, then);
}

void askNewFile(QWidget& parent, const QString& title, const Path& start, const QString& filter,
                const std::function<void(const Path&)>& then) {
    auto* dialog = new QFileDialog(&parent, title, pathText(start), filter);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(pathText(start.extension()));
    ask(dialog, QFileDialog::AnyFile, then);
}

QMenu* popupMenu(QWidget& parent) {
    auto* menu = new QMenu(&parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

QWidget* scrolling(QWidget* panel) {
    auto* area = new QScrollArea;
    area->setWidget(panel);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

void askText(QWidget& parent, const QString& title, const QString& question, const std::string& text,
             const std::function<void(const std::string&)>& then) {
    auto* dialog = new QInputDialog(&parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(question);
    dialog->setTextValue(QString::fromStdString(text));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &parent, [then](const QString& answer) {
        if (!answer.trimmed().isEmpty()) then(answer.trimmed().toStdString());
    });
    dialog->open();
}

QPushButton* pushButton(const QString& text, const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(false);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    return button;
}

QCheckBox* checkBox(QAction* action) {
    auto* box = new QCheckBox(action->text());
    box->setFocusPolicy(Qt::NoFocus);
    const auto follow = [box, action] {
        box->setChecked(action->isChecked());
        box->setToolTip(action->toolTip());
        box->setEnabled(action->isEnabled());
        if (box->parentWidget() || !action->isVisible()) box->setVisible(action->isVisible());
    };
    follow();
    QObject::connect(action, &QAction::changed, box, follow);
    QObject::connect(box, &QCheckBox::clicked, action, &QAction::trigger);
    return box;
}

QLineEdit* searchField(const QString& prompt) {
    auto* field = new QLineEdit;
    field->setPlaceholderText(prompt);
    field->addAction(icon("search"), QLineEdit::LeadingPosition);
    field->setFocusPolicy(Qt::ClickFocus);
    return field;
}

void prepareSpinBox(QAbstractSpinBox& box, const QString& name) {
    box.setObjectName(name);
    box.setKeyboardTracking(false);
    box.setFocusPolicy(Qt::StrongFocus);
    box.setAlignment(Qt::AlignRight);
}

QTreeWidget* panelList(const QString& name, int wide, const std::vector<int>& widths) {
    auto* list = new PanelList;
    list->setObjectName(name);
    list->setFocusPolicy(Qt::NoFocus);
    list->setRootIsDecorated(false);
    list->setIndentation(0);
    list->setUniformRowHeights(true);
    list->setHeaderHidden(true);
    list->setColumnCount(widths.size());
    list->header()->setStretchLastSection(false);
    list->header()->setMinimumSectionSize(10);
    for (int column = 0; column < std::ssize(widths); ++column) {
        if (widths[column] == asContents) {
            list->header()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
        } else {
            list->setColumnWidth(column, widths[column]);
        }
    }
    list->header()->setSectionResizeMode(wide, QHeaderView::Stretch);
    return list;
}

QTreeWidgetItem* groupItem(QTreeWidget& tree, const QString& text) {
    auto* item = new QTreeWidgetItem(&tree, {text});
    QFont font = tree.font();
    font.setBold(true);
    item->setFont(0, font);
    item->setForeground(0, theme::quietText);
    item->setFlags(Qt::ItemIsEnabled);
    item->setFirstColumnSpanned(true);
    item->setExpanded(true);
    return item;
}

void filterTree(QTreeWidget& tree, const QString& text) {
    const auto matches = [&](const QTreeWidgetItem* item) {
        for (int column = 0; column < item->columnCount(); ++column) {
            if (item->text(column).contains(text.trimmed(), Qt::CaseInsensitive)) return true;
        }
        return false;
    };
    for (int group = 0; group < tree.topLevelItemCount(); ++group) {
        QTreeWidgetItem* heading = tree.topLevelItem(group);
        bool anyShown = false;
        for (int row = 0; row < heading->childCount(); ++row) {
            const bool shown = matches(heading) || matches(heading->child(row));
            heading->child(row)->setHidden(!shown);
            anyShown = anyShown || shown;
        }
        heading->setHidden(!anyShown);
    }
}

}  // namespace stipple::ui

#include <QBoxLayout>
#include <QGridLayout>
#include <QMenu>
#include <QToolButton>

#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"

namespace stipple::ui {
namespace {

enum Column { NameColumn, PointsColumn, ScansColumn };

class ObjectPanel : public QWidget {
public:
    ObjectPanel(Session& session, Actions& actions) : session_(session) {
        list_->setHeaderLabels({"Object", "Points", isDrive(session) ? "Scans" : "Tiles"});
        list_->setHeaderHidden(false);
        list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        for (const int column : {PointsColumn, ScansColumn})
            list_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 2, 6, 6);
        layout->addWidget(search_);
        layout->addWidget(list_);
        layout->addLayout(buttonGrid(actions, {{"object.jump", "Jump to"},
                                               {"view.insets", "Insets"},
                                               {"display.instances", "Colours"},
                                               {"object.fade-rest", "Fade rest"},
                                               {"object.discard-rest", "Isolate"},
                                               {"object.change-class", "Class…"},
                                               {"object.merge", "Merge"},
                                               {"object.split", "Split"},
                                               {"object.delete", "Delete"},
                                               {"object.new", "New"},
                                               {"object.follow", "Follow"},
                                               {"object.split-at-scan", "Split in time"}}));

        connect(search_, &QLineEdit::textChanged, this, &ObjectPanel::filter);
        connect(list_, &QTreeWidget::itemSelectionChanged, this, &ObjectPanel::takeSelection);
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(list_, &QWidget::customContextMenuRequested, this,
                [this, &actions](const QPoint& place) { showMenu(actions, place); });
        list_->setColumnHidden(ScansColumn, session.project()->info().scans.size() == 1);
        connect(list_, &QTreeWidget::itemDoubleClicked, this,
                [this](QTreeWidgetItem* row) { jumpToObject(session_, labelOf(*row)); });
        connect(&session, &Session::objectsChanged, this, &ObjectPanel::showObjects);
        connect(&session, &Session::stateChanged, this, &ObjectPanel::showSelection);
    }

protected:
    void showEvent(QShowEvent*) override { showObjects(); }

private:
    static Label labelOf(const QTreeWidgetItem& row) { return row.data(NameColumn, Qt::UserRole).toUInt(); }

    /// Touches only the rows that differ, since a drive has thousands.
    void showObjects() {
        if (!isVisible()) return;
        const QSignalBlocker quiet(list_);
        const Schema schema = session_.shownSchema();
        if (std::exchange(schema_, schema) != schema) shown_.clear();
        const std::vector<ObjectInfo>& objects = session_.objects();
        while (list_->topLevelItemCount() > std::ssize(objects))
            delete list_->topLevelItem(list_->topLevelItemCount() - 1);
        for (std::size_t place = 0; place < objects.size(); ++place) {
            if (place < shown_.size() && shown_[place] == objects[place]) continue;
            QTreeWidgetItem* row = list_->topLevelItem(place);
            fill(row ? *row : *new QTreeWidgetItem(list_), objects[place]);
        }
        shown_ = objects;
        filter();
        selected_.reset();
        showSelection();
    }

    void fill(QTreeWidgetItem& row, const ObjectInfo& object) const {
        row.setData(NameColumn, Qt::UserRole, object.label);
        row.setText(NameColumn, labelText(schema_, object.label));
        row.setIcon(NameColumn, swatch(schema_.describe(classOf(object.label)).colour));
        row.setText(PointsColumn, shortCount(object.points));
        row.setText(ScansColumn, QString("%1–%2").arg(object.firstScan).arg(object.lastScan));
        for (const int column : {PointsColumn, ScansColumn})
            row.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    void filter() {
        const QString query = search_->text().remove('#').simplified();
        for (QTreeWidgetItemIterator row(list_); *row; ++row) {
            const bool hidden = !(*row)->text(NameColumn).remove('#').contains(query, Qt::CaseInsensitive);
            if ((*row)->isHidden() != hidden) (*row)->setHidden(hidden);
        }
    }

    void showMenu(const Actions& actions, const QPoint& place) {
        QTreeWidgetItem* row = list_->itemAt(place);
        if (!row) return;
        if (!row->isSelected())
            list_->setCurrentItem(row, NameColumn,
                                  QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        QMenu* menu = popupMenu(*this);
        for (const char* id :
             {"object.jump", "object.fade-rest", "object.discard-rest", "object.change-class", "object.merge",
              "object.split", "object.split-at-scan", "object.delete"})
            menu->addAction(actions[id]);
        menu->popup(list_->viewport()->mapToGlobal(place));
    }

    void takeSelection() {
        std::vector<Label> labels;
        for (const QTreeWidgetItem* row : list_->selectedItems()) labels.push_back(labelOf(*row));
        selected_ = labels;
        session_.change([&](SessionState& state) {
            state.select(labels.empty() ? std::nullopt : std::optional(labels.front()));
            if (!labels.empty()) state.alsoSelected.assign(labels.begin() + 1, labels.end());
        });
    }

    void showSelection() {
        const std::vector<Label> labels = session_.state().highlighted();
        if (std::exchange(selected_, labels) == labels) return;
        const QSignalBlocker quiet(list_);
        list_->clearSelection();
        for (const Label label : labels) {
            const auto found = std::ranges::find(shown_, label, &ObjectInfo::label);
            if (found == shown_.end()) continue;
            QTreeWidgetItem* row = list_->topLevelItem(found - shown_.begin());
            row->setSelected(true);
            if (labels.size() == 1) list_->scrollToItem(row);
        }
    }

    Session& session_;
    QLineEdit* search_ = searchField("Search objects");
    QTreeWidget* list_ = panelList("objects", NameColumn, {0, 56, 66});
    Schema schema_;
    std::vector<ObjectInfo> shown_;
    std::optional<std::vector<Label>> selected_;
};

}  // namespace

QWidget* makeObjectPanel(Session& session, Actions& actions) {
    return new ObjectPanel(session, actions);
}

}  // namespace stipple::ui

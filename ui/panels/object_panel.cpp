#include <QBoxLayout>
#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QMenu>
#include <QToolButton>

#include "core/model/object_table.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"

namespace stipple::ui {
namespace {

enum Column { NameColumn, PointsColumn, ScansColumn, AttributeColumn };

struct Row : ObjectInfo {
    /// In the current scan.
    std::map<std::string, AttributeValue> values;

    bool operator==(const Row&) const = default;
    AttributeValue valueOf(const std::string& name) const {
        return values.contains(name) ? values.at(name) : AttributeValue();
    }
};

class ObjectPanel : public QWidget {
public:
    ObjectPanel(Session& session, Actions& actions) : session_(session) {
        list_->setHeaderLabels({"Object", "Points", isDrive(session) ? "Scans" : "Tiles", ""});
        list_->header()->setSectionsClickable(true);
        list_->header()->setSortIndicator(NameColumn, Qt::AscendingOrder);
        list_->header()->setSortIndicatorShown(true);
        attribute_->setObjectName("attributeColumn");
        attribute_->setFocusPolicy(Qt::NoFocus);
        attribute_->setToolTip("The attribute that the list shows");
        list_->setHeaderHidden(false);
        list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
        for (const int column : {PointsColumn, ScansColumn})
            list_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 2, 6, 6);
        auto* top = new QHBoxLayout;
        top->addWidget(search_, 1);
        top->addWidget(attribute_);
        layout->addLayout(top);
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
                                               {"object.split-at-scan", "Split in time"},
                                               {"box.fit", "Fit boxes"},
                                               {"attribute.set", "Attribute…"},
                                               {"box.export", "Export boxes"}}));

        connect(search_, &QLineEdit::textChanged, this, &ObjectPanel::filter);
        connect(list_, &QTreeWidget::itemSelectionChanged, this, &ObjectPanel::takeSelection);
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(list_, &QWidget::customContextMenuRequested, this,
                [this, &actions](const QPoint& place) { showMenu(actions, place); });
        list_->setColumnHidden(ScansColumn, session.project()->info().scans.size() == 1);
        connect(list_, &QTreeWidget::itemDoubleClicked, this,
                [this](QTreeWidgetItem* row) { jumpToObject(session_, labelOf(*row)); });
        connect(&session, &Session::objectsChanged, this, &ObjectPanel::showObjects);
        connect(&session, &Session::stateChanged, this, [this] {
            const std::uint32_t scan = session_.state().scans.current();
            if (std::exchange(scan_, scan) != scan && !schema_.attributes.empty()) showObjects();
            showSelection();
        });
        connect(list_->header(), &QHeaderView::sortIndicatorChanged, this, &ObjectPanel::showObjects);
        connect(attribute_, &QComboBox::activated, this, [this] {
            shown_.clear();
            showObjects();
        });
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
        if (std::exchange(schema_, schema) != schema) {
            shown_.clear();
            offerAttributes();
        }
        list_->headerItem()->setText(AttributeColumn, attribute_->currentText());
        const std::vector<Row> objects = rows();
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

    void offerAttributes() {
        const QString chosen = attribute_->currentText();
        attribute_->clear();
        for (const AttributeInfo& each : schema_.attributes)
            attribute_->addItem(QString::fromStdString(each.name));
        attribute_->setCurrentText(chosen);
        attribute_->setVisible(attribute_->count() > 1);
        list_->setColumnHidden(AttributeColumn, attribute_->count() == 0);
    }

    std::vector<Row> rows() const {
        const auto table = session_.project()->snapshot().objects;
        std::vector<Row> all;
        for (const ObjectInfo& object : session_.objects()) {
            Row& row = all.emplace_back(Row{object});
            const ObjectTable::Record record = table->find(object.label);
            if (!record) continue;
            for (const auto& [name, track] : record->attributes)
                row.values[name] = valueAt(record->attributes, name, scan_);
        }
        const auto sortBy = [&](const auto& key) { std::ranges::stable_sort(all, {}, key); };
        const int column = list_->header()->sortIndicatorSection();
        if (column == PointsColumn) sortBy(&Row::points);
        if (column == ScansColumn) sortBy(&Row::firstScan);
        if (column == AttributeColumn)
            sortBy([name = shownAttribute()](const Row& row) { return row.valueOf(name); });
        if (list_->header()->sortIndicatorOrder() == Qt::DescendingOrder) std::ranges::reverse(all);
        return all;
    }

    std::string shownAttribute() const { return attribute_->currentText().toStdString(); }

    void fill(QTreeWidgetItem& row, const Row& object) const {
        QStringList values;
        for (const auto& [name, value] : object.values) {
            if (value != AttributeValue()) values << QString::fromStdString(name + ": " + textOf(value));
        }
        row.setData(AttributeColumn, Qt::UserRole, values.join('\n'));
        row.setToolTip(NameColumn, values.empty() ? QString() : plainTip(values.join('\n')));
        row.setText(AttributeColumn, QString::fromStdString(textOf(object.valueOf(shownAttribute()))));
        row.setData(NameColumn, Qt::UserRole, object.label);
        row.setText(NameColumn, labelText(schema_, object.label));
        row.setIcon(NameColumn, swatch(schema_.describe(classOf(object.label)).colour));
        row.setText(PointsColumn, shortCount(object.points));
        row.setText(ScansColumn, QString("%1–%2").arg(object.firstScan).arg(object.lastScan));
        for (const int column : {PointsColumn, ScansColumn})
            row.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }

    void filter() {
        const auto bare = [](QString text) { return text.remove('#').remove(':'); };
        const QString query = bare(search_->text()).simplified();
        for (QTreeWidgetItemIterator row(list_); *row; ++row) {
            const QString text =
                (*row)->text(NameColumn) + '\n' + (*row)->data(AttributeColumn, Qt::UserRole).toString();
            const bool hidden = !bare(text).contains(query, Qt::CaseInsensitive);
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
              "object.split", "object.split-at-scan", "attribute.set", "box.fit", "object.delete"})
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
    QTreeWidget* list_ = panelList("objects", NameColumn, {0, 56, 66, 64});
    QComboBox* attribute_ = new QComboBox;
    std::uint32_t scan_ = 0;
    Schema schema_;
    std::vector<Row> shown_;
    std::optional<std::vector<Label>> selected_;
};

}  // namespace

QWidget* makeObjectPanel(Session& session, Actions& actions) {
    return new ObjectPanel(session, actions);
}

}  // namespace stipple::ui

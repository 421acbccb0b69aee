#include "ui/dialogs/class_table.h"

#include <QColorDialog>
#include <QHeaderView>

#include "core/edit/class_list.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"

namespace stipple::ui {
namespace {

enum Column {
    IdColumn,
    ColourColumn,
    NameColumn,
    GroupColumn,
    DigitColumn,
    CountableColumn,
    UnlabelledColumn,
    PointsColumn,
    ColumnCount
};

void change(Schema& schema, int row, const QTableWidgetItem& cell) {
    ClassInfo& info = schema.classes[row];
    const QString text = cell.text().trimmed();
    const bool ticked = cell.checkState() == Qt::Checked;
    bool isNumber = false;
    const ushort number = text.toUShort(&isNumber);
    switch (cell.column()) {
        case IdColumn:
            if (!isNumber) fail("an id is a whole number from 0 to 65535");
            return renumberClass(schema, info.id, number);
        case NameColumn:
            if (text.isEmpty()) fail("a class needs a name");
            info.name = text.toStdString();
            return;
        case GroupColumn: info.group = text.toStdString(); return;
        case DigitColumn:
            if (!text.isEmpty() && (!isNumber || number > 9)) fail("a key is one digit, or nothing");
            return giveDigit(schema, info.id, text.isEmpty() ? std::nullopt : std::optional<int>(number));
        case CountableColumn: info.countable = ticked; return;
        case UnlabelledColumn: return setUnlabelled(schema, info.id, ticked);
        default: return;
    }
}

}  // namespace

ClassTable::ClassTable(const Schema& schema, std::map<ClassId, std::int64_t> points)
    : QTableWidget(0, ColumnCount), points_(std::move(points)) {
    setObjectName("classTable");
    setHorizontalHeaderLabels({"Id", "Colour", "Name", "Group", "Key", "Countable", "Unlabelled", "Points"});
    horizontalHeaderItem(CountableColumn)
        ->setToolTip("Its points form objects, which the checks expect to have instances");
    horizontalHeaderItem(UnlabelledColumn)->setToolTip("Its points count as having no label yet");
    horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    horizontalHeader()->setMinimumSectionSize(54);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    for (const int column : {NameColumn, GroupColumn})
        horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 10);
    setShowGrid(false);
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectRows);
    connect(this, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* cell) { take(*cell); });
    connect(this, &QTableWidget::cellClicked, this, [this](int row, int column) {
        if (column == ColourColumn) askColour(row);
    });
    setSchema(schema);
}

void ClassTable::setSchema(const Schema& schema) {
    schema_ = withAttributesOf(schema_, schema);
    moved_.clear();
    fill(0);
}

std::optional<ClassId> ClassTable::originOf(ClassId id) const {
    for (const auto& [from, to] : moved_) {
        if (to == id) return from;
    }
    return points_.contains(id) && !moved_.contains(id) ? std::optional(id) : std::nullopt;
}

void ClassTable::fill(int current) {
    setRowCount(static_cast<int>(schema_.classes.size()));
    {
        const QSignalBlocker quiet(this);
        for (int row = 0; row < rowCount(); ++row) {
            const auto cell = [&](int column, const QString& text, Qt::ItemFlags flags) {
                if (!item(row, column)) setItem(row, column, new QTableWidgetItem);
                item(row, column)->setText(text);
                item(row, column)->setFlags(flags | Qt::ItemIsEnabled | Qt::ItemIsSelectable);
                return item(row, column);
            };
            const ClassInfo& info = schema_.classes[row];
            const auto origin = originOf(info.id);
            cell(IdColumn, QString::number(info.id), Qt::ItemIsEditable);
            cell(ColourColumn, {}, {})->setIcon(swatch(info.colour));
            cell(NameColumn, QString::fromStdString(info.name), Qt::ItemIsEditable);
            cell(GroupColumn, QString::fromStdString(info.group), Qt::ItemIsEditable);
            cell(DigitColumn, info.digit ? QString::number(*info.digit) : "", Qt::ItemIsEditable);
            cell(CountableColumn, {}, Qt::ItemIsUserCheckable)
                ->setCheckState(info.countable ? Qt::Checked : Qt::Unchecked);
            cell(UnlabelledColumn, {}, Qt::ItemIsUserCheckable)
                ->setCheckState(schema_.isUnlabelled(info.id) ? Qt::Checked : Qt::Unchecked);
            cell(PointsColumn, origin ? shortCount(points_.at(*origin)) : "", {})
                ->setForeground(theme::quietText);
        }
    }
    if (current != currentRow()) setCurrentCell(std::min(current, rowCount() - 1), NameColumn);
    Q_EMIT edited({});
}

void ClassTable::take(const QTableWidgetItem& cell) try {
    const ClassId before = schema_.classes[cell.row()].id;
    Schema changed = schema_;
    change(changed, cell.row(), cell);
    if (const ClassId id = changed.classes[cell.row()].id; id != before && originOf(before)) {
        if (originOf(id)) fail("other points carry the id {}", id);
        moved_[*originOf(before)] = id;
    }
    schema_ = changed;
    fill(currentRow());
} catch (const Error& error) {
    fill(currentRow());
    Q_EMIT edited(QString("Not changed: ") + error.what());
}

void ClassTable::askColour(int row) {
    auto* dialog = new QColorDialog(QColor(schema_.classes[row].colour), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [this, row](const QColor& colour) {
        schema_.classes[row].colour = makeRgb(colour.red(), colour.green(), colour.blue());
        fill(row);
    });
    dialog->open();
}

void ClassTable::addClass() {
    const int row = currentRow() + 1;
    const ClassInfo added = classAfter(schema_, row > 0 ? schema_.classes[row - 1].id : 0, points_);
    schema_.classes.insert(schema_.classes.begin() + row, added);
    fill(row);
    setFocus();
    editItem(item(row, NameColumn));
}

void ClassTable::deleteClass() {
    const int row = currentRow();
    if (row < 0) return;
    try {
        setUnlabelled(schema_, schema_.classes[row].id, false);
        if (const auto origin = originOf(schema_.classes[row].id)) moved_.erase(*origin);
        schema_.classes.erase(schema_.classes.begin() + row);
        fill(row);
    } catch (const Error& error) {
        Q_EMIT edited(QString("Not deleted: ") + error.what());
    }
}

void ClassTable::moveClass(int step) {
    const int row = currentRow();
    if (row < 0 || row + step < 0 || row + step >= rowCount()) return;
    std::swap(schema_.classes[row], schema_.classes[row + step]);
    fill(row + step);
}

}  // namespace stipple::ui

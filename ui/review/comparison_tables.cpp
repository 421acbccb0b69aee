#include "ui/review/comparison_tables.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QTabWidget>
#include <QTableWidget>

#include "ui/kit/text.h"
#include "ui/kit/theme.h"

namespace stipple::ui {
namespace {

/// A matrix of more would help nobody, and take long to lay out. The largest are kept.
constexpr std::size_t mostClasses = 100;

struct ClassRow {
    ClassId id = 0;
    std::uint64_t inTruth = 0, inOther = 0, inBoth = 0;
};

std::vector<ClassRow> rowsOf(const Comparison& comparison) {
    std::map<ClassId, ClassRow> byId;
    for (const auto& [truth, row] : comparison.confusion) {
        for (const auto& [other, points] : row) {
            byId.try_emplace(truth, ClassRow{truth}).first->second.inTruth += points;
            byId.try_emplace(other, ClassRow{other}).first->second.inOther += points;
            if (truth == other) byId[truth].inBoth = points;
        }
    }
    std::vector<ClassRow> rows;
    rows.reserve(byId.size());
    for (const auto& [id, row] : byId) rows.push_back(row);
    std::ranges::stable_sort(rows, std::greater(),
                             [](const ClassRow& row) { return std::max(row.inTruth, row.inOther); });
    rows.resize(std::min(rows.size(), mostClasses));
    return rows;
}

QTableWidget* plainTable(const QString& name) {
    auto* table = new QTableWidget;
    table->setObjectName(name);
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->setFocusPolicy(Qt::NoFocus);
    table->setCornerButtonEnabled(false);
    table->verticalHeader()->setDefaultSectionSize(24);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    return table;
}

QTableWidgetItem* putNumber(QTableWidget& table, int row, int column, const QString& text) {
    auto* item = new QTableWidgetItem(text);
    item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table.setItem(row, column, item);
    return item;
}

}  // namespace

ComparisonTables::ComparisonTables(QWidget& parent)
    : QDialog(&parent),
      byClass_(plainTable("byClass")),
      matrix_(plainTable("confusion")),
      legend_(plainLabel({}, "quiet")) {
    setWindowTitle("Comparison");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* tabs = new QTabWidget;
    tabs->addTab(byClass_, "By class");
    tabs->addTab(matrix_, "Confusion");
    byClass_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs);
    layout->addWidget(legend_);
    resize(760, 500);
}

void ComparisonTables::fill(const Comparison& comparison, const QString& truth, const QString& other) {
    const std::vector<ClassRow> rows = rowsOf(comparison);
    const auto count = static_cast<int>(rows.size());
    for (QTableWidget* table : {byClass_, matrix_}) {
        table->clearContents();
        table->setRowCount(count);
    }
    byClass_->setColumnCount(5);
    byClass_->setHorizontalHeaderLabels(
        {"IoU", "In " + truth, "In " + other, "Only in " + truth, "Only in " + other});
    matrix_->setColumnCount(count);
    legend_->setText("The truth is " + truth + ". In the matrix, each row is a class in " + truth +
                     ", and each column one in " + other + '.');
    for (int place = 0; place < count; ++place) {
        const auto& [id, inTruth, inOther, inBoth] = rows[place];
        const QString name = labelText(comparison.classes, id);
        for (QTableWidget* table : {byClass_, matrix_})
            table->setVerticalHeaderItem(
                place, new QTableWidgetItem(swatch(comparison.classes.describe(id).colour), name));
        matrix_->setHorizontalHeaderItem(place, new QTableWidgetItem(name));
        putNumber(*byClass_, place, 0,
                  comparison.iou.contains(id) ? QString::number(comparison.iou.at(id), 'f', 3) : "");
        int column = 0;
        for (const std::uint64_t points : {inTruth, inOther, inTruth - inBoth, inOther - inBoth})
            putNumber(*byClass_, place, ++column, shortCount(points));
        for (column = 0; column < count && inTruth > 0; ++column) {
            const auto& row = comparison.confusion.at(id);
            if (!row.contains(rows[column].id)) continue;
            const std::uint64_t points = row.at(rows[column].id);
            QColor shade = column == place ? theme::accent : theme::warning;
            shade.setAlphaF(0.08F +
                            0.5F * std::sqrt(static_cast<float>(points) / static_cast<float>(inTruth)));
            putNumber(*matrix_, place, column, shortCount(points))->setBackground(shade);
        }
    }
    matrix_->resizeColumnsToContents();
}

}  // namespace stipple::ui

#pragma once

#include <QDialog>

#include "core/review/compare.h"

class QLabel;
class QTableWidget;

namespace stipple::ui {

/// A comparison by class, and its confusion matrix. It blocks nothing, and deletes itself when it closes.
class ComparisonTables : public QDialog {
public:
    explicit ComparisonTables(QWidget& parent);

    /// `truth` and `other` are what the two sides are called.
    void fill(const Comparison& comparison, const QString& truth, const QString& other);

private:
    QTableWidget* byClass_;
    QTableWidget* matrix_;
    QLabel* legend_;
};

}  // namespace stipple::ui

#pragma once

#include <QTableWidget>
#include <map>

#include "core/model/schema.h"

namespace stipple::ui {

/// A list of classes whose cells can be edited. It refuses whatever would make the list invalid.
class ClassTable : public QTableWidget {
    Q_OBJECT

public:
    ClassTable(const Schema& schema, std::map<ClassId, std::int64_t> points);

    const Schema& schema() const { return schema_; }
    /// The new id of each class with points whose id was edited, by the id that its points carry.
    const std::map<ClassId, ClassId>& moved() const { return moved_; }
    void setSchema(const Schema& schema);

    /// Below the current row, and with its name ready to be typed.
    void addClass();
    void deleteClass();
    void moveClass(int step);

Q_SIGNALS:
    /// `refusal` says why the last change was not made, if it was not.
    void edited(const QString& refusal);

private:
    void fill(int current);
    void take(const QTableWidgetItem& cell);
    void askColour(int row);
    /// The id in the project of the points that a class of the list would get, if any.
    std::optional<ClassId> originOf(ClassId id) const;

    Schema schema_;
    std::map<ClassId, std::int64_t> points_;
    std::map<ClassId, ClassId> moved_;
};

}  // namespace stipple::ui

#include <QBoxLayout>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>

#include "ui/boxes/parts.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/session/edits.h"

namespace stipple::ui {
namespace {

enum Column { NameColumn, TypeColumn, ChoicesColumn, ClassesColumn, PerScanColumn, RequiredColumn };

class AttributeEditor : public QDialog {
public:
    AttributeEditor(QWidget& parent, Session& session)
        : QDialog(&parent), session_(session), schema_(*session.project()->schema()) {
        setWindowTitle("Attributes");
        setAttribute(Qt::WA_DeleteOnClose);
        table_->setObjectName("attributes");
        table_->setHorizontalHeaderLabels(
            {"Name", "Type", "Choices", "Only for classes", "Changes in time", "Required"});
        table_->verticalHeader()->hide();
        table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        for (const AttributeInfo& attribute : schema_.attributes) addRow(attribute);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        buttons->button(QDialogButtonBox::Ok)->setObjectName("keepAttributes");
        buttons->addButton(pushButton("&Add", [this] { addNew(); }), QDialogButtonBox::ResetRole);
        buttons->addButton(pushButton("&Delete", [this] { table_->removeRow(table_->currentRow()); }),
                           QDialogButtonBox::ResetRole);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(table_, 1);
        layout->addWidget(status_);
        layout->addWidget(buttons);
        connect(buttons, &QDialogButtonBox::accepted, this, &AttributeEditor::keep);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        resize(820, 320);
        if (schema_.attributes.empty()) addNew();
    }

private:
    void addNew() {
        addRow({});
        table_->setCurrentCell(table_->rowCount() - 1, NameColumn);
        table_->setFocus();
    }

    void addRow(const AttributeInfo& attribute) {
        const int row = table_->rowCount();
        table_->insertRow(row);
        QStringList choices, classes;
        for (const std::string& choice : attribute.choices) choices << QString::fromStdString(choice);
        for (const ClassId id : attribute.classes) classes << labelText(schema_, id);
        table_->setItem(row, NameColumn, new QTableWidgetItem(QString::fromStdString(attribute.name)));
        for (const auto& [column, list] : {std::pair{ChoicesColumn, choices}, {ClassesColumn, classes}}) {
            table_->setItem(row, column, new QTableWidgetItem(list.join("; ")));
            table_->item(row, column)->setData(Qt::UserRole, list);
        }
        auto* type = new QComboBox;
        type->addItems({"Yes or no", "Choice", "Number", "Text"});
        type->setCurrentIndex(static_cast<int>(attribute.type));
        table_->setCellWidget(row, TypeColumn, type);
        for (const auto& [column, on] :
             {std::pair{PerScanColumn, attribute.perScan}, {RequiredColumn, attribute.required}}) {
            table_->setItem(row, column, new QTableWidgetItem);
            table_->item(row, column)
                ->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsUserCheckable);
            table_->item(row, column)->setCheckState(on ? Qt::Checked : Qt::Unchecked);
        }
    }

    std::vector<std::string> listIn(int row, Column column) const {
        const QTableWidgetItem& cell = *table_->item(row, column);
        // A name may hold a semicolon itself, which a cell that was not touched must keep.
        QStringList parts = cell.data(Qt::UserRole).toStringList();
        if (parts.join("; ") != cell.text()) parts = cell.text().split(';');
        std::vector<std::string> list;
        for (const QString& part : parts) {
            if (!part.trimmed().isEmpty()) list.push_back(part.trimmed().toStdString());
        }
        return list;
    }

    AttributeInfo attributeIn(int row) const {
        AttributeInfo attribute{
            .name = table_->item(row, NameColumn)->text().trimmed().toStdString(),
            .type = static_cast<AttributeInfo::Type>(
                static_cast<QComboBox*>(table_->cellWidget(row, TypeColumn))->currentIndex()),
            .choices = listIn(row, ChoicesColumn),
            .perScan = table_->item(row, PerScanColumn)->checkState() == Qt::Checked,
            .required = table_->item(row, RequiredColumn)->checkState() == Qt::Checked};
        if (attribute.choices.empty() == (attribute.type == AttributeInfo::Type::Choice))
            fail("{}: the type Choice needs choices, and no other type has any.", attribute.name);
        for (const std::string& name : listIn(row, ClassesColumn)) {
            const auto found = std::ranges::find(schema_.classes, name, &ClassInfo::name);
            if (found == schema_.classes.end()) fail("There is no class {}.", name);
            attribute.classes.push_back(found->id);
        }
        return attribute;
    }

    void keep() {
        Schema schema = schema_;
        schema.attributes.clear();
        try {
            for (int row = 0; row < table_->rowCount(); ++row) {
                const AttributeInfo attribute = attributeIn(row);
                if (schema.findAttribute(attribute.name)) fail("{} is there twice.", attribute.name);
                if (!attribute.name.empty()) schema.attributes.push_back(attribute);
            }
        } catch (const Error& error) {
            status_->setStyleSheet("color: " + theme::warning.name());
            status_->setText(error.what());
            return;
        }
        session_.edits().run("Attributes", command::SetClasses{schema});
        accept();
    }

    Session& session_;
    Schema schema_;
    QTableWidget* table_ = new QTableWidget(0, RequiredColumn + 1);
    QLabel* status_ = plainLabel(
        "Put semicolons between choices, and between classes. Attributes are saved with the class list.");
};

}  // namespace

void showAttributeEditor(QWidget& parent, Session& session) {
    (new AttributeEditor(parent, session))->open();
}

}  // namespace stipple::ui

#include <QBoxLayout>
#include <QDateTime>

#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/edits.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

enum Column { EditColumn, PointsColumn, AuthorColumn, TimeColumn };

/// On each side of the present. Going to the oldest one that is listed brings in more.
constexpr std::uint64_t editsShown = 250;

class HistoryPanel : public QWidget {
public:
    explicit HistoryPanel(Session& session) : session_(session), query_(session.jobs()) {
        list_->setHeaderLabels({"Edit", "Points", "By", "Time"});
        list_->setHeaderHidden(false);
        for (const int column : {PointsColumn, AuthorColumn, TimeColumn})
            list_->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 2, 6, 6);
        layout->addWidget(list_);
        connect(list_, &QTreeWidget::itemClicked, this, [this](QTreeWidgetItem* row) {
            session_.edits().travel("History",
                                    command::GoTo{row->data(EditColumn, Qt::UserRole).toULongLong()});
        });
        connect(&session, &Session::projectChanged, this, &HistoryPanel::read);
    }

protected:
    void showEvent(QShowEvent*) override { read(); }

private:
    void read() {
        if (!isVisible()) return;
        query_.run([this, project = session_.project()](Progress&) {
            return [this, edits = project->edits(), done = project->history().done] { list(edits, done); };
        });
    }

    void list(const std::vector<EditSummary>& edits, std::uint64_t done) {
        const Schema schema = session_.shownSchema();
        const std::uint64_t first = done - std::min(done, editsShown) + 1;
        list_->clear();
        // One author is named in the tips, which leaves the room to the edits.
        list_->setColumnHidden(AuthorColumn, std::ranges::all_of(edits, [&](const EditSummary& edit) {
                                   return edit.author == edits.back().author;
                               }));
        for (std::uint64_t number = std::min(edits.size(), done + editsShown); number >= first; --number) {
            addRow(number, done, describe(edits[number - 1], schema));
        }
        if (first == 1) addRow(0, done, new QTreeWidgetItem({"As imported"}));
    }

    static QTreeWidgetItem* describe(const EditSummary& edit, const Schema& schema) {
        const QDateTime time = QDateTime::fromSecsSinceEpoch(edit.time);
        const QString author = QString::fromStdString(edit.author);
        const QString what =
            (edit.target ? labelText(schema, *edit.target) + ", " : "") +
            QString::fromStdString(edit.detail.empty() || edit.tool == "merge" ? edit.tool : edit.detail);
        auto* row =
            new QTreeWidgetItem({what, edit.changed > 0 ? shortCount(edit.changed) : "", author,
                                 time.toString(time.date() == QDate::currentDate() ? "HH:mm" : "d MMM")});
        row->setIcon(EditColumn,
                     edit.target ? swatch(schema.describe(classOf(*edit.target)).colour) : icon("blank"));
        QStringList tip{what, QString::fromStdString(edit.detail), countText(edit.changed, "point"), author,
                        time.toString("yyyy-MM-dd HH:mm:ss")};
        tip.removeAll({});
        tip.removeDuplicates();
        for (int column = EditColumn; column <= TimeColumn; ++column)
            row->setToolTip(column, plainTip(tip.join('\n')));
        return row;
    }

    void addRow(std::uint64_t number, std::uint64_t done, QTreeWidgetItem* row) {
        row->setData(EditColumn, Qt::UserRole, qulonglong{number});
        for (const int column : {EditColumn, PointsColumn, AuthorColumn, TimeColumn}) {
            if (column != EditColumn) row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            if (number > done) row->setForeground(column, theme::quietText.darker(130));
        }
        list_->addTopLevelItem(row);
        if (number == done) list_->setCurrentItem(row);
    }

    Session& session_;
    LatestQuery query_;
    QTreeWidget* list_ = panelList("history", EditColumn, {0, asContents, 52, asContents});
};

}  // namespace

QWidget* makeHistoryPanel(Session& session) {
    return new HistoryPanel(session);
}

}  // namespace stipple::ui

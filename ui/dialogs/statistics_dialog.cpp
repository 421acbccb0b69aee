#include "ui/dialogs/statistics_dialog.h"

#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "core/review/statistics.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

constexpr int rowHeight = 24;

constexpr int figuresWidth = 230;

class ClassChart : public QWidget {
public:
    explicit ClassChart(std::vector<ClassStatistics> rows) : rows_(std::move(rows)) {
        std::ranges::sort(rows_, std::greater(), &ClassStatistics::points);
        for (const ClassStatistics& row : rows_)
            nameWidth_ = std::clamp(
                fontMetrics().horizontalAdvance(QString::fromStdString(row.info.name)) + 14, nameWidth_, 360);
        setMinimumSize(nameWidth_ + figuresWidth + 100, rowHeight * static_cast<int>(rows_.size()));
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        int top = 0;
        for (const ClassStatistics& row : rows_) {
            const QString name = fontMetrics().elidedText(QString::fromStdString(row.info.name),
                                                          Qt::ElideRight, nameWidth_ - 10);
            const int length =
                std::max(2.0, (width() - nameWidth_ - figuresWidth) * row.share / rows_.front().share);
            QString figures = QString::asprintf("%.2f%%  ·  ", 100 * row.share) + shortCount(row.points);
            if (row.objects > 0) figures += "  ·  " + countText(row.objects, "object");
            painter.setPen(theme::text);
            painter.drawText(QRect(0, top, nameWidth_ - 10, rowHeight), Qt::AlignRight | Qt::AlignVCenter,
                             name);
            painter.fillRect(nameWidth_, top + 4, length, rowHeight - 8, QColor(row.info.colour));
            painter.setPen(theme::quietText);
            painter.drawText(QRect(nameWidth_ + length + 8, top, figuresWidth, rowHeight), Qt::AlignVCenter,
                             figures);
            top += rowHeight;
        }
    }

private:
    std::vector<ClassStatistics> rows_;
    int nameWidth_ = 80;
};

void askWhereToSave(QDialog& parent, Session& session, const std::string& csv) {
    const Path start = session.project()->info().source.parent_path() / "classes.csv";
    askNewFile(parent, "Save the statistics", start, "CSV (*.csv)", [&session, csv](const Path& file) {
        session.jobs().run(Lane::Transfers, "Saving the statistics", [&session, csv, file](Progress&) {
            saveText(file, csv);
            return [&session, file] { Q_EMIT session.noted("Saved " + pathText(file)); };
        });
    });
}

}  // namespace

void showStatisticsDialog(QWidget& parent, Session& session) {
    const auto rows = classStatistics(session.project()->counts()->total(), session.shownSchema());
    auto* dialog = new QDialog(&parent);
    dialog->setWindowTitle("Points by class");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* area = new QScrollArea;
    area->setWidget(new ClassChart(rows));
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    QPushButton* save = pushButton(
        "Save as CSV…", [dialog, &session, csv = toCsv(rows)] { askWhereToSave(*dialog, session, csv); });
    save->setObjectName("saveCsv");
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(save);
    buttons->addWidget(pushButton("Close", [dialog] { dialog->close(); }));
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(area);
    layout->addLayout(buttons);
    dialog->resize(780, std::min(area->widget()->minimumHeight() + 80, parent.height() - 60));
    dialog->open();
}

}  // namespace stipple::ui

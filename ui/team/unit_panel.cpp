#include "ui/team/unit_panel.h"

#include <QBoxLayout>
#include <QLabel>

#include "core/view/trajectory.h"
#include "core/view/upright.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/team/unit_map.h"
#include "ui/team/work_units.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

using Role = UnitBoard::Role;

enum Column { NumberColumn, StateColumn, PersonColumn, ShareColumn };

class UnitPanel : public QWidget {
public:
    UnitPanel(Workbench& workbench, WorkUnits& units)
        : session_(workbench.session()), units_(units), map_(new UnitMap(session_, units)) {
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 6, 6, 6);
        for (QLabel* label : {summary_, current_}) {
            label->setWordWrap(true);
            label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        }
        layout->addWidget(summary_);
        layout->addWidget(map_);
        const auto addButtons = [&](const std::vector<std::pair<const char*, const char*>>& buttons) {
            auto* group = new QWidget;
            group->setLayout(buttonGrid(workbench.commands(), buttons));
            group->layout()->setContentsMargins(0, 0, 0, 0);
            layout->addWidget(group);
            return group;
        };
        undivided_ = addButtons(
            {{"units.divide", "Divide…"}, {"team.plan", "Plan a job…"}, {"team.take", "Take a unit…"}});
        byRole_ = {
            addButtons({{"units.next", "Next"},
                        {"units.finish", "Done"},
                        {"units.approve", "Approve"},
                        {"units.return", "Return…"},
                        {"units.divide", "Divide…"},
                        {"team.plan", "Plan a job…"}}),
            addButtons({{"team.collect", "Collect"},
                        {"units.next", "Next"},
                        {"team.assign", "Assign…"},
                        {"units.approve", "Approve"},
                        {"units.return", "Return…"},
                        {"team.report", "Report…"}}),
            addButtons(
                {{"units.finish", "Hand in"}, {"team.take", "Take next…"}, {"team.release", "Release…"}})};
        layout->addWidget(current_);
        layout->addWidget(list_, 1);
        connect(list_, &QTreeWidget::itemClicked, this,
                [this](QTreeWidgetItem* row) { units_.enter(list_->indexOfTopLevelItem(row)); });
        connect(&units, &WorkUnits::changed, this, &UnitPanel::refresh);
        workbench.view().addOverlay(
            [this](QPainter& painter, const Projection& projection) { paintTile(painter, projection); });
        refresh();
    }

private:
    QString summaryText() const {
        const std::vector<UnitStatus>& all = units_.status();
        if (all.empty())
            return "Work units show which parts are done, and let several people share the project.";
        if (units_.board().role == Role::Labeller)
            return "One unit of the job " + pathText(units_.board().jobFolder.filename());
        QStringList parts;
        for (const UnitState state : {UnitState::ToDo, UnitState::InProgress, UnitState::Done,
                                      UnitState::Returned, UnitState::Approved}) {
            if (const auto count = std::ranges::count(all, state, &UnitStatus::state); count > 0)
                parts << QString::number(count) + ' ' + stateText(state);
        }
        const auto waiting = std::ranges::count(all, true, &UnitStatus::waiting);
        return parts.join(", ") + (waiting > 0 ? QString(". To collect: %1").arg(waiting) : "");
    }

    QString currentText() const {
        constexpr int longestNote = 300;
        if (!units_.current()) return {};
        const WorkUnit& unit = units_.board().units[*units_.current()];
        const std::string& note = units_.status()[*units_.current()].note;
        QString text = QString("Unit %1: ").arg(unit.number) + QString::fromStdString(unit.extent) + '.';
        if (units_.board().role == Role::Labeller && (unit.margin > 0 || unit.reach != unit.scans)) {
            text += unit.tile
                        ? " Yours is what lies within the dashed line."
                        : QString(" Here they are scans %1–%2.").arg(unit.scans.first).arg(unit.scans.last);
            text += " Carry objects on into the margin, so that they join your neighbours'.";
        }
        return text + (note.empty() ? "" : "\nNote: " + QString::fromStdString(note).left(longestNote));
    }

    void refresh() {
        const std::vector<UnitStatus>& all = units_.status();
        summary_->setText(summaryText());
        current_->setText(currentText());
        current_->setHidden(current_->text().isEmpty());
        map_->setHidden(all.empty());
        undivided_->setVisible(all.empty());
        for (std::size_t role = 0; role < byRole_.size(); ++role)
            byRole_[role]->setVisible(!all.empty() && role == static_cast<std::size_t>(units_.board().role));
        if (list_->topLevelItemCount() != std::ssize(all)) {
            list_->clear();
            while (list_->topLevelItemCount() < std::ssize(all)) list_->addTopLevelItem(new QTreeWidgetItem);
        }
        for (int place = 0; place < std::ssize(all); ++place)
            fillRow(*list_->topLevelItem(place), all[place], units_.shares()[place]);
        list_->setCurrentItem(units_.current() ? list_->topLevelItem(static_cast<int>(*units_.current()))
                                               : nullptr);
    }

    void fillRow(QTreeWidgetItem& row, const UnitStatus& status, double share) const {
        const bool toCollect = status.waiting && units_.board().role == Role::Lead;
        row.setText(NumberColumn, QString::number(status.number));
        row.setText(StateColumn, toCollect ? "handed in" : stateText(status.state));
        row.setForeground(StateColumn, colourOf(status.state));
        row.setText(PersonColumn,
                    QString::fromStdString(status.person.empty() ? status.extent : status.person));
        row.setForeground(PersonColumn, status.person.empty() ? theme::quietText : theme::text);
        row.setToolTip(PersonColumn,
                       plainTip(QString::fromStdString(status.extent + '\n' + status.note).trimmed()));
        row.setText(ShareColumn, QString("%1%").arg(std::floor(100 * share)));
        row.setTextAlignment(ShareColumn, Qt::AlignRight | Qt::AlignVCenter);
    }

    /// At the height that the camera looks at.
    void paintTile(QPainter& painter, const Projection& projection) const {
        const WorkUnit* unit = units_.current() ? &units_.board().units[*units_.current()] : nullptr;
        if (unit == nullptr || !unit->tile || session_.state().workspace.play.clip != unit->play().clip)
            return;
        const int up = axisOf(session_.project()->frame().up);
        Box flat = *unit->tile;
        flat.min[up] = flat.max[up] = session_.camera().target[up];
        painter.setPen(QPen(Qt::white, devicePixelRatio(), Qt::DashLine));
        for (int corner = 0; corner < 8; ++corner) {
            for (int axis = 0; axis < 3; ++axis) {
                if (axis == up || (corner & (1 << axis | 1 << up)) != 0) continue;
                if (const auto line =
                        projectLine(projection, flat.corner(corner), flat.corner(corner | 1 << axis)))
                    painter.drawLine(toPoint(line->from), toPoint(line->to));
            }
        }
    }

    Session& session_;
    WorkUnits& units_;
    QLabel* summary_ = plainLabel({}, "unitSummary");
    QLabel* current_ = plainLabel({}, "quiet");
    UnitMap* map_;
    QWidget* undivided_ = nullptr;
    /// In the order of UnitBoard::Role.
    std::vector<QWidget*> byRole_;
    QTreeWidget* list_ = panelList("units", PersonColumn, {asContents, asContents, 0, asContents});
};

}  // namespace

QWidget* makeUnitPanel(Workbench& workbench, WorkUnits& units) {
    return new UnitPanel(workbench, units);
}

}  // namespace stipple::ui

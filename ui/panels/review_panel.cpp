#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>

#include "core/review/checks.h"
#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"
#include "ui/session/session.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// Of each kind, where the largest come first.
constexpr int mostFindings = 500;

/// In the order of Finding::Kind.
constexpr std::array kindHeadings{"No instance", "In pieces", "Vanishes", "Jumps", "Specks"};

class ReviewPanel : public QWidget {
public:
    ReviewPanel(Session& session, Actions& actions) : session_(session), actions_(actions) {
        actions.bind("review.check", *this, {[this] { check(); }});
        actions.bind("review.next-finding", *this,
                     {.run = [this] { visitNext(); }, .enabled = [this] { return !findings_.empty(); }});
        bar_->setRange(0, 1000);
        bar_->setTextVisible(false);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 6, 6, 6);
        layout->addWidget(progress_);
        layout->addWidget(bar_);
        layout->addLayout(buttonGrid(actions, {{"review.next-missed", "Next missed"},
                                               {"review.check", "Check"},
                                               {"review.statistics", "Statistics"},
                                               {"review.remark", "Remark…"},
                                               {"review.compare", "Compare…"},
                                               {"review.merge", "Merge…"}}));
        layout->addWidget(plainLabel("Findings", "heading"));
        layout->addWidget(list_, 2);
        layout->addWidget(plainLabel("Remarks", "heading"));
        layout->addWidget(makeRemarkList(session, actions), 1);
        connect(list_, &QTreeWidget::itemClicked, this, &ReviewPanel::visit);
        connect(&session, &Session::projectChanged, this, &ReviewPanel::showProgress);
        showProgress();
    }

private:
    void showProgress() {
        const Project::Snapshot now = session_.project()->snapshot();
        const LabelledShare share = labelledShare(now.counts->total(), *now.schema);
        const int thousandths = share.points == 0 ? 0 : static_cast<int>(share.fraction() * 1000);
        bar_->setValue(thousandths);
        progress_->setText(QString("%1% labelled, %2 points to go")
                               .arg(thousandths / 10.0)
                               .arg(shortCount(share.points - share.labelled)));
    }

    void check() {
        session_.jobs().runAfterEdits(
            Lane::Queries, "Checking", [this, project = session_.project()](Progress& progress) {
                return [this, findings = runChecks(*project, progress)] { list(findings); };
            });
    }

    void list(const std::vector<Finding>& findings) {
        findings_ = findings;
        list_->clear();
        const Schema schema = session_.shownSchema();
        QTreeWidgetItem* group = nullptr;
        for (std::size_t number = 0; number < findings.size(); ++number) {
            const Finding& finding = findings[number];
            if (number == 0 || findings[number - 1].kind != finding.kind) {
                const auto count = std::ranges::count(findings, finding.kind, &Finding::kind);
                group = groupItem(
                    *list_, QString("%1 (%2)").arg(kindHeadings[static_cast<int>(finding.kind)]).arg(count));
            }
            if (group->childCount() == mostFindings) continue;
            auto* row = new QTreeWidgetItem(
                group, {labelText(schema, finding.label), QString("scan %1").arg(finding.firstScan)});
            row->setIcon(0, swatch(schema.describe(classOf(finding.label)).colour));
            row->setToolTip(0, plainTip(QString::fromStdString(finding.message)));
            row->setForeground(1, theme::quietText);
            row->setData(0, Qt::UserRole, qulonglong{number});
        }
        if (visibleRegion().isEmpty()) actions_["panel.review"]->trigger();
        actions_.refresh();
        Q_EMIT session_.noted("The checks made " + countText(findings.size(), "finding"));
    }

    void visit(const QTreeWidgetItem* row) {
        if (!row->parent()) return;
        const Finding& finding = findings_[row->data(0, Qt::UserRole).toULongLong()];
        session_.change([&](SessionState& state) {
            state.select(finding.label);
            // Other scans would bury a speck.
            if (finding.kind == Finding::Kind::Speck)
                state.scans.setRange(finding.firstScan, finding.lastScan);
            state.scans.reveal(finding.firstScan, finding.lastScan);
        });
        flyTo(session_, finding.bounds);
        Q_EMIT session_.advised(QString::fromStdString(finding.message));
    }

    void visitNext() {
        QTreeWidgetItem* row = list_->currentItem() ? list_->itemBelow(list_->currentItem()) : nullptr;
        if (!row) row = list_->topLevelItem(0);
        if (!row->parent()) row = row->child(0);
        list_->setCurrentItem(row);
        visit(row);
    }

    Session& session_;
    Actions& actions_;
    QLabel* progress_ = plainLabel({}, "progress");
    QProgressBar* bar_ = new QProgressBar;
    QTreeWidget* list_ = panelList("findings", 0, {0, 76});
    std::vector<Finding> findings_;
};

}  // namespace

QWidget* makeReviewPanel(Workbench& workbench) {
    return new ReviewPanel(workbench.session(), workbench.commands());
}

}  // namespace stipple::ui

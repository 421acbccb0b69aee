#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QProgressBar>

#include "core/review/fixes.h"
#include "core/select/point_query.h"
#include "core/view/trajectory.h"
#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// Of each kind, where the largest come first.
constexpr int mostFindings = 500;

/// In the order of Finding::Kind.
constexpr std::array kindHeadings{
    "No instance",   "In pieces", "Vanishes",           "Jumps",           "Specks",        "Outside its box",
    "Boxes overlap", "Box jumps", "Lacks an attribute", "Partly labelled", "Doubtful joins"};
static_assert(kindHeadings.size() == static_cast<std::size_t>(Finding::Kind::DoubtfulJoin) + 1);

constexpr const char* panelName = "reviewPanel";

class ReviewPanel : public QWidget {
public:
    explicit ReviewPanel(Workbench& workbench) : workbench_(workbench), session_(workbench.session()) {
        setObjectName(panelName);
        Actions& actions = workbench.commands();
        workbench.view().tools().add(Pending{.apply = [this] { return fix(); },
                                             .drop = [this] { return leave(); },
                                             .caption = [this] { return caption(); }});
        workbench.view().addOverlay([this](QPainter& painter, const Projection& projection) {
            if (visited_) paintRingRound(painter, projection, visited_->bounds, devicePixelRatio());
        });
        list_->setColumnHidden(1, !isDrive(session_));
        actions.bind("review.check", *this, {[this] { check(); }});
        actions.bind("review.next-finding", *this,
                     {.run = [this] { visitNext(); }, .enabled = [this] { return !findings_.empty(); }});
        actions.bind("review.fix-finding", *this,
                     {.run = [this] { fix(); }, .enabled = [this] { return canFix(); }});
        actions.bind("review.ignore-finding", *this,
                     {.run = [this] { settle("Ignore", command::IgnoreFinding{*visited_}); },
                      .enabled = [this] { return visited_.has_value(); }});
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
        layout->addLayout(buttonGrid(actions, {{"review.next-finding", "Next"},
                                               {"review.fix-finding", "Fix"},
                                               {"review.ignore-finding", "Ignore"}}));
        layout->addWidget(plainLabel("Remarks", "heading"));
        layout->addWidget(makeRemarkList(session_, actions), 1);
        connect(list_, &QTreeWidget::itemClicked, this, &ReviewPanel::visit);
        connect(&session_, &Session::projectChanged, this, &ReviewPanel::showProgress);
        showProgress();
    }

    void list(const std::vector<Finding>& findings) {
        leave();
        findings_ = findings;
        fillList();
        workbench_.showPanel("review");
        Q_EMIT session_.noted("The checks made " + countText(findings.size(), "finding"));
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

    void fillList() {
        list_->clear();
        const Schema schema = session_.shownSchema();
        QTreeWidgetItem* group = nullptr;
        for (std::size_t number = 0; number < findings_.size(); ++number) {
            const Finding& finding = findings_[number];
            if (number == 0 || findings_[number - 1].kind != finding.kind) {
                const auto count = std::ranges::count(findings_, finding.kind, &Finding::kind);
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
        workbench_.commands().refresh();
    }

    void visit(const QTreeWidgetItem* row) {
        if (!row->parent()) return;
        const Finding finding = findings_[row->data(0, Qt::UserRole).toULongLong()];
        leave();
        visited_ = finding;
        if (session_.state().scans.window().countWithin(finding.firstScan, finding.lastScan) == 0) {
            const ScanCursor before = session_.state().scans;
            session_.change(
                [&](SessionState& state) { state.scans.reveal(finding.firstScan, finding.lastScan); });
            detour_ = {before, session_.state().scans.window()};
        }
        flyTo(session_, finding.bounds);
        workbench_.commands().refresh();
        markQuery_.run([this, finding, project = session_.project()](Progress& progress) {
            const Play place{.window = {finding.firstScan, finding.lastScan}, .clip = finding.bounds};
            const PointQuery query = queryLabels(*project, place, [&](Label label) {
                return finding.kind == Finding::Kind::Speck ? classOf(label) == classOf(finding.label)
                                                            : label == finding.label;
            });
            return [this, points = std::make_shared<const Selection>(select(*project, query, progress))] {
                session_.mark(MarkKind::Finding, points);
            };
        });
    }

    /// The scans in play go back to what they were, unless the user has changed them since.
    bool leave() {
        if (!std::exchange(visited_, std::nullopt)) return false;
        markQuery_.drop();
        session_.change([detour = std::exchange(detour_, std::nullopt)](SessionState& state) {
            state.marks.erase(MarkKind::Finding);
            if (detour && detour->second == state.scans.window()) state.scans = detour->first;
        });
        return true;
    }

    QString caption() const {
        if (!visited_) return {};
        QString text = QString::fromStdString(visited_->message) + '\n';
        if (detour_ && detour_->second == session_.state().scans.window())
            text += "To show it, edits now touch " +
                    windowText(detour_->second, session_.project()->info().scans.size()) + '\n';
        const auto key = [this](const char* id) { return workbench_.commands()[id]->shortcut().toString(); };
        if (canFix())
            text +=
                "Enter " + QString::fromStdString(fixFor(*visited_, *session_.project()->schema())) + '\n';
        return text + key("review.ignore-finding") + " ignores it, " + key("review.next-finding") +
               " goes on, Esc leaves";
    }

    bool canFix() const { return visited_ && !fixFor(*visited_, *session_.project()->schema()).empty(); }

    bool fix() {
        if (!canFix()) return false;
        settle("Fix", command::FixFinding{*visited_});
        return true;
    }

    /// Takes the visited finding off the list once the command has dealt with it, and goes on to the next.
    void settle(const QString& title, const ProjectCommand& command) {
        const Finding settled = *visited_;
        leave();
        session_.edits().run(title, command, [this, settled](const Outcome& outcome) {
            const auto place = std::ranges::find(findings_, settled) - findings_.begin();
            if (!outcome.stepped || place == std::ssize(findings_)) return;
            findings_.erase(findings_.begin() + place);
            fillList();
            for (QTreeWidgetItemIterator row(list_); *row != nullptr; ++row) {
                if (!(*row)->parent() || (*row)->data(0, Qt::UserRole).toLongLong() < place) continue;
                list_->setCurrentItem(*row);
                return visit(*row);
            }
        });
    }

    void visitNext() {
        QTreeWidgetItem* row = list_->currentItem() ? list_->itemBelow(list_->currentItem()) : nullptr;
        if (!row) row = list_->topLevelItem(0);
        if (!row->parent()) row = row->child(0);
        list_->setCurrentItem(row);
        visit(row);
    }

    Workbench& workbench_;
    Session& session_;
    LatestQuery markQuery_{session_.jobs()};
    std::optional<Finding> visited_;
    /// The scans before a visit had to change them, and the window that it set.
    std::optional<std::pair<ScanCursor, ScanWindow>> detour_;
    QLabel* progress_ = plainLabel({}, "progress");
    QProgressBar* bar_ = new QProgressBar;
    QTreeWidget* list_ = panelList("findings", 0, {0, asContents});
    std::vector<Finding> findings_;
};

}  // namespace

void showFindings(Workbench& workbench, const std::vector<Finding>& findings) {
    dynamic_cast<ReviewPanel&>(*workbench.findChild<QWidget*>(panelName)).list(findings);
}

void paintRingRound(QPainter& painter, const Projection& projection, const Box& box, double pixelRatio) {
    const auto extent = projection.extentOf(box);
    if (!extent) return;
    const auto& [low, high] = *extent;
    paintRing(painter, {(low.x + high.x) / 2, (low.y + high.y) / 2},
              distanceBetween(low, high) / 2 + 12 * pixelRatio, Qt::white);
}

QWidget* makeReviewPanel(Workbench& workbench) {
    return new ReviewPanel(workbench);
}

}  // namespace stipple::ui

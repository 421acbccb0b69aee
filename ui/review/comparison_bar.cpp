#include "ui/review/comparison_bar.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/kit/text.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/session/pointer.h"
#include "ui/view/cloud_view.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {

ComparisonBar::ComparisonBar(Workbench& workbench)
    : workbench_(workbench),
      session_(workbench.session()),
      updateQuery_(session_.jobs()),
      cursorQuery_(session_.jobs()),
      patchQuery_(session_.jobs()),
      status_(plainLabel({}, "comparisonStatus")),
      underCursor_(plainLabel({}, "theirLabel")) {
    setObjectName(name);
    bindActions();
    layOut();
    workbench.addBelowView(this);
    hide();
    workbench.view().tools().add(Pending{[this] { return takePatch(); }, [this] { return leavePatch(); },
                                         [this] { return caption(); }});
    workbench.view().addOverlay([this](QPainter& painter, const Projection& projection) {
        if (visited_) paintRingRound(painter, projection, visited_->bounds, devicePixelRatio());
    });
    connect(&session_, &Session::projectChanged, this, &ComparisonBar::followEdits);
    // The filter bar can take the highlight away too.
    connect(&session_, &Session::stateChanged, this, [this] {
        if (!live_ || shown_ != Shown::Differences || session_.state().hasMark(MarkKind::Disagreements))
            return;
        shown_ = Shown::Ours;
        workbench_.commands().refresh();
    });
    connect(&session_, &Session::hoverChanged, this, &ComparisonBar::followCursor);
}

void ComparisonBar::bindActions() {
    const auto comparing = [this] { return live_ != nullptr; };
    const auto scored = [this] { return live_ && !side_.title.isEmpty(); };
    workbench_.bind("review.flip",
                    {[this] { display(shown_ == Shown::Theirs ? Shown::Ours : Shown::Theirs); },
                     [this] { return live_ && shown_ == Shown::Theirs; }, comparing});
    workbench_.bind("review.differences",
                    {[this] { display(shown_ == Shown::Differences ? Shown::Ours : Shown::Differences); },
                     [this] { return live_ && shown_ == Shown::Differences; }, comparing});
    workbench_.bind("review.next-difference", {[this] { visitNext(); }, {}, comparing});
    workbench_.bind("review.take-theirs", {[this] { takeSelection(); }, {}, comparing});
    workbench_.bind("review.end-comparison", {[this] { end(); }, {}, comparing});
    const auto swapTruth = [this] {
        truth_ = truth_ == TruthSide::Other ? TruthSide::Reference : TruthSide::Other;
        refresh();
        tellScore();
    };
    workbench_.bind("review.swap-truth", {swapTruth, {}, scored});
    const auto showTables = [this] {
        if (!tables_) tables_ = new ComparisonTables(workbench_);
        refresh();
        tables_->show();
    };
    workbench_.bind("review.tables", {showTables, {}, comparing});
}

void ComparisonBar::layOut() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 3, 8, 3);
    status_->setMinimumWidth(1);
    underCursor_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row->addWidget(status_);
    row->addSpacing(12);
    row->addWidget(underCursor_, 1);
    for (const auto& [id, text] : {std::pair{"review.differences", "Differences"},
                                   {"review.flip", "Theirs"},
                                   {"review.next-difference", "Next"},
                                   {"review.take-theirs", "Take"},
                                   {"review.tables", "Tables"},
                                   {"review.end-comparison", "End"}})
        row->addWidget(workbench_.commands().button(id, text));
}

void ComparisonBar::compareWith(const CompareRequest& request) {
    session_.jobs().runAfterEdits(
        Lane::Queries, "Comparing", [this, request, project = session_.project()](Progress& progress) {
            const LabelSet ours(*project);
            LabelSet theirs(request.other, ours, progress, {request.classMap});
            auto live = std::make_shared<LiveComparison>(*project, rivalLabelsOf(*project, theirs, progress));
            const LiveComparison::State state = live->update(progress);
            const Side side{"“" + pathText((request.other / "").parent_path().filename()) + "”",
                            theirs.addedClasses()};
            return [this, live, state, side, truth = request.truth,
                    warnings = theirs.warnings(secondClassesOf(state.pairs))] {
                truth_ = truth;
                begin(live, state, side);
                if (!warnings.empty()) Q_EMIT session_.warned(linesText(warnings));
                tellScore();
            };
        });
}

void ComparisonBar::showConflicts(std::shared_ptr<const RivalLabels> losers) {
    truth_ = TruthSide::Reference;
    begin(std::make_shared<LiveComparison>(*session_.project(), std::move(losers)),
          {std::make_shared<const Selection>()}, {});
}

void ComparisonBar::begin(std::shared_ptr<LiveComparison> live, const LiveComparison::State& state,
                          Side side) {
    live_ = std::move(live);
    state_ = state;
    side_ = std::move(side);
    seen_.clear();
    leavePatch();
    display(Shown::Differences);
    // Edits may have gone on while it was read.
    followEdits();
}

void ComparisonBar::end() {
    live_.reset();
    for (LatestQuery* query : {&updateQuery_, &cursorQuery_, &patchQuery_}) query->drop();
    leavePatch();
    if (tables_) tables_->close();
    session_.change([](SessionState& state) {
        state.marks.erase(MarkKind::Disagreements);
        state.workspace.play.fields.erase(column::theirClass);
        if (state.workspace.display.base.column == column::theirClass)
            state.workspace.display.base = Display().base;
    });
    LiveComparison::hide(*session_.project());
    hide();
    workbench_.commands().refresh();
    Q_EMIT session_.cloudChanged();
}

void ComparisonBar::followEdits() {
    if (!live_) return;
    updateQuery_.run([this, live = live_](Progress& progress) {
        return [this, live, state = live->update(progress)] {
            if (live != live_) return;
            state_ = state;
            refresh();
        };
    });
}

void ComparisonBar::followCursor() {
    const std::optional<Hit>& hit = session_.pointer().hovered();
    if (!live_ || !hit) {
        cursorQuery_.drop();
        return underCursor_->clear();
    }
    cursorQuery_.run([this, theirs = live_->theirs(), node = hit->node, slot = hit->slot](Progress&) {
        const std::vector<Label> labels = theirs->of(node);
        return [this, label = labels.empty() ? RivalLabels::none : labels[slot]] {
            underCursor_->setText(label == RivalLabels::none
                                      ? ""
                                      : (side_.title.isEmpty() ? "Lost: " : "Theirs: ") +
                                            labelText(allClasses(), label));
        };
    });
}

void ComparisonBar::display(Shown shown) {
    shown_ = shown;
    live_->show(shown == Shown::Theirs);
    refresh();
    session_.change([](SessionState& state) { state.workspace.display.labels = true; });
    Q_EMIT session_.cloudChanged();
}

void ComparisonBar::refresh() {
    const Comparison comparison = scores();
    const std::uint64_t points = state_.differing->size();
    QString text = side_.title.isEmpty() ? "In conflict: " + countText(points, "point")
                                         : "Differing: " + countText(points, "point");
    if (!side_.title.isEmpty() && comparison.meanIou)
        text += QString::asprintf("  ·  mIoU %.3f", *comparison.meanIou);
    status_->setText(text);
    status_->setToolTip(plainTip(text + (side_.title.isEmpty() ? "" : "\nCompared with " + side_.title)));
    if (tables_)
        tables_->fill(comparison, truth_ == TruthSide::Other ? "theirs" : "ours",
                      truth_ == TruthSide::Other ? "ours" : "theirs");
    session_.mark(MarkKind::Disagreements, shown_ == Shown::Differences ? state_.differing : nullptr);
    show();
    workbench_.commands().refresh();
    workbench_.view().repaintOverlays();
}

Schema ComparisonBar::allClasses() const {
    Schema schema = session_.shownSchema();
    schema.classes.insert(schema.classes.end(), side_.addedClasses.begin(), side_.addedClasses.end());
    return schema;
}

Comparison ComparisonBar::scores() const {
    LabelPairs pairs;
    for (const auto& [pair, points] : state_.pairs)
        pairs[truth_ == TruthSide::Other ? std::pair(pair.second, pair.first) : pair] = points;
    return scorePairs(pairs, allClasses());
}

void ComparisonBar::tellScore() {
    const Comparison comparison = scores();
    const bool theirs = truth_ == TruthSide::Other;
    QString text = "Highlighted: " + countText(comparison.differing, "point") +
                   " whose class differs.\nWith " + (theirs ? side_.title : "this project") +
                   " as the truth, " + (theirs ? "this project" : side_.title);
    text += comparison.meanIou ? QString::asprintf(" has a mean IoU of %.3f", *comparison.meanIou)
                               : " has no score, as the truth has no label";
    if (comparison.lstq) text += QString::asprintf(" and an LSTQ of %.3f", *comparison.lstq);
    Q_EMIT session_.advised(text + ". Review > Swap the truth scores it the other way.");
}

/// The largest that has not been shown yet, so that one which the user leaves as it is does not come up
/// again.
void ComparisonBar::visitNext() {
    patchQuery_.run([this, live = live_, play = session_.state().workspace.play,
                     most = seen_.size() + 1](Progress& progress) {
        live->update(progress);
        return [this, live, patches = live->largestDifferences(play, most, progress)] {
            if (live != live_) return;
            leavePatch();
            if (patches.empty()) {
                Q_EMIT session_.noted("No point in play differs");
                return;
            }
            const auto fresh = std::ranges::find_if(patches, [&](const MissedPatch& patch) {
                return std::ranges::none_of(seen_, [&](const Box& box) {
                    return box.contains(patch.bounds.centre()) && patch.bounds.contains(box.centre());
                });
            });
            if (fresh == patches.end()) seen_.clear();
            visited_ = fresh == patches.end() ? patches.front() : *fresh;
            seen_.push_back(visited_->bounds);
            flyTo(session_, visited_->bounds);
        };
    });
}

bool ComparisonBar::leavePatch() {
    workbench_.view().repaintOverlays();
    return std::exchange(visited_, std::nullopt).has_value();
}

bool ComparisonBar::takePatch() {
    if (!visited_) return false;
    const Workspace workspace = session_.state().workspace;
    const auto make = [live = live_, classes = side_.addedClasses, play = workspace.play, patch = *visited_] {
        Progress quiet;
        return command::TakeTheirs{
            live->theirs(), std::make_shared<const Selection>(live->pointsOf(patch, play, quiet)), classes};
    };
    session_.edits().run("Take theirs", workspace, make, [this](const Outcome&) {
        if (live_) visitNext();
    });
    return leavePatch();
}

void ComparisonBar::takeSelection() {
    const SessionState& state = session_.state();
    if (state.hasMark(MarkKind::Selection)) {
        session_.edits().run(
            "Take theirs",
            command::TakeTheirs{live_->theirs(), state.marks.at(MarkKind::Selection), side_.addedClasses});
        workbench_.view().tools().selector().clear();
    } else if (!takePatch()) {
        Q_EMIT session_.advised("First hold Shift and draw round the points that are to take their labels.");
    }
}

QString ComparisonBar::caption() const {
    const auto key = [this](const char* id) { return workbench_.commands()[id]->shortcut().toString(); };
    QStringList lines;
    if (live_ && shown_ == Shown::Theirs)
        lines << "These are their labels. " + key("review.flip") + " shows ours";
    if (visited_) {
        lines << "A difference of " + countText(visited_->points, "point") + ". Enter takes theirs\n" +
                     key("review.next-difference") + " goes on, Esc leaves";
    }
    return lines.join('\n');
}

}  // namespace stipple::ui

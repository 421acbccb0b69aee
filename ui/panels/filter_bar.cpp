#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "core/review/filter_counts.h"
#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/value_text.h"
#include "ui/panels/panels.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

/// In the order of Filter. The last of those, Fields, has a chip for each field.
constexpr std::array filterNames{"Scans",   "Clip",      "Slab",   "Range",
                                 "Section", "Discarded", "Ground", "Above ground"};

/// A chip for each thing that keeps points from an edit. A click on one switches it off.
class FilterBar : public QWidget {
public:
    FilterBar(Session& session, Actions& actions)
        : session_(session),
          query_(session.jobs()),
          clearAll_(actions.button("filter.clear", "Clear filters")) {
        setFixedHeight(fontMetrics().height() + 12);
        setMinimumWidth(200);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        layout_->setContentsMargins(6, 0, 6, 0);
        layout_->addWidget(none_);
        for (std::size_t filter = 0; filter < filters_.size(); ++filter) {
            filters_[filter] = addChip(filterNames[filter], [filter](SessionState& state) {
                state.clear(static_cast<Filter>(filter));
            });
        }
        layout_->addLayout(fieldRow_);
        from_ = addChip("From", [](SessionState& state) { state.rule.from.reset(); });
        layout_->addWidget(clearAll_);
        locks_ = addChip("Locks", [](SessionState& state) { state.workspace.locked.clear(); });
        visibleOnly_ =
            addChip("Visible surface only", [](SessionState& state) { state.workspace.visibleOnly = false; });
        disagreements_ = addChip("Disagreements highlighted",
                                 [](SessionState& state) { state.marks.erase(MarkKind::Disagreements); });
        layout_->addStretch();

        connect(&session, &Session::stateChanged, this, &FilterBar::showState);
        connect(&session, &Session::projectChanged, this, &FilterBar::followProject);
        showState();
    }

private:
    QToolButton* addChip(const QString& name, const std::function<void(SessionState&)>& switchOff) {
        auto* chip = new QToolButton;
        chip->setObjectName("chip " + name);
        chip->setProperty("chip", true);
        chip->setText(name);
        chip->setIcon(icon("close"));
        chip->setIconSize({12, 12});
        chip->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        chip->setFocusPolicy(Qt::NoFocus);
        connect(chip, &QToolButton::clicked, this, [this, switchOff] { session_.change(switchOff); });
        layout_->addWidget(chip);
        return chip;
    }

    /// A filter to count and, for Filter::Fields, which of them.
    struct Counted {
        Filter filter;
        std::string field;
    };

    void showFields() {
        const auto& fields = session_.state().workspace.play.fields;
        std::erase_if(fields_, [&](const auto& entry) {
            if (fields.contains(entry.first)) return false;
            entry.second->hide();
            entry.second->deleteLater();
            return true;
        });
        for (const auto& [name, limits] : fields) {
            if (fields_.contains(name)) continue;
            fields_[name] = addChip(QString::fromStdString(name),
                                    [name](SessionState& state) { state.workspace.play.fields.erase(name); });
            layout_->removeWidget(fields_[name]);
            fieldRow_->addWidget(fields_[name]);
        }
    }

    void label(const Counted& counted, const QString& outcome, const QString& tip = {}) {
        const Play& play = *counted_;
        const bool isField = counted.filter == Filter::Fields;
        const QString name =
            isField ? columnText(counted.field) + " " + intervalText(play.fields.at(counted.field))
            : counted.filter == Filter::Ground && play.onlyGround
                ? "Only the ground"
                : filterNames[static_cast<int>(counted.filter)];
        QToolButton* chip = isField ? fields_.at(counted.field) : filters_[static_cast<int>(counted.filter)];
        chip->setText(plainMenuText(name + ": " + outcome));
        chip->setToolTip(tip);
    }

    std::vector<Filter> activeFilters() const {
        const ProjectInfo& info = session_.project()->info();
        std::vector<Filter> active = session_.state().workspace.play.activeFilters(info.scans.size());
        // Its chip would lay scans with no poses on top of each other.
        if (!info.posed) std::erase(active, Filter::Window);
        return active;
    }

    void showState() {
        const SessionState& state = session_.state();
        const std::vector<Filter> active = activeFilters();
        for (std::size_t filter = 0; filter < filters_.size(); ++filter) {
            filters_[filter]->setVisible(std::ranges::count(active, static_cast<Filter>(filter)) > 0);
        }
        showFields();
        const auto& from = state.rule.from;
        from_->setVisible(from.has_value());
        if (from)
            from_->setText(plainMenuText("Only from " +
                                         labelText(*session_.project()->schema(), makeLabel(from->classId))));
        none_->setVisible(active.empty() && !from);
        clearAll_->setVisible(from || std::ssize(active) > std::ranges::count(active, Filter::Window));
        locks_->setVisible(!state.workspace.locked.empty());
        locks_->setText(countText(state.workspace.locked.size(), "lock"));
        visibleOnly_->setVisible(state.workspace.visibleOnly);
        disagreements_->setVisible(state.hasMark(MarkKind::Disagreements));
        if (std::exchange(counted_, state.workspace.play) != state.workspace.play) count(active);
    }

    /// An edit moves no point, so it changes only the count of the discarded; an import changes them all.
    void followProject() {
        const auto forest = session_.project()->forest();
        if (std::exchange(forest_, forest) != forest || !uncounted_.empty()) {
            count(activeFilters());
        } else if (!filters_[static_cast<int>(Filter::Discard)]->isHidden()) {
            count({Filter::Discard});
        }
    }

    void count(const std::vector<Filter>& filters) {
        query_.drop();
        uncounted_.clear();
        for (const Filter filter : filters) {
            if (filter != Filter::Fields) uncounted_.push_back({filter});
        }
        if (std::ranges::count(filters, Filter::Fields) > 0) {
            for (const auto& [name, chip] : fields_) uncounted_.push_back({Filter::Fields, name});
        }
        for (const Counted& counted : uncounted_) {
            if (counted.filter != Filter::Window && counted.filter != Filter::Discard)
                label(counted, "counting…");
        }
        countNext();
    }

    void countNext() {
        if (uncounted_.empty()) return;
        const Counted counted = uncounted_.front();
        Play play = *counted_;
        std::erase_if(play.fields, [&](const auto& entry) { return entry.first != counted.field; });
        query_.run([this, counted, play, project = session_.project()](Progress& progress) {
            return [this, counted, points = countKeptOut(*project, play, counted.filter, progress)] {
                label(counted, shortCount(points) + " out",
                      "Keeps " + countText(points, "point") + " out of play. Click to clear it.");
                uncounted_.erase(uncounted_.begin());
                countNext();
            };
        });
    }

    Session& session_;
    LatestQuery query_;
    std::optional<Play> counted_;
    std::shared_ptr<const Forest> forest_;
    std::vector<Counted> uncounted_;
    QHBoxLayout* layout_ = new QHBoxLayout(this);
    QLabel* none_ = plainLabel("No filter", "quiet");
    QToolButton* clearAll_;
    std::array<QToolButton*, filterNames.size()> filters_{};
    QHBoxLayout* fieldRow_ = new QHBoxLayout;
    std::map<std::string, QToolButton*> fields_;
    QToolButton* from_;
    QToolButton* locks_;
    QToolButton* visibleOnly_;
    QToolButton* disagreements_;
};

}  // namespace

QWidget* makeFilterBar(Session& session, Actions& actions) {
    return new FilterBar(session, actions);
}

}  // namespace stipple::ui

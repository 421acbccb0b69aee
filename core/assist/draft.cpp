#include "core/assist/draft.h"

#include "core/assist/connected.h"
#include "core/assist/ground.h"
#include "core/assist/propagate.h"
#include "core/columns/stage.h"
#include "core/edit/preview.h"
#include "core/project/project.h"

namespace stipple {

/// Fills `next` with what each assist finds.
struct Draft::Finder {
    Draft& last;
    Draft& next;
    const Project& project;
    const Play& play;
    Progress& progress;

    /// The ground can be far larger than memory, so it stays a query.
    void operator()(const assist::Ground&) const { next.tool_ = "ground"; }

    void operator()(const assist::Object& object) const {
        next.tool_ = "object";
        next.found = findObject(project, play, object.clicks, progress);
    }

    void operator()(const assist::Surface& surface) const {
        next.tool_ = "surface";
        const auto* before = last.assist_ ? std::get_if<assist::Surface>(&*last.assist_) : nullptr;
        const bool sameClick =
            before && before->click.node == surface.click.node && before->click.slot == surface.click.slot;
        next.surface_ =
            sameClick ? std::move(*last.surface_) : GrownSurface(project, play, surface.click, progress);
        next.length = surface.tolerance.value_or(GrownSurface::usualTolerance *
                                                 stageOf(project)->smallness() * surface.widening);
        next.found.points = next.surface_->within(next.length);
    }

    void operator()(const assist::Connected& connected) const {
        next.tool_ = "connected";
        next.length = connected.gap.value_or(usualConnectingGap(project) * connected.widening);
        next.found.points = connectedPoints(project, play, connected.click, next.length, progress);
    }

    void operator()(const assist::Propagate& labels) const {
        if (labels.needsOtherScans && scansIn(project, play.window).size() < 2)
            fail("put the scans that are to get the labels in play too");
        next.tool_ = "propagate";
        next.proposal_ = propagate(project, play, labels.from, progress);
    }

    void operator()(const assist::Fill&) const {
        next.tool_ = "fill";
        next.proposal_ = fillSpecks(project, play, progress);
        next.mode_ = Mode::NoOverwrite;
    }

    void operator()(const assist::Instances& split) const {
        next.tool_ = "instances";
        next.proposal_ = splitIntoInstances(project, play, split.classId,
                                            split.gap.value_or(usualInstanceGap(project)), progress);
        next.mode_ = Mode::Update;
    }

    void operator()(const assist::Proposed& proposed) const {
        next.tool_ = proposed.tool;
        next.proposal_ = proposed.propose(project, play, progress);
        next.mode_ = proposed.mode;
    }
};

void Draft::find(const Assist& wanted, const Project& project, const Play& play, Progress& progress) {
    Draft next;
    next.assist_ = wanted;
    std::visit(Finder{*this, next, project, play, progress}, wanted);
    *this = std::move(next);
}

PointQuery Draft::query(const Project& project, const Play& play) const {
    if (assist_ && std::holds_alternative<assist::Ground>(*assist_)) return queryGround(project, play);
    return querySelection(project, play, std::make_shared<const Selection>(found.points));
}

Selection Draft::changes(const Project& project, const Workspace& workspace, const LabelRule& rule,
                         Progress& progress) const {
    if (proposal_) return proposal_->changes(project, workspace, mode_.value_or(rule.mode), progress);
    return wouldChange(project, workspace, query(project, workspace.play), rule, progress);
}

EditResult Draft::apply(Editor& editor, const Workspace& workspace, const LabelRule& rule,
                        Progress& progress) const {
    if (proposal_) return proposal_->apply(editor, workspace, mode_.value_or(rule.mode), tool_, progress);
    return editor.label(
        workspace, [&] { return query(editor.project(), workspace.play); }, rule, tool_, progress);
}

LabelRule ruleForObject(LabelRule rule, const Schema& schema) {
    // A list that marks no class as countable says nothing either way.
    const bool countable = schema.describe(classOf(rule.target)).countable ||
                           std::ranges::none_of(schema.classes, &ClassInfo::countable);
    rule.newInstance |= countable && instanceOf(rule.target) == 0 && !rule.pending && !rule.keepInstance;
    return rule;
}

}  // namespace stipple

#include "core/review/clusters.h"
#include "core/view/framing.h"
#include "ui/commands/commands.h"
#include "ui/tools/filter_tools.h"

namespace stipple::ui {
namespace {

/// In nudge steps, since these filters are coarser than a floor just above the ground.
constexpr double rangeSteps = 10;
constexpr double clipSteps = 5;

/// A limit that is off starts from `start`.
void nudge(std::optional<Interval>& filter, bool high, double by, const Interval& start) {
    Interval limits = filter.value_or(Interval());
    if (high) {
        limits.high = std::max((std::isinf(limits.high) ? start.high : limits.high) + by, limits.low);
    } else {
        limits.low = std::min((std::isinf(limits.low) ? start.low : limits.low) + by, limits.high);
    }
    filter = limits;
}

Interval usualHeights(const Forest& forest, const Play& play) {
    if (play.slabAxis != 2 && !forest.bounds().empty())
        return {forest.bounds().min[play.slabAxis], forest.bounds().max[play.slabAxis]};
    const ScanWindow& window = play.window;
    Interval heights{infinity, -infinity};
    for (const auto& segment : forest.segments) {
        const Segment::Header& header = segment->header;
        if (segment->nodes.empty() || window.countWithin(header.firstScan, header.lastScan) == 0) continue;
        heights = {std::min(heights.low, header.height.low), std::max(heights.high, header.height.high)};
    }
    return heights.low <= heights.high ? heights : Interval{0, 0};
}

/// -1 where the world's up is against its axis, which makes the slab's high limit its floor.
double upSign(const Session& session) {
    return session.camera().vertical[session.state().workspace.play.slabAxis];
}

/// Binds two actions that nudge by one step each way.
void bindNudges(Workbench& workbench, const char* less, const char* more,
                const std::function<void(Play&, double by)>& apply) {
    for (const auto& [id, sign] : {std::pair{less, -1}, {more, 1}}) {
        workbench.bindChange(id, [apply, sign](SessionState& state) {
            apply(state.workspace.play, sign * nudgeStep(*state.workspace.camera));
        });
    }
}

void setSlabLimit(Session& session, bool ceiling, double height) {
    const bool high = ceiling == (upSign(session) > 0);
    session.change([&](SessionState& state) {
        Interval limits = state.workspace.play.slab.value_or(Interval());
        (high ? limits.high : limits.low) = height * upSign(session);
        state.workspace.play.slab = limits == Interval() ? std::nullopt : std::optional(limits);
    });
}

/// Just above the point, so that a floor hides all of the ground there and a ceiling keeps it.
void cutAtCursor(Workbench& workbench, bool high) {
    Session& session = workbench.session();
    const auto restore = [&session, slab = session.state().workspace.play.slab] {
        session.change([&](SessionState& state) { state.workspace.play.slab = slab; });
    };
    // The last floor goes first, or the ground by the next object could not be pointed at.
    if (!high) setSlabLimit(session, high, -infinity);
    workbench.withPointUnderCursor(
        [&session, high](const Hit& hit) {
            setSlabLimit(
                session, high,
                hit.position.dot(session.camera().vertical) + touchingDistance(*session.project()) / 2);
        },
        restore);
}

void bindSlabAndRange(Workbench& workbench) {
    const Project& project = *workbench.session().project();
    const auto slab = [&project, &session = workbench.session()](bool ceiling) {
        return [&project, &session, ceiling](Play& play, double by) {
            nudge(play.slab, ceiling == (upSign(session) > 0), by * upSign(session),
                  usualHeights(*project.forest(), play));
        };
    };
    const auto range = [&project](bool high) {
        return [&project, high](Play& play, double by) {
            nudge(play.range, high, by * rangeSteps,
                  {0, sensorReach(*project.forest(), project.info().scans) / 2});
        };
    };
    bindNudges(workbench, "slab.floor-down", "slab.floor-up", slab(false));
    bindNudges(workbench, "slab.ceiling-down", "slab.ceiling-up", slab(true));
    bindNudges(workbench, "range.near-in", "range.near-out", range(false));
    bindNudges(workbench, "range.far-in", "range.far-out", range(true));
    workbench.bind("slab.floor-here", {[&workbench] { cutAtCursor(workbench, false); }});
    workbench.bind("slab.ceiling-here", {[&workbench] { cutAtCursor(workbench, true); }});
}

void bindClipAndSection(Workbench& workbench) {
    const auto move = [](int axis) {
        return [axis](Play& play, double by) {
            if (!play.clip) return;
            play.clip->min[axis] += by * clipSteps;
            play.clip->max[axis] += by * clipSteps;
        };
    };
    bindNudges(workbench, "clip.west", "clip.east", move(0));
    bindNudges(workbench, "clip.south", "clip.north", move(1));
    bindNudges(workbench, "clip.shrink", "clip.grow", [](Play& play, double by) {
        if (!play.clip) return;
        const Vec3 growth = Vec3{1, 1, 1} * (by * clipSteps);
        if (const Box box{play.clip->min - growth, play.clip->max + growth}; !box.empty()) play.clip = box;
    });
    bindNudges(workbench, "section.back", "section.forward", [](Play& play, double by) {
        if (play.section) play.section = shifted(*play.section, std::copysign(play.section->width, by));
    });
    bindNudges(workbench, "section.thinner", "section.thicker", [](Play& play, double by) {
        if (play.section) play.section->width *= by > 0 ? 1.25 : 0.8;
    });
}

}  // namespace

void bindFilterCommands(Workbench& workbench) {
    workbench.bindChange("filter.clear",
                         [scans = workbench.session().project()->info().scans.size()](SessionState& state) {
                             // The scans stay, or the next stroke would touch the whole drive.
                             for (const Filter filter : state.workspace.play.activeFilters(scans)) {
                                 if (filter != Filter::Window) state.clear(filter);
                             }
                             state.rule.from.reset();
                         });
    bindSlabAndRange(workbench);
    bindClipAndSection(workbench);
}

}  // namespace stipple::ui

#include "core/project/project.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

constexpr std::size_t mostClicks = 1000;

Hit readClick(const ScriptState& state, const Argument& field) {
    Fields fields(field);
    const PointId point{static_cast<std::uint32_t>(fields["scan"].whole(UINT32_MAX)),
                        static_cast<std::uint32_t>(fields["index"].whole(UINT32_MAX))};
    fields.finish();
    return locate(state.project, point);
}

std::vector<Hit> readClicks(const ScriptState& state, const std::optional<Argument>& field,
                            std::size_t fewest) {
    std::vector<Hit> clicks;
    if (!field) return clicks;
    for (const Argument& click : field->list(fewest, mostClicks)) clicks.push_back(readClick(state, click));
    return clicks;
}

double readLength(const std::optional<Argument>& field, double usual, double most) {
    constexpr double least = 0.001;
    if (field && (field->number() < least || field->number() > most))
        field->reject(fmt::format("from {} to {}", least, most));
    return field ? field->number() : usual;
}

Work assistWork(ScriptState& state, Assist assist, LabelRule rule) {
    return commandWork(state, command::RunAssist{std::move(assist), std::move(rule)});
}

Work ground(ScriptState& state, Fields& fields) {
    return assistWork(state, assist::Ground{}, readRule(fields));
}

Work object(ScriptState& state, Fields& fields) {
    LabelRule rule = readRule(fields);
    rule.newInstance |= !fields.optional("instance");
    Clicks clicks;
    clicks.inside = readClicks(state, fields["clicks"], 1);
    clicks.outside = readClicks(state, fields.optional("exclude"), 0);
    return assistWork(state, assist::Object{clicks}, rule);
}

Work surface(ScriptState& state, Fields& fields) {
    const double tolerance =
        readLength(fields.optional("tolerance"), GrownSurface::usualTolerance, GrownSurface::widestTolerance);
    const Hit click = readClick(state, fields["click"]);
    return assistWork(state, assist::Surface{click, tolerance}, readRule(fields));
}

Work propagateOperation(ScriptState& state, Fields& fields) {
    const std::size_t scans = state.project.info().scans.size();
    std::set<std::uint32_t> from;
    for (const Argument& scan : fields["scans"].list(1, scans)) from.insert(scan.whole(scans - 1));
    return assistWork(state, assist::Propagate{from}, {readMode(fields["mode"])});
}

Work fill(ScriptState& state, Fields&) {
    return assistWork(state, assist::Fill{}, {});
}

Work instances(ScriptState& state, Fields& fields) {
    constexpr double widestGap = 100;
    const double gap = readLength(fields.optional("gap"), usualInstanceGap, widestGap);
    return assistWork(state, assist::Instances{readClass(fields["class"]), gap}, {});
}

}  // namespace

Operations assistOperations() {
    return {{"ground", ground},   {"object", object},
            {"surface", surface}, {"propagate", propagateOperation},
            {"fill", fill},       {"instances", instances}};
}

}  // namespace stipple

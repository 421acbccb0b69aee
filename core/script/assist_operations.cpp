#include "core/learn/learner.h"
#include "core/project/project.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

constexpr std::size_t mostClicks = 1000;
constexpr double widestGap = 100;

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

std::optional<double> readLength(const std::optional<Argument>& field, double most) {
    constexpr double least = 0.001;
    if (field && (field->number() < least || field->number() > most))
        field->reject(fmt::format("from {} to {}", least, most));
    return field ? std::optional(field->number()) : std::nullopt;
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
    if (rule.mode != Mode::Delete) clicks.classId = classOf(rule.target);
    clicks.inside = readClicks(state, fields["clicks"], 1);
    clicks.outside = readClicks(state, fields.optional("exclude"), 0);
    if (const auto size = fields.optional("size")) {
        if (std::abs(size->number()) > Clicks::mostSteps || size->number() != std::floor(size->number()))
            size->reject(fmt::format("a whole number from -{0} to {0}", Clicks::mostSteps));
        clicks.size = static_cast<int>(size->number());
    }
    return assistWork(state, assist::Object{clicks}, rule);
}

Work surface(ScriptState& state, Fields& fields) {
    const auto tolerance = readLength(fields.optional("tolerance"), GrownSurface::widestTolerance);
    const Hit click = readClick(state, fields["click"]);
    return assistWork(state, assist::Surface{click, tolerance}, readRule(fields));
}

Work connected(ScriptState& state, Fields& fields) {
    const auto gap = readLength(fields.optional("gap"), widestGap);
    const Hit click = readClick(state, fields["click"]);
    return assistWork(state, assist::Connected{click, gap}, readRule(fields));
}

Work learn(ScriptState& state, Fields& fields) {
    return assistWork(state, learning(readAcceptance(fields)), {});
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
    const auto gap = readLength(fields.optional("gap"), widestGap);
    return assistWork(state, assist::Instances{readClass(fields["class"]), gap}, {});
}

}  // namespace

Acceptance readAcceptance(Fields& fields) {
    Acceptance acceptance;
    if (const auto mode = fields.optional("mode")) acceptance.mode = readMode(*mode);
    if (const auto confidence = fields.optional("confidence")) {
        acceptance.confidence = confidence->number();
        if (acceptance.confidence < 0 || acceptance.confidence > 1) confidence->reject("from 0 to 1");
    }
    if (const auto only = fields.optional("class")) acceptance.onlyClass = readClass(*only);
    if (const auto split = fields.optional("objects")) acceptance.splitObjects = split->boolean();
    return acceptance;
}

Operations assistOperations() {
    return {{"ground", ground},       {"object", object},
            {"surface", surface},     {"propagate", propagateOperation},
            {"fill", fill},           {"instances", instances},
            {"connected", connected}, {"learn", learn}};
}

}  // namespace stipple

#include <charconv>
#include "core/cameras/camera_rig.h"
#include "core/cameras/recorded_view.h"
#include "core/colouring/base_colours.h"
#include "core/columns/columns.h"
#include "core/project/project.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

template <typename Value>
Work assign(Value& place, Value value) {
    return [&place, value = std::move(value)](nlohmann::ordered_json&) { place = value; };
}

Work setCamera(ScriptState& state, const Camera& camera,
               const std::shared_ptr<const RecordedView>& view = {}) {
    return [&state, camera, view](Reply&) {
        state.workspace.camera = camera;
        state.recordedView = view;
    };
}

Work imageCamera(ScriptState& state, Fields& fields) {
    const ProjectInfo& info = state.project.info();
    const auto name = fields.optional("name");
    const Shot shot =
        CameraRig(info).shot(fields["scan"].whole(info.scans.size() - 1), name ? name->text() : "");
    return setCamera(state, shot.camera,
                     shot.lens.bends() ? std::make_shared<RecordedView>(shot.lens) : nullptr);
}

Work camera(ScriptState& state, Fields& fields) {
    if (fields.optional("scan")) return imageCamera(state, fields);
    Camera camera{.eye = fields["eye"].vec3(), .target = fields["target"].vec3(), .up = fields["up"].vec3()};
    const std::vector<Argument> size = fields["size"].list(2, 2);
    camera.width = static_cast<int>(size[0].whole(maxPictureSide));
    camera.height = static_cast<int>(size[1].whole(maxPictureSide));
    const auto fov = fields.optional("fov");
    const auto height = fields.optional("height");
    if (fov.has_value() == height.has_value()) fail("a camera needs either `fov` or `height`");
    camera.orthographic = height.has_value();
    (fov ? camera.fieldOfView : camera.viewHeight) = (fov ? fov : height)->number();
    projectionOf(camera);
    return setCamera(state, camera);
}

Work window(ScriptState& state, Fields& fields) {
    if (!fields.mentions("scans")) fail("`scans` is missing; null puts every scan in play");
    const auto scans = fields.optional("scans");
    ScanWindow window = scans ? readScans(*scans, state.project.info().scans.size()) : ScanWindow{};
    if (const auto stride = fields.optional("stride")) {
        window.stride = static_cast<std::uint32_t>(stride->whole(UINT32_MAX));
        if (window.stride == 0) stride->reject("1 or more");
    }
    return assign(state.workspace.play.window, window);
}

Work clip(ScriptState& state, Fields& fields) {
    std::optional<Box> box;
    if (fields.optional("min") || fields.optional("max")) {
        box = {fields["min"].vec3(), fields["max"].vec3()};
        if (box->empty()) fail("`min` must not be above `max` on any axis");
    }
    return assign(state.workspace.play.clip, box);
}

Interval readInterval(const Argument& field) {
    const std::vector<Argument> ends = field.list(2, 2);
    const Interval interval{ends[0].number(), ends[1].number()};
    if (interval.low > interval.high) field.reject("[low, high], in that order");
    return interval;
}

Section readSection(const Argument& field) {
    Fields fields(field);
    const Pixel from = fields["from"].pixel();
    const Pixel to = fields["to"].pixel();
    const Section section{{from.x, from.y, 0}, {to.x, to.y, 0}, fields["width"].number()};
    if (section.width <= 0) fields["width"].reject("above 0");
    fields.finish();
    section.sides();
    return section;
}

/// Each field that is given sets its filter or, as null, clears it.
Work filter(ScriptState& state, Fields& fields) {
    Play play = state.workspace.play;
    const auto update = [&](const std::string& name, auto& place, auto read) {
        if (const auto field = fields.optional(name)) {
            place = read(*field);
        } else if (fields.mentions(name)) {
            place.reset();
        }
    };
    update("slab", play.slab, readInterval);
    update("range", play.range, readInterval);
    update("section", play.section, readSection);
    update("above_ground", play.aboveGround, readInterval);
    if (fields.mentions("ground")) {
        const auto ground = fields.optional("ground");
        play.withoutGround = ground && !ground->boolean();
    }
    if (fields.mentions("field") || fields.mentions("between")) {
        const std::string name = fields["field"].text();
        if (!fields.mentions("between")) fail("`between` is missing; null clears the filter on `{}`", name);
        if (!play.fields.contains(name)) state.project.derived<Columns>().find(name);
        if (const auto between = fields.optional("between")) {
            play.fields[name] = readInterval(*between);
        } else {
            play.fields.erase(name);
        }
    }
    return assign(state.workspace.play, play);
}

Work pointState(ScriptState& state, Fields& fields) {
    StateTable states = state.workspace.play.states;
    states.set(
        readMatch(fields),
        static_cast<PointState>(fields["state"].choice({"default", "hide", "discard", "highlight", "fade"})));
    return assign(state.workspace.play.states, states);
}

Work lock(ScriptState& state, Fields& fields) {
    std::set<ClassId> locked = state.workspace.locked;
    const ClassId classId = readClass(fields["class"]);
    if (fields["locked"].boolean()) {
        locked.insert(classId);
    } else {
        locked.erase(classId);
    }
    return assign(state.workspace.locked, locked);
}

Rgb readColour(const Argument& field) {
    const std::string text = field.text();
    Rgb colour = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, colour, 16).ptr != end)
        field.reject("a colour, written #rrggbb");
    return colour;
}

/// A ramp and a range belong to one column, so another starts without them.
void readBase(const Project& project, Fields& fields, BaseColouring& base) {
    if (const auto field = fields.optional("base"); field && field->text() != base.column) {
        base = {field->text()};
        if (!isColouring(project, base.column)) project.derived<Columns>().find(base.column);
    }
    if (const auto ramp = fields.optional("ramp")) {
        base.ramp =
            static_cast<Ramp>(ramp->choice({"grey", "terrain", "spectrum", "heat", "diverging", "distinct"}));
    } else if (fields.mentions("ramp")) {
        base.ramp.reset();
    }
    if (!fields.mentions("range")) return;
    const auto range = fields.optional("range");
    base.range = range ? std::optional(readInterval(*range)) : std::nullopt;
    base.fitted = true;
}

Work display(ScriptState& state, Fields& fields) {
    Display display = state.workspace.display;
    if (const auto labels = fields.optional("labels")) display.labels = labels->boolean();
    if (const auto missed = fields.optional("missed")) display.missed = missed->boolean();
    if (const auto instances = fields.optional("instances")) display.byInstance = instances->boolean();
    if (const auto solid = fields.optional("solid")) display.solid = display.liftDark = solid->boolean();
    if (const auto background = fields.optional("background")) display.background = readColour(*background);
    if (const auto tint = fields.optional("tint")) {
        display.tint = tint->number();
        if (!Interval{0, 1}.contains(display.tint)) tint->reject("from 0 to 1");
    }
    readBase(state.project, fields, display.base);
    return assign(state.workspace.display, display);
}

}  // namespace

Operations workspaceOperations() {
    return {{"camera", camera},    {"window", window}, {"clip", clip},      {"filter", filter},
            {"state", pointState}, {"lock", lock},     {"display", display}};
}

}  // namespace stipple

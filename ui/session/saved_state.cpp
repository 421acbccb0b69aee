#include "ui/session/saved_state.h"

#include <nlohmann/json.hpp>

#include "core/colouring/likeness.h"
#include "core/io/text/json_depth.h"
#include "core/project/project.h"
#include "core/view/navigation.h"
#include "core/view/upright.h"

namespace stipple::ui {
namespace {

using Json = nlohmann::json;

/// Null where there is none.
const Json& member(const Json& json, const char* key) {
    static const Json none;
    return json.contains(key) ? json[key] : none;
}

/// JSON has no infinity: it is written as null, and read as `missing`.
double numberAt(const Json& list, std::size_t place, double missing) {
    return list.at(place).is_null() ? missing : list[place].get<double>();
}

Json write(const Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

Vec3 readVec3(const Json& json, double missing = 0) {
    return {numberAt(json, 0, missing), numberAt(json, 1, missing), numberAt(json, 2, missing)};
}

Json write(const Interval& limits) {
    return {limits.low, limits.high};
}

Interval readInterval(const Json& json) {
    return {numberAt(json, 0, -infinity), numberAt(json, 1, infinity)};
}

template <typename Enum>
Enum readEnum(const Json& json, Enum fallback, Enum last) {
    return json.is_number_unsigned() && json <= static_cast<unsigned>(last) ? json.get<Enum>() : fallback;
}

/// The members that are kept just as they are, each by its place in the JSON.
template <typename State, typename Visit>
void forEachPlainValue(State& state, Visit visit) {
    auto& display = state.workspace.display;
    visit("/display/labels", display.labels);
    visit("/display/missed", display.missed);
    visit("/display/byInstance", display.byInstance);
    visit("/display/colourBlind", display.colourBlind);
    visit("/display/eyeDome", display.eyeDome);
    visit("/display/pointSize", display.pointSize);
    visit("/display/tint", display.tint);
    visit("/display/solid", display.solid);
    visit("/display/background", display.background);
    visit("/play/onlyGround", state.workspace.play.onlyGround);
    visit("/play/withoutGround", state.workspace.play.withoutGround);
    visit("/locked", state.workspace.locked);
    visit("/visibleOnly", state.workspace.visibleOnly);
    visit("/target", state.rule.target);
    visit("/eachStroke", state.rule.newInstance);
    visit("/brushRadius", state.brushRadius);
    visit("/followSensor", state.followSensor);
    visit("/insets", state.showInsets);
    visit("/scale", state.showScale);
    visit("/cameraName", state.cameraName);
    visit("/lit", state.litPoints);
    visit("/voxelSize", state.voxelSize);
    visit("/preview", state.showPreview);
    visit("/trajectory", state.showTrajectory);
}

Json write(const Camera& camera) {
    return {{"eye", write(camera.eye)},    {"target", write(camera.target)},
            {"up", write(camera.up)},      {"orthographic", camera.orthographic},
            {"height", camera.viewHeight}, {"fov", camera.fieldOfView}};
}

Camera readCamera(const Json& json) {
    return {.eye = readVec3(json.at("eye")),
            .target = readVec3(json.at("target")),
            .up = readVec3(json.at("up")),
            .orthographic = json.at("orthographic"),
            .fieldOfView = json.value("fov", Camera().fieldOfView),
            .viewHeight = json.at("height")};
}

Json write(const Play& play) {
    Json json = Json::object();
    for (const auto& [id, state] : play.states.classes())
        json["states"].push_back({{"class", id}, {"state", state}});
    for (const auto& [label, state] : play.states.objects())
        json["states"].push_back(
            {{"class", classOf(label)}, {"instance", instanceOf(label)}, {"state", state}});
    if (play.clip) json["clip"] = {write(play.clip->min), write(play.clip->max)};
    if (play.slab) json["slab"] = write(*play.slab);
    if (play.aboveGround) json["aboveGround"] = write(*play.aboveGround);
    for (const auto& [name, limits] : play.fields) json["fields"][name] = write(limits);
    if (play.range) json["range"] = write(*play.range);
    if (play.section)
        json["section"] = {write(play.section->from), write(play.section->to), play.section->width};
    return json;
}

Play readPlay(const Json& json) {
    Play play;
    for (const Json& entry : member(json, "states")) {
        LabelMatch match{.classId = entry.at("class")};
        if (entry.contains("instance")) match.instance = entry["instance"].get<InstanceId>();
        play.states.set(match, readEnum(entry.at("state"), PointState::Default, PointState::Fade));
    }
    if (const Json& clip = member(json, "clip"); clip.is_array())
        play.clip = Box{readVec3(clip.at(0), -infinity), readVec3(clip.at(1), infinity)};
    if (json.contains("slab")) play.slab = readInterval(json["slab"]);
    if (json.contains("aboveGround")) play.aboveGround = readInterval(json["aboveGround"]);
    for (const auto& [name, limits] : member(json, "fields").items())
        play.fields[name] = readInterval(limits);
    if (json.contains("range")) play.range = readInterval(json["range"]);
    if (const Json& section = member(json, "section"); section.is_array())
        play.section = Section{readVec3(section.at(0)), readVec3(section.at(1)), section.at(2)};
    return play;
}

Json write(const BaseColouring& base) {
    Json json{{"column", base.column}, {"fitted", base.fitted}};
    if (base.ramp) json["ramp"] = *base.ramp;
    if (base.range) json["range"] = write(*base.range);
    return json;
}

void readBase(const Json& json, BaseColouring& base) {
    // The first release kept a place in this list.
    constexpr std::array numbered{column::intensity, column::height, column::rgb, column::scan,
                                  column::aboveGround};
    if (json.is_number()) base.column = numbered.at(json);
    if (json.contains("column")) base.column = json["column"].get<std::string>();
    if (json.contains("fitted")) base.fitted = json["fitted"];
    if (json.contains("ramp")) base.ramp = readEnum(json["ramp"], Ramp::Grey, Ramp::Distinct);
    if (json.contains("range")) base.range = readInterval(json["range"]);
}

Json write(const ScanCursor& scans) {
    return {{"current", scans.current()},
            {"length", scans.length()},
            {"stride", scans.stride()},
            {"scope", scans.scope()}};
}

void readScans(const Json& json, ScanCursor& scans) {
    const ScanScope scope = readEnum(json.at("scope"), scans.scope(), ScanScope::Drive);
    scans.jumpTo(json.at("current"));
    scans.setLength(json.at("length"));
    scans.setStride(json.at("stride"));
    scans.setScope(scope);
}

SessionState firstState(const Project& project) {
    SessionState state;
    state.workspace.camera = lookFrom({}, StandardView::Oblique);
    state.followSensor = true;
    // At this tint, a labelled surface keeps its markings and its shape.
    state.workspace.display = {.base = {.fitted = true}, .tint = 0.55, .solid = true, .liftDark = true};
    state.scans = ScanCursor(project.info().scans.size());
    // Scans with no poses make no sense on top of each other.
    if (!project.info().posed) state.scans.setScope(ScanScope::Single);
    const auto schema = project.schema();
    state.rule.target = makeLabel(schema->initialClass);
    std::size_t digit = 0;
    for (const ClassInfo& info : schema->classes) {
        if (digit < state.digitClasses.size() && !schema->isUnlabelled(info.id))
            state.digitClasses[digit++] = info.id;
    }
    return state;
}

void read(const Json& json, SessionState& state) {
    state.workspace.play = readPlay(member(json, "play"));
    forEachPlainValue(
        state, [&](const char* place, auto& value) { value = json.value(Json::json_pointer(place), value); });
    readBase(member(member(json, "display"), "base"), state.workspace.display.base);
    if (json.contains("scans")) readScans(json["scans"], state.scans);
    for (std::size_t digit = 0; json.contains("digits") && digit < state.digitClasses.size(); ++digit) {
        const Json& id = json["digits"].at(digit);
        state.digitClasses[digit] = id.is_null() ? std::nullopt : std::optional(id.get<ClassId>());
    }
    if (json.contains("showCamera")) state.showCamera = json["showCamera"].get<bool>();
    state.autoFit = !json.contains("camera");
    Camera& camera = *state.workspace.camera;
    if (!state.autoFit) camera = readCamera(json["camera"]);
    if (json.contains("vertical")) camera.vertical = readVec3(json["vertical"]);
    if (state.autoFit) camera = lookFrom(camera, StandardView::Oblique);
    projectionOf(camera);
    Play& play = state.workspace.play;
    play.slabAxis = axisOf(camera.vertical);
    if (play.section) play.section->vertical = camera.vertical;
}

}  // namespace

std::string toJson(const SessionState& state) {
    Json json{{"play", write(state.workspace.play)}, {"scans", write(state.scans)}};
    forEachPlainValue(state,
                      [&](const char* place, const auto& value) { json[Json::json_pointer(place)] = value; });
    json["display"]["base"] = write(state.workspace.display.base);
    for (const auto& id : state.digitClasses) json["digits"].push_back(id ? Json(*id) : Json());
    json["vertical"] = write(state.workspace.camera->vertical);
    if (state.showCamera) json["showCamera"] = *state.showCamera;
    if (!state.autoFit) json["camera"] = write(*state.workspace.camera);
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

SessionState restoreState(const Project& project, const std::string& saved) try {
    SessionState state = firstState(project);
    checkJsonDepth(saved);
    read(Json::parse(saved), state);
    // Some columns, such as a model's, last only while the project is open.
    dropMissingColumns(project, state.workspace.play, state.workspace.display.base);
    // Colours from images are not kept.
    const auto forest = project.forest();
    if (state.workspace.display.base.column == column::rgb && !forest->segments.empty() &&
        forest->segments[0]->header.hasColour == 0)
        state.workspace.display.base.column = column::intensity;
    return state;
} catch (const std::exception&) {
    return firstState(project);
}

}  // namespace stipple::ui

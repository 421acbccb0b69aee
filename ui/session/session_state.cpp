#include "ui/session/session_state.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/project/project.h"
#include "core/view/navigation.h"

namespace stipple::ui {
namespace {

constexpr Box everywhere{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};

QJsonArray write(const Vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

/// JSON has no infinity: it is written as null, and read as `missing`.
Vec3 readVec3(const QJsonValue& json, double missing = 0) {
    return {json[0].toDouble(missing), json[1].toDouble(missing), json[2].toDouble(missing)};
}

template <typename Enum>
Enum readEnum(const QJsonValue& json, Enum fallback, Enum last) {
    const int number = json.toInt(-1);
    return number >= 0 && number <= static_cast<int>(last) ? static_cast<Enum>(number) : fallback;
}

QJsonObject write(const Camera& camera) {
    return {{"eye", write(camera.eye)},
            {"target", write(camera.target)},
            {"up", write(camera.up)},
            {"orthographic", camera.orthographic},
            {"height", camera.viewHeight}};
}

std::optional<Camera> readCamera(const QJsonValue& json) {
    const Camera camera{.eye = readVec3(json["eye"]),
                        .target = readVec3(json["target"]),
                        .up = readVec3(json["up"]),
                        .orthographic = json["orthographic"].toBool(),
                        .viewHeight = json["height"].toDouble()};
    try {
        projectionOf(camera);
        return camera;
    } catch (const Error&) {
        return std::nullopt;
    }
}

QJsonObject write(const Play& play) {
    QJsonArray states;
    for (const auto& [id, state] : play.states.classes()) {
        states.append(QJsonObject{{"class", id}, {"state", static_cast<int>(state)}});
    }
    for (const auto& [label, state] : play.states.objects()) {
        states.append(QJsonObject{
            {"class", classOf(label)}, {"instance", instanceOf(label)}, {"state", static_cast<int>(state)}});
    }
    QJsonObject json{{"states", states}};
    if (play.clip) json["clip"] = QJsonArray{write(play.clip->min), write(play.clip->max)};
    if (play.slab) json["slab"] = QJsonArray{play.slab->low, play.slab->high};
    if (play.withoutGround) json["withoutGround"] = true;
    if (play.aboveGround) json["aboveGround"] = QJsonArray{play.aboveGround->low, play.aboveGround->high};
    if (play.range) json["range"] = QJsonArray{play.range->low, play.range->high};
    if (play.section)
        json["section"] = QJsonArray{write(play.section->from), write(play.section->to), play.section->width};
    return json;
}

std::optional<Interval> readInterval(const QJsonValue& json) {
    if (!json.isArray()) return std::nullopt;
    return Interval{json[0].toDouble(-infinity), json[1].toDouble(infinity)};
}

Play readPlay(const QJsonValue& json) {
    Play play;
    for (const QJsonValue entry : json["states"].toArray()) {
        LabelMatch match{.classId = static_cast<ClassId>(entry["class"].toInt())};
        if (entry["instance"].isDouble()) match.instance = entry["instance"].toInt();
        play.states.set(match, readEnum(entry["state"], PointState::Default, PointState::Fade));
    }
    if (json["clip"].isArray()) {
        play.clip = Box{readVec3(json["clip"][0], -infinity), readVec3(json["clip"][1], infinity)};
    }
    play.slab = readInterval(json["slab"]);
    play.withoutGround = json["withoutGround"].toBool();
    play.aboveGround = readInterval(json["aboveGround"]);
    play.range = readInterval(json["range"]);
    if (const QJsonValue section = json["section"]; section.isArray()) {
        play.section = Section{readVec3(section[0]), readVec3(section[1]), section[2].toDouble()};
    }
    return play;
}

QJsonObject write(const Display& display) {
    return {{"labels", display.labels},
            {"missed", display.missed},
            {"base", QString::fromStdString(display.base.column)},
            {"byInstance", display.byInstance},
            {"colourBlind", display.colourBlind},
            {"eyeDome", display.eyeDome},
            {"pointSize", display.pointSize}};
}

Display readDisplay(const QJsonValue& json) {
    Display display;
    display.labels = json["labels"].toBool(display.labels);
    display.missed = json["missed"].toBool(display.missed);
    // The first release kept a place in this list.
    constexpr std::array numbered{column::intensity, column::height, column::rgb, column::scan,
                                  column::aboveGround};
    display.base.column =
        json["base"].toString(numbered[std::clamp(json["base"].toInt(), 0, 4)]).toStdString();
    display.byInstance = json["byInstance"].toBool(display.byInstance);
    display.colourBlind = json["colourBlind"].toBool(display.colourBlind);
    display.eyeDome = json["eyeDome"].toBool(display.eyeDome);
    display.pointSize = json["pointSize"].toInt(display.pointSize);
    return display;
}

QJsonObject write(const ScanCursor& scans) {
    return {{"current", qint64{scans.current()}},
            {"length", qint64{scans.length()}},
            {"stride", qint64{scans.stride()}},
            {"scope", static_cast<int>(scans.scope())}};
}

ScanCursor readScans(const QJsonValue& json, const ProjectInfo& info) {
    ScanCursor scans(info.scans.size());
    scans.jumpTo(json["current"].toInteger());
    scans.setLength(json["length"].toInteger(scans.length()));
    scans.setStride(json["stride"].toInteger());
    // Scans with no poses make no sense on top of each other.
    scans.setScope(
        readEnum(json["scope"], info.posed ? ScanScope::Drive : ScanScope::Single, ScanScope::Drive));
    return scans;
}

void readDigits(const QJsonValue& json, const Schema& schema, SessionState& state) {
    std::size_t digit = 0;
    if (json.isArray()) {
        for (auto& id : state.digitClasses) {
            if (const QJsonValue saved = json[digit++]; saved.isDouble()) id = saved.toInt();
        }
        return;
    }
    for (const ClassInfo& info : schema.classes) {
        if (digit < state.digitClasses.size() && !schema.isUnlabelled(info.id)) {
            state.digitClasses[digit++] = info.id;
        }
    }
}

}  // namespace

std::optional<Label> SessionState::object() const {
    return selected || instanceOf(rule.target) == 0 ? selected : rule.target;
}

void SessionState::select(std::optional<Label> label) {
    selected = label;
    alsoSelected.clear();
    if (label && instanceOf(*label) != 0) rule.target = *label;
}

LabelRule SessionState::strokeRule() const {
    if (!splitting) return rule;
    return {.target = makeLabel(classOf(*object())), .from = matchOf(*object()), .newInstance = true};
}

void SessionState::clear(Filter filter) {
    workspace.play.clear(filter);
    if (filter != Filter::Window) return;
    scans.setScope(ScanScope::Drive);
    scans.setStride(1);
}

void SessionState::resizeBrush(double steps) {
    brushRadius = std::clamp(brushRadius * std::pow(1.2, steps), 1.0, 400.0);
}

Interval SessionState::clip(int axis) const {
    const Box box = workspace.play.clip.value_or(everywhere);
    return {box.min[axis], box.max[axis]};
}

void SessionState::setClip(int axis, const Interval& limits) {
    Box box = workspace.play.clip.value_or(everywhere);
    box.min[axis] = limits.low;
    box.max[axis] = limits.high;
    workspace.play.clip = box == everywhere ? std::nullopt : std::optional(box);
}

std::string toJson(const SessionState& state) {
    QJsonArray locked;
    for (const ClassId id : state.workspace.locked) locked.append(id);
    QJsonArray digits;
    for (const auto& id : state.digitClasses) digits.append(id ? QJsonValue(*id) : QJsonValue());
    QJsonObject json{{"play", write(state.workspace.play)},
                     {"display", write(state.workspace.display)},
                     {"locked", locked},
                     {"scans", write(state.scans)},
                     {"target", qint64{state.rule.target}},
                     {"brushRadius", state.brushRadius},
                     {"digits", digits},
                     {"followSensor", state.followSensor},
                     {"visibleOnly", state.workspace.visibleOnly},
                     {"eachStroke", state.rule.newInstance},
                     {"insets", state.showInsets},
                     {"cameraName", QString::fromStdString(state.cameraName)},
                     {"lit", state.litPoints},
                     {"voxelSize", state.voxelSize},
                     {"preview", state.showPreview},
                     {"trajectory", state.showTrajectory}};
    if (state.showCamera) json["showCamera"] = *state.showCamera;
    if (!state.autoFit) json["camera"] = write(*state.workspace.camera);
    return QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString();
}

SessionState restoreState(const Project& project, const std::string& saved) {
    const QJsonValue json = QJsonDocument::fromJson(QByteArray::fromStdString(saved)).object();
    const auto schema = project.schema();
    const std::optional<Camera> camera = readCamera(json["camera"]);

    SessionState state;
    state.autoFit = !camera;
    state.workspace.camera = camera.value_or(lookFrom({}, StandardView::Oblique));
    state.workspace.play = readPlay(json["play"]);
    state.workspace.display = readDisplay(json["display"]);
    // Colours from images are not kept.
    const auto forest = project.forest();
    if (state.workspace.display.base.column == column::rgb && !forest->segments.empty() &&
        forest->segments[0]->header.hasColour == 0)
        state.workspace.display.base = {column::intensity};
    for (const QJsonValue id : json["locked"].toArray()) state.workspace.locked.insert(id.toInt());
    state.scans = readScans(json["scans"], project.info());
    state.rule.target = json["target"].toInteger(makeLabel(schema->initialClass));
    state.brushRadius = json["brushRadius"].toDouble(state.brushRadius);
    readDigits(json["digits"], *schema, state);
    state.followSensor = json["followSensor"].toBool(state.followSensor);
    state.workspace.visibleOnly = json["visibleOnly"].toBool();
    state.rule.newInstance = json["eachStroke"].toBool();
    state.showInsets = json["insets"].toBool(state.showInsets);
    if (json["showCamera"].isBool()) state.showCamera = json["showCamera"].toBool();
    state.cameraName = json["cameraName"].toString().toStdString();
    state.litPoints = json["lit"].toBool();
    state.voxelSize = json["voxelSize"].toDouble(state.voxelSize);
    state.showPreview = json["preview"].toBool(state.showPreview);
    state.showTrajectory = json["trajectory"].toBool(state.showTrajectory);
    return state;
}

}  // namespace stipple::ui

#include <fmt/format.h>

#include <algorithm>

#include "core/boxes/object_boxes.h"
#include "core/commands/perform.h"
#include "core/edit/project_change.h"
#include "core/project/box_entries.h"

namespace stipple {
namespace {

std::vector<ObjectTable::Record> chosenObjects(const Project::Snapshot& project,
                                               const std::optional<Label>& label) {
    if (!label) return allObjects(project);
    const ObjectTable::Record kept = project.objects->find(*label);
    return {kept ? kept : std::make_shared<const ObjectRecord>(requireObject(project, *label))};
}

/// An object with neither points nor boxes is gone.
void put(const CommandContext& context, ProjectChange& change, ObjectRecord object,
         const std::string& detail) {
    if (object.keyBoxes.empty() && change.project().counts->total().pointsOf(object.label) == 0)
        object = {.id = object.id};
    change.put(entryOf(object, context.editor.project().info()), detail);
}

void requireFits(const AttributeValue& value, const AttributeInfo& attribute) {
    using Type = AttributeInfo::Type;
    constexpr std::size_t longestText = 10'000;
    const auto* number = std::get_if<double>(&value);
    const auto* text = std::get_if<std::string>(&value);
    if (value == AttributeValue()) return;
    if (attribute.type == Type::YesNo && !std::holds_alternative<bool>(value))
        fail("{} is yes or no", attribute.name);
    if (attribute.type == Type::Number && !(number && std::isfinite(*number)))
        fail("{} is a number", attribute.name);
    if (attribute.type == Type::Text && !(text && text->size() <= longestText))
        fail("{} is a text of up to {} bytes", attribute.name, longestText);
    if (attribute.type == Type::Choice && !(text && std::ranges::count(attribute.choices, *text) > 0))
        fail("{} is one of {}", attribute.name, fmt::join(attribute.choices, ", "));
}

struct LabelledBox {
    Label label;
    Pose toBox;
    Box inside, bounds;
};

}  // namespace

Outcome perform(const CommandContext& context, const command::FitBoxes& fit) {
    ProjectChange change = context.editor.begin(context.progress);
    ScanWindow scans = context.workspace.play.window;
    if (scans.covers(0, static_cast<std::uint32_t>(change.project().counts->scans() - 1))) scans = {};
    for (const ObjectTable::Record& chosen : chosenObjects(change.project(), fit.object)) {
        ObjectRecord object = *chosen;
        if (scans == ScanWindow()) object.fitted.clear();
        if (std::ranges::count(object.fitted, ScanWindow()) == 0) object.absorb({.fitted = {scans}});
        put(context, change, std::move(object), "");
    }
    return {change.edit("fit boxes", fit.object)};
}

Outcome perform(const CommandContext& context, const command::SetBox& set) {
    const Project& project = context.editor.project();
    requireScan(project, set.scan);
    if (set.box && !set.box->sound()) fail("a box needs a finite place and a size above 0");
    ProjectChange change = context.editor.begin(context.progress);
    if (change.project().schema->isUnlabelled(classOf(set.object)))
        fail("a box needs a class that does not mean unlabelled");
    ObjectRecord object;
    if (instanceOf(set.object) == 0 && set.box) {
        object.label = change.numbers().take(classOf(set.object));
        object.id = change.project().objects->newIdFor(object.label);
    } else {
        object = requireObject(change.project(), set.object);
    }
    object.keyBoxes.erase(set.scan);
    if (set.box) object.keyBoxes[set.scan] = {inverseOf(project.info().scans[set.scan].pose) * *set.box};
    put(context, change, object, fmt::format("{} in scan {}", set.box ? "set" : "released", set.scan));
    return {change.edit("box", object.label)};
}

Outcome perform(const CommandContext& context, const command::ClearBoxes& clear) {
    ProjectChange change = context.editor.begin(context.progress);
    for (const ObjectTable::Record& object : chosenObjects(change.project(), clear.object))
        put(context, change, {.id = object->id, .label = object->label, .attributes = object->attributes},
            "");
    return {change.edit("clear boxes", clear.object)};
}

Outcome perform(const CommandContext& context, const command::LabelBoxes& label) {
    if (label.mode == Mode::Delete) fail("boxes label in the mode overwrite, no-overwrite or update");
    const Project& project = context.editor.project();
    ProjectChange change = context.editor.begin(context.progress);
    const std::vector<ObjectTable::Record> objects = chosenObjects(change.project(), label.object);
    const auto tracks = project.derived<ObjectBoxes>().of(objects, context.progress);
    // Tiles are one moment, so there a box takes the points of all.
    const bool drive = project.info().kind == SourceKind::Drive;
    std::vector<std::vector<LabelledBox>> byScan(drive ? project.info().scans.size() : 1);
    for (std::size_t place = 0; place < objects.size(); ++place) {
        for (const auto& [scan, shown] : *tracks[place])
            byScan[drive ? scan : 0].push_back(
                {objects[place]->label, inverseOf(shown.box.pose), shown.box.inside(), shown.box.bounds()});
    }
    // Where boxes overlap, the smaller comes last and wins, as a rider does against the bus beside it.
    for (std::vector<LabelledBox>& boxes : byScan)
        std::ranges::stable_sort(boxes, std::greater(),
                                 [](const LabelledBox& box) { return box.inside.size().norm(); });

    Play play = context.workspace.play;
    play.withoutGround = play.withoutGround || !label.withGround;
    PointQuery query = queryInPlay(project, play);
    std::erase_if(query.nodes, [&](NodeId id) {
        const Node& node = change.project().forest->node(id);
        const auto touches = [&](const LabelledBox& box) {
            return !box.bounds.intersection(node.bounds).empty();
        };
        const auto scans = drive
                               ? std::span(byScan).subspan(node.firstScan, node.lastScan - node.firstScan + 1)
                               : std::span(byScan);
        return std::ranges::none_of(scans,
                                    [&](const auto& boxes) { return std::ranges::any_of(boxes, touches); });
    });
    const Relabeller rule({label.mode}, context.workspace.locked, *change.project().schema,
                          *change.project().counts);
    return {change.edit("label boxes", label.object, query.nodes, [&](NodeAccess& node) {
        const std::vector<Label>& before = node.labels().labels;
        std::vector<Label> labels = before;
        const Slots members = query.slotsIn(node);
        for (const ScanRun& run : node.labels().runs) {
            const std::span slots(std::ranges::lower_bound(members, run.range.begin),
                                  std::ranges::lower_bound(members, run.range.end));
            for (const LabelledBox& box : byScan[drive ? run.scan : 0]) {
                if (box.bounds.intersection(node.node().bounds).empty()) continue;
                for (const std::uint32_t slot : slots) {
                    if (rule.admits(before[slot]) &&
                        box.inside.contains(box.toBox * node.geometry().position(slot)))
                        labels[slot] = box.label;
                }
            }
        }
        return labels;
    })};
}

Outcome perform(const CommandContext& context, const command::ImportBoxes& import) {
    const Project& project = context.editor.project();
    project.requireComplete();
    const BoxSet boxes = readBoxes(import.path, boxedScansOf(project));
    if (boxes.tracks.empty()) failIn(import.path, "has no box for any of this project's scans");
    ProjectChange change = context.editor.begin(context.progress);
    std::string detail = fmt::format("tracks read: {}", boxes.tracks.size());
    for (const Entry& entry : entriesFor(boxes, change.project(), project.info()))
        change.put(entry, std::exchange(detail, ""));
    Outcome outcome{change.edit("import boxes")};
    outcome.notes = boxes.notes;
    return outcome;
}

Outcome perform(const CommandContext& context, const command::SetAttribute& set) {
    ProjectChange change = context.editor.begin(context.progress);
    const Schema& schema = *change.project().schema;
    const AttributeInfo* attribute = schema.findAttribute(set.name);
    if (attribute == nullptr) fail("the class list declares no attribute {}", set.name);
    requireFits(set.value, *attribute);
    if (set.fromScan && !attribute->perScan)
        fail("{} holds for the whole object, and cannot change from a scan on", set.name);
    if (set.fromScan) requireScan(context.editor.project(), *set.fromScan);
    std::string detail =
        set.value == AttributeValue() ? "cleared " + set.name : set.name + ": " + textOf(set.value);
    for (const Label label : set.objects) {
        ObjectRecord object = requireObject(change.project(), label);
        if (!attribute->appliesTo(classOf(label)))
            fail("{} is no attribute of {}", set.name, schema.describe(classOf(label)).name);
        if (!set.fromScan) object.attributes.erase(set.name);
        setValue(object.attributes, set.name, set.fromScan.value_or(0), set.value);
        put(context, change, std::move(object), std::exchange(detail, ""));
    }
    return {change.edit("attribute", set.objects.size() == 1 ? std::optional(set.objects[0]) : std::nullopt)};
}

}  // namespace stipple

#include "core/project/box_entries.h"

#include <algorithm>

#include "core/io/text/cells.h"
#include "core/project/class_ids.h"

namespace stipple {
namespace {

ClassId classNamed(const std::string& name, Schema& schema, const std::set<ClassId>& inUse) {
    const auto found = std::ranges::find(schema.classes, lowerCase(name),
                                         [](const ClassInfo& info) { return lowerCase(info.name); });
    if (found != schema.classes.end() && !schema.isUnlabelled(found->id)) return found->id;
    const ClassId id = freeClassId(schema, inUse, schema.classes.empty() ? 0 : schema.classes.back().id);
    schema.classes.push_back(
        {.id = id, .name = name, .colour = distinctColour(id), .group = "from boxes", .countable = true});
    return id;
}

void declare(const std::string& name, const AttributeTrack& track, Schema& schema) {
    using Type = AttributeInfo::Type;
    if (schema.findAttribute(name) == nullptr) {
        const AttributeValue& value = track.begin()->second;
        const Type type = std::holds_alternative<bool>(value)     ? Type::YesNo
                          : std::holds_alternative<double>(value) ? Type::Number
                                                                  : Type::Text;
        schema.attributes.push_back({.name = name, .type = type});
    }
    std::ranges::find(schema.attributes, name, &AttributeInfo::name)->perScan |= track.rbegin()->first > 0;
}

}  // namespace

std::vector<Entry> entriesFor(const BoxSet& boxes, const Project::Snapshot& project,
                              const ProjectInfo& info) {
    Schema schema = *project.schema;
    ObjectTable table = *project.objects;
    InstanceNumbers numbers(project, Numbering::AcrossClasses);
    std::set<ClassId> inUse;
    for (const Label label : numbers.inUse()) inUse.insert(classOf(label));
    // Tracks keep their own numbers where those are free, so the others take theirs afterwards.
    std::vector<Label> labels;
    for (const BoxTrack& track : boxes.tracks) {
        const Label own =
            track.boxes.empty() ? 0 : makeLabel(classNamed(track.className, schema, inUse), track.number);
        numbers.reserve(labels.emplace_back(numbers.isFree(own) ? own : makeLabel(classOf(own))));
    }
    std::vector<Entry> entries;
    for (std::size_t place = 0; place < labels.size(); ++place) {
        const BoxTrack& track = boxes.tracks[place];
        if (track.boxes.empty()) continue;
        const Label label =
            instanceOf(labels[place]) != 0 ? labels[place] : numbers.take(classOf(labels[place]));
        ObjectRecord object{.id = table.newIdFor(label), .label = label, .attributes = track.attributes};
        for (const auto& [scan, box] : track.boxes) object.keyBoxes[scan] = {box, false};
        for (const auto& [name, values] : track.attributes) declare(name, values, schema);
        entries.push_back(entryOf(object, info));
        table.put(std::move(object));
    }
    entries.push_back(entryOf(schema));
    return entries;
}

}  // namespace stipple

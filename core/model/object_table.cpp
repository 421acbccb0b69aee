#include "core/model/object_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace stipple {

AttributeValue valueAt(const Attributes& attributes, const std::string& name, std::uint32_t scan) {
    const auto track = attributes.find(name);
    if (track == attributes.end()) return {};
    const auto next = track->second.upper_bound(scan);
    return next == track->second.begin() ? AttributeValue() : std::prev(next)->second;
}

void setValue(Attributes& attributes, const std::string& name, std::uint32_t scan,
              const AttributeValue& value) {
    AttributeTrack& track = attributes[name];
    track.erase(scan);
    if (valueAt(attributes, name, scan) != value) track[scan] = value;
    if (const auto next = track.upper_bound(scan); next != track.end() && next->second == value)
        track.erase(next);
    if (track.empty()) attributes.erase(name);
}

std::string textOf(const AttributeValue& value) {
    if (const auto* yes = std::get_if<bool>(&value)) return *yes ? "yes" : "no";
    if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? *text : "";
}

bool ObjectRecord::fittedIn(std::uint32_t scan) const {
    return std::ranges::any_of(fitted, [scan](const ScanWindow& window) { return window.contains(scan); });
}

void ObjectRecord::absorb(const ObjectRecord& other) {
    attributes.insert(other.attributes.begin(), other.attributes.end());
    keyBoxes.insert(other.keyBoxes.begin(), other.keyBoxes.end());
    for (const ScanWindow& window : other.fitted) {
        if (std::ranges::count(fitted, window) == 0) fitted.push_back(window);
    }
}

Label ObjectTable::firstLabelOf(ObjectId id) {
    const ObjectId classId = id / idsInAClass, instance = id % idsInAClass;
    const bool isLabel = classId < classIdCount && instance > 0 && instance <= UINT16_MAX;
    return isLabel ? makeLabel(static_cast<ClassId>(classId), static_cast<InstanceId>(instance)) : 0;
}

ObjectTable::Record ObjectTable::find(Label label) const {
    const auto found = ids_.find(label);
    return found == ids_.end() ? nullptr : records_.at(found->second);
}

ObjectRecord ObjectTable::describe(Label label) const {
    const Record record = find(label);
    return record ? *record : ObjectRecord{.id = firstIdOf(label), .label = label};
}

ObjectId ObjectTable::newIdFor(Label label) const {
    constexpr ObjectId aboveAllFirstIds = 7'000'000'000;
    if (!records_.contains(firstIdOf(label))) return firstIdOf(label);
    return std::max(aboveAllFirstIds, records_.rbegin()->first) + 1;
}

void ObjectTable::put(ObjectRecord record) {
    const ObjectId id = record.id;
    remove(id);
    if (record.label != 0) ids_[record.label] = id;
    records_[id] = std::make_shared<const ObjectRecord>(std::move(record));
}

void ObjectTable::remove(ObjectId id) {
    const auto found = records_.find(id);
    if (found == records_.end()) return;
    // Another record may have taken the label already, in a change of several.
    if (const auto owner = ids_.find(found->second->label); owner != ids_.end() && owner->second == id)
        ids_.erase(owner);
    records_.erase(found);
}

}  // namespace stipple

#pragma once

// Changes to a list of classes that keep it valid. One that cannot throws Error, and changes nothing.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/model/schema.h"

namespace stipple {

using PointsByClass = std::map<ClassId, std::int64_t>;

/// A new class in the group of `neighbour`, with the first free digit and the next free id.
ClassInfo classAfter(const Schema& schema, ClassId neighbour, const PointsByClass& points);
void renumberClass(Schema& schema, ClassId from, ClassId to);
/// Objects keep their values under a new list, so it goes on declaring them.
Schema withAttributesOf(const Schema& before, Schema list);
/// The class that had the digit loses it.
void giveDigit(Schema& schema, ClassId id, std::optional<int> digit);
void setUnlabelled(Schema& schema, ClassId id, bool unlabelled);
/// Only the classes that stand for no label.
Schema emptied(const Schema& schema);

/// Points keep their ids when the list changes. This has a sentence for each id in use whose meaning changes.
std::vector<std::string> changesOfMeaning(const Schema& before, const Schema& after,
                                          const PointsByClass& points);

}  // namespace stipple

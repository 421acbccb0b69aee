#pragma once

/// Names in the label store's table of properties.
namespace stipple::property {

/// The source's place when it was indexed, and how it is read.
inline constexpr const char* source = "source";
inline constexpr const char* sourceOptions = "source_options";
/// "file", "tiles", "sequence" or "unposed sequence".
inline constexpr const char* sourceKind = "source_kind";
/// The source's fields, its classes and the class map, as the import found them. Format 1 lacks it.
inline constexpr const char* imported = "imported";
/// The number in the name of the geometry folder.
inline constexpr const char* generation = "generation";
/// Goes before the name of each indexed scan.
inline constexpr const char* sealPrefix = "seal.";
/// Goes before the name of each setting.
inline constexpr const char* settingPrefix = "setting.";

/// The history covers the rest.
inline constexpr const char* schema = "schema";
inline constexpr const char* frame = "frame";
/// Goes before the id of each remark.
inline constexpr const char* remarkPrefix = "remark.";
/// Goes before the id of each object that has a record.
inline constexpr const char* objectPrefix = "object.";

}  // namespace stipple::property

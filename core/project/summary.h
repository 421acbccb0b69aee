#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "core/io/source.h"

namespace stipple {

class Project;

/// What `stipple info` says.
struct Summary {
    /// `points` and `classes` count every record; `bounds` covers those that can be in play.
    std::uint64_t points = 0;
    std::size_t scans = 0;
    Box bounds;
    std::map<ClassId, std::int64_t> classes;
    Schema schema;
    std::vector<std::string> fields;
    /// For an incomplete project, whose figures cover only what is indexed: the scans that it will have.
    std::optional<std::size_t> incompleteOf;
};

/// Reads every record.
Summary summarise(const Source& source, Progress& progress);
/// Reads no point.
Summary summarise(const Project& project);

std::string toJson(const Summary& summary);
std::string toText(const Summary& summary);

}  // namespace stipple

#pragma once

// What the files of a job and a project's settings have in common. Scans go by name, which is the same in the
// project of a drive and in that of one unit.

#include <nlohmann/json.hpp>

#include "core/model/object_table.h"
#include "core/project/project.h"
#include "core/project/scan_matcher.h"
#include "core/team/work_unit.h"

namespace stipple {

using TeamJson = nlohmann::json;

std::string textOfJson(const TeamJson& json);
/// Throws an Error that names `file` and `what`.
TeamJson parseTeamJson(std::string_view text, const Path& file, const char* what);
/// What `read` gives. A value that is missing or of the wrong kind becomes an Error that names `file`.
template <typename Read>
auto readingJson(const Path& file, Read read) try {
    return read();
} catch (const TeamJson::exception& error) {
    failIn(file, "damaged: {}", error.what());
}

/// Throws Error for a scan that is not there.
std::uint32_t scanNamed(const ScanMatcher& scans, const std::string& name);

TeamJson jsonOf(const WorkUnit& unit, const std::vector<Scan>& scans);
WorkUnit unitFrom(const TeamJson& json, const ScanMatcher& scans);

/// Entries by name, as a project keeps them.
TeamJson jsonOf(const std::vector<ObjectRecord>& objects, const std::vector<Remark>& remarks,
                const ProjectInfo& info);
/// Only its objects and remarks are set.
Project::Snapshot entriesFrom(const TeamJson& json, const ProjectInfo& info);
/// The living ones, each with only what holds in those scans, which ascend.
std::vector<ObjectRecord> recordsWithin(const ObjectTable& table, const std::vector<std::uint32_t>& scans);

/// Sixteen hexadecimal digits that no other call gives.
std::string randomName();
std::string readWhole(const Path& file);
/// The file appears whole or not at all, and is on disk when this returns.
void writeWhole(const Path& file, std::string_view bytes);

}  // namespace stipple

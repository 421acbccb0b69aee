#pragma once

#include <span>

#include "core/io/source.h"

namespace stipple {

class Project;

/// An export would write over labels that someone else has put in the source. ExportOptions::force lets it.
class NewerLabels : public Error {
public:
    using Error::Error;
};

/// Throws NewerLabels unless each of those scans has labels in `source`, the project's own, that the project
/// had at some moment of its history, or exported, or merged.
void requireNoNewerLabels(const Project& project, const Source& source, std::span<const std::uint32_t> scans,
                          Progress& progress);

}  // namespace stipple

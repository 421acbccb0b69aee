#include "core/project/reimport.h"

#include <algorithm>

#include "core/project/reindex.h"

namespace stipple {
namespace {

Path freeFolderBeside(const Path& folder) {
    for (int number = 2;; ++number) {
        Path other = folder.parent_path() / fmt::format("{}-{}.stipple", folder.stem().string(), number);
        if (!exists(other)) return other;
    }
}

/// Snapshots, work units and the fields that Python writes leave no trace in the history.
bool holdsWork(const Project& project) {
    return project.history().total > 0 ||
           std::ranges::any_of(std::array{"snapshots", "units", "fields"},
                               [&](const char* name) { return exists(project.home() / name); });
}

Reimport replace(const Path& source, const Path& folder, const SourceOptions& options, Progress& progress) {
    const Path aside = freeFolderBeside(folder);
    std::filesystem::rename(folder, aside);
    std::error_code ignored;
    try {
        Reimport result{folder, std::make_shared<Importer>(source, folder, options, progress)};
        std::filesystem::remove_all(aside, ignored);
        return result;
    } catch (...) {
        std::filesystem::rename(aside, folder, ignored);
        throw;
    }
}

}  // namespace

SourceOptions choicesOf(SourceOptions reading) {
    // A reading also names the fields that an export would add.
    for (std::string* field : {&reading.labelField, &reading.instanceField}) {
        if (field->starts_with("new_")) *field = "none";
    }
    if (reading.instanceField == "instance") reading.instanceField.clear();
    if (reading.labelField == "label") reading.labelField.clear();
    reading.edition = Edition::Open;
    return reading;
}

Reimport reimport(const Path& source, const Path& folder, const SourceOptions& options, Progress& progress) {
    // An import that is stopped before any edit takes its project with it.
    if (!exists(folder)) return {folder, std::make_shared<Importer>(source, folder, options, progress)};
    SourceOptions reposed;
    bool edited = false;
    {
        const Project old(folder, Access::ReadWrite);
        reposed = choicesOf(old.info().options);
        edited = holdsWork(old);
    }
    if (!edited) return replace(source, folder, options, progress);
    reposed.changePoses(options);
    reposed.asking = options.asking;
    if (reposed == options)
        return {folder, nullptr,
                reindex(folder, [&](SourceOptions& kept) { kept.changePoses(options); }, progress)};
    const Path other = freeFolderBeside(folder);
    return {
        other,
        std::make_shared<Importer>(source, other, options, progress),
        {fmt::format("This is a new project, {}. Your edits are still in {}, and a merge brings them over.",
                     other.string(), folder.string())}};
}

}  // namespace stipple

#include "core/exporting/export_project.h"

#include "core/cameras/camera_rig.h"
#include "core/cameras/point_colours.h"
#include "core/exporting/newer_labels.h"
#include "core/model/object_table.h"
#include "core/project/project_labels.h"
#include "core/project/source_labels.h"
#include "core/project/source_link.h"
#include "core/team/unit_board.h"

namespace stipple {
namespace {

/// The labels are read back, as a format or an option may have written others than the project's.
void noteExported(const Project& project, std::span<const std::uint32_t> scans,
                  std::vector<std::string>& notes) try {
    // The export is done, and can no longer be cancelled.
    Progress quiet;
    std::vector<std::string> harmless;
    KnownLabels(project.home())
        .add(KnownLabels::How::Exported, *openLinkedSource(project, quiet, harmless), scans, quiet);
} catch (const Error& error) {
    notes.push_back(fmt::format("The next export onto the source may need --force: {}", error.what()));
}

bool hasMoreThanPoints(const std::pair<const ObjectId, ObjectTable::Record>& entry) {
    const ObjectRecord& object = *entry.second;
    return !object.keyBoxes.empty() || !object.fitted.empty() || !object.attributes.empty();
}

}  // namespace

std::vector<std::string> exportProject(const Project& project, const Path& out, const ExportOptions& options,
                                       Progress& progress) {
    ProjectLabels labels(project);
    std::vector<std::string> notes;
    const std::unique_ptr<Source> source = openLinkedSource(project, progress, notes);
    if (options.scans) requireScan(project, options.scans->second);
    Play play;
    if (options.scans) play.window = {options.scans->first, options.scans->second};
    std::ranges::move(whatIsUnfinished(project, play.window, progress), std::back_inserter(notes));
    if (std::ranges::any_of(project.objects()->records(), hasMoreThanPoints))
        notes.emplace_back("Boxes and attributes are not in this export; `stipple boxes` writes them.");
    std::optional<PointColours> colours;
    if (options.imageColours) colours.emplace(project, CameraRig(project.info()), play, progress);
    std::vector<std::uint32_t> replaced;
    const auto beforeReplacing = [&](std::span<const std::uint32_t> scans) {
        if (!options.force) requireNoNewerLabels(project, *source, scans, progress);
        replaced.assign(scans.begin(), scans.end());
    };
    for (std::string& note :
         exportLabels(*source, labels, source->info().schema, out, options, progress,
                      colours ? colours->inRecordOrder(project) : ColourFeed(), beforeReplacing)) {
        notes.push_back(std::move(note));
    }
    if (std::error_code absent; equivalent(out, source->info().path, absent)) {
        for (std::uint32_t scan = 0; scan < source->info().scans.size(); ++scan) {
            // Its first label file replaces nothing, and is ours all the same.
            if (play.window.contains(scan) && !source->labelled(scan)) replaced.push_back(scan);
        }
    }
    if (!replaced.empty()) noteExported(project, replaced, notes);
    return notes;
}

}  // namespace stipple

#include "core/exporting/export_project.h"

#include "core/cameras/camera_rig.h"
#include "core/cameras/point_colours.h"
#include "core/project/project_labels.h"
#include "core/project/source_link.h"

namespace stipple {

std::vector<std::string> exportProject(const Project& project, const Path& out, const ExportOptions& options,
                                       Progress& progress) {
    ProjectLabels labels(project);
    std::vector<std::string> notes;
    const std::unique_ptr<Source> source = openLinkedSource(project, progress, notes);
    if (options.scans) requireScan(project.info().scans, options.scans->second);
    std::optional<PointColours> colours;
    if (options.imageColours) {
        Play play;
        if (options.scans) play.window = {options.scans->first, options.scans->second};
        colours.emplace(project, CameraRig(project.info()), play, progress);
    }
    for (std::string& note : exportLabels(*source, labels, source->info().schema, out, options, progress,
                                          colours ? colours->inRecordOrder(project) : ColourFeed())) {
        notes.push_back(std::move(note));
    }
    return notes;
}

}  // namespace stipple

#include "core/edit/preview.h"

#include "core/project/project.h"
#include "core/select/shape_query.h"

namespace stipple {

Selection selectShape(const Project& project, const Workspace& workspace, const Shape& shape,
                      Progress& progress) {
    return select(
        project,
        queryShape(project, workspace.camera, workspace.play, shape, workspace.visibleOnly, progress),
        progress);
}

Selection wouldChange(const Project& project, const Workspace& workspace,
                      std::shared_ptr<const Selection> selection, const LabelRule& rule, Progress& progress) {
    return wouldChange(project, workspace, querySelection(project, workspace.play, std::move(selection)),
                       rule, progress);
}

Selection wouldChange(const Project& project, const Workspace& workspace, PointQuery query,
                      const LabelRule& rule, Progress& progress) {
    const Relabeller relabeller(rule, workspace.locked, *project.schema(), *project.counts());
    const auto changes = [&](Label label) { return relabeller.apply(label) != label; };
    return select(project, withLabels(std::move(query), changes), progress);
}

}  // namespace stipple

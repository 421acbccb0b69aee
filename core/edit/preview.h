#pragma once

// Selections for the window to show before an edit. They read points, so they belong off the GUI thread; they
// may run beside an edit, and `progress` cancels them.

#include "core/edit/label_rule.h"
#include "core/edit/workspace.h"
#include "core/select/point_query.h"
#include "core/select/shape.h"

namespace stipple {

/// The points in play that the shape takes. Combine several with Selection::combine().
Selection selectShape(const Project& project, const Workspace& workspace, const Shape& shape,
                      Progress& progress);

/// Those of the selected points that labelling them by `rule` would change.
Selection wouldChange(const Project& project, const Workspace& workspace,
                      std::shared_ptr<const Selection> selection, const LabelRule& rule, Progress& progress);
Selection wouldChange(const Project& project, const Workspace& workspace, PointQuery query,
                      const LabelRule& rule, Progress& progress);

}  // namespace stipple

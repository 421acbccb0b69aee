#pragma once

#include "core/io/output/export_job.h"

namespace stipple {

/// Stages a nuScenes scene's lidarseg and panoptic labels under `out`, with the tables that the devkit needs
/// to load them.
void patchNuScenes(ExportJob& job, const Path& out);

}  // namespace stipple

#pragma once

// Pointcept keeps each scene in a folder, as coord.npy, color.npy, normal.npy, strength.npy, segment.npy,
// instance.npy and pose.npy. All but the first may be absent.

#include <optional>
#include <vector>

#include "core/base/error.h"

namespace stipple {

struct SourceFiles;
struct SourceOptions;

bool isSceneFile(const Path& points);
/// The files whose columns join those of `points`. None unless that is a scene's coord.npy.
std::vector<Path> sceneFieldFiles(const Path& points);

/// If `path` is a scene, its coord.npy or a folder of scenes.
std::optional<SourceFiles> findScenes(const Path& path, const SourceOptions& options);

}  // namespace stipple

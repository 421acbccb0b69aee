#pragma once

#include <memory>
#include <vector>

#include "core/model/colour.h"
#include "core/model/geometry.h"

namespace stipple {

class MeshTracer;
class PointColours;
class VoxelGrid;
struct RaySketch;

inline constexpr Rgb meshColour = 0xb4bfd0;

/// What a view shows besides the cloud itself. The data is immutable: another pointer means new content.
struct Props {
    /// Cubes, which take the place of the points.
    std::shared_ptr<const VoxelGrid> voxels;
    std::vector<std::shared_ptr<const MeshTracer>> meshes;
    std::shared_ptr<const RaySketch> rays;
    /// What column::rgb shows instead of the cloud's own.
    std::shared_ptr<const PointColours> imageColours;
    /// Points are lit as cubes and meshes are, from estimated normals.
    bool litPoints = false;

    bool operator==(const Props&) const = default;
    /// Whether there is anything to draw but points.
    bool any() const { return voxels || !meshes.empty() || rays; }
    Box bounds() const;
};

}  // namespace stipple

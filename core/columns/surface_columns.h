#pragma once

// What drawing wants to know of the surface round a point. It comes from each node's own points: a node
// samples its surfaces evenly, so the result is as fine as the detail that the node is drawn for.

#include "core/columns/column_values.h"
#include "core/columns/node_access.h"

namespace stipple {

/// Toward either side of the surface. Each is a std::uint32_t that holds x, y and z as signed bytes, in
/// 127ths, from the low byte up.
ColumnValues estimateNormals(NodeAccess& node);

inline Vec3 unpackNormal(std::uint32_t packed) {
    const auto part = [packed](int shift) { return static_cast<std::int8_t>(packed >> shift) / 127.0; };
    return {part(0), part(8), part(16)};
}

/// The distance between the points round each one, as a std::uint8_t that counts the column's unit(). It is 0
/// where the node has passed points down, as the nodes below then decide.
ColumnValues localSpacings(NodeAccess& node);

/// In world units: between the points of a segment, where most of them lie.
double typicalSpacing(const Segment& segment);

}  // namespace stipple

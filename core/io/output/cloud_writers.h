#pragma once

#include "core/io/output/converted_points.h"

namespace stipple {

/// With an `origin`, positions are measured from there, in float32.
void writePcd(const ConvertedPoints& points, const Vec3& origin, OutputFile& out);
void writePly(const ConvertedPoints& points, const Vec3& origin, OutputFile& out);
/// One array with named fields.
void writeNpy(const ConvertedPoints& points, OutputFile& out);
void writeText(const ConvertedPoints& points, char separator, OutputFile& out);
void writeLas(const ConvertedPoints& points, ExportJob& job, OutputFile& out);
/// KITTI's records, with positions measured from `origin`.
void writeBin(const ConvertedPoints& points, const Vec3& origin, OutputFile& scan, OutputFile& labels);

}  // namespace stipple

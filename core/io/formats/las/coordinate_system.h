#pragma once

#include <span>

#include "core/io/formats/las/las_header.h"
#include "core/io/table/reference.h"

namespace stipple {

/// From the WKT among `records`, and from their GeoTIFF keys for whatever that leaves unsaid.
SpatialReference coordinateSystemIn(std::span<const Vlr> records);

}  // namespace stipple

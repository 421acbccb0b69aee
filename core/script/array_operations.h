#pragma once

#include "core/script/operation.h"
#include "core/script/service.h"

namespace stipple {

/// A class, an instance and a confidence.
inline constexpr std::uint64_t mostBytesForRecord = 2 + 2 + 8;

/// One request and its reply. A field that stands for an array gives its offset in `given`; each array has a
/// little-endian value for each record of the request's scan.
struct Exchange {
    ScriptState& state;
    const ServiceWindow& window;
    std::span<const std::byte> given;
    std::vector<std::byte>& returned;
};

/// The operations that only a Service has. Empty for any other name.
Work arrayWork(Exchange& exchange, const std::string& name, Fields& fields);

}  // namespace stipple

#include "core/columns/column_values.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace stipple {
namespace {

template <std::size_t Type>
using StoredAt = typename std::variant_alternative_t<Type, ColumnValues::Storage>::value_type;

template <typename Stored>
bool holds(double value) {
    if (!std::isfinite(value)) return std::numeric_limits<Stored>::has_quiet_NaN;
    return value >= std::numeric_limits<Stored>::lowest() && value <= std::numeric_limits<Stored>::max() &&
           static_cast<Stored>(value) == value;
}

template <std::size_t Type = 0>
ColumnValues::Storage narrowest(std::span<const double> values) {
    using Stored = StoredAt<Type>;
    if constexpr (!std::is_same_v<Stored, double>) {
        if (!std::ranges::all_of(values, [](double value) { return holds<Stored>(value); }))
            return narrowest<Type + 1>(values);
    }
    return std::vector<Stored>(values.begin(), values.end());
}

template <std::size_t Type = 0>
std::optional<ColumnValues::Storage> zeros(std::size_t type, std::size_t size) {
    if constexpr (Type == std::variant_size_v<ColumnValues::Storage>) {
        return std::nullopt;
    } else {
        if (type == Type) return std::vector<StoredAt<Type>>(size);
        return zeros<Type + 1>(type, size);
    }
}

}  // namespace

ColumnValues ColumnValues::exactly(std::span<const double> values) {
    return ColumnValues(narrowest(values));
}

std::optional<ColumnValues> ColumnValues::blank(std::size_t type, std::size_t size, double unit) {
    std::optional<Storage> storage = zeros(type, size);
    if (!storage) return std::nullopt;
    return ColumnValues(std::move(*storage), unit);
}

std::size_t ColumnValues::size() const {
    return std::visit([](const auto& stored) { return stored.size(); }, storage_);
}

std::span<const std::byte> ColumnValues::bytes() const {
    return std::visit([](const auto& stored) { return std::as_bytes(std::span(stored)); }, storage_);
}

std::span<std::byte> ColumnValues::bytes() {
    return std::visit([](auto& stored) { return std::as_writable_bytes(std::span(stored)); }, storage_);
}

double ColumnValues::operator[](std::size_t slot) const {
    return read([slot](auto valueAt) { return valueAt(slot); });
}

}  // namespace stipple

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace stipple {

/// One column's values for the points of one node, slot by slot. NaN means that a point has none.
class ColumnValues {
public:
    /// Column files hold a place in this list, so it only grows at its end.
    using Storage =
        std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::int32_t>,
                     std::vector<std::uint32_t>, std::vector<float>, std::vector<double>>;

    /// A value is what is stored times `unit`.
    explicit ColumnValues(Storage storage, double unit = 1) : storage_(std::move(storage)), unit_(unit) {}
    /// In the smallest type that holds every one of them exactly.
    static ColumnValues exactly(std::span<const double> values);
    /// Zeros, to be filled through bytes(). Nothing for a type that Storage lacks.
    static std::optional<ColumnValues> blank(std::size_t type, std::size_t size, double unit);

    std::size_t type() const { return storage_.index(); }
    double unit() const { return unit_; }
    std::size_t size() const;
    std::span<const std::byte> bytes() const;
    std::span<std::byte> bytes();

    /// For a column whose recipe fixes its type.
    template <typename Stored>
    std::span<const Stored> as() const {
        return std::get<std::vector<Stored>>(storage_);
    }

    /// Hands `use` a function from a slot to its value, so that a loop over many pays for the type once.
    template <typename Use>
    decltype(auto) read(Use&& use) const {
        return std::visit(
            [&](const auto& stored) {
                return use(
                    [values = stored.data(), unit = unit_](std::size_t slot) { return values[slot] * unit; });
            },
            storage_);
    }
    double operator[](std::size_t slot) const;

private:
    Storage storage_;
    double unit_;
};

}  // namespace stipple

#include "core/learn/lattice.h"

#include <tsl/robin_map.h>

#include "core/spatial/key_hash.h"

namespace stipple {
namespace {

/// A key holds x, y and z in this many bits each.
constexpr int axisBits = 21;
constexpr std::uint64_t yStep = std::uint64_t{1} << axisBits;
constexpr std::uint64_t xStep = yStep << axisBits;

std::uint64_t keyOf(const Vec3& position) {
    constexpr double middle = 1 << (axisBits - 1);
    const auto whole = [](double value) { return static_cast<std::int64_t>(value + middle); };
    return whole(position.x) * xStep + whole(position.y) * yStep + whole(position.z);
}

}  // namespace

Lattice::Lattice(std::size_t count, const std::function<Vec3(std::size_t)>& positionOf)
    : Lattice(tabulate(count, [&](std::size_t member) { return keyOf(positionOf(member)); })) {}

Lattice::Lattice(std::span<const std::uint64_t> keyOfMember) {
    tsl::robin_map<std::uint64_t, int, KeyHash> numbers;
    cellOf_.reserve(keyOfMember.size());
    for (const std::uint64_t key : keyOfMember)
        cellOf_.push_back(numbers.try_emplace(key, static_cast<int>(numbers.size())).first->second);
    std::vector<std::pair<std::uint64_t, int>> sorted(numbers.begin(), numbers.end());
    std::ranges::sort(sorted, {}, &std::pair<std::uint64_t, int>::first);
    std::vector<int> ranks(sorted.size());
    for (const auto& [key, number] : sorted) {
        ranks[number] = static_cast<int>(keys_.size());
        keys_.push_back(key);
    }
    for (int& cell : cellOf_) cell = ranks[cell];
    members_ = {cellOf_, keys_.size()};
}

Lattice Lattice::coarser() const {
    return Lattice(tabulate(size(), [&](std::size_t cell) { return (keys_[cell] & ~(xStep | yStep)) >> 1; }));
}

void Lattice::forEachWindow(std::span<const Moments> cells,
                            const std::function<void(std::size_t, const Moments&)>& visit) const {
    // A window is nine runs of keys. Each only moves forward from one cube to the next.
    const auto runStart = [&](std::size_t cell, std::uint64_t run) {
        return keys_[cell] + run / 3 * xStep + run % 3 * yStep - (xStep + yStep + 1);
    };
    inStretches(size(), [&](std::size_t begin, std::size_t end) {
        std::array<std::size_t, 9> runs{};
        for (std::size_t run = 0; run < runs.size(); ++run)
            runs[run] = std::ranges::lower_bound(keys_, runStart(begin, run)) - keys_.begin();
        for (std::size_t cell = begin; cell < end; ++cell) {
            Moments window;
            for (std::size_t run = 0; run < runs.size(); ++run) {
                const std::uint64_t low = runStart(cell, run);
                while (runs[run] < size() && keys_[runs[run]] < low) ++runs[run];
                for (std::size_t other = runs[run]; other < size() && keys_[other] <= low + 2; ++other)
                    window.add(cells[other]);
            }
            visit(cell, window);
        }
    });
}

}  // namespace stipple

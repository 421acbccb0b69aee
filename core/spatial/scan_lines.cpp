#include "core/spatial/scan_lines.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace stipple {
namespace {

/// How many records apart one beam's returns are.
std::optional<std::uint32_t> strideOf(std::span<const Vec3> positions, std::span<const std::uint32_t> records,
                                      const Vec3& sensor) {
    // In radians, for most of the points.
    double leastGap = 0.015;
    std::optional<std::uint32_t> best;
    for (const std::uint32_t stride : {1, 16, 32, 40, 64, 128}) {
        std::vector<double> gaps;
        for (std::size_t place = 0; place < records.size(); place += records.size() / 200 + 1) {
            const std::size_t next =
                std::ranges::lower_bound(records, records[place] + stride) - records.begin();
            const bool exists = next < records.size() && records[next] == records[place] + stride;
            gaps.push_back(exists ? (positions[next] - positions[place]).norm() /
                                        ((positions[place] - sensor).norm() + 1e-9)
                                  : infinity);
        }
        std::ranges::sort(gaps);
        if (gaps.empty() || gaps[gaps.size() * 2 / 3] >= leastGap) continue;
        leastGap = gaps[gaps.size() * 2 / 3];
        best = stride;
    }
    return best;
}

}  // namespace

std::vector<float> stepsAlong(std::span<const LinePoint> line, double width) {
    std::vector<double> sums{0};
    for (const LinePoint& point : line) sums.push_back(sums.back() + point.height - line.front().height);
    std::vector<float> steps(line.size(), -1);
    std::array<std::size_t, 5> ends{};
    for (std::size_t place = 0; place < line.size(); ++place) {
        for (int each = 0; each < std::ssize(ends); ++each) {
            const double limit = line[place].along + (each - 2) * width;
            while (ends[each] < line.size() && line[ends[each]].along <= limit) ++ends[each];
        }
        if (std::ranges::adjacent_find(ends) != ends.end()) continue;
        const auto mean = [&](int each) {
            return (sums[ends[each + 1]] - sums[ends[each]]) /
                   static_cast<double>(ends[each + 1] - ends[each]);
        };
        steps[place] = static_cast<float>(std::abs(1.5 * (mean(2) - mean(1)) - 0.5 * (mean(3) - mean(0))));
    }
    return steps;
}

std::vector<LineTexture> textureAlongLines(std::span<const Vec3> positions,
                                           std::span<const std::uint32_t> records, const Vec3& sensor,
                                           double width) {
    const std::optional<std::uint32_t> stride = strideOf(positions, records, sensor);
    if (!stride) return {};
    std::vector<std::size_t> order(positions.size());
    std::iota(order.begin(), order.end(), 0);
    if (*stride > 1)
        std::ranges::stable_sort(order, {}, [&](std::size_t place) { return records[place] % *stride; });

    // Lengths are measured round the sensor, so that neither noise in the range nor a step draws them out.
    std::vector<LinePoint> line{{0, positions[order[0]].z}};
    line.reserve(order.size());
    for (std::size_t place = 1; place < order.size(); ++place) {
        const Vec3 out = positions[order[place]] - sensor;
        const Vec3 move = positions[order[place]] - positions[order[place - 1]];
        const double round =
            std::abs(out.x * move.y - out.y * move.x) / std::sqrt(out.x * out.x + out.y * out.y + 1e-18);
        const bool broken = round > 2 * width || move.dot(move) > 36 * width * width;
        line.push_back({line.back().along + (broken ? 5 * width : round), positions[order[place]].z});
    }
    const std::vector<float> steps = stepsAlong(line, width);
    std::vector<LineTexture> textures(order.size());
    for (std::size_t place = 1; place + 1 < order.size(); ++place) {
        LineTexture& texture = textures[order[place]];
        texture.step = steps[place];
        if (line[place + 1].along - line[place - 1].along > 4 * width) continue;
        // Noise lies along the beam, so it is mostly height close by, and mostly distance far off.
        const Vec3 off =
            positions[order[place]] - (positions[order[place - 1]] + positions[order[place + 1]]) * 0.5;
        texture.grit = static_cast<float>(std::sqrt(std::abs(off.z) * off.norm()));
    }
    return textures;
}

}  // namespace stipple

#include "core/review/statistics.h"

#include <fmt/core.h>

#include "core/io/text/cells.h"

namespace stipple {

std::vector<ClassStatistics> classStatistics(const Tally& tally, const Schema& schema) {
    std::map<ClassId, std::size_t> objects;
    std::int64_t total = 0;
    for (const auto& [label, points] : tally.entries()) {
        total += points;
        if (instanceOf(label) != 0) ++objects[classOf(label)];
    }
    std::vector<ClassStatistics> statistics;
    for (const auto& [id, points] : tally.byClass()) {
        statistics.push_back({schema.describe(id), points,
                              static_cast<double>(points) / static_cast<double>(total), objects[id]});
    }
    return statistics;
}

std::string toCsv(const std::vector<ClassStatistics>& statistics) {
    std::string csv = "class,name,group,points,share,objects\n";
    for (const auto& [info, points, share, objects] : statistics) {
        csv += fmt::format("{},{},{},{},{:.6f},{}\n", info.id, textCell(info.name), textCell(info.group),
                           points, share, objects);
    }
    return csv;
}

}  // namespace stipple

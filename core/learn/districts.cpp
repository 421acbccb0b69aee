#include "core/learn/districts.h"

#include "core/columns/terrain.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {
namespace {

/// A node's points, taken to lie at its centre.
struct Lump {
    Vec3 centre;
    double points = 0;
};

double pointsIn(std::span<const Lump> lumps) {
    double points = 0;
    for (const Lump& lump : lumps) points += lump.points;
    return points;
}

/// The coordinate below which a share of the points lies. It sorts the lumps.
double quantile(std::span<Lump> lumps, int axis, double share) {
    std::ranges::sort(lumps, {}, [&](const Lump& lump) { return lump.centre[axis]; });
    double left = share * pointsIn(lumps);
    for (const Lump& lump : lumps) {
        left -= lump.points;
        if (left <= 0) return lump.centre[axis];
    }
    return lumps.back().centre[axis];
}

void halveUntilSmall(District district, std::span<Lump> lumps, double most,
                     std::vector<District>& districts) {
    Vec3 widths;
    for (int axis = 0; axis < 3; ++axis) {
        district.centre[axis] = quantile(lumps, axis, 0.5);
        widths[axis] = quantile(lumps, axis, 0.9) - quantile(lumps, axis, 0.1);
    }
    const int axis = std::ranges::max(std::array{0, 1, 2}, {}, [&](int each) { return widths[each]; });
    const double cut = district.centre[axis];
    const std::size_t below = std::partition(lumps.begin(), lumps.end(),
                                             [&](const Lump& lump) { return lump.centre[axis] < cut; }) -
                              lumps.begin();
    if (pointsIn(lumps) <= most || below == 0) {
        districts.push_back(std::move(district));
        return;
    }
    District high = district;
    district.box.max[axis] = high.box.min[axis] = cut;
    halveUntilSmall(std::move(district), lumps.first(below), most, districts);
    halveUntilSmall(std::move(high), lumps.subspan(below), most, districts);
}

/// Of about equal size. Poses drift, so a street that is driven twice is better studied twice.
std::vector<ScanWindow> runsOf(const Project& project, double most) {
    const ProjectInfo& info = project.info();
    double total = 0;
    for (const Scan& scan : info.scans) total += scan.records;
    const double each = total / std::max(1.0, std::ceil(total / most));
    std::vector<ScanWindow> runs;
    double passed = 0;
    double lastRun = -1;
    for (std::uint32_t scan = 0; scan < info.scans.size(); ++scan) {
        const double run = std::floor((passed + info.scans[scan].records / 2.0) / std::max(each, 1.0));
        passed += info.scans[scan].records;
        if (runs.empty() || !info.posed || (isDrive(project) && run != lastRun)) runs.push_back({scan, scan});
        runs.back().last = scan;
        lastRun = run;
    }
    return runs;
}

}  // namespace

std::size_t districtPoints(const Project& project) {
    return project.budgets().segmentPoints / 3;
}

std::vector<District> districtsOf(const Project& project) {
    const ProjectInfo& info = project.info();
    const auto forest = project.forest();
    const auto most = static_cast<double>(districtPoints(project));
    std::vector<District> districts;
    for (const ScanWindow& run : runsOf(project, most)) {
        if (isDrive(project) && (run.first < run.last || info.scans[run.first].records <= most)) {
            districts.push_back(
                {.scans = run, .centre = info.scans[(run.first + run.last) / 2].pose.origin()});
            continue;
        }
        std::vector<Lump> lumps;
        for (const NodeId id : queryInPlay(project, {.window = run}).nodes)
            lumps.push_back({forest->node(id).bounds.centre(), static_cast<double>(forest->node(id).points)});
        if (!lumps.empty()) halveUntilSmall({.scans = run}, lumps, most, districts);
    }
    for (District& district : districts)
        district.nodes = queryInPlay(project, {.window = district.scans, .clip = district.box}).nodes;
    return districts;
}

}  // namespace stipple

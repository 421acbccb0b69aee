#include "core/team/work_unit.h"

#include <algorithm>
#include <mutex>

#include "core/project/project.h"
#include "core/select/point_query.h"
#include "core/store/store.h"
#include "core/view/upright.h"

namespace stipple {
namespace {

constexpr std::array stateNames{"to-do", "in-progress", "done", "returned", "approved"};

void requireFew(std::size_t units) {
    if (units > mostUnits) fail("that would make more than {} units; choose larger ones", mostUnits);
}

bool inTile(const Box& tile, const Vec3& position) {
    return tile.contains(position) && position.x != tile.max.x && position.y != tile.max.y &&
           position.z != tile.max.z;
}

/// `along` says how far each scan is from the first. A unit ends once it is `size` long, and a short rest
/// joins the last. A margin that is wanted has at least one scan.
std::vector<WorkUnit> divideAlong(const std::vector<double>& along, double size, double margin) {
    const auto firstFrom = [&](double place) {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(along, place) - along.begin());
    };
    const auto count = static_cast<std::uint32_t>(along.size());
    std::vector<WorkUnit> units;
    for (std::uint32_t first = 0, next = 0; first < count; first = next) {
        next = std::max(first + 1, firstFrom(along[first] + size));
        if (next < count && count - next <= (next - first) / 10) next = count;
        WorkUnit unit{.scans = {first, next - 1}, .reach = {first, next - 1}};
        if (margin > 0) {
            const auto beyond = static_cast<std::uint32_t>(
                std::ranges::upper_bound(along, along[next - 1] + margin) - along.begin());
            unit.reach = {std::min(std::max(first, 1U) - 1, firstFrom(along[first] - margin)),
                          std::min(count - 1, std::max(next, beyond - 1))};
        }
        unit.extent =
            first + 1 == next ? fmt::format("scan {}", first) : fmt::format("scans {}-{}", first, next - 1);
        units.push_back(std::move(unit));
        requireFew(units.size());
    }
    return units;
}

/// Tiles lie on multiples of their side.
class Tiler {
public:
    Tiler(const Project& project, double side)
        : project_(project),
          side_(side),
          across_(axisOf(project.frame().up) == 0 ? 1 : 0),
          along_(axisOf(project.frame().up) == 2 ? 1 : 2) {}

    std::vector<WorkUnit> run(double margin, Progress& progress) {
        const std::vector<NodeId> nodes = queryInPlay(project_, {}).nodes;
        progress.begin("Finding the tiles", nodes.size());
        forEachNode(project_, nodes, false, progress, [this](NodeAccess& node) { visit(node); });
        std::vector<WorkUnit> units;
        bool backwards = false;
        for (auto row = found_.begin(); row != found_.end(); backwards = !backwards) {
            const auto end = found_.upper_bound({row->first.first, infinity});
            const auto before = static_cast<std::ptrdiff_t>(units.size());
            for (; row != end; ++row) units.push_back(unitOf(row->first, row->second, margin));
            if (backwards) std::reverse(units.begin() + before, units.end());
        }
        return units;
    }

private:
    /// Its row and its column.
    using Place = std::pair<double, double>;
    using Found = std::map<Place, ScanWindow>;

    /// A quotient may round over a border, where the product that becomes the tile's face does not.
    double step(double coordinate) const {
        const double guess = std::floor(coordinate / side_);
        return coordinate < guess * side_ ? guess - 1 : coordinate >= (guess + 1) * side_ ? guess + 1 : guess;
    }
    Place placeAt(const Vec3& position) const { return {step(position[along_]), step(position[across_])}; }

    static void note(Found& found, const Place& place, const ScanWindow& scans) {
        ScanWindow& all = found.try_emplace(place, scans).first->second;
        all = {std::min(all.first, scans.first), std::max(all.last, scans.last)};
    }

    void visit(NodeAccess& node) {
        const Node& whole = node.node();
        Found own;
        if (placeAt(whole.bounds.min) == placeAt(whole.bounds.max)) {
            own[placeAt(whole.bounds.min)] = {whole.firstScan, whole.lastScan};
        } else {
            for (const ScanRun& run : node.labels().runs) {
                for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot)
                    note(own, placeAt(node.geometry().position(slot)), {run.scan, run.scan});
            }
        }
        const std::lock_guard lock(mutex_);
        for (const auto& [place, scans] : own) note(found_, place, scans);
        requireFew(found_.size());
    }

    WorkUnit unitOf(const Place& place, const ScanWindow& scans, double margin) const {
        Box tile{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
        for (const auto& [axis, number] : {std::pair(along_, place.first), {across_, place.second}}) {
            tile.min[axis] = number * side_;
            tile.max[axis] = (number + 1) * side_;
            if (!(tile.min[axis] < tile.max[axis]))
                fail("a point at {:g} lies too far out for tiles of this size; divide by scans, or remove it",
                     tile.min[axis]);
        }
        return {
            .scans = scans,
            .reach = scans,
            .tile = tile,
            .margin = margin,
            .extent = fmt::format("tile {:.10g}, {:.10g}", tile.min[across_] + 0.0, tile.min[along_] + 0.0)};
    }

    const Project& project_;
    double side_;
    int across_, along_;
    std::mutex mutex_;
    Found found_;
};

}  // namespace

const char* nameOf(UnitState state) {
    return stateNames.at(static_cast<std::size_t>(state));
}

std::optional<UnitState> unitStateNamed(const std::string& name) {
    const auto* found = std::ranges::find(stateNames, name);
    return found == stateNames.end() ? std::nullopt
                                     : std::optional(static_cast<UnitState>(found - stateNames.begin()));
}

bool WorkUnit::owns(std::uint32_t scan, const Vec3& position) const {
    return scans.contains(scan) && (!tile || inTile(*tile, position));
}

bool WorkUnit::touches(const WorkUnit& other) const {
    return reach.countWithin(other.reach.first, other.reach.last) > 0 &&
           (!tile || !other.tile || !play().clip->intersection(*other.play().clip).empty());
}

Play WorkUnit::play() const {
    return {.window = reach, .clip = tile ? std::optional(grown(*tile, margin)) : std::nullopt};
}

std::vector<WorkUnit> divide(const Project& project, const Division& division, Progress& progress) {
    project.requireComplete();
    const ProjectInfo& info = project.info();
    const bool byScans = division.kind == Division::Kind::Scans;
    // Tiles that are files share no points.
    const double usual = !byScans                         ? division.size / 20
                         : info.kind == SourceKind::Drive ? std::ceil(division.size / 20)
                                                          : 0;
    const double margin = division.margin.value_or(usual);
    if (!(division.size > 0 && division.size < 1e9)) fail("a unit's size is above 0 and below a billion");
    if (!(margin >= 0 && margin <= division.size))
        fail("a margin is from 0 to the unit's size, {}", division.size);
    if (byScans && (division.size != std::floor(division.size) || margin != std::floor(margin)))
        fail("a unit and its margin have whole numbers of scans");
    if (!byScans && !info.posed) fail("these scans have no poses, so they divide only by scans");
    if (division.kind == Division::Kind::Road && info.kind != SourceKind::Drive)
        fail("only a drive divides into stretches of road; divide this into tiles");

    const double metres = project.frame().metresPerUnit;
    std::vector<double> along{0};
    for (std::size_t scan = 1; scan < info.scans.size(); ++scan) {
        const Vec3 step = info.scans[scan].pose.origin() - info.scans[scan - 1].pose.origin();
        along.push_back(along.back() + (byScans ? 1 : step.norm() * metres));
    }
    std::vector<WorkUnit> units = division.kind == Division::Kind::Tiles
                                      ? Tiler(project, division.size / metres).run(margin / metres, progress)
                                      : divideAlong(along, division.size, margin);
    if (units.empty()) fail("the project has no points to divide");
    for (std::uint32_t place = 0; place < units.size(); ++place) units[place].number = place + 1;
    return units;
}

LabelledShare labelledShare(const Project& project, const WorkUnit& unit, Progress& progress) {
    const Project::Snapshot now = project.snapshot();
    Tally tally;
    if (!unit.tile) {
        for (std::uint32_t scan = unit.scans.first; scan <= unit.scans.last; ++scan)
            tally.add(now.counts->ofScan(scan));
        return labelledShare(tally, *now.schema);
    }
    std::mutex mutex;
    const PointQuery query = queryInPlay(project, {.window = unit.scans, .clip = unit.tile});
    forEachNode(project, query.nodes, false, progress, [&](NodeAccess& node) {
        Tally own;
        if (inTile(*unit.tile, node.node().bounds.min) && inTile(*unit.tile, node.node().bounds.max)) {
            own = project.store().reader().tally(node.id());
        } else {
            for (const std::uint32_t slot : query.slotsIn(node))
                own.add(classOf(node.labels().labels[slot]),
                        inTile(*unit.tile, node.geometry().position(slot)) ? 1 : 0);
        }
        const std::lock_guard lock(mutex);
        tally.add(own);
    });
    return labelledShare(tally, *now.schema);
}

}  // namespace stipple

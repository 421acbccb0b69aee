#include "core/assist/kerbs.h"

#include "core/columns/stage.h"
#include "core/project/project.h"
#include "core/spatial/scan_lines.h"

namespace stipple {
namespace {

/// Lengths are in metres.
struct KerbTuning {
    float cell = 0.15F;
    double stepWidth = 0.25;
    /// The least mean step and grit that make an edge, and how far an edge stands out from the clicked
    /// surface.
    float leastStep = 0.0065F;
    float leastGrit = 0.007F;
    float stepContrast = 1.5F;
    float gritContrast = 1.3F;
    /// A grid's cell has few points, so its steps scatter more.
    float rowContrast = 2.2F;
    /// Far off, steps are noisier. They must be twice as high at this range.
    float noisyRange = 35;
    /// A smaller edge, in square metres, is a drain or a stone.
    float smallestEdge = 0.9F;
    /// The disc crosses a gap in the points of up to this radius, and the blind spot round each sensor. The
    /// rim of that is seen steeply and past the vehicle, which makes it look rough.
    float widestGap = 2.5F;
    float blindSpot = 4.6F;
    float trackReach = 0.65F;
    double seamReach = 0.55;

    float discRadius = 1.2F;
    /// An edge shows this far to each side of where it is.
    float edgeBlur = 0.4F;
    /// The road goes on up an edge for this many cells, while each is this much higher than the last.
    int crestCells = 3;
    float crestClimb = 1.1F;
    float shoulder = 1.3F;
};
constexpr KerbTuning tuning;

/// The mean of the values near each cell.
class MeanGrid {
public:
    explicit MeanGrid(const Grid<float>& like) : sums_(like.columns, like.rows, 0), counts_(sums_) {}

    /// A negative value is not known. A few high ones must not make an edge of a wide patch.
    void add(int at, float value, float most) {
        if (value < 0) return;
        sums_[at] += std::min(value, most);
        ++counts_[at];
    }
    Grid<float> means(int blurPasses) {
        blur(sums_, blurPasses);
        blur(counts_, blurPasses);
        for (int at = 0; at < sums_.size(); ++at) sums_[at] /= counts_[at] + 0.02F;
        return std::move(sums_);
    }

private:
    Grid<float> sums_;
    Grid<float> counts_;
};

}  // namespace

Kerbs::Kerbs(const Project& project, const Samples& ground, const Vec3& click, double reach)
    : corner_(click - Vec3{reach, reach, 0}) {
    const auto side = static_cast<int>(2 * reach / tuning.cell);
    steps_ = grit_ = {side, side, 0};
    seen_ = driven_ = {side, side, 0};
    for (const Sample& sample : ground) seen_[placeOf(sample.position)] = 1;
    const Grid<float> unseen = distancesTo(seen_);
    const float blind = tuning.widestGap / tuning.cell;
    const Grid<float> inside = distancesTo(maskWhere(unseen, [&](int at) { return unseen[at] > blind; }));
    covered_ = maskWhere(inside, [&](int at) { return inside[at] > blind - 2; });

    const bool hasLines = measureAlongScanLines(project, ground);
    if (!hasLines) measureAlongRows(ground);
    const float step =
        std::max(tuning.leastStep, (hasLines ? tuning.stepContrast : tuning.rowContrast) * usualOf(steps_));
    const float grit = std::max(tuning.leastGrit, tuning.gritContrast * usualOf(grit_));
    for (float& value : steps_.cells) value /= step;
    for (float& value : grit_.cells) value /= grit;
}

int Kerbs::placeOf(const Vec3& position) const {
    const Vec3 cells = (position - corner_) * (1 / tuning.cell);
    return seen_.placeNear(static_cast<float>(cells.x), static_cast<float>(cells.y));
}

bool Kerbs::measureAlongScanLines(const Project& project, const Samples& ground) {
    const std::vector<std::uint32_t> indices = recordsOf(project, ground);
    std::map<std::uint32_t, std::vector<std::pair<std::uint32_t, int>>> byScan;
    for (int place = 0; place < std::ssize(ground); ++place)
        byScan[ground[place].scan].emplace_back(indices[place], place);
    const auto stage = stageOf(project);
    MeanGrid steps(steps_);
    MeanGrid grit(grit_);
    GridMask sensors(seen_.columns, seen_.rows, 0);
    std::size_t measured = 0;
    for (auto& [scan, members] : byScan) {
        std::ranges::sort(members);
        std::vector<Vec3> positions;
        std::vector<std::uint32_t> records;
        for (const auto& [record, place] : members) {
            positions.push_back(ground[place].position);
            records.push_back(record);
        }
        const Vec3 sensor = stage->place(project.info().scans[scan].pose.origin());
        const std::vector<LineTexture> textures =
            textureAlongLines(positions, records, sensor, tuning.stepWidth);
        const Vec3 sideways =
            normalised(stage->place(project.info().scans[scan].pose * Vec3{0, 1, 0}) - sensor);
        measured += textures.size();
        for (std::size_t place = 0; place < textures.size(); ++place) {
            const auto far = static_cast<float>((positions[place] - sensor).norm()) / tuning.noisyRange;
            const int at = placeOf(positions[place]);
            const Vec3 out = positions[place] - sensor;
            // A sweep begins and ends straight ahead or behind, and the sensor has moved between the two.
            if (std::abs(out.dot(sideways)) < tuning.seamReach) continue;
            const bool onRim = out.x * out.x + out.y * out.y < tuning.blindSpot * tuning.blindSpot;
            steps.add(at, textures[place].step / (onRim ? 1.5F : 1 + far * far), 0.05F);
            grit.add(at, textures[place].grit / (onRim ? 2 : 1 + far * far), 0.05F);
        }
        if (!textures.empty()) sensors[placeOf(sensor)] = 1;
    }
    const Grid<float> fromSensors = distancesTo(sensors);
    for (int at = 0; at < covered_.size(); ++at) {
        if (fromSensors[at] * tuning.cell < tuning.blindSpot) covered_[at] = 1;
        if (fromSensors[at] * tuning.cell < tuning.trackReach) driven_[at] = 1;
    }
    steps_ = steps.means(2);
    grit_ = grit.means(8);
    return 2 * measured > ground.size();
}

void Kerbs::measureAlongRows(const Samples& ground) {
    Grid<double> sums(seen_.columns, seen_.rows, 0);
    Grid<int> counts(seen_.columns, seen_.rows, 0);
    for (const Sample& sample : ground) {
        sums[placeOf(sample.position)] += sample.position.z;
        ++counts[placeOf(sample.position)];
    }
    MeanGrid steps(steps_);
    for (int line = 0; line < 2 * seen_.rows; ++line) {
        std::vector<LinePoint> points;
        std::vector<int> places;
        for (int each = 0; each < seen_.rows; ++each) {
            const int at = line % 2 == 0 ? seen_.place(each, line / 2) : seen_.place(line / 2, each);
            if (counts[at] == 0) continue;
            points.push_back({static_cast<double>(each), sums[at] / counts[at]});
            places.push_back(at);
        }
        const std::vector<float> found = stepsAlong(points, 2);
        for (std::size_t place = 0; place < places.size(); ++place)
            steps.add(places[place], found[place], 0.2F);
    }
    steps_ = steps.means(2);
    std::ranges::fill(grit_.cells, 0);
}

float Kerbs::usualOf(const Grid<float>& values) const {
    constexpr int cells = 12;
    std::vector<float> near{0};
    for (int row = values.rows / 2 - cells; row <= values.rows / 2 + cells; ++row) {
        for (int column = values.columns / 2 - cells; column <= values.columns / 2 + cells; ++column) {
            if (seen_(column, row) != 0) near.push_back(values(column, row));
        }
    }
    std::ranges::sort(near);
    return near[near.size() * 2 / 5];
}

Grid<float> Kerbs::clearances(float leniency) const {
    const float gritLimit = std::sqrt(leniency);
    const GridMask edges =
        maskWhere(steps_, [&](int at) { return steps_[at] > leniency || grit_[at] > gritLimit; });
    DisjointSets pieces = piecesOf(edges);
    const auto fewestCells = static_cast<int>(tuning.smallestEdge / (tuning.cell * tuning.cell));
    Grid<float> distances = distancesTo(
        maskWhere(edges, [&](int at) { return edges[at] != 0 && pieces.sizeOf(at) >= fewestCells; }));
    for (int at = 0; at < distances.size(); ++at) {
        distances[at] = covered_[at] != 0 ? distances[at] * tuning.cell : 0;
        if (driven_[at] != 0) distances[at] = noHeight;
    }
    return distances;
}

int Kerbs::startFor(const Grid<float>& clearances, float radius) const {
    const int middle = clearances.rows / 2;
    const auto cells = static_cast<int>((radius + tuning.edgeBlur) / tuning.cell);
    std::pair nearest{cells * cells + 1, -1};
    for (int y = -cells; y <= cells; ++y) {
        for (int x = -cells; x <= cells; ++x) {
            const int at = clearances.place(middle + x, middle + y);
            if (clearances[at] > radius) nearest = std::min(nearest, {x * x + y * y, at});
        }
    }
    return nearest.second;
}

GridMask Kerbs::road(float leniency) const {
    const Grid<float> clear = clearances(leniency);
    // A click on a footpath gets a smaller disc.
    float radius = tuning.discRadius;
    while (radius > tuning.cell && startFor(clear, radius) < 0) radius *= 0.7F;
    const int start = startFor(clear, radius);
    if (start < 0) return {clear.columns, clear.rows, 0};
    DisjointSets areas = piecesOf(maskWhere(clear, [&](int at) { return clear[at] > radius; }));

    return widened(maskWhere(clear, [&](int at) { return areas.find(at) == areas.find(start); }), radius,
                   leniency);
}

GridMask Kerbs::widened(const GridMask& centres, float radius, float leniency) const {
    const Grid<float> off = distancesTo(centres);
    GridMask road = maskWhere(off, [&](int at) { return off[at] * tuning.cell <= radius + tuning.edgeBlur; });
    // A high kerb shows further from where it is than a low one.
    for (int round = 0; round < tuning.crestCells; ++round) {
        const GridMask before = road;
        for (int row = 2; row + 2 < road.rows; ++row) {
            for (int column = 2; column + 2 < road.columns; ++column) {
                const float step = steps_(column, row);
                if (step <= leniency || grit_(column, row) > 1) continue;
                for (const auto& [x, y] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
                    // A high step has a shoulder to each side, so the cell after next is asked too.
                    const bool climbs = step > tuning.crestClimb * steps_(column - x, row - y) ||
                                        steps_(column + 2 * x, row + 2 * y) > tuning.shoulder * step;
                    if (climbs && before(column - x, row - y) != 0) road(column, row) = 1;
                }
            }
        }
    }
    return road;
}

}  // namespace stipple

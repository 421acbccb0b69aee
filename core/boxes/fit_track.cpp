#include "core/boxes/fit_track.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr double pi = std::numbers::pi;
/// Over a quarter turn, after which a rectangle repeats.
constexpr int headings = 90;
constexpr double headingStep = pi / 2 / headings;

struct Tuning {
    /// A point this far from a side counts half as lying on it.
    double sideWidth = 0.1;
    /// The usual change of heading in a second, in radians.
    double turnRate = 0.12;
    /// What a rectangle's area counts against its heading, which settles a rounded end that has no sides.
    double tightness = 0.5;
    /// Round the points, on each side, as people draw boxes.
    double margin = 0.03;
    /// The usual length that the points miss of a side which is in full view, near by and for each metre of
    /// range.
    double nearGap = 0.2, gapPerMetre = 0.004;
    /// The chance that a side seen broadside is partly hidden, and how things of one class vary, as a share
    /// of their usual size.
    double hiddenChance = 0.6, variety = 0.07;
    /// The share of the height that is missing which lies below the ground as it was fitted, 40 m away. Where
    /// rings are sparse, that rides on the object's lowest one.
    double missingBelow = 0.4;
    /// A face is seen if the points within the first share of the box span the second share of that face.
    double faceDepth = 0.1, faceSpan = 0.3;
    /// The seconds over which centres are smoothed.
    double smoothing = 0.2;
    /// An object whose lowest point is higher than this does not stand on the ground that was found.
    double mostClearance = 0.9;
    /// Moving less than this in all, it is parked.
    double leastTravel = 0.5;
};
constexpr Tuning tuning;

using Scores = std::array<double, headings>;

Vec3 turned(const Vec3& point, double cosine, double sine) {
    return {point.x * cosine + point.y * sine, point.y * cosine - point.x * sine, point.z};
}

/// In the frame that has that heading.
Box extentOf(std::span<const Vec3> points, double heading) {
    const double cosine = std::cos(heading), sine = std::sin(heading);
    Box extent;
    for (const Vec3& point : points) extent.extend(turned(point, cosine, sine));
    return extent;
}

Scores scoreHeadings(std::span<const Vec3> all) {
    constexpr std::size_t mostPoints = 150;
    std::vector<Vec3> points, seen;
    for (std::size_t place = 0; place < all.size(); place += all.size() / mostPoints + 1)
        points.push_back(all[place] - all[0]);
    seen.resize(points.size());
    Scores scores{}, areas{};
    for (int heading = 0; heading < headings; ++heading) {
        const double cosine = std::cos(heading * headingStep), sine = std::sin(heading * headingStep);
        std::ranges::transform(points, seen.begin(),
                               [&](const Vec3& point) { return turned(point, cosine, sine); });
        const Box extent = boundsOf(seen);
        for (const Vec3& at : seen) {
            const double off = std::min({at.x - extent.min.x, extent.max.x - at.x, at.y - extent.min.y,
                                         extent.max.y - at.y}) /
                               tuning.sideWidth;
            scores[heading] += 1 / (1 + off * off);
        }
        areas[heading] = extent.size().x * extent.size().y + tuning.sideWidth;
    }
    const double tightest = std::ranges::min(areas), count = static_cast<double>(points.size());
    // Neighbouring points err together, so evidence grows more slowly than their number.
    for (int heading = 0; heading < headings; ++heading)
        scores[heading] = 4 * std::sqrt(count) *
                          (scores[heading] / count - tuning.tightness * std::log(areas[heading] / tightest));
    return scores;
}

/// Viterbi's best path, unwrapped so that it has no jump of a quarter turn.
std::vector<double> followHeading(std::span<const TrackSighting> sightings) {
    constexpr int reach = headings / 3;
    std::vector<std::array<std::int8_t, headings>> turns(sightings.size());
    Scores best = scoreHeadings(sightings[0].points);
    for (std::size_t place = 1; place < sightings.size(); ++place) {
        const double usual = std::max(
            0.5, tuning.turnRate * (sightings[place].time - sightings[place - 1].time) / headingStep);
        Scores next = scoreHeadings(sightings[place].points);
        for (int heading = 0; heading < headings; ++heading) {
            double most = -infinity;
            for (int turn = -reach; turn <= reach; ++turn) {
                // It grows only linearly with a large turn, as vehicles do turn corners.
                const double score = best[(heading - turn + headings) % headings] -
                                     (std::sqrt(1 + turn * turn / (usual * usual)) - 1);
                if (score > most)
                    std::tie(most, turns[place][heading]) = std::pair(score, static_cast<std::int8_t>(turn));
            }
            next[heading] += most;
        }
        best = next;
    }
    std::vector<double> path(sightings.size());
    auto heading = static_cast<int>(std::ranges::max_element(best) - best.begin());
    for (std::size_t place = sightings.size(); place-- > 0;) {
        path[place] = heading * headingStep;
        heading -= turns[place][(heading % headings + headings) % headings];
    }
    return path;
}

/// A line through each value's neighbours in time, each weighted by its certainty.
std::vector<double> smoothed(std::span<const TrackSighting> sightings, std::span<const double> values,
                             std::span<const double> weights) {
    std::vector<double> result(values.size());
    std::size_t first = 0;
    for (std::size_t place = 0; place < values.size(); ++place) {
        const auto since = [&](std::size_t other) {
            return (sightings[other].time - sightings[place].time) / tuning.smoothing;
        };
        while (since(first) < -3) ++first;
        double sum = 0, times = 0, squares = 0, offsets = 0, products = 0;
        for (std::size_t other = first; other < values.size() && since(other) <= 3; ++other) {
            const double t = since(other), weight = weights[other] * std::exp(-t * t / 2),
                         offset = values[other] - values[place];
            sum += weight;
            times += weight * t;
            squares += weight * t * t;
            offsets += weight * offset;
            products += weight * t * offset;
        }
        const double spread = sum * squares - times * times;
        result[place] =
            values[place] +
            (spread > 1e-9 * sum * sum ? (squares * offsets - times * products) / spread : offsets / sum);
    }
    return result;
}

/// Near the largest, so that one wrong label does not stretch the whole track.
Vec3 mostSeen(const std::vector<Box>& extents) {
    Vec3 most;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> sides;
        sides.reserve(extents.size());
        for (const Box& extent : extents) sides.push_back(extent.size()[axis]);
        std::ranges::sort(sides);
        most[axis] = sides[sides.size() - 1 - sides.size() / 12];
    }
    return most;
}

double floorOf(const TrackSighting& sighting, double lowest, const TrackHints& hints) {
    const bool stands = lowest - sighting.ground <= tuning.mostClearance;
    return stands ? std::min(lowest, sighting.ground)
                  : lowest - (hints.usualSize ? tuning.mostClearance / 2 : 0);
}

/// From the floor up.
std::vector<Box> extentsOf(std::span<const TrackSighting> sightings, std::span<const double> headingsOf,
                           const TrackHints& hints) {
    std::vector<Box> extents;
    for (std::size_t place = 0; place < sightings.size(); ++place) {
        Box& extent = extents.emplace_back(extentOf(sightings[place].points, headingsOf[place]));
        extent.min.z = floorOf(sightings[place], extent.min.z, hints);
    }
    return extents;
}

/// The quarter turns that bring the heading to the front: along the motion if there is any, and else along
/// the shape.
int quartersToFront(std::span<const TrackSighting> sightings, std::span<const double> path, const Vec3& seen,
                    const TrackHints& hints) {
    Vec3 travel;
    for (std::size_t place = 1; place < sightings.size(); ++place) {
        const Vec3 step =
            boundsOf(sightings[place].points).centre() - boundsOf(sightings[place - 1].points).centre();
        travel = travel + turned(step, std::cos(path[place]), std::sin(path[place]));
    }
    const double longer = std::max(seen.x, seen.y);
    const std::optional<Vec3> size = hints.size ? hints.size : hints.usualSize;
    const bool onlyAnEndSeen = size && size->x > 1.5 * size->y && longer < 1.25 * size->y;
    bool across = (seen.y > seen.x) != (onlyAnEndSeen && longer > 0.6 * size->y);
    // A view that changes shifts the middle of the points by up to half the object.
    const bool moves = std::hypot(travel.x, travel.y) > std::max(longer, 2 * tuning.leastTravel);
    if (moves && (onlyAnEndSeen || (hints.posed && longer < 1.5 * std::min(seen.x, seen.y))))
        across = std::abs(travel.y) > std::abs(travel.x);
    const bool backwards = moves && hints.posed ? (across ? travel.y : travel.x) < 0
                                                : std::cos(path[0] + (across ? pi / 2 : 0)) < 0;
    return (across ? 1 : 0) + (backwards ? 2 : 0);
}

/// The mean of what a side may measure, given that its points span `seen`. They usually miss `gap` of it,
/// or with the chance `hidden` any part.
double likelySide(double seen, double gap, double hidden, double usual) {
    constexpr int steps = 100;
    const double spread = tuning.variety * usual;
    double sum = 0, weights = 0;
    for (int step = 0; step < steps; ++step) {
        const double missing = (step + 0.5) * usual / steps, unusual = (seen + missing - usual) / spread;
        // The tails are heavy, as a class such as car also holds vans.
        const double weight = std::pow(1 + unusual * unusual / 4, -2.5) *
                              ((1 - hidden) * std::exp(-missing / gap) / gap + hidden / usual);
        sum += weight * (seen + missing);
        weights += weight;
    }
    return sum / weights;
}

double rangeOf(const TrackSighting& sighting) {
    return sighting.sensor ? (sighting.points[0] - *sighting.sensor).norm() : 0;
}

/// From 0, for a sensor that looks along that axis of the object, to 1 for one that sees it broadside.
double broadsideOf(const TrackSighting& sighting, double heading, int axis) {
    if (!sighting.sensor) return 1;
    const Vec3 sight = turned(sighting.points[0] - *sighting.sensor, std::cos(heading), std::sin(heading));
    return 1 - sight[axis] * sight[axis] / std::max(sight.dot(sight), 1e-9);
}

Vec3 sizeFor(std::span<const TrackSighting> sightings, std::span<const double> path, const Vec3& seen,
             const TrackHints& hints) {
    if (hints.size) return *hints.size;
    if (!hints.usualSize) {
        const double margin = std::max(1e-4, 0.02 * std::max({seen.x, seen.y, seen.z}));
        return seen + Vec3{1, 1, 0.5} * std::min(margin, 2 * tuning.margin);
    }
    const double gap =
        tuning.nearGap + tuning.gapPerMetre * rangeOf(*std::ranges::min_element(sightings, {}, rangeOf));
    Vec3 size;
    for (int axis = 0; axis < 3; ++axis) {
        double broadside = 0;
        for (std::size_t place = 0; place < sightings.size(); ++place)
            broadside = std::max(broadside, broadsideOf(sightings[place], path[place], axis));
        size[axis] = likelySide(seen[axis], gap, 1 - (1 - tuning.hiddenChance) * broadside * broadside,
                                (*hints.usualSize)[axis]);
    }
    return size;
}

/// Whether the points show the face of their extent that is nearest the sensor. If not, something hides it.
bool showsFace(const TrackSighting& sighting, double heading, const Box& extent, const Vec3& size, int axis,
               bool high) {
    const double cosine = std::cos(heading), sine = std::sin(heading);
    const double face = (high ? extent.max : extent.min)[axis];
    Box onFace;
    for (const Vec3& point : sighting.points) {
        const Vec3 at = turned(point, cosine, sine);
        if (std::abs(at[axis] - face) < tuning.faceDepth * size[axis]) onFace.extend(at);
    }
    return onFace.size()[1 - axis] > tuning.faceSpan * size[1 - axis];
}

/// In the extent's frame, with how far it may be off.
std::pair<Vec3, double> centreOf(const TrackSighting& sighting, double heading, const Box& extent,
                                 const Vec3& size) {
    Vec3 centre = extent.centre();
    double doubt = 0.05;
    for (int axis = 0; axis < 2; ++axis) {
        const double slack = std::max(0.0, (size[axis] - extent.size()[axis]) / 2 - tuning.margin);
        const double sensor =
            turned(sighting.sensor.value_or(Vec3()), std::cos(heading), std::sin(heading))[axis];
        const int away = !sighting.sensor            ? 0
                         : sensor < extent.min[axis] ? 1
                         : sensor > extent.max[axis] ? -1
                                                     : 0;
        if (away != 0 && (broadsideOf(sighting, heading, axis) < 0.25 ||
                          showsFace(sighting, heading, extent, size, axis, away < 0)))
            centre[axis] += away * slack;
        doubt += slack * 0.3;
    }
    const double missing = size.z - extent.size().z;
    const double below =
        missing > 0 ? missing * std::min(0.7, tuning.missingBelow * rangeOf(sighting) / 40) : missing / 2;
    centre.z = extent.min.z - below + size.z / 2;
    return {centre, doubt};
}

std::vector<Cuboid> fitMoving(std::span<const TrackSighting> sightings, const TrackHints& hints) {
    std::vector<double> weights, path = followHeading(sightings);
    for (const TrackSighting& sighting : sightings)
        weights.push_back(static_cast<double>(std::min<std::size_t>(sighting.points.size(), 200)));
    path = smoothed(sightings, path, weights);
    const int quarters = quartersToFront(sightings, path, mostSeen(extentsOf(sightings, path, hints)), hints);
    for (double& heading : path) heading += quarters * pi / 2;
    const std::vector<Box> extents = extentsOf(sightings, path, hints);
    const Vec3 size = sizeFor(sightings, path, mostSeen(extents), hints);

    std::array<std::vector<double>, 3> centres;
    for (std::size_t place = 0; place < sightings.size(); ++place) {
        const double cosine = std::cos(path[place]), sine = std::sin(path[place]);
        const auto [centre, doubt] = centreOf(sightings[place], path[place], extents[place], size);
        for (int axis = 0; axis < 3; ++axis) centres[axis].push_back(turned(centre, cosine, -sine)[axis]);
        weights[place] = 1 / (doubt * doubt);
    }
    for (std::vector<double>& values : centres) values = smoothed(sightings, values, weights);

    std::vector<Cuboid> boxes;
    for (std::size_t place = 0; place < sightings.size(); ++place) {
        const double cosine = std::cos(path[place]), sine = std::sin(path[place]);
        Vec3 centre = turned({centres[0][place], centres[1][place], centres[2][place]}, cosine, sine);
        // Smoothing must not leave points outside.
        const Box points = extentOf(sightings[place].points, path[place]);
        for (int axis = 0; axis < 3; ++axis) {
            const double slack = std::max(0.0, (size[axis] - points.size()[axis]) / 2),
                         middle = points.centre()[axis];
            centre[axis] = std::clamp(centre[axis], middle - slack, middle + slack);
        }
        boxes.push_back(
            Cuboid::of(turned(centre, cosine, -sine), size, {std::remainder(path[place], 2 * pi)}));
    }
    return boxes;
}

/// All sightings as one, if together they are hardly larger than the box that each has.
std::optional<TrackSighting> asParked(std::span<const TrackSighting> sightings, const Cuboid& box) {
    TrackSighting all;
    std::vector<double> grounds;
    Box sensors;
    for (const TrackSighting& sighting : sightings) {
        all.points.insert(all.points.end(), sighting.points.begin(), sighting.points.end());
        grounds.push_back(sighting.ground);
        if (sighting.sensor) sensors.extend(*sighting.sensor);
    }
    const Vec3 together = extentOf(all.points, box.attitude().yaw).size();
    const double allowed = std::min(tuning.leastTravel, 0.25 * box.size.x);
    if (together.x > box.size.x + allowed || together.y > box.size.y + allowed) return std::nullopt;
    std::ranges::sort(grounds);
    all.ground = grounds[grounds.size() / 2];
    if (!sensors.empty()) all.sensor = sensors.centre();
    return all;
}

}  // namespace

std::optional<Vec3> usualSizeOf(const std::string& className) {
    // Riders before what they ride, whose name they contain.
    constexpr std::pair<std::string_view, Vec3> sizes[] = {
        {"motorcyclist", {2.1, 0.8, 1.6}}, {"bicyclist", {1.8, 0.65, 1.75}},
        {"cyclist", {1.8, 0.65, 1.75}},    {"motorcycle", {2.1, 0.8, 1.3}},
        {"bicycle", {1.7, 0.6, 1.15}},     {"pedestrian", {0.7, 0.65, 1.7}},
        {"person", {0.7, 0.65, 1.7}},      {"bus", {11, 2.8, 3.3}},
        {"truck", {7, 2.5, 2.8}},          {"van", {5.1, 2, 2.1}},
        {"car", {4.6, 1.9, 1.62}}};
    std::string words = ' ' + lowerCase(className) + ' ';
    std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    for (const auto& [word, size] : sizes) {
        if (words.find(' ' + std::string(word) + ' ') != std::string::npos) return size;
    }
    return std::nullopt;
}

std::vector<Cuboid> fitTrack(std::span<const TrackSighting> sightings, const TrackHints& hints) {
    if (sightings.empty()) return {};
    std::vector<Cuboid> boxes = fitMoving(sightings, hints);
    const auto parked = hints.posed && sightings.size() > 1 ? asParked(sightings, boxes[0]) : std::nullopt;
    if (parked) std::ranges::fill(boxes, fitMoving({&*parked, 1}, hints).front());
    return boxes;
}

}  // namespace stipple

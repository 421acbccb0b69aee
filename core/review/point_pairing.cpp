#include "core/review/point_pairing.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace stipple {
namespace {

double largestOf(const Vec3& v) {
    return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

/// Formats write a missing return as NaN or as zeros.
bool isMissing(const Vec3& position) {
    return !isPoint(position, true);
}

/// How far a coordinate of two copies of one point may differ.
class Tolerance {
public:
    Tolerance(const LabelledScan& ours, const LabelledScan& theirs)
        : ours_(ours.source.precision(ours.scan)),
          theirs_(theirs.source.precision(theirs.scan)),
          turned_(ours.pose != Pose() || theirs.pose != Pose()) {}

    double at(const Vec3& position) const {
        constexpr double roundOff = 1e-12;
        const double stored =
            std::max({ours_.at(position), theirs_.at(position), roundOff * (1 + largestOf(position))});
        return turned_ ? 2 * stored : stored;
    }

private:
    Precision ours_, theirs_;
    bool turned_;
};

struct Placed {
    Vec3 position;
    float intensity = 0;
    std::uint32_t index = 0;

    auto key() const { return std::tie(position.x, position.y, position.z, intensity); }
};

/// By position, then intensity. Missing returns lie at infinity, in the order of their records.
std::vector<Placed> sortedPointsOf(const LabelledScan& points) {
    std::vector<Placed> all;
    all.reserve(points.source.info().scans[points.scan].records);
    points.source.read(points.scan, [&](std::span<const Record> records) {
        for (const Record& record : records) {
            const float intensity = std::isnan(record.intensity) ? 0 : record.intensity;
            all.push_back(isMissing(record.position)
                              ? Placed{{infinity, 0, 0}, 0, record.index}
                              : Placed{points.pose * record.position, intensity, record.index});
        }
    });
    std::ranges::stable_sort(all, [](const Placed& a, const Placed& b) { return a.key() < b.key(); });
    return all;
}

/// Pairs the records that are equal, and leaves the others in the two lists.
void pairEqual(std::vector<Placed>& ours, std::vector<Placed>& theirs, std::span<const Label> labels,
               Reordering& result) {
    std::vector<Placed> ourRest, theirRest;
    auto their = theirs.begin();
    for (const Placed& our : ours) {
        for (; their != theirs.end() && their->key() < our.key(); ++their) theirRest.push_back(*their);
        if (their == theirs.end() || their->key() != our.key()) {
            ourRest.push_back(our);
            continue;
        }
        const bool twin = their != theirs.begin() && their[-1].key() == their->key() && our.position.finite();
        if (twin && labels[their[-1].index] != labels[their->index]) ++result.doubtful;
        result.theirIndex[our.index] = their++->index;
    }
    theirRest.insert(theirRest.end(), their, theirs.end());
    ours = std::move(ourRest);
    theirs = std::move(theirRest);
}

/// Gives each of ours the nearest of theirs that is still free. False if one has none within the tolerance.
bool pairNearest(std::span<const Placed> ours, std::vector<Placed>& theirs, const Tolerance& tolerance,
                 std::span<const Label> labels, Reordering& result, const Progress& progress) {
    if (ours.empty()) return true;
    if (!ours.back().position.finite() || !theirs.back().position.finite()) return false;
    // By most points, so that a stray one far away does not put all the rest in one cell.
    std::vector<float> reaches(ours.size());
    std::ranges::transform(ours, reaches.begin(),
                           [&](const Placed& our) { return tolerance.at(our.position); });
    const auto usual = reaches.begin() + std::ssize(reaches) * 9 / 10;
    std::ranges::nth_element(reaches, usual);
    const double side = 8.0 * *usual;
    const auto cellOf = [side](const Vec3& p) {
        return std::tuple(std::floor(p.x / side), std::floor(p.y / side), std::floor(p.z / side));
    };
    const auto cellOfPoint = [&](const Placed& point) { return cellOf(point.position); };
    std::ranges::stable_sort(theirs, {}, cellOfPoint);
    std::vector<bool> taken(theirs.size());
    // Piles of points at one place would take a time that grows with their square.
    auto comparisonsLeft = static_cast<std::int64_t>(200 * ours.size() + 20'000'000);
    std::vector<std::tuple<double, double, double>> cells;
    for (const Placed& our : ours) {
        progress.throwIfCancelled();
        const Box near = grown({our.position, our.position}, std::min(tolerance.at(our.position), side / 2));
        cells.clear();
        for (int corner = 0; corner < 8; ++corner) {
            if (std::ranges::count(cells, cellOf(near.corner(corner))) == 0)
                cells.push_back(cellOf(near.corner(corner)));
        }
        const Placed* best = nullptr;
        std::optional<Label> seen;
        bool mixed = false;
        const auto cost = [&](const Placed& their) {
            return std::pair((their.position - our.position).norm(),
                             std::abs(their.intensity - our.intensity));
        };
        for (const auto& cell : cells) {
            for (const Placed& their : std::ranges::equal_range(theirs, cell, {}, cellOfPoint)) {
                if (--comparisonsLeft < 0) return false;
                if (!near.contains(their.position)) continue;
                mixed |= std::exchange(seen, labels[their.index]).value_or(labels[their.index]) !=
                         labels[their.index];
                if (!taken[&their - theirs.data()] && (best == nullptr || cost(their) < cost(*best)))
                    best = &their;
            }
        }
        if (best == nullptr) return false;
        taken[best - theirs.data()] = true;
        result.theirIndex[our.index] = best->index;
        result.doubtful += mixed ? 1 : 0;
    }
    return true;
}

}  // namespace

bool sameInOrder(const LabelledScan& ours, const LabelledScan& theirs, const Progress& progress) {
    constexpr std::uint32_t atOnce = 4'000'000;
    struct Differs : std::exception {};
    const Tolerance tolerance(ours, theirs);
    const std::uint32_t records = ours.source.info().scans[ours.scan].records;
    std::vector<Vec3> held;
    std::uint32_t firstHeld = 0;
    const auto ourPosition = [&](std::uint32_t index) {
        if (index - firstHeld >= held.size()) {
            firstHeld = index;
            held.clear();
            ours.source.readPart(ours.scan, index, std::min(atOnce, records - index),
                                 [&](std::span<const Record> part) {
                                     for (const Record& record : part) held.push_back(record.position);
                                 });
        }
        return held.at(index - firstHeld);
    };
    try {
        theirs.source.read(theirs.scan, [&](std::span<const Record> part) {
            progress.throwIfCancelled();
            for (const Record& their : part) {
                const Vec3 our = ourPosition(their.index);
                if (isMissing(our) && isMissing(their.position)) continue;
                const Vec3 here = ours.pose * our, apart = here - theirs.pose * their.position;
                if (!apart.finite() || largestOf(apart) > tolerance.at(here)) throw Differs();
            }
        });
    } catch (const Differs&) {
        return false;
    }
    return true;
}

ScanExtent::ScanExtent(const LabelledScan& points) {
    points.source.read(points.scan, [&](std::span<const Record> records) {
        for (const Record& record : records) {
            if (!isMissing(record.position)) bounds.extend(points.pose * record.position);
        }
    });
    if (bounds.empty()) return;
    const Tolerance tolerance(points, points);
    precision = std::max(tolerance.at(bounds.min), tolerance.at(bounds.max));
}

bool ScanExtent::matches(const ScanExtent& other) const {
    if (bounds.empty() || other.bounds.empty()) return bounds.empty() == other.bounds.empty();
    return std::max(largestOf(bounds.min - other.bounds.min), largestOf(bounds.max - other.bounds.max)) <=
           std::max(precision, other.precision);
}

std::optional<Reordering> pairByPosition(const LabelledScan& ours, const LabelledScan& theirs,
                                         std::span<const Label> theirLabels, const Progress& progress) {
    std::vector<Placed> ourPoints = sortedPointsOf(ours), theirPoints = sortedPointsOf(theirs);
    Reordering result{std::vector<std::uint32_t>(ourPoints.size())};
    pairEqual(ourPoints, theirPoints, theirLabels, result);
    if (!pairNearest(ourPoints, theirPoints, Tolerance(ours, theirs), theirLabels, result, progress))
        return std::nullopt;
    return result;
}

}  // namespace stipple

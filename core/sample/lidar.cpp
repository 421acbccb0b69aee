#include "core/sample/lidar.h"

#include <bit>
#include <numbers>

#include "core/sample/street.h"

namespace stipple {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr double topElevation = 4.0 / 360 * turn;
constexpr double bottomElevation = -24.0 / 360 * turn;
constexpr double maxRange = 80;
constexpr double rangeNoise = 0.012;

/// The stretch of a ray that lies inside a shape.
struct Span {
    double enter = 0, leave = infinity;

    void clipToSlab(double origin, double direction) {
        const double inverse = 1 / direction, a = (-1 - origin) * inverse, b = (1 - origin) * inverse;
        enter = std::max(enter, std::min(a, b));
        leave = std::min(leave, std::max(a, b));
    }
    void clipToSphere(const Vec3& origin, const Vec3& direction) {
        const double a = direction.dot(direction), b = origin.dot(direction);
        const double discriminant = b * b - a * (origin.dot(origin) - 1);
        if (discriminant < 0) {
            leave = -1;
            return;
        }
        enter = std::max(enter, (-b - std::sqrt(discriminant)) / a);
        leave = std::min(leave, (-b + std::sqrt(discriminant)) / a);
    }
};

/// For a ray in the frame where the shape reaches from -1 to 1.
Span crossUnitShape(Solid::Shape shape, const Vec3& origin, const Vec3& direction) {
    Span span;
    if (shape == Solid::Shape::Ellipsoid) {
        span.clipToSphere(origin, direction);
        return span;
    }
    if (shape == Solid::Shape::Cylinder) {
        span.clipToSphere({origin.x, origin.y, 0}, {direction.x, direction.y, 0});
    } else {
        span.clipToSlab(origin.x, direction.x);
        span.clipToSlab(origin.y, direction.y);
    }
    span.clipToSlab(origin.z, direction.z);
    return span;
}

/// For a point on a facade, in the frame of the unit shape.
bool isWindow(const Vec3& unit, const Vec3& halfSize) {
    const int axis = std::abs(unit.x) > std::abs(unit.y) ? 1 : 0;
    const double along = std::abs(unit[axis]) * halfSize[axis], up = (unit.z + 1) * halfSize.z;
    return along < halfSize[axis] - 1 && std::abs(along - 2.6 * std::floor(along / 2.6) - 1.3) < 0.6 &&
           std::abs(up - 3 * std::floor(up / 3) - 2.35) < 0.6;
}

/// A curve near the sensor, from a table, since rays ask for it far more often than a sine is worth.
class Curve {
public:
    Curve(double (*curve)(double), double centre) : start_(std::floor(centre) - size / 2.0) {
        for (int i = 0; i < size; ++i) values_[i] = curve(start_ + i);
    }

    /// The value and the slope.
    std::pair<double, double> at(double x) const {
        const int i = static_cast<int>(std::clamp(x - start_, 0.0, size - 2.0));
        const double slope = values_[i + 1] - values_[i];
        return {values_[i] + slope * (x - start_ - i), slope};
    }

private:
    static constexpr int size = 200;
    double start_;
    std::array<double, size> values_;
};

/// A range image that the ground and then each solid is drawn into.
class Scanner {
public:
    Scanner(double time, int beams, int columns)
        : pose_(sensorPose(time)),
          beams_(beams),
          columns_(columns),
          dice_(std::bit_cast<std::uint64_t>(time) >> 20),
          centreLine_(centreLineY, pose_.origin().x),
          road_(roadHeight, pose_.origin().x),
          hits_(static_cast<std::size_t>(beams) * columns) {
        for (int beam = 0; beam < beams; ++beam) {
            const double elevation = topElevation + (bottomElevation - topElevation) * beam / (beams - 1);
            elevations_.emplace_back(std::cos(elevation), std::sin(elevation));
        }
        for (int column = 0; column < columns; ++column) {
            azimuths_.emplace_back(std::cos(turn * column / columns), std::sin(turn * column / columns));
        }
        for (int beam = 0; beam < beams; ++beam) {
            for (int column = 0; column < columns; ++column)
                hit(beam, column) = groundHit(toWorld(ray(beam, column)));
        }
        for (const Solid& solid : solidsNear(pose_.origin().x, maxRange, time)) draw(solid);
    }

    Sweep sweep() {
        Sweep sweep;
        sweep.points.reserve(hits_.size());
        sweep.labels.reserve(hits_.size());
        for (int beam = 0; beam < beams_; ++beam) {
            for (int column = 0; column < columns_; ++column) {
                const auto& [range, surface] = hit(beam, column);
                const double noise = dice_.between(-1, 1);
                // The weakest echoes are lost.
                if (range >= maxRange || noise < -0.94) continue;
                const Vec3 point = ray(beam, column) * (range + dice_.between(-rangeNoise, rangeNoise));
                const double remission = std::min(0.99, surface.remission * (1 + 0.15 * noise));
                sweep.points.push_back({static_cast<float>(point.x), static_cast<float>(point.y),
                                        static_cast<float>(point.z), static_cast<float>(remission)});
                sweep.labels.push_back(surface.label);
            }
        }
        return sweep;
    }

private:
    struct Hit {
        double range = maxRange;
        Material surface;
    };

    Hit& hit(int beam, int column) { return hits_[beam * columns_ + column]; }

    Vec3 ray(int beam, int column) const {
        const auto [level, rise] = elevations_[beam];
        return {level * azimuths_[column].first, level * azimuths_[column].second, rise};
    }

    Vec3 toWorld(const Vec3& v) const {
        const auto& m = pose_.rows;
        return {m[0] * v.x + m[1] * v.y + m[2] * v.z, m[4] * v.x + m[5] * v.y + m[6] * v.z,
                m[8] * v.x + m[9] * v.y + m[10] * v.z};
    }

    Vec3 toSensor(const Vec3& v) const {
        return {toWorld({1, 0, 0}).dot(v), toWorld({0, 1, 0}).dot(v), toWorld({0, 0, 1}).dot(v)};
    }

    Hit groundHit(const Vec3& direction) const {
        const Vec3 origin = pose_.origin();
        double range = 0, descent = 0;
        // Newton's method, which the gentle slope lets settle in three steps.
        for (int step = 0; step < 3; ++step) {
            const auto [height, slope] = road_.at(origin.x + range * direction.x);
            descent = slope * direction.x - direction.z;
            if (descent < 0.015) return {};
            range += (origin.z + range * direction.z - height) / descent;
        }
        const auto offsetAt = [&](double t) {
            return origin.y + t * direction.y - centreLine_.at(origin.x + t * direction.x).first;
        };
        double offset = offsetAt(range);
        if (std::abs(offset) > kerbOffset) {
            const double raisedRange = range - kerbHeight / descent, raisedOffset = offsetAt(raisedRange);
            const double kerb = std::copysign(kerbOffset, offset);
            const bool onKerbFace = std::abs(raisedOffset) < kerbOffset;
            range = onKerbFace
                        ? std::lerp(raisedRange, range, (kerb - raisedOffset) / (offset - raisedOffset))
                        : raisedRange;
            offset = onKerbFace ? kerb : raisedOffset;
        }
        return {std::min(range, maxRange), groundSurface(origin.x + range * direction.x, offset)};
    }

    /// The first and last beam and column that can meet a solid. Columns may lie outside one turn.
    std::array<int, 4> outline(const Solid& solid) const {
        const Vec3 centre = toSensor(solid.centre - pose_.origin());
        const double bearing = std::atan2(centre.y, centre.x), c = std::cos(solid.yaw),
                     s = std::sin(solid.yaw);
        Box seen;  // x is the azimuth from `bearing`, y the distance and z the height.
        for (int number = 0; number < 8; ++number) {
            const Vec3 local = Box{solid.halfSize * -1, solid.halfSize}.corner(number);
            const Vec3 p = centre + toSensor({c * local.x - s * local.y, s * local.x + c * local.y, local.z});
            seen.extend(
                Vec3{std::remainder(std::atan2(p.y, p.x) - bearing, turn), std::hypot(p.x, p.y), p.z});
        }
        const double nearest = std::max(0.1, std::hypot(centre.x, centre.y) - solid.halfSize.norm());
        const auto beamAt = [&](double height, double distance) {
            return (std::atan2(height, distance) - topElevation) / (bottomElevation - topElevation) *
                   (beams_ - 1);
        };
        return {std::max(0, static_cast<int>(beamAt(seen.max.z, seen.max.z > 0 ? nearest : seen.max.y))),
                std::min(beams_ - 1,
                         static_cast<int>(beamAt(seen.min.z, seen.min.z < 0 ? nearest : seen.max.y) + 1)),
                static_cast<int>(std::ceil((bearing + seen.min.x) / turn * columns_)),
                static_cast<int>(std::floor((bearing + seen.max.x) / turn * columns_))};
    }

    void draw(const Solid& solid) {
        const double c = std::cos(solid.yaw), s = std::sin(solid.yaw);
        const Vec3 scale{1 / solid.halfSize.x, 1 / solid.halfSize.y, 1 / solid.halfSize.z};
        const auto toUnit = [&](const Vec3& v) {
            return Vec3{(c * v.x + s * v.y) * scale.x, (c * v.y - s * v.x) * scale.y, v.z * scale.z};
        };
        const Vec3 origin = toUnit(pose_.origin() - solid.centre);
        const auto [firstBeam, lastBeam, firstColumn, lastColumn] = outline(solid);
        for (int beam = firstBeam; beam <= lastBeam; ++beam) {
            for (int step = firstColumn; step <= lastColumn; ++step) {
                const int column = step < 0 ? step + columns_ : step;
                const Vec3 direction = toUnit(toWorld(ray(beam, column)));
                const Span span = crossUnitShape(solid.shape, origin, direction);
                Hit& nearest = hit(beam, column);
                if (span.enter > std::min(span.leave, nearest.range)) continue;
                Hit found{span.enter, solid.surface};
                if (solid.finish == Solid::Finish::Foliage) {
                    found.range += dice_.between(0, 1.2) * dice_.between(0, 1.2);
                    if (found.range > span.leave) continue;
                } else if (solid.finish == Solid::Finish::Facade &&
                           isWindow(origin + direction * span.enter, solid.halfSize)) {
                    found = {span.enter + 0.3, {solid.surface.label, 0.05f}};
                }
                if (found.range < nearest.range) nearest = found;
            }
        }
    }

    Pose pose_;
    int beams_;
    int columns_;
    Dice dice_;
    Curve centreLine_;
    Curve road_;
    /// The cosine and sine of each angle.
    std::vector<std::pair<double, double>> elevations_;
    std::vector<std::pair<double, double>> azimuths_;
    std::vector<Hit> hits_;
};

}  // namespace

Sweep simulateSweep(double time, int beams, int columns) {
    return Scanner(time, beams, columns).sweep();
}

}  // namespace stipple

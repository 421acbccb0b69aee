#include "core/sample/street.h"

#include <numbers>

namespace stipple {
namespace {

using Shape = Solid::Shape;
using Finish = Solid::Finish;

enum Class : ClassId {
    Car = 10,
    Person = 30,
    Road = 40,
    Parking = 44,
    Sidewalk = 48,
    Building = 50,
    Fence = 51,
    LaneMarking = 60,
    Vegetation = 70,
    Trunk = 71,
    Terrain = 72,
    Pole = 80,
    TrafficSign = 81,
    MovingCar = 252,
    MovingPerson = 254,
};

constexpr double laneCentre = 1.8;
constexpr double laneEdge = 3.6;
constexpr double sidewalkEdge = 9;
constexpr double lotLength = 18;
constexpr double drivingSpeed = 9;
constexpr double sensorHeight = 1.73;
constexpr double crossingSpacing = 7 * lotLength;

double slopeOf(double (*curve)(double), double x) {
    return curve(x + 0.5) - curve(x - 0.5);
}

double positiveRemainder(double value, double period) {
    return value - period * std::floor(value / period);
}

/// Numbers objects from 1, for places a little before the start too.
InstanceId instanceNumber(std::int64_t number) {
    return static_cast<InstanceId>(1 + (number % 60000 + 60000) % 60000);
}

/// Builds one thing from parts given in its own frame: x forwards and z up from the ground.
class Prop {
public:
    Prop(std::vector<Solid>& solids, double x, double offset, double turn = 0)
        : solids_(solids),
          base_{x, centreLineY(x) + offset, roadHeight(x) + (std::abs(offset) > kerbOffset ? kerbHeight : 0)},
          yaw_(std::atan(slopeOf(centreLineY, x)) + turn) {}

    void add(Shape shape, Vec3 centre, Vec3 size, Material surface, Finish finish = Finish::Smooth) const {
        const double c = std::cos(yaw_), s = std::sin(yaw_);
        const Vec3 turned{c * centre.x - s * centre.y, s * centre.x + c * centre.y, centre.z};
        solids_.push_back({shape, base_ + turned, size * 0.5, yaw_, surface, finish});
    }

private:
    std::vector<Solid>& solids_;
    Vec3 base_;
    double yaw_;
};

void addCar(const Prop& prop, Label label, Dice& dice) {
    const double length = dice.between(3.9, 4.7), width = dice.between(1.7, 1.85),
                 roof = dice.between(1.4, 1.62);
    const Material paint{label, static_cast<float>(dice.between(0.15, 0.6))};
    prop.add(Shape::Box, {0, 0, 0.54}, {length - 0.3, width, 0.6}, paint);
    prop.add(Shape::Ellipsoid, {0, 0, 0.66}, {length + 0.1, width + 0.1, 0.8}, paint);
    prop.add(Shape::Ellipsoid, {-0.25, 0, 0.9}, {0.72 * length, width - 0.05, 2 * (roof - 0.9)},
             {label, 0.06f});
    prop.add(Shape::Box, {-0.35, 0, (roof + 0.72) / 2}, {0.36 * length, width - 0.45, roof - 0.82}, paint);
    for (const double end : {-1, 1}) {
        prop.add(Shape::Box, {end * (length / 2 - 0.02), 0, 0.55}, {0.1, 0.52, 0.13}, {label, 0.95f});
        for (const double side : {-1, 1}) {
            prop.add(Shape::Ellipsoid, {end * 0.31 * length, side * (width / 2 - 0.06), 0.32},
                     {0.66, 0.3, 0.66}, {label, 0.04f});
        }
    }
}

/// `stride` runs from -1 to 1 as the person walks.
void addPerson(const Prop& prop, Label label, double stride, Dice& dice) {
    const double height = dice.between(1.6, 1.9);
    const Material clothes{label, static_cast<float>(dice.between(0.15, 0.45))};
    prop.add(Shape::Ellipsoid, {0, 0, height - 0.12}, {0.2, 0.18, 0.25}, {label, 0.35f});
    prop.add(Shape::Ellipsoid, {0, 0, 0.66 * height}, {0.3, 0.44, 0.44 * height}, clothes);
    for (const double side : {-1, 1}) {
        prop.add(Shape::Cylinder, {0.16 * side * stride, 0.1 * side, 0.27 * height},
                 {0.16, 0.16, 0.54 * height}, clothes);
        prop.add(Shape::Cylinder, {-0.12 * side * stride, 0.25 * side, 0.63 * height},
                 {0.1, 0.1, 0.34 * height}, clothes);
    }
}

void addTree(const Prop& prop, Dice& dice) {
    const double fork = dice.between(1.9, 2.4), crown = dice.between(2.4, 3.4),
                 girth = dice.between(0.28, 0.45);
    prop.add(Shape::Cylinder, {0, 0, fork / 2 + 0.2}, {girth, girth, fork + 0.8}, {Trunk, 0.28f});
    for (int bough = 0; bough < 4; ++bough) {
        const Vec3 centre{dice.between(-0.8, 0.8), dice.between(-0.8, 0.8),
                          fork + crown * dice.between(0.3, 0.7)};
        prop.add(Shape::Ellipsoid, centre, {crown, crown, 0.8 * crown}, {Vegetation, 0.42f}, Finish::Foliage);
    }
}

void addPole(const Prop& prop, Dice& dice) {
    const bool sign = dice.chance(0.5);
    const double height = sign ? 2.5 : 6;
    prop.add(Shape::Cylinder, {0, 0, height / 2}, {sign ? 0.09 : 0.18, sign ? 0.09 : 0.18, height},
             {Pole, 0.35f});
    if (sign) prop.add(Shape::Box, {-0.06, 0, 2.15}, {0.04, 0.7, 0.7}, {TrafficSign, 0.97f});
}

/// A house, a fence or a hedge before it, and a tree in some of the gaps. `side` is 1 on the left.
void addPlot(std::vector<Solid>& solids, double x, double side, Dice& dice) {
    const double front = dice.between(11.5, 15), depth = 10,
                 height = 3 * std::floor(dice.between(2, 5)) + 1.2;
    if (dice.chance(0.85)) {
        // Compilers differ on the order of arguments, so each throw has a statement of its own.
        const double remission = dice.between(0.25, 0.5);
        const double length = dice.between(11, 16);
        Prop(solids, x, side * (front + depth / 2))
            .add(Shape::Box, {0, 0, height / 2 - 0.5}, {length, depth, height + 1},
                 {Building, static_cast<float>(remission)}, Finish::Facade);
    } else {
        for (const double along : {-5, 0, 5})
            addTree(Prop(solids, x + along, side * dice.between(12, 20)), dice);
    }
    // Without a wall at the back, stray rings of far ground would show through the gaps.
    Prop(solids, x, side * 26).add(Shape::Box, {0, 0, 1}, {lotLength + 2, 0.3, 3.4}, {Fence, 0.3f});
    const double border = dice.between(0, 1);
    const Prop edge(solids, x, side * (sidewalkEdge + 0.6));
    for (int step = -3; step <= 3 && border < 0.7; ++step) {
        if (border < 0.35) {
            edge.add(Shape::Ellipsoid, {1.7 * step, 0.3 * side, 0.4}, {2.6, 1.3, dice.between(1.4, 2)},
                     {Vegetation, 0.45f}, Finish::Foliage);
        } else {
            edge.add(Shape::Box, {2.0 * step, 0, 0.5}, {0.14, 0.14, 1.5}, {Fence, 0.3f});
            for (const double rail : {0.35, 0.7, 1.05}) {
                if (step < 3) edge.add(Shape::Box, {2.0 * step + 1, 0, rail}, {2, 0.05, 0.2}, {Fence, 0.33f});
            }
        }
    }
}

void addLot(std::vector<Solid>& solids, std::int64_t lot, int side) {
    // Even on the right and odd on the left, from the first lot that the sensor can see.
    const std::int64_t number = 2 * (lot + 6) + (side > 0 ? 1 : 0);
    Dice dice(static_cast<std::uint64_t>(number) + 1000);
    const double x = (static_cast<double>(lot) + 0.5) * lotLength;
    addPlot(solids, x, side, dice);
    if (dice.chance(0.8)) addTree(Prop(solids, x + dice.between(-6, -2), side * (kerbOffset + 0.9)), dice);
    addPole(Prop(solids, x + dice.between(3, 7), side * (kerbOffset + 0.45)), dice);
    for (int bay = 0; bay < 3; ++bay) {
        const double place = x + (bay - 1) * 6 + dice.between(-0.4, 0.4);
        if (!dice.chance(0.55) || std::abs(positiveRemainder(place, crossingSpacing) - 40) < 5) continue;
        const Prop prop(solids, place, side * dice.between(4.6, 4.8), side > 0 ? std::numbers::pi : 0);
        addCar(prop, makeLabel(Car, instanceNumber(3 * number + bay)), dice);
    }
    if (dice.chance(0.3)) {
        const Prop prop(solids, x + dice.between(-8, 8), side * (sidewalkEdge - 0.4), side * 1.5);
        addPerson(prop, makeLabel(Person, instanceNumber(number)), 0, dice);
    }
}

/// Evenly spaced road users who all move at one speed.
struct Stream {
    ClassId classId;
    double offset, start, spacing, speed;
};

constexpr Stream streams[] = {
    {MovingCar, -laneCentre, 14, 90, drivingSpeed},
    {MovingCar, laneCentre, 30, 42, -8},
    {MovingPerson, -7.8, 9, 37, 1.4},
    {MovingPerson, 7.8, 20, 29, -1.3},
};

void addStream(std::vector<Solid>& solids, int stream, double x, double reach, double time) {
    const auto& [classId, offset, start, spacing, speed] = streams[stream];
    const double origin = start + speed * time;
    for (auto member = std::llround((x - reach - origin) / spacing); origin + member * spacing < x + reach;
         ++member) {
        const std::int64_t number = std::ssize(streams) * (member + 4) + stream;
        Dice dice(static_cast<std::uint64_t>(number));
        const Prop prop(solids, origin + member * spacing, offset, speed < 0 ? std::numbers::pi : 0);
        const Label label = makeLabel(classId, instanceNumber(number));
        if (classId == MovingCar) {
            addCar(prop, label, dice);
        } else {
            addPerson(prop, label, std::sin(6 * time + member), dice);
        }
    }
}

}  // namespace

double centreLineY(double x) {
    return 14 * (1 - std::cos(x / 65));
}

double roadHeight(double x) {
    return 2.5 * std::sin(x / 130);
}

Material groundSurface(double x, double offset) {
    const double side = std::abs(offset);
    if (side > sidewalkEdge) return {Terrain, 0.4f};
    if (side >= kerbOffset) return {Sidewalk, 0.3f};
    if (side > laneEdge) return {Parking, 0.22f};
    const bool crossing = std::abs(positiveRemainder(x, crossingSpacing) - 40) < 2;
    const bool painted = crossing ? positiveRemainder(offset + 0.25, 1) < 0.5
                                  : side > laneEdge - 0.15 || (side < 0.08 && positiveRemainder(x, 6) < 3);
    return painted ? Material{LaneMarking, 0.75f} : Material{Road, 0.14f};
}

std::vector<Solid> solidsNear(double x, double reach, double time) {
    std::vector<Solid> solids;
    for (auto lot = std::llround((x - reach) / lotLength) - 1; lot * lotLength < x + reach; ++lot) {
        addLot(solids, lot, -1);
        addLot(solids, lot, 1);
    }
    for (int stream = 0; stream < std::ssize(streams); ++stream) addStream(solids, stream, x, reach, time);
    return solids;
}

Pose sensorPose(double time) {
    const double x = drivingSpeed * time;
    const double yaw = std::atan(slopeOf(centreLineY, x)), climb = std::atan(slopeOf(roadHeight, x));
    const double cy = std::cos(yaw), sy = std::sin(yaw), cc = std::cos(climb), sc = std::sin(climb);
    return {{cy * cc, -sy, -cy * sc, x,                           //
             sy * cc, cy, -sy * sc, centreLineY(x) - laneCentre,  //
             sc, 0, cc, roadHeight(x) + sensorHeight}};
}

}  // namespace stipple

#pragma once

// A synthetic street whose cars show the sensor only the sides that face it.

#include <nlohmann/json.hpp>

#include "core/model/cuboid.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test::street {

inline constexpr std::uint32_t scans = 8;
inline constexpr Label parked = makeLabel(10, 1), moving = makeLabel(10, 2);

inline Cuboid carAt(Label car, std::uint32_t scan) {
    if (car == parked) return Cuboid::of({9, 7, 0.8}, {4.6, 1.9, 1.6}, {0.3});
    return Cuboid::of(Vec3{16, -6, 0.8} + Vec3{-1.2, 0.1, 0} * scan, {4.4, 1.85, 1.6},
                      {std::atan2(0.1, -1.2)});
}

inline MemorySource make(bool posed = true) {
    Random random(5);
    MemorySource source;
    for (std::uint32_t scan = 0; scan < scans; ++scan) {
        const Pose pose = shiftBy({0.5 * scan, 0, 1.8}) * turnAbout(2, 0.01 * scan);
        std::vector<Record> records;
        const auto add = [&](const Vec3& world, Label label) {
            records.push_back(clump(inverseOf(pose) * world, 1, label, 0)[0]);
        };
        for (int point = 0; point < 6000; ++point)
            add({random.between(-5, 25), random.between(-12, 12), 0}, 40);
        for (const Label car : {parked, moving}) {
            const Cuboid box = carAt(car, scan);
            const Vec3 sensor = inverseOf(box.pose) * pose.origin(),
                       half = box.size * 0.5 - Vec3{0.05, 0.05, 0.05};
            for (int point = 0; point < 400; ++point) {
                Vec3 on{random.between(-half.x, half.x), random.between(-half.y, half.y),
                        random.between(0.3 - half.z, half.z)};
                on[point % 2] = std::copysign(half[point % 2], sensor[point % 2]);
                add(box.pose * on, car);
            }
        }
        source.addScan(records, posed ? pose : Pose());
    }
    source.info().posed = posed;
    return source;
}

inline nlohmann::json objectsOf(Project& project) {
    return nlohmann::json::parse(applyScript(project, R"({"op":"objects"})")).at("objects");
}

inline Cuboid boxFrom(const nlohmann::json& box) {
    const auto vector = [&](const char* name) {
        return Vec3{box.at(name).at(0), box.at(name).at(1), box.at(name).at(2)};
    };
    return Cuboid::of(vector("centre"), vector("size"),
                      {box.at("yaw"), box.value("pitch", 0.0), box.value("roll", 0.0)});
}

}  // namespace stipple::test::street

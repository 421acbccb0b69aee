#include "core/boxes/box_points.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/assist/samples.h"
#include "core/boxes/fit_track.h"
#include "core/columns/stage.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {

Vec3 inMetres(const Vec3& size, const WorldFrame& frame) {
    return {size.x * frame.metresPerUnit, size.y * frame.metresPerUnit, size.z * frame.metresPerHeightUnit};
}

Cuboid inWorld(const Cuboid& staged, const Stage& stage) {
    const Vec3 centre = stage.toWorld(staged.centre());
    std::array<Vec3, 3> axes;
    Vec3 size;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 metre = stage.toWorld(staged.centre() + axisOf(staged.pose, axis)) - centre;
        axes[axis] = normalised(metre);
        // Rounded, so that a track's size is the same number wherever it stands.
        size[axis] = staged.size[axis] * static_cast<float>(metre.norm());
    }
    return {poseOf(axes[0], axes[1], axes[2], centre), size};
}

std::vector<NearPoint> pointsRound(const Project& project, const Cuboid& box, std::uint32_t scan,
                                   double margin, Progress& progress) {
    const Cuboid room{box.pose, grown(box.inside(), margin).size()};
    Play play{.clip = room.bounds()};
    if (project.info().kind == SourceKind::Drive) play.window = {scan, scan};
    const Pose toBox = inverseOf(box.pose);
    std::vector<NearPoint> points;
    std::mutex mutex;
    forEachMatch(project, queryInPlay(project, play), progress, [&](NodeAccess& node, const Slots& slots) {
        const NodeGeometry& geometry = node.geometry();
        const std::vector<Label>& labels = node.labels().labels;
        const std::lock_guard lock(mutex);
        for (const std::uint32_t slot : slots) {
            const Vec3 position = toBox * geometry.position(slot);
            if (room.inside().contains(position)) points.push_back({position, labels[slot]});
        }
    });
    return points;
}

DrawnBox boxAlong(const Project& project, const Play& play, std::uint32_t scan, const std::string& className,
                  const Vec3& tail, const Vec3& nose) {
    constexpr double usualSlimness = 0.45;
    const auto stage = stageOf(project);
    const Vec3 along = stage->place(nose) - stage->place(tail);
    const double length = std::hypot(along.x, along.y);
    if (!(length > 0)) fail("a box needs a length");
    const std::optional<Vec3> usual = usualSizeOf(className);
    Vec3 centre = stage->place(tail) + along * 0.5;
    Vec3 size{length, usual ? usual->y : usualSlimness * length,
              std::max(4 * length, usual ? 4 * usual->z : 0)};
    const Attitude heading{std::atan2(along.y, along.x)};

    const Cuboid column = Cuboid::of(centre, size, heading);
    const Pose toColumn = inverseOf(column.pose);
    const bool drive = project.info().kind == SourceKind::Drive;
    std::map<std::uint32_t, std::vector<double>> heights;
    for (const Sample& sample : gather(project, play, column.bounds(), Progress(), WithHeights::No)) {
        if (column.inside().contains(toColumn * sample.position))
            heights[drive ? sample.scan : scan].push_back(sample.position.z);
    }
    if (heights.empty()) fail("there is no point in play along that line");
    if (!heights.contains(scan))
        scan =
            std::ranges::max_element(heights, {}, [](const auto& each) { return each.second.size(); })->first;
    std::vector<double>& own = heights[scan];
    std::ranges::sort(own);
    const std::size_t strays = own.size() / 100;
    size.z = usual ? usual->z : std::max(own[own.size() - 1 - strays] - own[strays], length / 20);
    centre.z = own[strays] + size.z / 2;
    return {scan, inWorld(Cuboid::of(centre, size, heading), *stage)};
}

}  // namespace stipple

// Usage: engine_bench PROJECT [Google Benchmark's flags], or engine_bench PROJECT places, which prints twenty
// places for the edit language. scripts/bench runs each benchmark in a process of its own.

#include <fmt/ranges.h>

#include <numbers>
#include <random>

#include "core/raster/cpu_target.h"
#include "tests/bench/engine/drive.h"

namespace stipple::bench {
namespace {

std::unique_ptr<Project> opened;

Camera looking(const Vec3& target, const Vec3& fromDirection, double distance) {
    return {.eye = target + fromDirection * (distance / fromDirection.norm()),
            .target = target,
            .up = {0, 0, 1},
            .width = 1920,
            .height = 1080};
}

void printPlaces() {
    for (const auto& [camera, lasso] : places(20)) {
        std::vector<std::array<double, 2>> vertices;
        vertices.reserve(lasso.vertices.size());
        for (const Pixel& vertex : lasso.vertices) vertices.push_back({vertex.x, vertex.y});
        fmt::print(R"({{"eye": {}, "target": {}, "lasso": {}}})"
                   "\n",
                   std::array{camera.eye.x, camera.eye.y, camera.eye.z},
                   std::array{camera.target.x, camera.target.y, camera.target.z}, vertices);
    }
}

}  // namespace

const Project& project() {
    return *opened;
}

std::vector<FloatPoint> allPoints() {
    Progress progress;
    const auto source = openSource(project().info().source, project().info().options, progress);
    const std::vector<Scan>& scans = source->info().scans;
    std::vector<FloatPoint> points;
    for (std::size_t scan = 0; scan < scans.size(); ++scan) {
        source->read(scan, [&](std::span<const Record> records) {
            for (const Record& record : records) {
                if (!isPoint(record.position, source->info().sequence)) continue;
                const Vec3 point = scans[scan].pose * record.position - scans[0].pose.origin();
                points.push_back(
                    {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)});
            }
        });
    }
    return points;
}

std::vector<Place> places(std::size_t count) {
    constexpr int vertices = 40;
    std::mt19937 random(1);
    const std::vector<Scan>& scans = project().info().scans;
    std::vector<Place> chosen;
    while (chosen.size() < count) {
        const Pose& pose = scans[random() % scans.size()].pose;
        const double bearing = static_cast<double>(random() % 360) * std::numbers::pi / 180;
        Place place{looking(pose * Vec3{0, random() % 2 == 0 ? 4.0 : -4.0, -1},
                            {std::cos(bearing), std::sin(bearing), 1}, 20)};
        const double pixelsPerMetre = projectionOf(place.camera).scale / 20;
        for (int vertex = 0; vertex < vertices; ++vertex) {
            const double angle = 2 * std::numbers::pi * vertex / vertices;
            place.lasso.vertices.push_back(
                {960 + 2.6 * pixelsPerMetre * std::cos(angle), 540 + 1.3 * pixelsPerMetre * std::sin(angle)});
        }
        chosen.push_back(std::move(place));
    }
    return chosen;
}

Camera aboutFirstScan(Camera camera) {
    const Vec3 origin = project().info().scans[0].pose.origin();
    camera.eye = camera.eye - origin;
    camera.target = camera.target - origin;
    return camera;
}

}  // namespace stipple::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    stipple::holdVectorTarget();
    if (argc < 2) {
        std::fputs("usage: engine_bench PROJECT [places | --benchmark_filter=NAME]\n", stderr);
        return 2;
    }
    stipple::bench::opened = std::make_unique<stipple::Project>(argv[1], stipple::Access::ReadOnly);
    if (argc > 2 && std::string_view(argv[2]) == "places") {
        stipple::bench::printPlaces();
    } else {
        benchmark::RunSpecifiedBenchmarks();
    }
    return 0;
}

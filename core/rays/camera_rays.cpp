#include "core/rays/camera_rays.h"

#include <random>

#include "core/base/error.h"

namespace stipple {
namespace {

std::vector<Camera> idealsOf(std::span<const Lens> lenses) {
    std::vector<Camera> cameras;
    for (const Lens& lens : lenses) cameras.push_back(lens.ideal());
    return cameras;
}

}  // namespace

Sightlines::Sightlines(const Camera& camera) {
    // About the eye, where survey coordinates cost no digits.
    Camera centred = camera;
    centred.target = camera.target - camera.eye;
    centred.eye = {};
    const Projection projection = projectionOf(centred);
    const std::array pixels{Pixel{1, 0}, Pixel{0, 1}, Pixel{0, 0}};
    for (std::size_t term = 0; term < pixels.size(); ++term) {
        origin_[term] = projection.unproject(pixels[term], 0);
        direction_[term] =
            camera.orthographic ? projection.depth.normal : projection.unproject(pixels[term], 1);
    }
    for (std::array<Vec3, 3>* terms : {&origin_, &direction_}) {
        for (const int term : {0, 1}) (*terms)[term] = (*terms)[term] - (*terms)[2];
    }
    origin_[2] = origin_[2] + camera.eye;
}

CameraRays::CameraRays(std::span<const Camera> cameras, const RaySampling& sampling)
    : sightlines_(cameras.begin(), cameras.end()) {
    if (cameras.empty()) fail("there is no camera to cast rays from");
    if (sampling.amount == 0) fail("a reduction or a number of rays must be 1 or more");
    if (sampling.kind == RaySampling::Kind::Grid) {
        addGrid(cameras, sampling.amount);
    } else {
        addRandom(cameras, sampling);
    }
}

CameraRays::CameraRays(std::vector<Lens> lenses, const RaySampling& sampling)
    : CameraRays(idealsOf(lenses), sampling) {
    lenses_ = std::move(lenses);
}

void CameraRays::reserve(double rays) {
    if (rays > mostRays) fail("that would be {:.0f} rays, and the limit is {}", rays, mostRays);
    sources_.reserve(static_cast<std::size_t>(rays));
}

void CameraRays::addGrid(std::span<const Camera> cameras, std::uint64_t reduction) {
    std::uint64_t rays = 0;
    for (const Camera& camera : cameras) {
        if (reduction > static_cast<std::uint64_t>(std::min(camera.width, camera.height)))
            fail("a reduction of {} leaves nothing of a {} x {} image", reduction, camera.width,
                 camera.height);
        rays += (camera.width / reduction) * (camera.height / reduction);
    }
    reserve(rays);
    const auto centre = [&](std::uint64_t block) { return static_cast<float>((block + 0.5) * reduction); };
    for (std::uint32_t camera = 0; camera < cameras.size(); ++camera) {
        const std::uint64_t columns = cameras[camera].width / reduction;
        for (std::uint64_t row = 0; row < cameras[camera].height / reduction; ++row) {
            for (std::uint64_t column = 0; column < columns; ++column)
                sources_.push_back({camera, centre(column), centre(row)});
        }
    }
}

void CameraRays::addRandom(std::span<const Camera> cameras, const RaySampling& sampling) {
    const bool pooled = sampling.kind == RaySampling::Kind::Batch;
    reserve(static_cast<double>(sampling.amount) * (pooled ? 1 : cameras.size()));
    // The pixels of all images are numbered in one row. These are each image's first, and then the total.
    std::vector<std::uint64_t> starts{0};
    for (const Camera& camera : cameras)
        starts.push_back(starts.back() + static_cast<std::uint64_t>(camera.width) * camera.height);

    std::mt19937_64 random(sampling.seed);
    const auto drawFrom = [&](std::uint64_t first, std::uint64_t end) {
        for (std::uint64_t ray = 0; ray < sampling.amount; ++ray) {
            const std::uint64_t number = first + random() % (end - first);
            const auto camera =
                static_cast<std::uint32_t>(std::ranges::upper_bound(starts, number) - starts.begin() - 1);
            const auto [row, column] =
                std::div(static_cast<int>(number - starts[camera]), cameras[camera].width);
            sources_.push_back({camera, column + 0.5F, row + 0.5F});
        }
    };
    if (pooled) return drawFrom(0, starts.back());
    for (std::size_t camera = 0; camera < cameras.size(); ++camera)
        drawFrom(starts[camera], starts[camera + 1]);
}

}  // namespace stipple

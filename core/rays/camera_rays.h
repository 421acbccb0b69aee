#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/cameras/lens.h"
#include "core/rays/ray.h"

namespace stipple {

inline constexpr std::size_t mostRays = 20'000'000;

/// The line of sight through any position of a camera's picture.
class Sightlines {
public:
    explicit Sightlines(const Camera& camera);

    Ray through(const Pixel& pixel) const {
        return {origin_[0] * pixel.x + origin_[1] * pixel.y + origin_[2],
                normalised(direction_[0] * pixel.x + direction_[1] * pixel.y + direction_[2])};
    }

private:
    /// For each pixel to the right, for each pixel down, and at pixel (0,0).
    std::array<Vec3, 3> origin_, direction_;
};

struct RaySampling {
    enum class Kind {
        /// One ray for each block of `amount` x `amount` pixels, through its centre, row by row.
        Grid,
        /// `amount` random pixels of each image.
        Random,
        /// `amount` random pixels of all the images together.
        Batch
    };

    Kind kind = Kind::Grid;
    std::uint64_t amount = 1;
    std::uint64_t seed = 0;
};

/// Rays through chosen pixels of some cameras. It keeps the pixels, which take a quarter of the memory.
class CameraRays {
public:
    struct Source {
        std::uint32_t camera = 0;
        /// Halves are exact.
        float x = 0, y = 0;
    };

    /// Random pixels are drawn independently, and the same on any machine. Throws Error past mostRays.
    CameraRays(std::span<const Camera> cameras, const RaySampling& sampling);
    /// Through the pixels of images as they were recorded.
    CameraRays(std::vector<Lens> lenses, const RaySampling& sampling);

    std::size_t size() const { return sources_.size(); }
    const Source& source(std::size_t ray) const { return sources_[ray]; }
    Ray operator()(std::size_t ray) const {
        const Source& from = sources_[ray];
        if (!lenses_.empty() && lenses_[from.camera].bends())
            return {lenses_[from.camera].ideal().eye, lenses_[from.camera].directionOf({from.x, from.y})};
        return sightlines_[from.camera].through({from.x, from.y});
    }

private:
    void addGrid(std::span<const Camera> cameras, std::uint64_t reduction);
    void addRandom(std::span<const Camera> cameras, const RaySampling& sampling);
    void reserve(double rays);

    std::vector<Sightlines> sightlines_;
    /// Empty, or one for each camera.
    std::vector<Lens> lenses_;
    std::vector<Source> sources_;
};

}  // namespace stipple

#include "core/rays/array_files.h"

#include "core/io/arrays/npy.h"
#include "core/io/output/staged_output.h"
#include "core/rays/ray_batch.h"

namespace stipple {
namespace {

/// Arrays with the same number of rows, in version 1.0 of the .npy format.
class ArrayFolder {
public:
    ArrayFolder(Path folder, std::size_t rows) : folder_(std::move(folder)), rows_(rows) {}

    /// `type` is NumPy's name for a value, and `row` returns `columns` of them.
    template <typename Row>
    void add(const std::string& name, const char* type, unsigned columns, const Row& row) {
        OutputFile file(output_.stage(folder_ / (name + ".npy")));
        const std::array<std::uint64_t, 2> axes{rows_, columns};
        file.append(npyHeader(fmt::format("'{}'", type), std::span(axes).first(columns > 1 ? 2 : 1)));
        constexpr std::size_t chunkRows = 1 << 16;
        std::string bytes;
        for (std::size_t first = 0; first < rows_; first += chunkRows) {
            bytes.clear();
            for (std::size_t number = first; number < std::min(first + chunkRows, rows_); ++number) {
                const auto values = row(number);
                bytes.append(reinterpret_cast<const char*>(&values), sizeof(values));
            }
            file.append(bytes);
        }
    }

    void commit() { output_.commit(); }

private:
    Path folder_;
    std::size_t rows_;
    StagedOutput output_;
};

}  // namespace

void writeRays(const CameraRays& rays, std::span<const RayBounds> bounds, bool fillMisses,
               const Path& folder) {
    const RayBounds missed = fillMisses ? boundsForMisses(bounds) : RayBounds{std::nan(""), std::nan("")};
    const auto boundsOf = [&](std::size_t ray) { return bounds[ray].hit() ? bounds[ray] : missed; };
    ArrayFolder arrays(folder, rays.size());
    arrays.add("origins", "<f8", 3, [&](std::size_t ray) { return rays(ray).origin; });
    arrays.add("directions", "<f8", 3, [&](std::size_t ray) { return rays(ray).direction; });
    arrays.add("near", "<f8", 1, [&](std::size_t ray) { return boundsOf(ray).near; });
    arrays.add("far", "<f8", 1, [&](std::size_t ray) { return boundsOf(ray).far; });
    arrays.add("hit", "|b1", 1, [&](std::size_t ray) { return bounds[ray].hit(); });
    arrays.add("images", "<u4", 1, [&](std::size_t ray) { return rays.source(ray).camera; });
    arrays.add("pixels", "<f4", 2,
               [&](std::size_t ray) { return std::array{rays.source(ray).x, rays.source(ray).y}; });
    arrays.commit();
}

void writeVoxels(const VoxelGrid& grid, const Path& folder) {
    const std::vector<Voxel>& voxels = grid.voxels();
    ArrayFolder arrays(folder, voxels.size());
    arrays.add("centres", "<f8", 3, [&](std::size_t voxel) { return grid.boxOf(voxels[voxel]).centre(); });
    arrays.add("colours", "|u1", 3, [&](std::size_t voxel) {
        const auto channel = [&](int shift) {
            return static_cast<std::uint8_t>(voxels[voxel].colour >> shift);
        };
        return std::array{channel(16), channel(8), channel(0)};
    });
    arrays.add("classes", "<u2", 1, [&](std::size_t voxel) { return classOf(voxels[voxel].label); });
    arrays.add("instances", "<u2", 1, [&](std::size_t voxel) { return instanceOf(voxels[voxel].label); });
    arrays.commit();
}

}  // namespace stipple

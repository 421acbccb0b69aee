#include "core/select/project_kernels.h"
#include "core/select/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/select/project_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stipple::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::ScalableTag<double>;
using Ints = hn::Rebind<std::int32_t, Doubles>;
using Vector = hn::Vec<Doubles>;

HWY_INLINE Vector all(double value) {
    return hn::Set(Doubles(), value);
}

HWY_INLINE Vector load(const std::int32_t* column) {
    return hn::PromoteTo(Doubles(), hn::LoadU(Ints(), column));
}

HWY_INLINE Vector at(const Plane& plane, Vector x, Vector y, Vector z) {
    return hn::MulAdd(
        all(plane.normal.x), x,
        hn::MulAdd(all(plane.normal.y), y, hn::MulAdd(all(plane.normal.z), z, all(plane.offset))));
}

void inMask(const NodeGeometry& geometry, SlotRange range, const Projection& world, const ScreenMask& mask,
            Slots& inside) {
    const Projection grid = world.inGrid(geometry.origin(), geometry.step());
    const PixelRect rect = mask.rect();
    const Plane columnPlane = grid.x - grid.w * rect.left;
    const Plane rowPlane = grid.y - grid.w * rect.top;
    const std::array columns{geometry.axis(0), geometry.axis(1), geometry.axis(2)};
    const std::uint8_t* const pixels = mask.pixels();
    const Vector width = all(rect.width());
    const Vector height = all(rect.height());
    const std::uint32_t lanes = hn::Lanes(Doubles());

    constexpr std::uint32_t chunk = 1024;
    std::array<std::uint32_t, chunk + 1> found;
    std::array<std::int32_t, hn::MaxLanes(Doubles())> offsets;
    for (std::uint32_t begin = range.begin; begin < range.end; begin += chunk) {
        const std::uint32_t end = std::min(begin + chunk, range.end);
        std::size_t count = 0;
        for (std::uint32_t slot = begin; slot < end; slot += lanes) {
            const Vector x = load(columns[0] + slot), y = load(columns[1] + slot),
                         z = load(columns[2] + slot);
            const Vector w = at(grid.w, x, y, z), across = at(columnPlane, x, y, z),
                         down = at(rowPlane, x, y, z);
            // Most points of a large node are nowhere near, which shows before any division.
            const Vector margin = hn::Min(hn::Min(across, hn::MulSub(width, w, across)),
                                          hn::Min(down, hn::MulSub(height, w, down)));
            if (hn::AllFalse(Doubles(), margin >= all(0))) continue;

            const Vector perW = all(1) / w;
            const Vector column = across * perW, row = down * perW;
            const auto inRect =
                hn::And(hn::And(column >= all(0), column < width), hn::And(row >= all(0), row < height));
            // A point that is out looks up the zero after the mask's last pixel.
            const auto lands = hn::And(inRect, at(grid.depth, x, y, z) > all(0));
            const Vector offset =
                hn::IfThenElse(lands, hn::MulAdd(hn::Floor(row), width, hn::Floor(column)), width * height);
            hn::StoreU(hn::DemoteTo(Ints(), offset), Ints(), offsets.data());
            for (std::uint32_t lane = 0; lane < std::min(lanes, end - slot); ++lane) {
                found[count] = slot + lane;
                count += pixels[offsets[lane]];
            }
        }
        inside.insert(inside.end(), found.begin(), found.begin() + count);
    }
}

void inCone(const NodeGeometry& geometry, SlotRange range, const Projection& world, const PointShape& cone,
            Slots& inside) {
    const Projection grid = world.inGrid(geometry.origin(), geometry.step());
    // All three are times w, which spares a division.
    const Plane acrossPlane = grid.x - grid.w * cone.pixel.x;
    const Plane downPlane = grid.y - grid.w * cone.pixel.y;
    const Plane radiusPlane = grid.w * cone.radius;
    const std::array columns{geometry.axis(0), geometry.axis(1), geometry.axis(2)};
    const std::uint32_t lanes = hn::Lanes(Doubles());

    std::array<double, hn::MaxLanes(Doubles())> depths;
    for (std::uint32_t slot = range.begin; slot < range.end; slot += lanes) {
        const Vector x = load(columns[0] + slot), y = load(columns[1] + slot), z = load(columns[2] + slot);
        const Vector across = at(acrossPlane, x, y, z), down = at(downPlane, x, y, z),
                     radius = at(radiusPlane, x, y, z);
        const auto within = hn::MulAdd(across, across, down * down) <= radius * radius;
        if (hn::AllFalse(Doubles(), within)) continue;
        hn::StoreU(hn::IfThenElseZero(within, at(grid.depth, x, y, z)), Doubles(), depths.data());
        for (std::uint32_t lane = 0; lane < std::min(lanes, range.end - slot); ++lane) {
            if (depths[lane] > 0) inside.push_back(slot + lane);
        }
    }
}

}  // namespace stipple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stipple {

HWY_EXPORT(inMask);
HWY_EXPORT(inCone);

void collectInMask(const NodeGeometry& geometry, SlotRange range, const Projection& projection,
                   const ScreenMask& mask, Slots& inside) {
    HWY_DYNAMIC_DISPATCH(inMask)(geometry, range, projection, mask, inside);
}

void collectInCone(const NodeGeometry& geometry, SlotRange range, const Projection& projection,
                   const PointShape& cone, Slots& inside) {
    HWY_DYNAMIC_DISPATCH(inCone)(geometry, range, projection, cone, inside);
}

}  // namespace stipple
#endif

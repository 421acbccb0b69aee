#include "core/learn/moments.h"

#include "core/spatial/plane_fit.h"

namespace stipple {

void Moments::scale(double factor) {
    weight *= factor;
    sum = sum * factor;
    for (double& product : products) product *= factor;
    for (float& value : traits) value *= static_cast<float>(factor);
}

float Moments::spread(std::size_t which) const {
    return std::sqrt(std::max(0.0F, mean(which + 1) - mean(which) * mean(which)));
}

Moments sumOf(std::span<const Moments> all, std::span<const int> members) {
    Moments sum;
    for (const int member : members) sum.add(all[member]);
    return sum;
}

Look::Look(const Moments& moments, std::span<const std::size_t> averaged) {
    const Vec3 mean = moments.centre();
    std::array<double, 6> covariance = Moments::ofPoint(mean, {}).products;
    for (std::size_t each = 0; each < covariance.size(); ++each)
        covariance[each] = moments.products[each] / moments.weight - covariance[each];
    const PrincipalAxes axes = principalAxes(covariance);
    const Vec3 upward = axes.shortest * (axes.shortest.z < 0 ? -1 : 1);
    for (int axis = 0; axis < 3; ++axis) {
        centre[axis] = static_cast<float>(mean[axis]);
        normal[axis] = static_cast<float>(upward[axis]);
    }
    const auto spreadAlong = [&](int axis) { return std::sqrt(static_cast<float>(axes.variances[axis])); };
    const float length = spreadAlong(2) + 1e-3F;
    values[Thickness] = std::log(spreadAlong(0) + 0.02F);
    values[Scatter] = spreadAlong(0) / length;
    values[Breadth] = spreadAlong(1) / length;
    values[Tilt] = std::sqrt(std::max(0.0F, 1 - normal[2]));
    values[Upright] = static_cast<float>(std::abs(axes.longest.z));
    values[Density] = std::log(static_cast<float>(moments.weight));
    values[Tallness] = std::log(moments.highest - moments.lowest + 0.3F);
    values[IntensitySpread] = moments.spread(trait::Intensity);
    values[TimeSpread] = moments.spread(trait::Time);
    for (std::size_t each = 0; each < averaged.size(); ++each)
        values[FirstMean + each] = moments.mean(averaged[each]);
}

}  // namespace stipple

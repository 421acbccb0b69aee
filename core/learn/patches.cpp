#include "core/learn/patches.h"

#include <optional>

#include "core/learn/lattice.h"
#include "core/learn/tuning.h"
#include "core/spatial/disjoint_sets.h"

namespace stipple {
namespace {

/// How the neighbourhood of each voxel looks at one scale.
struct Scale {
    std::vector<Look> looks;
    std::vector<int> cellOfVoxel;

    const Look& at(int voxel) const { return looks[cellOfVoxel[voxel]]; }
};

/// All that stands above and below each patch, in a square round it.
struct Upright {
    std::vector<Moments> sums;
    std::vector<int> cellOfPatch;
};

/// How the part that each patch is in looks.
struct Whole {
    Grouping partition;
    std::vector<std::vector<float>> features;
};

/// Halves a set of voxels along the direction in which they differ most, until each part is small or even.
class Cutter {
public:
    struct Voxel {
        Texture where;
        float weight;
        int number;
    };

    /// Names each voxel's patch by one of its voxels.
    static void cut(std::span<Voxel> voxels, std::vector<int>& names) {
        Texture mean{};
        float weight = 0;
        for (const Voxel& voxel : voxels) {
            weight += voxel.weight;
            for (std::size_t axis = 0; axis < mean.size(); ++axis)
                mean[axis] += voxel.weight * voxel.where[axis];
        }
        Texture squares{};
        for (Voxel& voxel : voxels) {
            for (std::size_t axis = 0; axis < mean.size(); ++axis) {
                voxel.where[axis] -= mean[axis] / weight;
                squares[axis] += voxel.weight * voxel.where[axis] * voxel.where[axis];
            }
        }
        const bool blurred = std::accumulate(squares.begin(), squares.end(), 0.0F) > studyTuning.blur;
        const std::size_t half =
            blurred ? divide(voxels, std::ranges::max_element(squares) - squares.begin()) : 0;
        if (half > 0 && half < voxels.size()) {
            cut(voxels.first(half), names);
            cut(voxels.subspan(half), names);
        } else {
            for (const Voxel& voxel : voxels) names[voxel.number] = voxels.front().number;
        }
    }

private:
    /// One step of the power method, from the widest axis, is near enough to the principal direction.
    static std::size_t divide(std::span<Voxel> centred, std::size_t widest) {
        Texture direction{};
        for (const Voxel& voxel : centred) {
            for (std::size_t axis = 0; axis < direction.size(); ++axis)
                direction[axis] += voxel.weight * voxel.where[widest] * voxel.where[axis];
        }
        const auto behind = [&](const Voxel& voxel) {
            return std::inner_product(direction.begin(), direction.end(), voxel.where.begin(), 0.0F) < 0;
        };
        return std::partition(centred.begin(), centred.end(), behind) - centred.begin();
    }
};

/// The steps from points to features, in order, with what they hand on to one another.
class Study {
public:
    Study(const StudyInput& input, const Progress& progress) : input_(input), progress_(progress) {
        if (input.hasOrder)
            averaged_.insert(averaged_.end(), {trait::Jitter, trait::Flicker, trait::Stride, trait::Step});
        if (input.hasColour) averaged_.insert(averaged_.end(), {trait::Brightness, trait::Greenness});
        if (input.hasReturns) averaged_.push_back(trait::Returns);
    }

    void fill(Patches& patches) {
        const Lattice lattice(input_.positions.size(),
                              [&](std::size_t point) { return input_.positions[point]; });
        sumVoxels(lattice);
        lookAtEachScale(lattice);
        const Grouping cut = cutPatches();
        voxelsOf_ = cut.members;
        patches.ofPoint = tabulate(input_.positions.size(),
                                   [&](std::size_t point) { return cut.partOf[lattice.cellOf()[point]]; });
        patches.points.resize(voxelsOf_.size());
        for (const int patch : patches.ofPoint) ++patches.points[patch];
        sums_ = tabulate(patches.size(), [&](std::size_t patch) { return sumOf(voxels_, voxelsOf_[patch]); });
        centres_ = tabulate(patches.size(), [&](std::size_t patch) { return sums_[patch].centre(); });

        progress_.throwIfCancelled();
        textures_ = tabulate(patches.size(), [&](std::size_t patch) { return textureOf(patch); });
        patches.graph = PatchGraph(centres_, textures_);
        for (Grouping& stretches : stretchesOf(patches.graph, textures_)) addWhole(std::move(stretches));
        patches.stretchOf = wholes_[1].partition.partOf;
        addWhole(thingsOf(patches.graph));
        for (const double side : {2, 8, 32}) addUpright(side);

        progress_.throwIfCancelled();
        patches.width = featuresOf(0).size();
        patches.features.resize(patches.size() * patches.width);
        inStretches(patches.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t patch = begin; patch < end; ++patch)
                std::ranges::copy(featuresOf(patch), &patches.features[patch * patches.width]);
        });
    }

private:
    static constexpr std::size_t meanIntensity = Look::FirstMean;

    std::size_t lookWidth() const { return Look::FirstMean + averaged_.size(); }

    void sumVoxels(const Lattice& lattice) {
        voxels_ = tabulate(lattice.size(), [&](std::size_t voxel) {
            Moments sum;
            for (const int point : lattice.members()[voxel])
                sum.add(Moments::ofPoint(input_.positions[point], input_.traitsOf(point)));
            // Between counting points and counting voxels, so that nearness to the sensor tells less.
            sum.scale(1 / std::sqrt(sum.weight));
            return sum;
        });
    }

    void lookAtEachScale(const Lattice& finest) {
        std::optional<Lattice> coarse;
        std::vector<Moments> coarseCells;
        std::vector<int> cellOfVoxel =
            tabulate(voxels_.size(), [](std::size_t voxel) { return static_cast<int>(voxel); });
        for (int level = 0; level < studyTuning.scales; ++level) {
            progress_.throwIfCancelled();
            if (level > 0) {
                coarse = (coarse ? *coarse : finest).coarser();
                coarseCells = tabulate(coarse->size(), [&](std::size_t cell) {
                    return sumOf(level == 1 ? voxels_ : coarseCells, coarse->members()[cell]);
                });
                for (int& cell : cellOfVoxel) cell = coarse->cellOf()[cell];
            }
            const Lattice& lattice = coarse ? *coarse : finest;
            Scale& scale = scales_.emplace_back(Scale{std::vector<Look>(lattice.size()), cellOfVoxel});
            lattice.forEachWindow(coarse ? coarseCells : voxels_,
                                  [&](std::size_t cell, const Moments& window) {
                                      scale.looks[cell] = Look(window, averaged_);
                                  });
        }
        Moments all;
        for (const Moments& cell : coarseCells) all.add(cell);
        // The second term keeps rounding from passing for contrast where the intensity is constant.
        intensityUnit_ = all.spread(trait::Intensity) + 1e-3F * std::abs(all.mean(trait::Intensity)) + 1e-12F;
    }

    Grouping cutPatches() const {
        const Scale& cubes = scales_[studyTuning.patchScale];
        const Groups voxelsIn(cubes.cellOfVoxel, cubes.looks.size());
        std::vector<int> names(voxels_.size());
        inStretches(voxelsIn.size(), [&](std::size_t begin, std::size_t end) {
            std::vector<Cutter::Voxel> members;
            for (std::size_t cube = begin; cube < end; ++cube) {
                members.clear();
                for (const int voxel : voxelsIn[cube])
                    members.push_back({whereIs(voxel), static_cast<float>(voxels_[voxel].weight), voxel});
                Cutter::cut(members, names);
            }
        });
        return Grouping(std::move(names));
    }

    Texture whereIs(int voxel) const {
        const Moments& own = voxels_[voxel];
        const Vec3 centre = own.centre();
        const Look& look = scales_[0].at(voxel);
        return {static_cast<float>(centre.x),
                static_cast<float>(centre.y),
                static_cast<float>(centre.z),
                studyTuning.heightWeight * std::clamp(own.mean(trait::Height), -1.0F, 3.0F),
                studyTuning.intensityWeight * look.values[meanIntensity] / intensityUnit_,
                studyTuning.tiltWeight * look.values[Look::Tilt],
                studyTuning.groundWeight * own.mean(trait::Ground),
                studyTuning.returnWeight * own.mean(trait::ReturnShare)};
    }

    /// The mean of the looks round a patch's voxels, then how far those stand out from the surface and above
    /// its middle.
    std::array<float, Look::Most + 2> meanLook(std::size_t patch, int level) const {
        std::array<float, Look::Most + 2> mean{};
        for (const int voxel : voxelsOf_[patch]) {
            const Look& look = scales_[level].at(voxel);
            const auto share = static_cast<float>(voxels_[voxel].weight / sums_[patch].weight);
            for (std::size_t each = 0; each < Look::Most; ++each) mean[each] += share * look.values[each];
            const Vec3 offset =
                voxels_[voxel].centre() - Vec3{look.centre[0], look.centre[1], look.centre[2]};
            const double out = offset.dot({look.normal[0], look.normal[1], look.normal[2]});
            // Only a level surface has a known outer side.
            mean[Look::Most] += share * static_cast<float>(look.normal[2] > 0.7F ? out : std::abs(out));
            mean[Look::Most + 1] += share * static_cast<float>(offset.z);
        }
        return mean;
    }

    Texture textureOf(std::size_t patch) const {
        const Moments& own = sums_[patch];
        const auto fine = meanLook(patch, 0);
        const auto wider = meanLook(patch, 1);
        return {fine[Look::Thickness] / 2,
                2 * wider[Look::Scatter],
                2 * wider[Look::Tilt],
                (fine[meanIntensity] + own.mean(trait::Intensity)) / (2 * intensityUnit_),
                input_.hasOrder ? fine[Look::FirstMean + 2] : own.mean(trait::Brightness) / 128,
                compressed(std::max(0.0F, own.mean(trait::Height))) / 2,
                own.mean(trait::Ground),
                input_.hasOrder ? own.mean(trait::Step) : own.mean(trait::Returns) / 2};
    }

    Grouping thingsOf(const PatchGraph& graph) const {
        const auto stands = [&](int patch) {
            return sums_[patch].mean(trait::Height) > studyTuning.thingHeight;
        };
        DisjointSets things(sums_.size());
        for (int patch = 0; patch < std::ssize(sums_); ++patch) {
            for (const PatchGraph::Link& link : graph.from(patch)) {
                Vec3 offset = centres_[patch] - centres_[link.to];
                offset.z /= 2;
                if (stands(patch) && stands(link.to) && offset.norm() < studyTuning.thingGap)
                    things.join(patch, link.to);
            }
        }
        std::vector<int> names(sums_.size());
        for (int patch = 0; patch < std::ssize(names); ++patch) names[patch] = things.find(patch);
        return Grouping(std::move(names));
    }

    /// A part's patches share these features, its place among them, so a stroke on a part tells on all of it.
    void addWhole(Grouping partition) {
        auto features = tabulate(partition.members.size(), [&](std::size_t part) {
            const Moments sum = sumOf(sums_, partition.members[part]);
            const Look look(sum, averaged_);
            const Vec3 centre = sum.centre() + input_.origin;
            std::vector<float> row{0,
                                   0,
                                   0,
                                   compressed(sum.mean(trait::Height)),
                                   static_cast<float>(centre.x),
                                   static_cast<float>(centre.y)};
            for (const int patch : partition.members[part]) {
                for (std::size_t each = 0; each < 3; ++each)
                    row[each] +=
                        textures_[patch][each] * static_cast<float>(sums_[patch].weight / sum.weight);
            }
            row.insert(row.end(), look.values.begin(), look.values.begin() + lookWidth());
            return row;
        });
        wholes_.push_back({std::move(partition), std::move(features)});
    }

    void addUpright(double side) {
        const Lattice squares(centres_.size(), [&](std::size_t patch) {
            return Vec3{centres_[patch].x / side, centres_[patch].y / side, 0};
        });
        Upright& upright =
            uprights_.emplace_back(Upright{std::vector<Moments>(squares.size()), squares.cellOf()});
        squares.forEachWindow(
            tabulate(squares.size(),
                     [&](std::size_t square) { return sumOf(sums_, squares.members()[square]); }),
            [&](std::size_t square, const Moments& window) { upright.sums[square] = window; });
    }

    std::vector<float> featuresOf(std::size_t patch) const {
        std::vector<float> row;
        row.reserve(256);
        const Moments& own = sums_[patch];
        const Vec3 at = centres_[patch] + input_.origin;
        const double height = own.mean(trait::Height);
        for (const double value : {at.x, at.y, at.z, at.x + at.y, at.x - at.y})
            row.push_back(static_cast<float>(value));
        row.insert(row.end(), {compressed(2 * height), compressed(height / 5), own.spread(trait::Time),
                               own.mean(trait::Range)});
        if (input_.hasOrder) row.push_back(compressed(input_.wayside.at(centres_[patch]) / 100));
        for (const std::size_t which : averaged_) row.push_back(own.mean(which));
        if (input_.hasColour) row.push_back(own.mean(trait::Warmth));
        if (input_.hasReturns) row.push_back(own.mean(trait::ReturnShare));
        for (int level = 0; level < studyTuning.scales; ++level) {
            const auto look = meanLook(patch, level);
            row.insert(row.end(), look.begin(), look.begin() + lookWidth());
            for (const float offset : std::span(look).last(2))
                row.push_back(compressed(std::ldexp(10 * offset, -level)));
        }
        for (const Upright& upright : uprights_) {
            const Moments& all = upright.sums[upright.cellOfPatch[patch]];
            row.insert(row.end(), {compressed((all.highest - centres_[patch].z) / 3),
                                   compressed(centres_[patch].z - all.lowest), all.mean(trait::Ground),
                                   compressed(all.mean(trait::Height))});
        }
        for (const Whole& whole : wholes_)
            std::ranges::copy(whole.features[whole.partition.partOf[patch]], std::back_inserter(row));
        return row;
    }

    const StudyInput& input_;
    const Progress& progress_;
    /// The traits whose means a Look holds.
    std::vector<std::size_t> averaged_{trait::Intensity, trait::Ground};
    float intensityUnit_ = 1;
    std::vector<Moments> voxels_;
    std::vector<Scale> scales_;
    /// These have one entry a patch.
    Groups voxelsOf_;
    std::vector<Moments> sums_;
    std::vector<Vec3> centres_;
    std::vector<Texture> textures_;
    std::vector<Whole> wholes_;
    std::vector<Upright> uprights_;
};

}  // namespace

Patches::Patches(const StudyInput& input, const Progress& progress) {
    Study(input, progress).fill(*this);
}

}  // namespace stipple

#pragma once

#include "core/raster/plan.h"
#include "core/select/sieve.h"
#include "core/store/lru_cache.h"

namespace stipple {

/// Gives items a colour for each point, where a back end cannot work the base colouring out: for a column,
/// for RGB and for suggested classes. It remembers them, so that an unchanged node has the same object from
/// frame to frame, and costs a back end no more than a ramp does.
class PointPainter {
public:
    PointPainter(const Project& project, std::size_t capacityBytes)
        : project_(project), known_(capacityBytes) {}

    /// Starts on a view. Throws Error for a column that does not exist.
    void follow(const View& view, std::shared_ptr<const Palette> palette);
    BaseColours& base() { return *base_; }
    /// Whether items will have colours of their own.
    bool paints() const;
    ColumnList columns() const;

    /// Fits the ramp to the points in play among the items. A fit holds while the camera moves, so that a
    /// colour keeps its meaning, until the play or the column changes or the view has left those points.
    void fit(std::span<const DrawItem> items, const Sieve& sieve, const FetchValues& fetch);
    /// An item whose values are not at hand is set waiting, and keeps the colours that it last had.
    void apply(std::span<DrawItem> items, const FetchValues& fetch);

private:
    /// All that decides a node's colours, but for its labels.
    struct Recipe {
        std::string column;
        std::uint32_t columnSerial = 0, suggestionSerial = 0;
        BaseRamp ramp;
        std::optional<ColourScale> scale;
        std::uint32_t suggestionShare = 0;
        /// Set with suggestions.
        std::shared_ptr<const Palette> palette;
        /// Set when dark points are lifted.
        std::optional<Rgb> background;

        bool operator==(const Recipe&) const = default;
    };

    struct Known {
        std::vector<Rgb> colours;
        std::uint64_t generation = 0;
        std::weak_ptr<const NodeLabels> labels;
    };

    struct Fit {
        std::string column;
        std::uint32_t serial = 0;
        Play play;
        Spread spread;
        /// Ascending, without the roots, which stay in view from far away.
        std::vector<NodeId> nodes;
        std::uint64_t points = 0;
        /// Every item had its values.
        bool whole = false;
    };

    std::optional<std::vector<Rgb>> paint(const DrawItem& item, const FetchValues& fetch) const;

    const Project& project_;
    std::optional<BaseColours> base_;
    std::shared_ptr<const Column> suggestions_;
    Recipe next_, recipe_;
    /// Rises with each change of the recipe.
    std::uint64_t generation_ = 0;
    std::optional<Fit> fit_;
    LruCache<Known> known_;
};

}  // namespace stipple

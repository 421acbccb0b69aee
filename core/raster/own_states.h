#pragma once

#include "core/raster/plan.h"
#include "core/select/sieve.h"
#include "core/store/lru_cache.h"

namespace stipple {

/// Gives items the states that marks and filters give single points. It remembers them, so that an unchanged
/// node has the same object from frame to frame.
class OwnStates {
public:
    explicit OwnStates(std::size_t capacityBytes) : known_(capacityBytes) {}

    /// An item whose filters lack values is set waiting. It loses its geometry too, unless it has states from
    /// a column that has been replaced since.
    void apply(std::span<DrawItem> items, const View& view, const Sieve& sieve, const Forest& forest,
               const FetchValues& fetch);

private:
    using Marks = std::vector<std::pair<std::weak_ptr<const Selection>, PointState>>;

    struct Known {
        std::vector<PointState> states;
        /// Those that touch the node.
        Marks marks;
        /// Of the columns that filtered it. Absent if no filter did.
        std::optional<std::vector<std::uint32_t>> serials;
    };

    Play filters_;
    LruCache<Known> known_;
};

}  // namespace stipple

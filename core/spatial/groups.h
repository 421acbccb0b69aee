#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "core/base/parallel.h"

namespace stipple {

/// The numbers from 0, gathered by the group that each is in.
class Groups {
public:
    Groups() = default;
    /// `groupOf` has a group below `count` for each number.
    Groups(std::span<const int> groupOf, std::size_t count) : starts_(count + 1), members_(groupOf.size()) {
        for (const int group : groupOf) ++starts_[group];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (auto member = static_cast<int>(groupOf.size()); member-- > 0;)
            members_[--starts_[groupOf[member]]] = member;
    }

    std::size_t size() const { return starts_.size() - 1; }
    /// Ascending.
    std::span<const int> operator[](std::size_t group) const {
        return std::span(members_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
    }

private:
    std::vector<int> starts_{0};
    std::vector<int> members_;
};

/// Covers the numbers below `count` with calls of body(begin, end), on all cores. The cuts do not depend on
/// the number of cores.
template <typename Body>
void inStretches(std::size_t count, const Body& body) {
    constexpr std::size_t length = 2048;
    parallelFor((count + length - 1) / length,
                [&](std::size_t task) { body(task * length, std::min(count, (task + 1) * length)); });
}

/// make(0) to make(count - 1), on all cores.
template <typename Make>
auto tabulate(std::size_t count, const Make& make) {
    std::vector<decltype(make(count))> values(count);
    inStretches(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t place = begin; place < end; ++place) values[place] = make(place);
    });
    return values;
}

}  // namespace stipple

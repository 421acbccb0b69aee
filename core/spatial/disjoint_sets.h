#pragma once

#include <numeric>
#include <utility>
#include <vector>

namespace stipple {

/// The numbers from 0, in sets that can be joined.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count), sizes_(count, 1) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    /// The member that stands for the set.
    int find(int member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }
    int sizeOf(int member) { return sizes_[find(member)]; }
    void join(int first, int second) {
        first = find(first);
        second = find(second);
        if (first == second) return;
        if (sizes_[first] < sizes_[second]) std::swap(first, second);
        parents_[second] = first;
        sizes_[first] += sizes_[second];
    }

private:
    std::vector<int> parents_;
    std::vector<int> sizes_;
};

}  // namespace stipple

#include "core/spatial/clusters.h"

#include <gmock/gmock.h>

#include "core/spatial/disjoint_sets.h"
#include "tests/support/clouds.h"

namespace stipple::test {
namespace {

DisjointSets byBruteForce(const std::vector<Vec3>& points, double gap) {
    DisjointSets sets(points.size());
    for (int first = 0; first < std::ssize(points); ++first) {
        for (int second = 0; second < first; ++second) {
            if ((points[first] - points[second]).norm() <= gap) sets.join(first, second);
        }
    }
    return sets;
}

TEST(Clusters, LieBetweenThoseOfASlightlySmallerAndASlightlyLargerGap) {
    Random random(7);
    for (const double gap : {0.4, 0.7, 1.0}) {
        std::vector<Vec3> points{{-3.4e38, 0, 1e30}};
        while (points.size() < 1000) points.push_back(random.within(5) + Vec3{770'500, 6'277'500, 0});
        Clusters clusters(gap, points.back());
        clusters.add(std::span(points).subspan(300));
        clusters.add(std::span(points).first(300));
        clusters.join(Progress());
        const std::vector<int> found = clusters.of(points);
        DisjointSets finer = byBruteForce(points, 0.78 * gap);
        DisjointSets coarser = byBruteForce(points, 1.22 * gap);
        for (int first = 0; first < std::ssize(points); ++first) {
            ASSERT_EQ(found[first], found[finer.find(first)]);
            ASSERT_EQ(coarser.find(first),
                      coarser.find(static_cast<int>(std::ranges::find(found, found[first]) - found.begin())));
            ASSERT_EQ(clusters.pointsIn(found[first]), std::ranges::count(found, found[first]));
        }
    }
}

}  // namespace
}  // namespace stipple::test

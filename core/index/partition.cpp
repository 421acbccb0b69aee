#include "core/index/partition.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <utility>

#include "core/base/error.h"
#include "core/base/parallel.h"

namespace stipple {
namespace {

// Above its record, a member holds a Morton code of the record's position in a cube.
constexpr int codeLevels = 13;
/// A node keeps one point in each cell of a grid of 2^sampleLevels cells a side.
constexpr int sampleLevels = 6;
constexpr std::uint32_t sampleCells = 1U << (3 * sampleLevels);
constexpr std::uint32_t noWinner = UINT32_MAX;

constexpr double coarsestStep = 0x1p-16;
/// A node's positions must fit 32 bits, so one wider than this many steps keeps no points.
constexpr double widestNodeSteps = 2e9;
/// Past the largest float, which some files use for "no value".
constexpr double largestCoordinate = 1e39;
constexpr std::size_t recordsPerTask = 1 << 16;

constexpr auto spreadBits = [] {
    std::array<std::uint32_t, 128> table{};
    for (std::uint32_t value = 0; value < table.size(); ++value) {
        for (int bit = 0; bit < 7; ++bit) table[value] |= (value >> bit & 1) << (3 * bit);
    }
    return table;
}();

class Cube {
public:
    explicit Cube(const Box& bounds)
        : corner_(bounds.min),
          cellsPerUnit_(((1 << codeLevels) - 0.001) / std::max(bounds.longestSide(), 1e-300)) {}

    Member member(const Vec3& position, std::uint32_t record) const {
        const Vec3 cell = (position - corner_) * cellsPerUnit_;
        return (spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2) << memberBits | record;
    }

private:
    static std::uint64_t spread(double cell) {
        const auto whole = static_cast<std::uint32_t>(cell);
        return spreadBits[whole & 127] | std::uint64_t{spreadBits[whole >> 7]} << 21;
    }

    Vec3 corner_;
    double cellsPerUnit_;
};

constexpr std::uint32_t rankFactor = 0x9e3779b1;
constexpr std::uint32_t rankedAsNoWinner = 0xf174d0af;
static_assert(rankedAsNoWinner * rankFactor == noWinner &&
              recordOf(rankedAsNoWinner) > maxSegmentRecords / 2);

/// The lowest rank in a cell wins it. An odd factor gives no two records one rank, and none of a segment's
/// noWinner's.
std::uint32_t rankOf(Member member) {
    return static_cast<std::uint32_t>(member) * rankFactor;
}

struct Draft {
    /// In ascending order of record. A leaf's lie in the partitioner's buffers, and another node's in
    /// `sample`.
    std::span<Member> members;
    std::vector<Member> sample;
    double gap = 0;
    std::vector<Draft> children;
};

/// Members that are still to be placed, with as much spare room. They lie `level` halvings below the cube of
/// their codes.
struct Work {
    std::span<Member> members;
    std::span<Member> spare;
    Cube cube;
    int level = 0;
    double side = 0;
};

void mergeInto(std::vector<Member>& sorted, std::span<const Member> more) {
    thread_local std::vector<Member> merged;
    merged.resize(sorted.size() + more.size());
    std::ranges::merge(sorted, more, merged.begin(),
                       [](Member first, Member second) { return recordOf(first) < recordOf(second); });
    sorted.assign(merged.begin(), merged.end());
}

/// Moves the winner of each cell of a node at `level` out of `members`, which are a child's. The result holds
/// until this thread's next call.
std::span<const Member> takeWinners(std::span<Member>& members, int level) {
    thread_local std::vector<std::uint32_t> table(sampleCells, noWinner);
    thread_local std::vector<Member> room(sampleCells + 1);
    std::uint32_t* const best = table.data();
    const int shift = memberBits + 3 * (codeLevels - sampleLevels - level);
    const std::span<Member> all = members;
    for (const Member member : all) {
        std::uint32_t& cell = best[member >> shift & (sampleCells - 1)];
        cell = std::min(cell, rankOf(member));
    }
    Member* winner = room.data();
    Member* loser = all.data();
    for (const Member member : all) {
        std::uint32_t& cell = best[member >> shift & (sampleCells - 1)];
        // With no branch, which would mispredict. The winner hands its cell back empty.
        const auto won = static_cast<std::uint32_t>(cell == rankOf(member));
        cell |= -won;
        *winner = *loser = member;
        winner += won;
        loser += 1 - won;
    }
    members = {all.data(), loser};
    return {room.data(), winner};
}

/// Divides from the top down, several levels in one pass, and then samples from the bottom up. A parent
/// chooses only among its children's own members, so each point is looked at about once, however deep the
/// tree is.
class Splitter {
public:
    Splitter(std::span<const Record> records, std::uint32_t leafPoints, double step)
        : records_(records), handful_(leafPoints / 12), mostUndivided_(leafPoints * 3 / 2), step_(step) {}

    void split(Draft& draft, Work work) {
        const Cube outer = work.cube;
        const bool recodes = tooWide(work.side) ||
                             (work.level > codeLevels - sampleLevels && work.members.size() > mostUndivided_);
        if (recodes) recode(work);
        if (work.members.size() <= mostUndivided_ && !tooWide(work.side)) {
            draft.members = work.members;
        } else {
            grow(draft, work, divide(work), {});
        }
        if (!recodes) return;
        for (Member& member : draft.members)
            member = outer.member(records_[recordOf(member)].position, recordOf(member));
    }

private:
    static constexpr int levelsAtOnce = 4;
    static constexpr std::uint32_t cellsAtOnce = 1U << (3 * levelsAtOnce);
    static_assert((codeLevels - sampleLevels + 1) % levelsAtOnce == 0,
                  "a division must end where the codes run out");

    /// Where each of a division's finest cells starts, in Morton order, and then where the last ends.
    using Starts = std::vector<std::uint32_t>;

    /// A node within a division.
    struct Part {
        int depth = 0;
        std::uint32_t firstCell = 0;

        std::uint32_t cells() const { return cellsAtOnce >> (3 * depth); }
        std::uint32_t size(const Starts& starts) const {
            return starts[firstCell + cells()] - starts[firstCell];
        }
        Part child(std::uint32_t octant) const { return {depth + 1, firstCell + octant * (cells() / 8)}; }
    };

    bool tooWide(double side) const { return side > widestNodeSteps * step_; }
    bool endsDivision(Part part, const Starts& starts) const {
        return part.depth == levelsAtOnce || (part.depth > 0 && part.size(starts) <= mostUndivided_);
    }

    /// New codes in a cube that is tight round the members, or by their order where they all coincide.
    void recode(Work& work) const {
        Box bounds;
        for (const Member member : work.members) bounds.extend(records_[recordOf(member)].position);
        work = {work.members, work.spare, Cube(bounds), 0, bounds.longestSide()};
        const std::uint64_t codesEach = (std::uint64_t{1} << (3 * codeLevels)) / work.members.size();
        std::uint64_t code = 0;
        for (Member& member : work.members) {
            const std::uint32_t record = recordOf(member);
            member = work.side < step_ ? code << memberBits | record
                                       : work.cube.member(records_[record].position, record);
            code += codesEach;
        }
    }

    /// A stable partition into the spare room, by the parts that end the division.
    Starts divide(const Work& work) const {
        const int shift = memberBits + 3 * (codeLevels - levelsAtOnce - work.level);
        const auto cellOf = [shift](Member member) { return member >> shift & (cellsAtOnce - 1); };
        // The first division has every record, and no other work runs beside it, so it goes in slices.
        constexpr std::size_t sliceMembers = 1 << 18;
        std::vector<Starts> ofSlices((work.members.size() + sliceMembers - 1) / sliceMembers,
                                     Starts(cellsAtOnce));
        const auto membersOf = [&](std::size_t slice) {
            const std::span<const Member> rest = work.members.subspan(slice * sliceMembers);
            return rest.first(std::min(sliceMembers, rest.size()));
        };
        // Neighbours in a scan mostly share a cell, so both passes go run by run.
        parallelFor(ofSlices.size(), [&](std::size_t slice) {
            const std::span<const Member> members = membersOf(slice);
            for (auto begin = members.begin(), end = begin; begin != members.end(); begin = end) {
                const std::size_t cell = cellOf(*begin);
                while (end != members.end() && cellOf(*end) == cell) ++end;
                ofSlices[slice][cell] += end - begin;
            }
        });
        Starts starts(cellsAtOnce + 1);
        for (const Starts& counts : ofSlices)
            std::transform(counts.begin(), counts.end(), &starts[1], &starts[1], std::plus());
        std::partial_sum(starts.begin(), starts.end(), starts.begin());

        std::vector<std::uint16_t> firstCellOf(cellsAtOnce);
        const auto mark = [&](const auto& self, Part part) -> void {
            if (endsDivision(part, starts)) {
                std::fill_n(&firstCellOf[part.firstCell], part.cells(), part.firstCell);
                return;
            }
            for (std::uint32_t octant = 0; octant < 8; ++octant) self(self, part.child(octant));
        };
        mark(mark, {});
        Starts next = starts;
        for (Starts& ofSlice : ofSlices) {
            const Starts counts = std::exchange(ofSlice, next);
            for (std::size_t cell = 0; cell < cellsAtOnce; ++cell) next[firstCellOf[cell]] += counts[cell];
        }
        parallelFor(ofSlices.size(), [&](std::size_t slice) {
            const std::span<const Member> members = membersOf(slice);
            for (auto member = members.begin(); member != members.end();) {
                const std::size_t cell = cellOf(*member);
                std::uint32_t& place = ofSlices[slice][firstCellOf[cell]];
                Member* out = &work.spare[place];
                while (member != members.end() && cellOf(*member) == cell) *out++ = *member++;
                place = static_cast<std::uint32_t>(out - work.spare.data());
            }
        });
        return starts;
    }

    void grow(Draft& draft, const Work& divided, const Starts& starts, Part part) {
        const int level = divided.level + part.depth;
        const double side = std::ldexp(divided.side, -part.depth);
        if (endsDivision(part, starts)) {
            const auto within = [&](std::span<Member> all) {
                return all.subspan(starts[part.firstCell], part.size(starts));
            };
            return split(draft, {within(divided.spare), within(divided.members), divided.cube, level, side});
        }
        std::vector<Part> below;
        for (std::uint32_t octant = 0; octant < 8; ++octant) {
            if (part.child(octant).size(starts) > 0) below.push_back(part.child(octant));
        }
        nodes_ += below.size();
        if (nodes_ > maxNodesPerSegment / 2) fail("its points are too widely scattered to be a point cloud");
        draft.children.resize(below.size(), {.gap = tooWide(side) ? infinity : side / (1 << sampleLevels)});
        parallelFor(below.size(),
                    [&](std::size_t child) { grow(draft.children[child], divided, starts, below[child]); });
        if (!tooWide(side)) takeSample(draft, level);
    }

    void takeSample(Draft& draft, int level) const {
        // A handful of points is cheaper to keep here than to store and load as a node.
        const auto tooSmall = [this](const Draft& child) {
            return child.children.empty() && child.members.size() <= handful_;
        };
        for (Draft& child : draft.children) {
            mergeInto(draft.sample, takeWinners(child.members, level));
            if (tooSmall(child)) mergeInto(draft.sample, child.members);
        }
        std::erase_if(draft.children, tooSmall);
        draft.members = draft.sample;
    }

    std::span<const Record> records_;
    std::uint32_t handful_;
    /// A leaf gives about a third of these to the nodes above it.
    std::uint32_t mostUndivided_;
    double step_;
    std::atomic<std::size_t> nodes_ = 0;
};

/// A slice of the records, for one task.
struct Slice {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Box bounds;
    std::size_t points = 0;
    std::size_t pointsBefore = 0;
};

std::vector<Slice> measure(std::span<const Record> records) {
    std::vector<Slice> slices((records.size() + recordsPerTask - 1) / recordsPerTask);
    parallelFor(slices.size(), [&](std::size_t number) {
        Slice slice{
            .begin = static_cast<std::uint32_t>(number * recordsPerTask),
            .end = static_cast<std::uint32_t>(std::min(records.size(), (number + 1) * recordsPerTask))};
        for (const Record& record : records.subspan(slice.begin, slice.end - slice.begin)) {
            if (std::isnan(record.position.x)) continue;
            slice.bounds.extend(record.position);
            ++slice.points;
        }
        slices[number] = slice;
    });
    return slices;
}

/// 15 micrometres for anything the size of a street, and finer for small things.
double stepFor(const Box& bounds) {
    const double side = std::max(bounds.longestSide(), 0x1p-40);
    return std::min(coarsestStep, std::exp2(std::ceil(std::log2(side)) - 21));
}

void flatten(Draft& root, Partition& partition) {
    std::vector<Draft*> order{&root};
    for (std::size_t place = 0; place < order.size(); ++place) {
        Draft& draft = *order[place];
        partition.members.emplace_back(draft.members);
        partition.samples.push_back(std::move(draft.sample));
        partition.segment.nodes.push_back({.gap = draft.gap,
                                           .points = static_cast<std::uint32_t>(draft.members.size()),
                                           .firstChild = static_cast<std::uint16_t>(order.size()),
                                           .children = static_cast<std::uint16_t>(draft.children.size())});
        for (Draft& child : draft.children) order.push_back(&child);
    }
}

}  // namespace

Partition Partitioner::partition(std::span<const Record> records, std::uint32_t leafPoints) {
    if (records.size() > maxSegmentRecords / 2)
        fail("a segment holds at most {} records", maxSegmentRecords / 2);
    Partition partition;
    Segment::Header& header = partition.segment.header;
    std::vector<Slice> slices = measure(records);
    std::size_t points = 0;
    for (Slice& slice : slices) {
        header.bounds.extend(slice.bounds);
        slice.pointsBefore = std::exchange(points, points + slice.points);
    }
    const Vec3 limit{largestCoordinate, largestCoordinate, largestCoordinate};
    if (points > 0 && !Box{limit * -1, limit}.contains(header.bounds))
        fail("it has a coordinate beyond {}", largestCoordinate);

    const std::span<Member> members = front_.take(records.size());
    const Cube cube(header.bounds);
    parallelFor(slices.size(), [&](std::size_t number) {
        const Slice& slice = slices[number];
        Member* point = members.data() + slice.pointsBefore;
        Member* loose = members.data() + points + (slice.begin - slice.pointsBefore);
        for (std::uint32_t record = slice.begin; record < slice.end; ++record) {
            const Vec3& position = records[record].position;
            if (std::isnan(position.x)) {
                *loose++ = record;
            } else {
                *point++ = cube.member(position, record);
            }
        }
    });

    if (points > 0) {
        header.step = stepFor(header.bounds);
        const double side = header.bounds.longestSide();
        Draft root{.gap = 2 * side / (1 << sampleLevels)};
        Splitter(records, leafPoints, header.step)
            .split(root, {members.first(points), back_.take(points), cube, 0, side});
        flatten(root, partition);
    }
    for (std::size_t begin = points; begin < records.size(); begin += recordsPerTask) {
        partition.members.emplace_back(
            members.subspan(begin, std::min(recordsPerTask, records.size() - begin)));
        ++header.looseBlocks;
    }
    return partition;
}

}  // namespace stipple

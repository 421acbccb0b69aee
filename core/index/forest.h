#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/model/geometry.h"

namespace stipple {

/// The segment in the high half, and the node's place in that segment in the low half.
using NodeId = std::uint32_t;

inline constexpr std::uint32_t maxSegments = 65535;
inline constexpr std::uint32_t maxNodesPerSegment = 65535;

constexpr NodeId makeNodeId(std::uint32_t segment, std::uint32_t place) {
    return segment << 16 | place;
}
constexpr std::uint32_t segmentOf(NodeId id) {
    return id >> 16;
}
constexpr std::uint32_t placeOf(NodeId id) {
    return id & 0xffff;
}

/// A node of an additive octree: it keeps an evenly spread sample and passes the rest down, so each point is
/// stored once. The store writes this struct as it lies in memory.
struct Node {
    /// Tight round the node's own points and all below it.
    Box bounds;
    /// Its own points lie at origin + step * position.
    Vec3 origin;
    /// The widest gap that the nodes above leave here, in world units. Drawing this node halves it.
    double gap = 0;
    /// Where its columns lie in the segment's file, and their hash.
    std::uint64_t offset = 0;
    std::uint64_t checksum = 0;
    /// Its own. Zero in a node too wide for 32-bit positions.
    std::uint32_t points = 0;
    /// The scans of its own points and all below it.
    std::uint32_t firstScan = 0;
    std::uint32_t lastScan = 0;
    std::uint16_t firstChild = 0;
    std::uint16_t children = 0;

    /// Between its points and those above it together. A leaf's are taken to lie across its two longest
    /// sides.
    double spacing() const;
};

/// The range of a value that holds most points, to spread a colour ramp over.
struct ValueRange {
    double low = 0, high = 0;

    bool operator==(const ValueRange&) const = default;
};

/// One octree: a run of consecutive scans, or a spatial chunk of a large one.
struct Segment {
    /// The store writes this struct as it lies in memory.
    struct Header {
        /// Of the source's coordinates, before they are rounded to the grid.
        Box bounds;
        /// A power of two. Every segment's grid is aligned to the world's origin, so equal points stay equal.
        double step = 1;
        ValueRange intensity;
        ValueRange height;
        std::uint32_t firstScan = 0;
        std::uint32_t lastScan = 0;
        /// Blocks of records that are never in play. They have labels and node ids, after the tree's, but no
        /// geometry.
        std::uint32_t looseBlocks = 0;
        std::uint32_t hasColour = 0;
    };

    Header header;
    /// Breadth first, so siblings are neighbours. Empty when no record is a point.
    std::vector<Node> nodes;

    std::uint32_t blocks() const { return static_cast<std::uint32_t>(nodes.size()) + header.looseBlocks; }
};

/// The segments that are indexed so far. A snapshot: an import publishes a new one for each segment.
struct Forest {
    std::vector<std::shared_ptr<const Segment>> segments;
    /// Scans 0 to indexedScans - 1 are whole.
    std::uint32_t indexedScans = 0;

    /// With the one that is indexed in part, if there is one.
    std::uint32_t scansBegun() const { return segments.empty() ? 0 : segments.back()->header.lastScan + 1; }
    const Segment& segment(NodeId id) const { return *segments[segmentOf(id)]; }
    const Node& node(NodeId id) const { return segment(id).nodes[placeOf(id)]; }
    std::vector<NodeId> roots() const;
    /// Of every point that can be in play.
    Box bounds() const;

    template <typename Visit>
    void forEachChild(NodeId id, Visit&& visit) const {
        const Node& parent = node(id);
        for (std::uint32_t child = 0; child < parent.children; ++child) {
            visit(makeNodeId(segmentOf(id), parent.firstChild + child));
        }
    }
};

}  // namespace stipple

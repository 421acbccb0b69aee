#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/geometry.h"
#include "core/model/label.h"

namespace stipple {

/// How points are shown. The shaders use these numbers.
enum class PointState : std::uint8_t {
    Default = 0,
    Hide = 1,
    Discard = 2,
    Highlight = 3,
    Fade = 4,
    // Highlights with a look of their own, which only marks give to points.
    Disagreement = 5,
    Finding = 6,
    Remark = 7
};

constexpr bool isHighlight(PointState state) {
    return state == PointState::Highlight || state > PointState::Fade;
}

/// The states of classes and objects. An object's state beats its class's.
class StateTable {
public:
    /// One object is shown as usual, and all else takes the state `rest`, unless it is discarded already.
    struct Isolation {
        Label object = 0;
        PointState rest = PointState::Fade;

        bool operator==(const Isolation&) const = default;
    };

    /// Default on an object returns it to its class's state.
    void set(const LabelMatch& target, PointState state);
    void isolate(std::optional<Isolation> isolation) { isolation_ = isolation; }
    /// Returns everything that is in this state to Default.
    void clear(PointState state);

    /// The state in effect, isolation included. That of a class is for its points with no state of their own.
    PointState of(Label label) const;
    PointState ofClass(ClassId classId) const;
    /// Whether anything has this state, which is not Default.
    bool uses(PointState state) const;

    /// The states as they were set.
    const std::map<ClassId, PointState>& classes() const { return classes_; }
    const std::map<Label, PointState>& objects() const { return objects_; }
    const std::optional<Isolation>& isolation() const { return isolation_; }
    bool operator==(const StateTable&) const = default;

private:
    PointState outsideIsolation(PointState state) const;

    std::map<ClassId, PointState> classes_;
    std::map<Label, PointState> objects_;
    std::optional<Isolation> isolation_;
};

/// Every stride-th scan from first to last, inclusive. Every scan by default.
struct ScanWindow {
    std::uint32_t first = 0;
    std::uint32_t last = UINT32_MAX;
    /// At least 1.
    std::uint32_t stride = 1;

    bool operator==(const ScanWindow&) const = default;
    bool contains(std::uint32_t scan) const {
        return scan >= first && scan <= last && (scan - first) % stride == 0;
    }
    /// How many of the scans from `low` to `high` it holds.
    std::uint32_t countWithin(std::uint32_t low, std::uint32_t high) const;
    bool covers(std::uint32_t low, std::uint32_t high) const {
        return countWithin(low, high) == high - low + 1;
    }
};

/// Inclusive. An end may be infinite.
struct Interval {
    double low = -infinity;
    double high = infinity;

    bool operator==(const Interval&) const = default;
    bool contains(double value) const { return value >= low && value <= high; }
};

/// A vertical slice along a line, between the line's ends. Their heights play no part.
struct Section {
    Vec3 from;
    Vec3 to;
    double width = 1;
    /// The world's up, of unit length.
    Vec3 vertical{0, 0, 1};

    bool operator==(const Section&) const = default;
    /// Throws Error when the ends coincide.
    std::array<Plane, 4> sides() const;
};

/// The parts of Play that can keep points out.
enum class Filter { Window, Clip, Slab, Range, Section, Discard, Ground, AboveGround, Fields };

/// Which points are in play: the one description that selection, picking and both back ends share.
struct Play {
    ScanWindow window;
    /// Inclusive. A side may be infinite.
    std::optional<Box> clip;
    /// Along the world's axis `slabAxis`.
    std::optional<Interval> slab;
    /// Distance from the origin of the point's own scan.
    std::optional<Interval> range;
    std::optional<Section> section;
    StateTable states;
    /// Leaves out what the ground assist would label.
    bool withoutGround = false;
    /// Height above the ground.
    std::optional<Interval> aboveGround;
    /// Leaves out what the ground assist would not label.
    bool onlyGround = false;
    /// The values that each of these columns keeps in play. A point with no value is out.
    std::map<std::string, Interval> fields;
    int slabAxis = 2;

    bool operator==(const Play&) const = default;
    bool usesGround() const { return withoutGround || onlyGround || aboveGround; }
    /// The clip and the slab as one.
    std::optional<Box> box() const;
    std::vector<Filter> activeFilters(std::size_t scans) const;
    void clear(Filter filter);
};

}  // namespace stipple

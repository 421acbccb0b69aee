#pragma once

// An object is its points, which share a label, and what is kept here: an id that outlasts the label,
// attributes and boxes. One that has nothing to keep has no record, and its id follows from its label.

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/cuboid.h"
#include "core/model/label.h"
#include "core/model/play.h"

namespace stipple {

using ObjectId = std::uint64_t;

/// The first stands for no value.
using AttributeValue = std::variant<std::monostate, bool, double, std::string>;
/// Each value holds from its scan on. That of the whole object is at 0.
using AttributeTrack = std::map<std::uint32_t, AttributeValue>;
using Attributes = std::map<std::string, AttributeTrack>;

AttributeValue valueAt(const Attributes& attributes, const std::string& name, std::uint32_t scan);
/// From `scan` on, up to the next change. It keeps no value that only repeats the one before.
void setValue(Attributes& attributes, const std::string& name, std::uint32_t scan,
              const AttributeValue& value);
/// "yes", "no", the number or the text.
std::string textOf(const AttributeValue& value);

struct KeyBox {
    /// In its scan's frame, so that it follows a corrected pose.
    Cuboid box;
    /// Otherwise it was read from a file, whose gaps mean that the object is not there.
    bool byUser = true;

    bool operator==(const KeyBox&) const = default;
};

struct ObjectRecord {
    ObjectId id = 0;
    /// 0 once the object is gone. The record stays, so that no other gets its id.
    Label label = 0;
    Attributes attributes;
    /// By scan.
    std::map<std::uint32_t, KeyBox> keyBoxes;
    /// The scans in which it has a box fitted to its points.
    std::vector<ScanWindow> fitted;

    bool operator==(const ObjectRecord&) const = default;
    bool fittedIn(std::uint32_t scan) const;
    /// Takes whatever attributes and boxes of `other` it lacks.
    void absorb(const ObjectRecord& other);
};

class ObjectTable {
public:
    using Record = std::shared_ptr<const ObjectRecord>;

    /// Car 3 of SemanticKITTI, whose class is 10, starts as 1000003.
    static ObjectId firstIdOf(Label label) {
        return ObjectId{classOf(label)} * idsInAClass + instanceOf(label);
    }
    /// The label that an object without a record would have under this id, or 0.
    static Label firstLabelOf(ObjectId id);

    const std::map<ObjectId, Record>& records() const { return records_; }
    /// Null if it has none.
    Record find(Label label) const;
    /// Its record, or what that would say.
    ObjectRecord describe(Label label) const;
    /// For an object that is new under this label: its first id, unless another has had that.
    ObjectId newIdFor(Label label) const;

    void put(ObjectRecord record);
    void remove(ObjectId id);

private:
    static constexpr ObjectId idsInAClass = 100'000;

    std::map<ObjectId, Record> records_;
    std::map<Label, ObjectId> ids_;
};

}  // namespace stipple

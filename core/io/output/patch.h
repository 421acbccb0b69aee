#pragma once

#include "core/io/output/label_supply.h"
#include "core/io/table/cloud.h"

namespace stipple {

/// A copy of a cloud in which only the records whose label differs are touched, and only in their label.
class Patch {
public:
    /// Compares the labels, and decides on the fields to add. Throws for a label that has no place.
    Patch(const Cloud& cloud, LabelSupply supply, Label unlabelled);

    /// Adds a field that the copy lacks although no label needs it, so that it has the layout of another.
    void addLike(std::optional<Field> LabelFields::* role);
    /// Whether a reader would take the copy's plain instances for class * 1000 + id.
    bool looksLikeKitti360() const;

    bool changesNothing() const { return !changed_; }
    /// Those of the copy.
    const LabelFields& fields() const { return fields_; }
    const std::vector<Field>& addedFields() const { return added_; }
    /// A LAZ cloud comes out as LAS.
    void write(OutputFile& out) const;

private:
    void addField(std::optional<Field>& role, const std::string& name);
    /// Fills both with the labels of `block`, which starts at record `first`.
    void readLabels(const Block& block, std::uint32_t first, std::vector<Label>& old,
                    std::vector<Label>& now) const;

    const Cloud& cloud_;
    LabelSupply supply_;
    Label unlabelled_;
    bool changed_ = false;
    bool anyInstance_ = false;
    bool allLikeKitti360_ = true;
    /// The class field already holds instances in its high half.
    bool packed_ = false;
    /// Those of the copy.
    Layout layout_;
    LabelFields fields_;
    std::vector<Field> added_;
};

}  // namespace stipple

#pragma once

#include "core/io/output/output_file.h"
#include "core/io/source.h"
#include "core/io/table/block.h"
#include "core/io/table/label_fields.h"
#include "core/io/table/reference.h"

namespace stipple {

/// The fields of x, y and z, or none.
std::vector<const Field*> positionFields(const Layout& layout);

/// One file of points. A format supplies its records' layout and bytes; reading and patching them is shared.
class Cloud {
public:
    Cloud(const Cloud&) = delete;
    Cloud& operator=(const Cloud&) = delete;
    virtual ~Cloud() = default;

    const Path& path() const { return path_; }
    std::uint32_t records() const { return records_; }
    const Layout& layout() const { return layout_; }
    const LabelFields& labelFields() const { return labels_; }
    bool hasColour() const { return packedColour_ || colour_.size() == 3; }
    /// Null or empty where the records have none.
    const Field* intensityField() const { return intensity_; }
    const Field* packedColourField() const { return packedColour_; }
    const std::vector<const Field*>& colourFields() const { return colour_; }
    /// As --columns would name them, where the file itself does not.
    const std::string& guessedColumns() const { return layout_.guessedColumns; }
    /// Of the number of records and the first positions.
    std::uint64_t fingerprint() const { return fingerprint_; }

    /// The fields other than those of Record.
    std::vector<Field> otherFields() const;

    /// Gets the records of a block, which it may change.
    using Sink = std::function<void(std::span<Record>, const Block&)>;
    /// Threads may read at once.
    void read(Label unlabelled, const Sink& sink) const;

    /// Whether reading can start at any record, which readPart() and visitPart() need.
    virtual bool seekable() const { return recordsOffset().has_value(); }
    void readPart(std::uint32_t first, std::uint32_t count, Label unlabelled, const Sink& sink) const;

    /// For binary records that lie one after another in plainFile(), where they start.
    virtual std::optional<std::uint64_t> recordsOffset() const { return std::nullopt; }
    /// Visits the first `count` records. A format that is not seekable() has its own way.
    virtual void visit(std::uint32_t count, const BlockVisitor& visitor) const;
    virtual void visitPart(std::uint32_t first, std::uint32_t count, const BlockVisitor& visitor) const;

    /// Appends the bytes that stand for a block in the copy.
    using BlockWriter = std::function<void(const Block&, std::string&)>;
    /// Writes a copy whose records come from `writer` and end in the `added` fields.
    virtual void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const = 0;

    /// Whether copyUncompressed() and rewrite() give another format than the file's own.
    virtual bool compressed() const { return false; }
    virtual void copyUncompressed(OutputFile& out) const;
    /// The type of a label field that is added.
    virtual Scalar addedType() const { return Scalar::UInt32; }
    /// The preset that the format implies, or nothing.
    virtual std::string preset() const { return {}; }
    virtual SpatialReference reference() const;
    /// For a format that keeps labels in a side file, that file's extension.
    virtual std::string sideExtension() const { return {}; }

protected:
    explicit Cloud(Path path) : path_(std::move(path)) {}

    /// The file itself, or a converted copy that lasts as long as this cloud.
    virtual const Path& plainFile() const { return path_; }

    /// Ends a format's constructor: finds the fields that Stipple uses and samples the first records.
    void describe(Layout layout, std::uint64_t records, const SourceOptions& options);

    /// Appends every block to `out` as `writer` gives it.
    void writeBlocks(const BlockWriter& writer, OutputFile& out) const;

private:
    /// Turns blocks into records, numbered from `index`.
    BlockVisitor decoder(std::uint32_t index, Label unlabelled, const Sink& sink) const;
    void findFields();
    void sampleRecords();
    bool countsInstancesByClass(const SourceOptions& options) const;
    bool isDepthImage() const;
    void readColours(const Block& block, std::span<double> values, std::span<Record> records) const;

    Path path_;
    Layout layout_;
    std::uint32_t records_ = 0;
    std::uint64_t fingerprint_ = 0;
    // These point into layout_.
    std::vector<const Field*> position_;
    std::vector<const Field*> colour_;
    const Field* packedColour_ = nullptr;
    const Field* intensity_ = nullptr;
    /// Takes a colour channel to 0-255.
    double colourScale_ = 1;
    LabelFields labels_;
};

}  // namespace stipple

#pragma once

#include "core/io/table/cloud.h"
#include "core/io/table/text_block.h"

namespace stipple {

/// Uncompressed records, binary or text, between a header of text and whatever follows them.
struct PlainBody {
    /// For binary records, only the file and the start count.
    TextRows rows;
    std::uint64_t records = 0;
    Layout layout;
    TextPlace end;
    /// The texts that announce added fields, by their offset in the header.
    std::function<std::map<std::uint64_t, std::string>(std::span<const Field>)> headerInsertions;
    std::string sideExtension;
    Scalar addedType = Scalar::UInt32;

    /// Sets `end`, and refuses a file that holds fewer records.
    void findEnd(const Progress& progress);
};

class PlainCloud final : public Cloud {
public:
    PlainCloud(PlainBody body, const SourceOptions& options);

    std::optional<std::uint64_t> recordsOffset() const override;
    void visit(std::uint32_t count, const BlockVisitor& visitor) const override;
    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override;
    std::string sideExtension() const override { return body_.sideExtension; }
    Scalar addedType() const override { return body_.addedType; }

private:
    PlainBody body_;
};

}  // namespace stipple

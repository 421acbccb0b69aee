#pragma once

#include "core/io/bags/message_reader.h"
#include "core/io/table/cloud.h"

namespace stipple {

enum class CloudMessage { PointCloud2, Livox };

/// The points of one message, which stay in the bag until they are read.
class MessageCloud final : public Cloud {
public:
    /// `logTime` stands in for a header that has no time.
    MessageCloud(StoredMessage message, CloudMessage kind, double logTime, const SourceOptions& options);

    const MessageHeader& header() const { return header_; }
    bool stamped() const { return stamped_; }
    /// In seconds after the header's time: what relative times of its points count from.
    double timeBase() const { return timeBase_; }

    void visit(std::uint32_t count, const BlockVisitor& visitor) const override;
    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override;

private:
    Layout readPointCloud2(MessageReader& reader);
    Layout readLivox(MessageReader& reader);
    ByteReader openPoints() const;
    [[noreturn]] void failFor(const Error& error) const;

    StoredMessage message_;
    MessageHeader header_;
    bool stamped_ = true;
    double timeBase_ = 0;
    /// The points' bytes, counted from the end of the message's encapsulation.
    std::uint64_t dataOffset_ = 0, dataSize_ = 0;
    std::uint64_t rows_ = 1, rowRecords_ = 0, rowBytes_ = 0;
};

}  // namespace stipple

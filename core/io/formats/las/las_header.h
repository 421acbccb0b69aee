#pragma once

#include <array>
#include <span>

#include "core/io/output/output_file.h"
#include "core/io/table/layout.h"
#include "core/model/geometry.h"

namespace stipple {

/// A variable-length record of the header.
struct Vlr {
    /// Where the id lies in the header of a VLR or an EVLR, and the id of one that no longer counts.
    static constexpr std::size_t idAt = 18;
    static constexpr std::uint16_t supersededId = 7;

    /// Its own header and its content.
    std::string bytes;

    Vlr(std::string_view user, std::uint16_t id, std::string_view content);
    explicit Vlr(std::string all) : bytes(std::move(all)) {}

    std::string_view user() const;
    std::uint16_t id() const;
    std::string_view content() const;
    bool isLaszip() const { return user() == "laszip encoded"; }
    bool describesExtraBytes() const { return user() == "LASF_Spec" && id() == 4; }
    bool describesProjection() const { return user() == "LASF_Projection"; }
};

/// All that a LAS or LAZ file holds before its points, kept as bytes so that a copy changes only what it
/// must.
class LasHeader {
public:
    explicit LasHeader(const File& file);
    /// From the bytes before the points, so without what EVLRs describe. Errors name `path`.
    LasHeader(const Path& path, const std::string& all);
    /// For a new LAS 1.4 file.
    LasHeader(int format, std::uint64_t points, const Vec3& scale, const Vec3& offset);

    /// Of the header that starts with these bytes, which hold its fixed part.
    static std::size_t lengthOf(std::string_view start);

    int format() const;
    bool compressed() const;
    std::uint64_t points() const;
    std::size_t recordLength() const;
    /// Where the points start in the file that bytes() heads.
    std::uint64_t pointOffset() const;
    Vec3 scale() const;
    Vec3 offset() const;
    /// Where the records after the points start, and how many they are.
    std::pair<std::uint64_t, std::uint32_t> evlrs() const;
    Box bounds() const;
    /// The VLRs, and after them the EVLRs that describe the coordinate system or the extra bytes.
    std::vector<Vlr> descriptions() const;
    /// What LAS 1.5's offset times need added to become adjusted standard GPS times. Otherwise 0.
    double shiftToAdjustedTime() const;
    /// The fields of a record, with those of the extra bytes.
    Layout layout() const;

    void setCompressed(bool compressed);
    void setEvlrs(std::uint64_t start, std::uint32_t count);
    /// Moves what the header points to after the points.
    void shiftTail(std::int64_t bytes);
    void setSummary(const Box& bounds, std::span<const std::uint64_t, 15> pointsByReturn);
    /// Takes over the coordinate system and the kind of GPS time.
    void adoptReference(const LasHeader& other);
    /// Appends fields to the record, as extra bytes. Only a VLR can describe them, so it takes over from any
    /// EVLR.
    void addFields(const Path& file, std::span<const Field> fields);
    /// Marks the EVLRs that addFields() took over from as superseded, in a copy of the file whose tail moved
    /// by `shift` bytes.
    void retireExtendedFields(OutputFile& copy, std::int64_t shift) const;

    std::string bytes() const;

    std::vector<Vlr> vlrs;

private:
    template <typename Value>
    Value get(std::size_t at) const {
        return at + sizeof(Value) <= fixed_.size() ? load<Value>(&fixed_[at]) : 0;
    }
    bool hasExtendedCounts() const;
    void readExtendedDescriptions(const File& file);

    std::string fixed_;
    /// Between the last VLR and the points.
    std::string gap_;
    std::vector<Vlr> extended_;
    /// Where the EVLRs that describe extra bytes start.
    std::vector<std::uint64_t> extendedFieldPlaces_;
};

}  // namespace stipple

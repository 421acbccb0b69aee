// LAS, LAZ, and the formats that pdal first turns into a temporary LAS file.

#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/formats/las/coordinate_system.h"
#include "core/io/formats/las/las_header.h"
#include "core/io/formats/las/laszip.h"
#include "core/io/formats/las/laz_by_pdal.h"
#include "core/io/formats/las/laz_layout.h"
#include "core/io/formats/las/laz_reader.h"
#include "core/io/formats/pdal.h"
#include "core/io/paths.h"
#include "core/io/table/binary_block.h"

namespace stipple {
namespace {

/// The layout of the records, and the options with what LAS implies.
std::pair<Layout, SourceOptions> readingOf(const LasHeader& header, SourceOptions options) {
    if (options.labelField.empty()) options.labelField = "classification";
    Layout layout = header.layout();
    if (options.edition == Edition::First) {
        for (Field& field : layout.fields) field.noData.reset();
        if (options.instanceField.empty() && std::ranges::none_of(header.vlrs, &Vlr::describesExtraBytes))
            options.instanceField = "none";
    }
    return {std::move(layout), std::move(options)};
}

SpatialReference referenceOf(const LasHeader& header) {
    SpatialReference reference = coordinateSystemIn(header.descriptions());
    reference.bounds = header.bounds();
    return reference;
}

/// Points in a LAZ file, which are decompressed each time that they are read.
class LazCloud final : public Cloud {
public:
    LazCloud(const Path& path, LasHeader header, const SourceOptions& options)
        : Cloud(path), header_(std::move(header)), reader_(path, header_) {
        const auto [layout, reading] = readingOf(header_, options);
        describe(layout, header_.points(), reading);
    }

    bool seekable() const override { return true; }
    bool compressed() const override { return true; }

    void visitPart(std::uint32_t first, std::uint32_t count, const BlockVisitor& visitor) const override {
        reader_.visit(first, count, layout(), visitor);
    }

    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override {
        const File file(path(), File::Mode::Read);
        const KeptEvlrs evlrs(file, header_);
        LasHeader header = uncompressedHeader(header_);
        header.addFields(path(), added);
        header.setEvlrs(header.pointOffset() + header.points() * header.recordLength(), evlrs.count());
        out.append(header.bytes());
        writeBlocks(writer, out);
        evlrs.appendTo(out, !added.empty());
    }

    void copyUncompressed(OutputFile& out) const override {
        rewrite(
            {}, [this](const Block& block, std::string& bytes) { block.write(layout().width, {}, bytes); },
            out);
    }

    Scalar addedType() const override { return Scalar::UInt16; }
    SpatialReference reference() const override { return referenceOf(header_); }

private:
    LasHeader header_;
    LazReader reader_;
};

/// Points in a LAS file, which may be a temporary one that stands for `path`.
class LasCloud final : public Cloud {
public:
    enum class Origin { Las, Scanner };

    LasCloud(const Path& path, std::unique_ptr<ScratchFolder> scratch, Origin origin, SourceOptions options)
        : Cloud(path),
          scratch_(std::move(scratch)),
          las_(scratch_ ? *scratch_ / temporaryName : path),
          header_(File(las_, File::Mode::Read)) {
        const File file(las_, File::Mode::Read);
        requireRecords(file, header_.pointOffset(), header_.points(), header_.recordLength());
        if (const auto [start, count] = header_.evlrs(); count > 0 && start < pointsEnd()) {
            failIn(path, "damaged: the header claims {} points, which would run into its extended records",
                   header_.points());
        }
        if (origin == Origin::Scanner) {
            describe(scannerLayout(), header_.points(), options);
        } else {
            const auto [layout, reading] = readingOf(header_, std::move(options));
            describe(layout, header_.points(), reading);
        }
    }

    std::optional<std::uint64_t> recordsOffset() const override { return header_.pointOffset(); }

    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override {
        LasHeader header = header_;
        header.addFields(path(), added);
        const auto shift = static_cast<std::int64_t>(header.pointOffset() +
                                                     header.points() * header.recordLength() - pointsEnd());
        header.shiftTail(shift);
        out.append(header.bytes());
        writeBlocks(writer, out);
        out.copyRest(File(las_, File::Mode::Read), pointsEnd());
        if (!added.empty()) header.retireExtendedFields(out, shift);
    }

    const Path& plainFile() const override { return las_; }
    bool compressed() const override { return scratch_ != nullptr; }
    Scalar addedType() const override { return Scalar::UInt16; }

    SpatialReference reference() const override { return referenceOf(header_); }

    static constexpr const char* temporaryName = "points.las";

private:
    std::uint64_t pointsEnd() const {
        return header_.pointOffset() + header_.points() * header_.recordLength();
    }

    /// The extra bytes, where the exact position is, and the intensity.
    Layout scannerLayout() const {
        Layout layout = header_.layout();
        const std::size_t extra = layout.find({"point_source_id"})->position;
        std::erase_if(layout.fields, [&](const Field& field) {
            return field.position <= extra && field.name != "intensity";
        });
        for (Field& field : layout.fields) {
            if (field.name.starts_with("Exact")) field.name.erase(0, 5);
        }
        return layout;
    }

    std::unique_ptr<ScratchFolder> scratch_;
    Path las_;
    LasHeader header_;
};

}  // namespace

std::unique_ptr<Cloud> openLas(const Path& file, const SourceOptions& options, const Progress& progress) {
    const LasHeader header(File(file, File::Mode::Read));
    const bool geographic =
        coordinateSystemIn(options.edition == Edition::First ? header.vlrs : header.descriptions())
            .geographic;
    // A scale of a millimetre or so shows that the coordinate system is named wrongly.
    if (header.points() > 0 && geographic && header.scale().x < 1e-4) {
        failIn(
            file,
            "x and y are in degrees, so its shapes would be distorted; project it to metres or feet first, "
            "for example with pdal's filters.reprojection");
    }
    const std::uint64_t room = (file_size(file) - header.pointOffset()) / header.recordLength();
    if (header.points() == 0 && room > 0 && !header.compressed() && header.evlrs().second == 0 &&
        options.edition != Edition::First) {
        failIn(file,
               "damaged: its header claims no points, but {} follow; the program that wrote it may not have "
               "finished",
               room);
    }
    if (header.compressed() && (usesLaszip() || header.points() == 0))
        return std::make_unique<LazCloud>(file, header, options);
    std::unique_ptr<ScratchFolder> scratch;
    if (header.compressed()) {
        scratch = std::make_unique<ScratchFolder>();
        OutputFile plain(*scratch / LasCloud::temporaryName);
        transcodeByPdal(file, file, plain, progress);
    }
    return std::make_unique<LasCloud>(file, std::move(scratch), LasCloud::Origin::Las, options);
}

std::unique_ptr<Cloud> openScannerFile(const Path& file, const SourceOptions& options,
                                       const Progress& progress) {
    auto scratch = std::make_unique<ScratchFolder>();
    // Under a name of ours, since pdal reads patterns and options into some names.
    const Path input = *scratch / ("input" + extensionOf(file));
    std::error_code noLinks;
    create_symlink(absolute(file), input, noLinks);
    if (noLinks) copy_file(file, input);
    // LAS is the binary format that pdal streams. Its whole-number coordinates go unused.
    std::vector<std::string> arguments{"translate",
                                       input.string(),
                                       (*scratch / LasCloud::temporaryName).string(),
                                       "ferry",
                                       "--filters.ferry.dimensions=X=>ExactX,Y=>ExactY,Z=>ExactZ",
                                       "--writers.las.dataformat_id=0",
                                       "--writers.las.extra_dims=all",
                                       "--writers.las.scale_x=1",
                                       "--writers.las.scale_y=1",
                                       "--writers.las.scale_z=1"};
    if (formatOf(file) == "ptx") arguments.emplace_back("--readers.ptx.discard_missing_points=false");
    runPdal(file, std::move(arguments), progress);
    return std::make_unique<LasCloud>(file, std::move(scratch), LasCloud::Origin::Scanner, options);
}

}  // namespace stipple

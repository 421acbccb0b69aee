#include "core/io/formats/las/laz_by_pdal.h"

#include "core/io/formats/las/las_fields.h"
#include "core/io/formats/las/laz_layout.h"
#include "core/io/formats/pdal.h"
#include "core/io/table/binary_block.h"

namespace stipple {
namespace {

/// Each extra byte as a field of its own, which PDAL passes through whatever it means.
std::vector<Field> extraBytesOf(const LasHeader& header) {
    std::vector<Field> fields;
    for (std::size_t i = standardLayout(header.format()).width; i < header.recordLength(); ++i) {
        fields.push_back({fmt::format("byte{}", i), Scalar::UInt8});
    }
    return fields;
}

/// Where the points end: at the first EVLR, or else at the end of the file.
std::uint64_t endOfPoints(const File& file, const LasHeader& header) {
    const auto [start, count] = header.evlrs();
    if (count == 0) return file.size();
    if (start < header.pointOffset() || start > file.size())
        failIn(file.path(), "truncated: its extended records are missing");
    return start;
}

/// Appends the points of `file`, which `header` heads.
void copyPoints(const File& file, const LasHeader& header, OutputFile& out) {
    const std::uint64_t start = header.pointOffset();
    if (!header.compressed()) {
        requireRecords(file, start, header.points(), header.recordLength());
        return out.copy(file, start, start + header.points() * header.recordLength());
    }
    const std::uint64_t table = chunkTableOf(file, header) - start + out.size();
    out.append(std::as_bytes(std::span(&table, 1)));
    out.copy(file, start + sizeof table, endOfPoints(file, header));
}

}  // namespace

void transcodeByPdal(const Path& path, const Path& subject, OutputFile& out, const Progress& progress) {
    const File file(path, File::Mode::Read);
    const LasHeader header(file);
    if (hasWaveform(header.format())) {
        failIn(subject, "point format {} has waveforms, which pdal cannot compress or decode; use LAS",
               header.format());
    }
    const ScratchFolder scratch;
    const Path from = scratch / (header.compressed() ? "in.laz" : "in.las");
    const Path to = scratch / (header.compressed() ? "out.las" : "out.laz");

    LasHeader bare(header.format(), header.points(), {1, 1, 1}, {});
    const std::vector<Field> extraBytes = extraBytesOf(header);
    bare.addFields(subject, extraBytes);
    bare.setCompressed(header.compressed());
    if (header.compressed()) bare.vlrs.push_back(laszipVlr(subject, header));
    OutputFile input(from);
    input.append(bare.bytes());
    copyPoints(file, header, input);

    std::vector<std::string> arguments{"translate", from.string(), to.string(),
                                       "--writers.las.forward=header,scale,offset"};
    for (const Field& field : extraBytes)
        arguments.push_back("--writers.las.extra_dims=" + field.name + "=uint8");
    runPdal(subject, std::move(arguments), progress);
    std::filesystem::remove(from);

    const File output(to, File::Mode::Read);
    const LasHeader made(output);
    if (made.points() != header.points() || made.recordLength() != header.recordLength() ||
        made.format() != header.format()) {
        failIn(subject, "damaged: pdal made {} points of {} bytes from {} of {}", made.points(),
               made.recordLength(), header.points(), header.recordLength());
    }
    LasHeader result = uncompressedHeader(header);
    if (made.compressed()) result.vlrs.push_back(laszipVlr(subject, made));
    result.setCompressed(made.compressed());
    out.append(result.bytes());
    copyPoints(output, made, out);
    const KeptEvlrs evlrs(file, header);
    result.setEvlrs(out.size(), evlrs.count());
    evlrs.appendTo(out);
    out.overwrite(0, result.bytes());
}

}  // namespace stipple

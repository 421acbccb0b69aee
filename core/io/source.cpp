#include "core/io/source.h"

#include <algorithm>
#include <exception>
#include <set>

#include "core/base/parallel.h"
#include "core/io/ambiguity.h"
#include "core/io/bags/bag_source.h"
#include "core/io/doubts.h"
#include "core/io/file_source.h"
#include "core/io/formats/formats.h"
#include "core/io/poses/estimate.h"
#include "core/io/poses/place_scans.h"
#include "core/io/reading.h"
#include "core/io/sequence/room_annotations.h"
#include "core/io/sequence/side_labels.h"
#include "core/io/sequence/source_classes.h"
#include "core/io/table/numeric_fields.h"

namespace stipple {
namespace {

void openScan(ScanFiles& scan, const SourceOptions& options, const Progress& progress) {
    if (!scan.cloud) scan.cloud = openCloud(scan.points, options, progress);
    // A side file of the same name may belong to a twin in another format.
    const bool foundByName = options.labels.empty() && scan.labels.parent_path() == scan.points.parent_path();
    if (scan.cloud->labelFields().classId && (foundByName || scan.labels.empty())) {
        scan.labels.clear();
        scan.labelsInExport.clear();
    }
    for (const Path& labels : {scan.labels, scan.panoptic}) {
        if (!labels.empty()) checkSideLabels(labels, scan.points, scan.cloud->records());
    }
    if (!scan.annotationFolder.empty() && !scan.cloud->labelFields().classId) {
        scan.annotations = std::make_shared<RoomAnnotations>(scan.annotationFolder, progress);
    }
}

/// Scripts have always been able to rely on the usual width, so they are only warned.
void doubtImpliedWidth(SourceFiles& files, const SourceOptions& options) try {
    doubtBinWidth(files.scans[0].points, options.recordWidth, options);
} catch (const Ambiguous& doubt) {
    if (options.asking) throw;
    files.warnings.push_back(fmt::format("the scans are read with the usual {} floats a point, but {}",
                                         options.recordWidth, doubt.what()));
}

/// Of several faults, reports that of the first scan, whichever thread meets it. What the first scan settles
/// for all goes into `options`.
void openScans(SourceFiles& files, SourceOptions& options, Progress& progress) {
    progress.begin("Checking scans", files.scans.size());
    const bool open =
        options.recordWidth == 0 && (options.columns.empty() || options.edition == Edition::First);
    if (files.kittiLayout && open && formatOf(files.scans[0].points) == "bin" &&
        files.scans[0].points.stem().extension() != ".pcd") {
        options.recordWidth = 4;
    }
    const bool nuScenes = !files.tables.empty() && options.edition != Edition::First;
    if (nuScenes && open && file_size(files.scans[0].points) % (5 * sizeof(float)) == 0)
        options.recordWidth = 5;
    const bool implied =
        open && (options.recordWidth != 0 || files.scans[0].points.stem().extension() == ".pcd");
    openScan(files.scans[0], options, progress);
    if (formatOf(files.scans[0].points) == "bin") {
        options.recordWidth = static_cast<int>(files.scans[0].cloud->layout().fields.size());
        if (implied && options.edition == Edition::Open && !options.doubles)
            doubtImpliedWidth(files, options);
    }
    std::vector<std::exception_ptr> faults(files.scans.size());
    parallelFor(files.scans.size(), [&](std::size_t scan) {
        try {
            if (scan > 0) openScan(files.scans[scan], options, progress);
        } catch (const Error&) {
            faults[scan] = std::current_exception();
        }
        progress.advance(1);
    });
    for (const std::exception_ptr& fault : faults) {
        if (fault) std::rethrow_exception(fault);
    }
}

std::vector<std::string> fieldsOf(const SourceFiles& files) {
    std::vector<std::string> fields;
    std::set<std::string> layouts, known;
    for (const ScanFiles& scan : files.scans) {
        if (!layouts.insert(scan.cloud->layout().fieldNames()).second) continue;
        for (std::string& name : numericFieldsOf(*scan.cloud)) {
            if (known.insert(name).second) fields.push_back(std::move(name));
        }
    }
    return fields;
}

WorldFrame frameOf(const FileSource& source, const SourceOptions& options) {
    // Poses turn a scan's own axes any way.
    const bool turned = source.info().kind == SourceKind::Drive && source.info().posed;
    WorldFrame frame = source.files()->scans[0].cloud->reference().frame.value_or(WorldFrame{});
    if (turned) frame.up = WorldFrame{}.up;
    if (options.metresPerUnit) frame.metresPerUnit = frame.metresPerHeightUnit = *options.metresPerUnit;
    frame.up = options.up.value_or(frame.up);
    return frame;
}

std::unique_ptr<Source> openFiles(const Path& path, const SourceOptions& given, Progress& progress) {
    SourceOptions options = given;
    SourceFiles files =
        isBag(path, options) ? findBagScans(path, options, progress) : findSourceFiles(path, options);
    openScans(files, options, progress);
    SourceClasses classes = chooseClasses(files, options);
    SourceInfo info{.path = path,
                    .sequence = files.sequence,
                    .schema = std::move(classes.schema),
                    .reading = readingOf(files, options),
                    .ownClasses = classes.own,
                    .fields = fieldsOf(files)};
    for (const ScanFiles& scan : files.scans) {
        const Cloud& cloud = *scan.cloud;
        info.scans.push_back(
            {.name = scan.name(), .records = cloud.records(), .fingerprint = cloud.fingerprint()});
        for (const Path& file : scan.annotations ? scan.annotations->mended() : std::vector<Path>())
            info.warnings.push_back(file.string() + ": a stray control character is read as a space");
        info.hasColour = info.hasColour || cloud.hasColour();
    }
    if (std::ranges::none_of(info.scans, &Scan::records))
        failIn(files.scans[0].points, "no points: the file is empty");
    auto source = std::make_unique<FileSource>(std::move(files), std::move(info));
    placeScans(*source, options, progress);
    source->info().frame = frameOf(*source, options);
    raiseDoubts(*source->files(), given, source->info());
    giveAccount(*source->files(), source->info());
    if (!given.savePoses.empty()) savePoses(*source, given.savePoses);
    return source;
}

}  // namespace

void Source::readPart(std::size_t scan, std::uint32_t first, std::uint32_t count,
                      const RecordSink& sink) const {
    std::size_t next = 0;
    read(scan, [&](std::span<const Record> records) {
        const std::size_t start = std::exchange(next, next + records.size());
        const std::size_t from = std::max<std::size_t>(start, first),
                          to = std::min(next, std::size_t{first} + count);
        if (from < to) sink(records.subspan(from - start, to - from));
    });
}

void Source::readField(std::size_t scan, const std::string& name, const FieldSink& sink) const {
    const bool intensity = name == "intensity";
    std::vector<double> values;
    read(scan, [&](std::span<const Record> records) {
        values.clear();
        for (const Record& record : records) values.push_back(intensity ? record.intensity : std::nan(""));
        sink(values);
    });
}

double Source::fieldAt(std::size_t scan, const std::string& name, std::uint32_t index) const {
    double value = std::nan("");
    std::size_t first = 0;
    readField(scan, name, [&](std::span<const double> values) {
        if (index >= first && index - first < values.size()) value = values[index - first];
        first += values.size();
    });
    return value;
}

std::unique_ptr<Source> openSource(const Path& path, const SourceOptions& options, Progress& progress) try {
    Path absolute = std::filesystem::absolute(path).lexically_normal();
    if (!absolute.has_filename()) absolute = absolute.parent_path();
    return openFiles(absolute, options, progress);
} catch (const std::filesystem::filesystem_error& error) {
    failIn(error.path1().empty() ? path : error.path1(), "cannot open: {}", error.code().message());
}

}  // namespace stipple

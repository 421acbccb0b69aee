#include "core/io/output/other_format.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/output/class_names.h"
#include "core/io/output/cloud_writers.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

Vec3 originFor(ExportJob& job, const ConvertedPoints& points, const std::string& format) {
    if (points.summary().fitsFloat() || (format != "pcd" && format != "ply")) return {};
    if (job.options.localOrigin) return points.summary().nearbyOrigin();
    job.note(
        fmt::format("float32 would move these points, so they are doubles, which {} as zeros. "
                    "--local-origin writes float32, measured from a point nearby.",
                    format == "pcd" ? "Open3D and PCL's typed loader read" : "PCL's typed loader reads"));
    return {};
}

/// Returns the origin of the file's coordinates.
Vec3 writeCloud(ExportJob& job, std::span<const std::uint32_t> scans, const Path& out,
                const std::string& format) {
    const bool las = format.starts_with("la");
    const ConvertedPoints points(job, scans, las);
    if (!job.options.onlyClasses.empty() && points.summary().count == 0)
        job.note("A file has no points, as none of them is in the chosen classes.");
    if (const std::string system = points.firstCloud().reference().system; !las && !system.empty())
        job.note(fmt::format("This format has no place for the coordinate system, {}.", system));
    const Vec3 origin = originFor(job, points, format);
    job.writeFile(out, format == "laz", [&](OutputFile& file) {
        if (format == "pcd") return writePcd(points, origin, file);
        if (format == "ply") return writePly(points, origin, file);
        if (format == "npy") return writeNpy(points, file);
        if (las) return writeLas(points, job, file);
        const std::string extension = extensionOf(out);
        if (extension == ".pts") failIn(out, "PTS has no place for labels; export to .csv or .xyz");
        const bool spaced = extension.starts_with(".xyz") || extension == ".asc";
        writeText(points, spaced ? ' ' : extension == ".tsv" ? '\t' : ',', file);
    });
    return origin;
}

/// Returns the origin of the scan's coordinates, which lies among the points if float32 would move them.
Vec3 writeKittiScan(ExportJob& job, const ConvertedPoints& points, const Path& scan, const Path& labels) {
    const ConvertedPoints::Summary& summary = points.summary();
    const Vec3 origin = summary.fitsFloat() ? Vec3{} : summary.nearbyOrigin();
    if (origin != Vec3{}) {
        job.note(
            "The coordinates are too large for float32, so they are measured from the origins in poses.txt.");
    }
    if (points.hasColour() || !points.carriedFields().empty()) {
        job.note("SemanticKITTI holds only position, intensity and label; other fields are left out.");
    }
    if (summary.highestIntensity > 1 || summary.lowestIntensity < 0)
        job.note("The intensities are kept as they are, although KITTI's remission runs from 0 to 1.");
    OutputFile scanFile(job.output.stage(scan)), labelFile(job.output.stage(labels));
    writeBin(points, origin, scanFile, labelFile);
    return origin;
}

std::string poseLine(const Pose& pose) {
    return fmt::format("{}\n", fmt::join(pose.rows, " "));
}

void writeTimes(ExportJob& job, std::span<const std::uint32_t> scans, const Path& out) {
    std::string times;
    for (const std::uint32_t scan : scans) {
        if (!job.info.scans[scan].time) return;
        times += fmt::format("{}\n", *job.info.scans[scan].time);
    }
    OutputFile(job.output.stage(out / "times.txt")).append(times);
}

std::vector<Path> cloudsOf(const Path& folder) {
    std::vector<Path> clouds = is_directory(folder) ? listFolder(folder) : std::vector<Path>();
    std::erase_if(clouds,
                  [](const Path& file) { return formatOf(file).empty() || extensionOf(file) == ".txt"; });
    return clouds;
}

[[noreturn]] void failAmongOtherScans(const Path& out, const Path& other) {
    failIn(
        out,
        "holds other scans, such as {}, whose poses or times this export would replace; choose another place",
        other.filename().string());
}

bool listsScans(const Path& folder) {
    return exists(folder / "poses.txt") || exists(folder / "times.txt");
}

/// The chosen scans, and those that an earlier export left in `out`: one file of poses serves them all.
std::vector<std::uint32_t> scansAfterExport(const ExportJob& job, const Path& out) {
    std::map<std::string, std::uint32_t> byStem;
    for (std::uint32_t scan = 0; scan < job.info.scans.size(); ++scan)
        byStem[scanStem(job.info.scans[scan].name)] = scan;
    std::set<std::uint32_t> scans(job.scans.begin(), job.scans.end());
    for (const Path& file : cloudsOf(out)) {
        const auto found = byStem.find(file.stem().string());
        const bool ours = found != byStem.end();
        const bool ownOrigin = ours && job.options.localOrigin && !scans.contains(found->second);
        if ((!ours || ownOrigin) && listsScans(out)) failAmongOtherScans(out, file);
        if (ours) scans.insert(found->second);
    }
    return {scans.begin(), scans.end()};
}

void convertToBin(ExportJob& job, const Path& out) {
    const ConvertedPoints points(job, job.scans, false);
    if (!points.summary().fitsFloat()) {
        failIn(out,
               "float32 would move these points; export with --format semantickitti, which keeps an origin");
    }
    const ScanFiles& source = job.files.scans[0];
    const Path labels = Path(out).replace_extension(".label");
    std::error_code missing;
    if (points.summary().count == source.cloud->records()) {
        job.relabels(source.labels, labels);
    } else if (!source.cloud->labelFields().classId && out.stem() == source.points.stem() &&
               equivalent(absolute(out).parent_path(), source.points.parent_path(), missing)) {
        failIn(labels,
               "is where the source keeps its labels, and these are for other points; choose another name");
    }
    writeKittiScan(job, points, out, labels);
}

}  // namespace

void stayOutOfSource(const ExportJob& job, const Path& out) {
    std::error_code missing;
    if (job.files.sequence && (equivalent(out, job.files.root, missing) ||
                               equivalent(out, job.files.scans[0].points.parent_path(), missing))) {
        failIn(out, "is the source, and this export would change more than its labels; choose another place");
    }
}

Pose measuredFrom(const Vec3& origin, Pose pose) {
    const Vec3 moved = pose * origin;
    for (int axis = 0; axis < 3; ++axis) pose.rows[4 * axis + 3] = moved[axis];
    return pose;
}

void convertToFile(ExportJob& job, const Path& out, const std::string& format) {
    job.begin(2);
    if (format == "bin") {
        convertToBin(job, out);
    } else if (const Vec3 origin = writeCloud(job, job.scans, out, format); origin != Vec3{}) {
        job.note(
            fmt::format("The coordinates are measured from ({}, {}, {}).", origin.x, origin.y, origin.z));
    }
    writeClasses(job, classFileFor(job, out));
}

void convertToFolder(ExportJob& job, const Path& out, const std::string& format) {
    stayOutOfSource(job, out);
    const std::vector<std::uint32_t> listed = scansAfterExport(job, out);
    job.begin(2);
    std::vector<Vec3> origins(job.info.scans.size());
    for (const std::uint32_t& scan : job.scans) {
        const std::string name = scanStem(job.info.scans[scan].name) + '.' + format;
        origins[scan] = writeCloud(job, {&scan, 1}, out / name, format);
    }
    const bool shifted = std::ranges::count(origins, Vec3{}) < std::ssize(origins);
    if (shifted) job.note("The coordinates are measured from the origins in poses.txt.");
    // Tiles need no poses where their files say by themselves that they share a frame.
    const bool placedByFormat = job.info.kind == SourceKind::Tiles && format.starts_with("la") &&
                                !job.files.scans[0].cloud->reference().system.empty();
    if (shifted || (job.info.posed && !placedByFormat)) {
        std::string poses;
        for (const std::uint32_t scan : listed)
            poses += poseLine(measuredFrom(origins[scan], job.info.scans[scan].pose));
        OutputFile(job.output.stage(out / "poses.txt")).append(poses);
    }
    writeTimes(job, listed, out);
    writeClasses(job, out / "classes.json");
}

void convertToKitti(ExportJob& job, const Path& out) {
    stayOutOfSource(job, out);
    job.begin(2);
    const std::size_t step = job.options.merge ? job.scans.size() : 1;
    for (const Path& file : cloudsOf(out / "velodyne")) {
        if (parseCount(file.stem().string()).value_or(UINT64_MAX) >= job.scans.size() / step)
            failAmongOtherScans(out, file);
    }
    std::string poses;
    bool shifted = false;
    for (std::size_t i = 0; i < job.scans.size(); i += step) {
        const ConvertedPoints points(job, std::span(job.scans).subspan(i, step), false);
        const Vec3 origin = writeKittiScan(job, points, out / fmt::format("velodyne/{:06}.bin", i),
                                           out / fmt::format("labels/{:06}.label", i));
        if (job.info.sequence && !job.options.merge &&
            parseCount(scanStem(job.info.scans[job.scans[i]].name)) != i)
            job.note(
                "This layout numbers the scans anew, from 0. Merge predictions from beside its velodyne "
                "folder, so that they pair by their points.");
        shifted = shifted || origin != Vec3{};
        poses +=
            poseLine(measuredFrom(origin, job.options.merge ? Pose{} : job.info.scans[job.scans[i]].pose));
    }
    if (job.info.posed || shifted) {
        OutputFile(job.output.stage(out / "poses.txt")).append(poses);
        OutputFile(job.output.stage(out / "calib.txt")).append("Tr: " + poseLine({}));
    }
    if (!job.options.merge) writeTimes(job, job.scans, out);
    writeClasses(job, out / "classes.json");
}

}  // namespace stipple

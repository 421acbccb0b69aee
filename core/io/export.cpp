#include "core/io/export.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/arrays/scenes.h"
#include "core/io/formats/formats.h"
#include "core/io/output/class_names.h"
#include "core/io/output/nuscenes_export.h"
#include "core/io/output/other_format.h"
#include "core/io/output/same_format.h"
#include "core/io/output/scene_export.h"
#include "core/io/paths.h"
#include "core/io/sequence/side_labels.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr const char* kitti = "semantickitti";

void requireWritable(const Path& out, const std::string& format) {
    if (format == "bin" || std::ranges::count(exportFormats(), format) > 0) return;
    failIn(out, "{} is {}; choose one of {} with --format or the file's extension", format,
           isReadOnlyFormat(format) ? "read only" : "no format that Stipple writes",
           fmt::join(exportFormats(), ", "));
}

/// Whether the source's own files, with other labels in them, are what was asked for.
bool canPatch(const ExportJob& job, const std::string& format) {
    const ScanFiles& first = job.files.scans[0];
    const std::string own = formatOf(first.points);
    const bool recompressed = own.starts_with("la") && format.starts_with("la") && first.labels.empty();
    const bool sameFormat =
        format == own || recompressed || (format == kitti && job.files.kittiLayout && own == "bin");
    return sameFormat && job.options.onlyClasses.empty() && !job.options.recolours() &&
           !job.options.localOrigin && !(job.options.merge && job.files.sequence);
}

void exportFile(ExportJob& job, Path out, std::string format) {
    const Path& source = job.files.scans[0].points;
    if (is_directory(out)) {
        out /= job.files.sequence ? job.files.root.filename() += ".ply" : source.filename();
        if (!format.empty() && format != formatOf(out)) out.replace_extension(format);
    }
    if (format.empty() && !job.files.sequence &&
        (extensionOf(out) == ".label" || extensionOf(out) == ".labels" ||
         out.string().ends_with(labelArrayEnding) || isPanoptic(out))) {
        job.begin(1);
        writeSideLabels(job.files.scans[0].labels, job.info.scans[0].records, job.supplyFor(0),
                        job.schema().deletedLabel(), out, job.output);
        job.relabels(job.files.scans[0].labels, out);
        return writeClassesBeyondPreset(job, classFileFor(job, out));
    }
    const std::string named = formatOf(out);
    if (!format.empty() && !named.empty() && named != format) {
        job.note(fmt::format("{} holds {}, whatever its extension says.", out.string(), format));
    }
    if (format.empty())
        format = !named.empty() ? named : out.has_extension() ? extensionOf(out) : formatOf(source);

    // Text files differ in more than their names.
    const bool otherText = format == "csv" && out.has_extension() && extensionOf(out) != extensionOf(source);
    const bool patching = !job.files.sequence && !otherText && !isSceneFile(source) && canPatch(job, format);
    if (!patching || isReadOnlyFormat(format)) requireWritable(out, format);
    if (!patching) return convertToFile(job, out, format);
    patchFile(job, out, format);
    writeClassesBeyondPreset(job, classFileFor(job, out));
}

void exportFolder(ExportJob& job, const Path& out, std::string format) {
    const Path& source = job.files.scans[0].points;
    job.output.fillWholeFolders();
    const bool otherText = format == "csv" && extensionOf(source) != ".csv";
    if (format.empty()) format = formatOf(source);
    const bool patching = job.files.sequence && !otherText && canPatch(job, format);
    if (!patching || isReadOnlyFormat(format)) requireWritable(out, format);
    if (patching) {
        job.files.scene.empty() ? patchSequence(job, out, format) : patchNuScenes(job, out);
        writeClassesBeyondPreset(job, out / "classes.json");
    } else if (format == kitti || format == "bin") {
        convertToKitti(job, out);
    } else {
        convertToFolder(job, out, format);
    }
}

/// Whether `out` is to be in Pointcept's layout.
bool wantsScenes(const ExportJob& job, const Path& out, const std::string& format) {
    if (format == "npy") return isSceneFile(out) || extensionOf(out) != ".npy";
    const bool namesFile = !formatOf(out).empty() || extensionOf(out).starts_with(".label");
    return format.empty() && (isSceneFile(out) || (isSceneFile(job.files.scans[0].points) && !namesFile));
}

void exportScenes(ExportJob& job, const Path& out) {
    const Path folder = isSceneFile(out) ? absolute(out).parent_path() : out;
    const bool patching =
        job.options.format.empty() && isSceneFile(job.files.scans[0].points) && canPatch(job, "npy");
    patching ? patchScenes(job, folder) : convertToScenes(job, folder);
}

std::vector<std::uint32_t> scansWithReplacedLabels(const ExportJob& job) {
    std::vector<std::uint32_t> scans;
    for (std::uint32_t scan = 0; scan < job.files.scans.size(); ++scan) {
        const ScanFiles& files = job.files.scans[scan];
        if (files.hasLabels() && job.output.replaces(files.labels.empty() ? files.points : files.labels))
            scans.push_back(scan);
    }
    return scans;
}

}  // namespace

std::vector<std::string> exportFormats() {
    return {kitti, "pcd", "ply", "las", "laz", "npy", "csv"};
}

std::vector<std::string> exportLabels(const Source& source, LabelFeed& labels, const Schema& schema,
                                      const Path& out, const ExportOptions& options, Progress& progress,
                                      const ColourFeed& imageColours,
                                      const BeforeReplacingLabels& beforeReplacingLabels) try {
    if (out.empty()) fail("an export needs a place to go");
    // A bag has no format to go back to, and PCD keeps its fields.
    const bool fromBag =
        source.files() && source.files()->recording && options.format.empty() && formatOf(out).empty();
    const std::string format = fromBag ? "pcd" : lowerCase(options.format);
    const bool sequence = source.info().sequence;
    // Nobody who names street.ply means a folder.
    ExportOptions chosen = options;
    chosen.merge = options.merge || (sequence && !formatOf(out).empty() && !is_directory(out));
    ExportJob job(source, labels, schema, chosen, progress);
    job.imageColours = imageColours;
    if (chosen.merge && !source.info().posed && job.scans.size() > 1) {
        failIn(out, "the scans have no poses, so they cannot be merged into one cloud");
    }
    if (chosen.merge && !options.merge)
        job.note("The scans are merged into one cloud, in world coordinates.");

    const bool ownKitti =
        format.empty() && sequence && formatOf(out).empty() && formatOf(job.files.scans[0].points) == "bin";
    if (wantsScenes(job, out, format)) {
        exportScenes(job, out);
    } else if (format == kitti || ownKitti || (sequence && !chosen.merge)) {
        exportFolder(job, out, format);
    } else {
        exportFile(job, out, format);
    }
    job.protectSource();
    const std::vector<std::uint32_t> replaced = scansWithReplacedLabels(job);
    if (beforeReplacingLabels && !replaced.empty()) beforeReplacingLabels(replaced);
    progress.throwIfCancelled();
    job.output.commit();
    return job.notes;
} catch (const std::filesystem::filesystem_error& error) {
    failIn(error.path1().empty() ? out : error.path1(), "cannot write: {}", error.code().message());
}

}  // namespace stipple

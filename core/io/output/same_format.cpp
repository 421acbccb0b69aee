#include "core/io/output/same_format.h"

#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/formats/las/las_header.h"
#include "core/io/output/instance_cache.h"
#include "core/io/output/patch.h"
#include "core/io/sequence/side_labels.h"

namespace stipple {
namespace {

void copyFile(ExportJob& job, const Path& from, const Path& to) {
    std::error_code missing;
    if (!equivalent(from, to, missing))
        OutputFile(job.output.stage(to)).copyRest(File(from, File::Mode::Read), 0);
}

bool isPlainLaz(const Path& file) {
    const LasHeader header(File(file, File::Mode::Read));
    return header.compressed() && std::ranges::count(header.vlrs, "copc", &Vlr::user) == 0;
}

/// The labels that an S3DIS room has in other files are no reason to add a column to it.
bool equalsAnnotations(ExportJob& job, std::uint32_t scan) {
    bool equal = true;
    std::vector<Label> labels;
    job.files.scans[scan].read(job.info.schema.deletedLabel(), [&](std::span<Record> records, const Block&) {
        labels.resize(records.size());
        job.supplyFor(scan)(records[0].index, labels);
        equal = equal && std::ranges::equal(labels, records, {}, {}, &Record::label);
    });
    return equal;
}

Patch patchFor(ExportJob& job, std::uint32_t scan) {
    return {*job.files.scans[scan].cloud, job.supplyFor(scan), job.info.schema.deletedLabel()};
}

void noteFields(ExportJob& job, const Cloud& cloud, const Patch& patch) {
    for (const Field& field : patch.addedFields()) {
        job.note(field.name.ends_with(fullClassName)
                     ? fmt::format(
                           "Classes above {} do not fit the field \"{}\", and are in the added field \"{}\".",
                           patch.fields().classId->capacity(), patch.fields().classId->name, field.name)
                     : fmt::format("Added the field \"{}\".", field.name));
        if (patch.fields().instance && field.name == patch.fields().instance->name)
            job.note("--classes-only leaves the instances out.");
    }
    const bool las = formatOf(cloud.path()).starts_with("la");
    for (const auto& [field, flag] : {std::pair(patch.fields().classId, "--label-field"),
                                      std::pair(patch.fields().instance, "--instance-field")}) {
        if (field && (field->name.starts_with("new_") || (las && field->name == "label")))
            job.note(fmt::format("The labels are not in the usual field: open the export with {} {}.", flag,
                                 field->name));
    }
}

void writePatched(ExportJob& job, std::uint32_t scan, const Patch& patch, const Path& out, bool laz) {
    const Cloud& cloud = *job.files.scans[scan].cloud;
    const bool compressed = cloud.compressed();
    if (laz == compressed) job.relabels(cloud.path(), out);
    std::error_code missing;
    if (laz && patch.changesNothing() && (isPlainLaz(cloud.path()) || equivalent(cloud.path(), out, missing)))
        return copyFile(job, cloud.path(), out);
    if (laz && compressed && !isPlainLaz(cloud.path()))
        job.note("COPC becomes plain LAZ, without its index.");
    job.writeFile(out, laz, [&](OutputFile& file) { patch.write(file); });
    noteFields(job, cloud, patch);
    if (patch.looksLikeKitti360()) {
        job.note(
            "These instances happen to look like KITTI-360's: open the export with --instance-form plain.");
    }
}

void writeSide(ExportJob& job, std::uint32_t scan, const LabelSupply& supply, const Path& out) {
    const ScanFiles& files = job.files.scans[scan];
    job.relabels(files.labels, out);
    if (writeSideLabels(files.labels, files.cloud->records(), supply, job.schema().deletedLabel(), out,
                        job.output)) {
        job.note("These label files hold only classes, so instances are in .instances files beside them.");
    }
}

/// How the name of a single file's side labels ends, or nothing if its labels go in the file itself.
std::string sideEnding(const ScanFiles& scan) {
    if (scan.labels.empty()) return scan.cloud->labelFields().classId ? "" : scan.cloud->sideExtension();
    const SideForm form = sideFormOf(scan.labels);
    if (form == SideForm::Array)
        return std::string(isPanoptic(scan.labels) ? panopticEnding : labelArrayEnding);
    return form == SideForm::Words ? ".label" : form == SideForm::Bytes ? "_lidarseg.bin" : ".labels";
}

/// For the scans that keep their labels inside. Tools that join tiles expect them all to have the same
/// fields.
std::map<std::uint32_t, Patch> patchesFor(ExportJob& job) {
    std::map<std::uint32_t, Patch> patches;
    for (const std::uint32_t scan : job.scans) {
        if (sideEnding(job.files.scans[scan]).empty()) patches.emplace(scan, patchFor(job, scan));
    }
    const bool tiles =
        job.info.kind == SourceKind::Tiles || formatOf(job.files.scans[0].points).starts_with("la");
    if (!tiles || patches.empty()) return patches;
    for (const auto role : {&LabelFields::classId, &LabelFields::fullClass, &LabelFields::instance}) {
        const auto gaining = std::ranges::find_if(patches, [&](const auto& entry) {
            return entry.second.fields().*role && !(job.files.scans[entry.first].cloud->labelFields().*role);
        });
        if (gaining == patches.end()) continue;
        for (auto& [scan, patch] : patches) patch.addLike(role);
    }
    return patches;
}

}  // namespace

void patchFile(ExportJob& job, const Path& out, const std::string& format) {
    const ScanFiles& scan = job.files.scans[0];
    std::string ending = sideEnding(scan);
    job.begin(ending.empty() ? 2 : 1);
    std::error_code missing;
    const bool inPlace = equivalent(scan.points, out, missing);
    if (scan.annotations && equalsAnnotations(job, 0)) {
        if (inPlace)
            return job.note("No label has changed, so the room's Annotations folder still holds them all.");
        ending = ".labels";
    }
    if (ending.empty()) return writePatched(job, 0, patchFor(job, 0), out, format == "laz");

    const bool ontoSource = inPlace && !scan.labels.empty();
    const Path side = ontoSource ? scan.labels : out.parent_path() / (out.stem().string() + ending);
    copyFile(job, scan.points, out);
    writeSide(job, 0, job.supplyFor(0), side);
    job.note(fmt::format("The labels are in {}.", side.string()));
}

void patchSequence(ExportJob& job, const Path& out, const std::string& format) {
    const auto sided = std::ranges::find_if(
        job.files.scans, [](const ScanFiles& scan) { return !scan.labelsInExport.empty(); });
    const bool hasSideFiles = sided != job.files.scans.end();
    job.begin(hasSideFiles ? 1 : 2);
    InstanceCache instances(job.files.root, out);
    std::map<std::uint32_t, Patch> patches =
        hasSideFiles ? std::map<std::uint32_t, Patch>() : patchesFor(job);
    for (const std::uint32_t scan : job.scans) {
        const ScanFiles& files = job.files.scans[scan];
        if (hasSideFiles) {
            const LabelSupply supply = [&](std::uint32_t first, std::span<Label> labels) {
                job.supplyFor(scan)(first, labels);
                instances.add(labels);
            };
            const Path likeOthers =
                sided->labelsInExport.parent_path() / (files.points.stem().string() + sideEnding(*sided));
            writeSide(job, scan, supply,
                      out / (files.labelsInExport.empty() ? likeOthers : files.labelsInExport));
            continue;
        }
        Path copy = out / files.points.lexically_relative(job.files.root);
        if (!job.options.format.empty() && format != formatOf(copy)) {
            std::error_code missing;
            if (equivalent(copy, files.points, missing))
                failIn(out, "is the source, which would then hold each scan twice; choose another place");
            copy.replace_extension(format);
        }
        if (const std::string ending = sideEnding(files); !ending.empty()) {
            copyFile(job, files.points, copy);
            writeSide(job, scan, job.supplyFor(scan), copy.replace_extension() += ending);
        } else {
            writePatched(job, scan, patches.at(scan), copy, formatOf(copy) == "laz");
        }
    }
    instances.write(job.output);
}

}  // namespace stipple

#include "core/io/output/nuscenes_export.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "core/io/arrays/label_arrays.h"
#include "core/io/paths.h"
#include "core/io/sequence/nuscenes_tables.h"
#include "core/io/sequence/side_labels.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

Json rowsOf(const Path& table) {
    Json rows = Json::array();
    if (exists(table)) forEachRow(table, [&](const Json& row) { rows.push_back(row); });
    return rows;
}

std::string textIn(const Json& row, const char* key) {
    return row.contains(key) && row[key].is_string() ? row[key].get<std::string>() : "";
}

/// That of an earlier export, or else the source's.
Path modelFor(const ExportJob& job, const Path& table) {
    return exists(table) ? table : job.files.tables / table.filename();
}

void writeTable(ExportJob& job, const Path& table, const Json& rows) {
    const Path model = modelFor(job, table);
    if (rows != rowsOf(model)) {
        OutputFile(job.output.stage(table)).append(rows.dump(0, ' ', false, Json::error_handler_t::replace));
    } else if (model != table) {
        OutputFile(job.output.stage(table)).copyRest(File(model, File::Mode::Read), 0);
    }
}

/// The devkit wants a row for each file, once `out` is laid over the data set. It finds a row by the token of
/// its scan. `files` has the tokens of those that are staged, by their path under `out`.
void writeFileTable(ExportJob& job, const Path& out, const std::string& kind,
                    std::map<Path, std::string> files) {
    const Path version = job.files.tables.filename(), table = out / version / (kind + ".json");
    for (const Path& file :
         is_directory(out / kind / version) ? listFolder(out / kind / version) : std::vector<Path>()) {
        const std::string name = file.filename().string();
        if (extensionOf(file) == ".bin" || extensionOf(file) == ".npz")
            files.emplace(file.lexically_relative(out), name.substr(0, name.rfind('_')));
    }
    Json rows = rowsOf(modelFor(job, table));
    for (const Json& row : rows) files.erase(Path(textIn(row, "filename")).lexically_normal());
    for (const auto& [file, token] : files)
        rows.push_back({{"token", token}, {"sample_data_token", token}, {"filename", file.generic_string()}});
    writeTable(job, table, rows);
}

/// Boxes refer to the rows that there are, so those stay. Each gets an index, and each class a row.
void completeCategories(const Schema& schema, Json& rows) {
    std::map<ClassId, std::string> unlisted;
    for (const ClassInfo& info : schema.classes) unlisted[info.id] = info.name;
    std::vector<Json*> strangers;
    for (Json& row : rows) {
        const auto found =
            std::ranges::find(unlisted, textIn(row, "name"), &std::pair<const ClassId, std::string>::second);
        if (found == unlisted.end()) {
            strangers.push_back(&row);
        } else {
            row["index"] = found->first;
            unlisted.erase(found);
        }
    }
    // Past any byte, so that a category with no class has no points.
    unsigned spare = 256;
    for (Json* row : strangers) {
        const Json index = row->value("index", Json());
        const bool numbered = index.is_number_unsigned() && index < classIdCount;
        if (const auto renamed =
                numbered ? unlisted.extract(index.get<ClassId>()) : decltype(unlisted)::node_type()) {
            (*row)["name"] = renamed.mapped();
        } else if (!numbered || schema.find(index)) {
            (*row)["index"] = spare++;
        }
    }
    for (const auto& [id, name] : unlisted)
        rows.push_back(
            {{"token", fmt::format("{:032x}", id)}, {"name", name}, {"description", ""}, {"index", id}});
}

void writeCategories(ExportJob& job, const std::set<ClassId>& used, const Path& table) {
    Json rows = rowsOf(modelFor(job, table));
    const auto listed = [&](ClassId id) {
        return std::ranges::any_of(rows, [&](const Json& row) {
            return row.value("index", Json()) == id && textIn(row, "name") == job.schema().describe(id).name;
        });
    };
    if (!std::ranges::all_of(rows, [](const Json& row) { return row.contains("index"); }) ||
        !std::ranges::all_of(used, listed)) {
        Schema schema = job.schema();
        for (const ClassId id : used) {
            if (!schema.find(id)) schema.classes.push_back(schema.describe(id));
        }
        completeCategories(schema, rows);
    }
    writeTable(job, table, rows);

    const Schema preset = *findPreset("nuscenes");
    for (const Json& row : rows) {
        if (std::ranges::count(preset.classes, textIn(row, "name"), &ClassInfo::name) > 0) continue;
        return job.note(
            fmt::format("nuScenes's devkit loads only classes that its get_colormap() lists; add \"{}\" and "
                        "any others there.",
                        textIn(row, "name")));
    }
}

std::vector<Label> labelsOf(ExportJob& job, std::uint32_t scan) {
    std::vector<Label> labels(job.info.scans[scan].records);
    job.supplyFor(scan)(0, labels);
    return labels;
}

/// Where boxes overlap, nuScenes's panoptic labels differ from its lidarseg. They stay so where nothing
/// changed.
std::vector<Label> panopticLabels(const ScanFiles& files, std::vector<Label> labels, Label unlabelled) {
    if (files.panoptic.empty() || exists(instanceFileOf(files.labels))) return labels;
    std::vector<Label> imported(labels.size()), panoptic(labels.size());
    SideLabelReader(files, unlabelled).read(imported);
    LabelArrayReader(files.panoptic, unlabelled).read(panoptic);
    for (std::size_t i = 0; i < labels.size(); ++i)
        labels[i] = labels[i] == imported[i] ? panoptic[i] : labels[i];
    return labels;
}

}  // namespace

void patchNuScenes(ExportJob& job, const Path& out) {
    job.begin(2);
    const Path version = job.files.tables.filename();
    const Label unlabelled = job.schema().deletedLabel();
    const bool sourceHasPanoptic =
        std::ranges::any_of(job.files.scans, [](const ScanFiles& scan) { return !scan.panoptic.empty(); });
    // The first edition never read the panoptic labels, so it has nothing to put in their place.
    const bool unread =
        job.info.reading.edition == Edition::First && exists(job.files.tables / "panoptic.json");
    bool withPanoptic = sourceHasPanoptic || exists(modelFor(job, out / version / "panoptic.json"));
    std::set<ClassId> used;
    for (const std::uint32_t scan : job.scans) {
        for (const Label label : labelsOf(job, scan)) {
            used.insert(classOf(label));
            withPanoptic = withPanoptic || instanceOf(label) != 0;
        }
    }
    withPanoptic = withPanoptic && !unread;

    std::map<Path, std::string> classFiles, panopticFiles;
    for (const std::uint32_t scan : job.scans) {
        const ScanFiles& files = job.files.scans[scan];
        std::vector<Label> labels = labelsOf(job, scan);
        const Path classFile = out / files.labelsInExport;
        if (withPanoptic) {
            const Path file = out / files.panopticInExport;
            job.relabels(files.labels, file);
            const bool whole = writeLabelArray(files.panoptic, panopticLabels(files, labels, unlabelled),
                                               unlabelled, file, job.output);
            if (!whole)
                job.note(
                    "Panoptic labels hold instances up to 999; higher ones are only in the .instances "
                    "files.");
            if (whole && sourceHasPanoptic && !exists(instanceFileOf(classFile)))
                std::ranges::transform(labels, labels.begin(), classOf);
            panopticFiles[files.panopticInExport] = files.token;
        }
        const LabelSupply supply = [&](std::uint32_t first, std::span<Label> some) {
            std::copy_n(labels.begin() + first, some.size(), some.begin());
        };
        job.relabels(files.labels, classFile);
        if (writeSideLabels({}, files.cloud->records(), supply, unlabelled, classFile, job.output))
            job.note(
                "These label files hold only classes, so instances are in .instances files beside them.");
        classFiles[files.labelsInExport] = files.token;
    }
    writeFileTable(job, out, "lidarseg", classFiles);
    if (withPanoptic) writeFileTable(job, out, "panoptic", panopticFiles);
    writeCategories(job, used, out / version / "category.json");
}

}  // namespace stipple

#include "core/io/sequence/source_classes.h"

#include <algorithm>

#include "core/io/arrays/scenes.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "core/io/sequence/side_labels.h"

namespace stipple {
namespace {

/// RELLIS-3D is often copied into SemanticKITTI's folders, and then only its ids give it away.
bool hasRellisIds(const ScanFiles& scan) {
    if (scan.labels.empty() || sideFormOf(scan.labels) != SideForm::Words) return false;
    std::vector<Label> labels(std::min(scan.cloud->records(), 1u << 18));
    SideLabelReader(scan.labels, 0).read(labels);
    std::vector<bool> occurs(classIdCount);
    for (const Label label : labels) occurs[classOf(label)] = true;
    const auto strangers = [&](const char* preset) {
        std::vector<bool> unknown = occurs;
        const Schema schema = *findPreset(preset);
        for (const ClassInfo& known : schema.classes) unknown[known.id] = false;
        return std::count(unknown.begin(), unknown.end(), true);
    };
    return strangers("rellis") == 0 && strangers("semantickitti") > 2;
}

}  // namespace

SourceClasses impliedClasses(const SourceFiles& files) {
    const ScanFiles& first = files.scans[0];
    if (first.cloud->labelFields().instanceIncludesClass) return {*findPreset("kitti360"), true};
    if (files.classes) return {*files.classes, true};
    if (!files.preset.empty()) return {*findPreset(files.preset), true};
    if (sideFormOf(first.labels) == SideForm::Bytes || isPanoptic(first.labels))
        return {*findPreset("nuscenes"), true};
    if (extensionOf(first.labels) == ".labels" && first.cloud->layout().width == 7)
        return {*findPreset("semantic3d")};
    // In Pointcept's scenes 0 is a class, as it is in most arrays.
    if (!first.cloud->preset().empty()) return {*findPreset(first.cloud->preset())};
    if (const auto& field = first.cloud->labelFields().classId;
        field && plainName(field->name) == "classification") {
        return {*findPreset("asprs"), extensionOf(first.points).starts_with(".la")};
    }
    return {*findPreset(hasRellisIds(first) ? "rellis" : "semantickitti")};
}

SourceClasses chooseClasses(const SourceFiles& files, const SourceOptions& options) {
    if (options.schema) return {*options.schema};
    if (!options.classes.empty()) return {loadSchema(options.classes), true};
    const Path& first = files.scans[0].points;
    Path beside = files.sequence
                      ? findIn(files.root, {"classes.json"})
                      : findCompanion(files.root, first, first.extension().string() + ".classes.json");
    if (beside.empty() && !files.sequence) beside = findCompanion(files.root, first, ".classes.json");
    if (beside.empty() && isSceneFile(first)) beside = findIn(first.parent_path(), {"classes.json"});
    // A class file beside renumbered labels names the ids as they were.
    if (!beside.empty() && options.classMap.empty()) return {loadSchema(beside), true};
    SourceClasses implied = impliedClasses(files);
    if (!implied.own && options.fallbackSchema) implied.schema = *options.fallbackSchema;
    return implied;
}

}  // namespace stipple

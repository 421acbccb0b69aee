#include "core/io/source_options.h"

#include <nlohmann/json.hpp>

#include "core/io/schema_file.h"

namespace stipple {

// NOLINTBEGIN: the JSON library dictates these names.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Vec3, x, y, z)
// NOLINTEND

namespace {

using Json = nlohmann::json;

template <typename Options, typename Visit>
void forEachOption(Options& options, Visit visit) {
    visit("poses", options.poses);
    visit("calibration", options.calibration);
    visit("classes", options.classes);
    visit("labels", options.labels);
    visit("label_field", options.labelField);
    visit("instance_field", options.instanceField);
    visit("columns", options.columns);
    visit("record_width", options.recordWidth);
    visit("scene", options.scene);
    visit("ignore_count", options.ignoreCount);
    visit("estimate_poses", options.estimatePoses);
    visit("no_poses", options.noPoses);
    visit("auto_poses", options.autoPoses);
    visit("pose_columns", options.poseColumns);
    visit("refine_poses", options.refinePoses);
    visit("same_frame", options.sameFrame);
    visit("skip_unposed", options.skipUnposed);
    visit("all_files", options.allFiles);
    visit("doubles", options.doubles);
    visit("instance_form", options.instanceForm);
    visit("class_map", options.classMap);
    visit("metres_per_unit", options.metresPerUnit);
    visit("up", options.up);
    visit("topic", options.topic);
    visit("pose_topic", options.poseTopic);
    visit("fixed_frame", options.fixedFrame);
    visit("no_deskew", options.noDeskew);
    visit("time_range", options.timeRange);
    visit("every", options.every);
    visit("edition", options.edition);
}

template <typename Value>
void putOption(Json& json, const char* key, const Value& value) {
    json[key] = value;
}

/// With forward slashes, which both systems read.
void putOption(Json& json, const char* key, const Path& path) {
    json[key] = path.generic_string();
}

template <typename Value>
void putOption(Json& json, const char* key, const std::optional<Value>& value) {
    if (value) json[key] = *value;
}

template <typename Value>
void getOption(const Json& json, const char* key, Value& value) {
    value = json.value(key, value);
}

template <typename Value>
void getOption(const Json& json, const char* key, std::optional<Value>& value) {
    if (json.contains(key)) value = json.at(key).get<Value>();
}

}  // namespace

std::vector<Path*> SourceOptions::namedFiles() {
    std::vector<Path*> files{&poses, &calibration, &labels, &classMap};
    if (!findPreset(classes.string())) files.push_back(&classes);
    return files;
}

bool SourceOptions::choosesPoses() const {
    return !poses.empty() || !poseTopic.empty() || autoPoses || estimatePoses || noPoses || sameFrame;
}

void SourceOptions::changePoses(const SourceOptions& changes) {
    if (changes.choosesPoses()) {
        poses = changes.poses;
        poseTopic = changes.poseTopic;
        autoPoses = changes.autoPoses;
        estimatePoses = changes.estimatePoses;
        noPoses = changes.noPoses;
        sameFrame = changes.sameFrame;
        poseColumns.clear();
        refinePoses = false;
    }
    if (!changes.poseColumns.empty()) poseColumns = changes.poseColumns;
    if (!changes.calibration.empty()) calibration = changes.calibration;
    if (!changes.fixedFrame.empty()) fixedFrame = changes.fixedFrame;
    refinePoses = refinePoses || changes.refinePoses;
    skipUnposed = skipUnposed || changes.skipUnposed;
    noDeskew = noDeskew || changes.noDeskew;
    savePoses = changes.savePoses;
}

SourceOptions forReopening(SourceOptions options, Schema schema) {
    options.schema = std::move(schema);
    if (!exists(options.labels)) options.labels.clear();
    return options;
}

std::string toJson(const SourceOptions& options) try {
    SourceOptions stored = options;
    for (Path* path : stored.namedFiles()) {
        if (!path->empty()) *path = std::filesystem::absolute(*path).lexically_normal();
    }
    Json json;
    forEachOption(stored, [&](const char* key, const auto& value) { putOption(json, key, value); });
    return json.dump();
} catch (const Json::type_error&) {
    fail("a project can keep only UTF-8 in the paths and names of its import options");
}

SourceOptions sourceOptionsFromJson(const std::string& text) try {
    const Json json = Json::parse(text);
    // The first release wrote no edition.
    SourceOptions options{.edition = Edition::First};
    forEachOption(options, [&](const char* key, auto& value) { getOption(json, key, value); });
    if (options.edition > Edition::Second) fail("these import options need a newer Stipple");
    if (options.every < 1) fail("damaged import options: every {} scans", options.every);
    return options;
} catch (const Json::exception& error) {
    fail("damaged import options: {}", error.what());
}

}  // namespace stipple

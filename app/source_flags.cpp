#include "app/source_flags.h"

#include <CLI/CLI.hpp>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

template <typename Target, typename Value>
void addChoice(CLI::App& command, const std::string& flag, Target& target,
               const std::vector<std::pair<std::string, Value>>& choices, const std::string& meaning) {
    const auto choose = [&target, choices](const std::string& name) {
        target = std::ranges::find(choices, name, &std::pair<std::string, Value>::first)->second;
    };
    command.add_option_function<std::string>(flag, choose, meaning)
        ->transform(CLI::IsMember(choices, CLI::ignore_case));
}

}  // namespace

void addPath(CLI::App& command, const std::string& flag, Path& path, const std::string& meaning) {
    command
        .add_option_function<std::string>(
            flag, [&path](const std::string& text) { path = text; }, meaning)
        ->type_name("PATH");
}

void addPoseFlags(CLI::App& command, SourceOptions& options) {
    const auto choosePoses = [&options](const std::string& text) {
        // A file of that name was a pose file before the word meant anything else.
        options.autoPoses = text == "auto" && !std::filesystem::is_regular_file(text);
        if (!options.autoPoses) options.poses = text;
    };
    command
        .add_option_function<std::string>(
            "--poses", choosePoses, "The pose file of a sequence, or auto for any that Stipple recognises")
        ->type_name("PATH|auto");
    command.add_option("--pose-columns", options.poseColumns,
                       "The columns of the pose file, such as time,x,y,z,qw,qx,qy,qz");
    command.add_flag("--skip-unposed", options.skipUnposed, "Leave out the scans that have no pose");
    addPath(command, "--calib", options.calibration,
            "A KITTI calibration file, whose Tr turns camera poses into LiDAR poses");
    command
        .add_flag("--estimate-poses", options.estimatePoses,
                  "Register the scans to one another instead of reading poses")
        ->excludes("--poses");
    command.add_flag("--same-frame", options.sameFrame, "The files of the folder already share one frame")
        ->excludes("--poses", "--estimate-poses");
    command.add_flag("--refine-poses", options.refinePoses, "Improve the poses by registering the scans")
        ->excludes("--estimate-poses", "--same-frame");
    addPath(command, "--save-poses", options.savePoses, "Write the scans' poses to this pose file");
    command.add_option("--pose-topic", options.poseTopic, "A bag's odometry or pose topic, instead of TF")
        ->excludes("--poses", "--estimate-poses", "--same-frame");
    command.add_option("--frame", options.fixedFrame, "The fixed frame of a bag's TF tree");
    command.add_flag("--no-deskew", options.noDeskew,
                     "The clouds are corrected for the sensor's motion already");
}

void addSourceFlags(CLI::App& command, SourceOptions& options) {
    const std::vector<std::pair<std::string, InstanceForm>> instanceForms{
        {"plain", InstanceForm::Plain}, {"kitti360", InstanceForm::Kitti360}};
    const std::vector<std::pair<std::string, double>> units{
        {"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048}, {"us-ft", 1200.0 / 3937}};
    const std::vector<std::pair<std::string, Vec3>> axes{{"x", {1, 0, 0}},   {"y", {0, 1, 0}},
                                                         {"z", {0, 0, 1}},   {"-x", {-1, 0, 0}},
                                                         {"-y", {0, -1, 0}}, {"-z", {0, 0, -1}}};
    addPoseFlags(command, options);
    addPath(command, "--classes", options.classes, "A class file, or the name of a preset");
    addPath(command, "--labels", options.labels, "A label file, or for a sequence their folder");
    command.add_option("--label-field", options.labelField, "The field that holds the classes, or none");
    command.add_option("--instance-field", options.instanceField,
                       "The field that holds the instances, or none");
    command.add_option("--columns", options.columns,
                       "The columns of a text, .bin or .npy file, such as id,x,y,z,label");
    command.add_option("--record-width", options.recordWidth, "The numbers in each record of a .bin file")
        ->check(CLI::Range(3, 64));
    command.add_flag("--doubles", options.doubles, "The numbers of a .bin file have 64 bits");
    command.add_flag("--all-files", options.allFiles,
                     "Take text files as scans even if their names suggest notes");
    command.add_option("--topic", options.topic, "A bag's cloud topic");
    command.add_option("--every", options.every, "Only every so many scans")->check(CLI::Range(1, 1'000'000));
    const auto chooseTimes = [&options](const std::string& text) {
        const std::size_t dash = std::min(text.find_first_of("-:"), text.size());
        const auto first = parseNumber(text.substr(0, dash)),
                   last = parseNumber(text.substr(std::min(dash + 1, text.size())));
        if (!first || !last || !(*first <= *last) || !std::isfinite(*last))
            throw CLI::ValidationError("--time", "takes seconds from the first scan, such as 30-92.5");
        options.timeRange = {*first, *last};
    };
    command
        .add_option_function<std::string>("--time", chooseTimes,
                                          "Only the scans of these seconds, counted from the first")
        ->type_name("FROM-TO");
    command.add_option("--scene", options.scene, "One scene of a nuScenes data set");
    command.add_flag("--ignore-count", options.ignoreCount,
                     "Take every row of a PTS file, whatever its count line says");
    command.add_flag("--no-poses", options.noPoses, "Leave each scan in its own frame")
        ->excludes("--poses", "--estimate-poses", "--same-frame", "--refine-poses", "--pose-topic");
    addChoice(command, "--instance-form", options.instanceForm, instanceForms,
              "Whether instances are plain, or KITTI-360's class * 1000 + id");
    addPath(command, "--class-map", options.classMap,
            "A YAML file whose learning_map_inv renumbers the classes as they are read");
    addChoice(command, "--units", options.metresPerUnit, units, "The unit of the coordinates");
    addChoice(command, "--up", options.up, axes, "The axis that points up");
}

void addScanRange(CLI::App& command, std::function<void(std::uint32_t first, std::uint32_t last)> set,
                  const std::string& flag, const std::string& meaning) {
    const auto parse = [flag, set = std::move(set)](const std::string& text) {
        const std::size_t dash = text.find_first_of("-:");
        const auto first = parseCount(std::string_view(text).substr(0, dash));
        const auto last =
            dash == std::string::npos ? first : parseCount(std::string_view(text).substr(dash + 1));
        if (!first || !last || *first > *last || *last > UINT32_MAX) {
            throw CLI::ValidationError(flag, "takes a scan or a range, such as 10-19");
        }
        set(*first, *last);
    };
    command.add_option_function<std::string>(flag, parse, meaning)->type_name("FIRST-LAST");
}

void addExportFlags(CLI::App& command, ExportOptions& options) {
    command.add_option("--format", options.format, "Another format than the source's")
        ->transform(CLI::IsMember(exportFormats(), CLI::ignore_case));
    addScanRange(command, [&](std::uint32_t first, std::uint32_t last) { options.scans = {first, last}; });
    command.add_option("--only-classes", options.onlyClasses, "Only the points of these classes")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("ID,...");
    command.add_flag("--merge", options.merge,
                     "One cloud in world coordinates instead of a file for each scan");
    addPath(command, "--class-map", options.classMap, "A YAML file whose learning_map renumbers the classes");
    command.add_flag("--class-colours", options.classColours, "Write each point's class colour as its RGB");
    command
        .add_flag("--image-colours", options.imageColours, "Write the colours that the camera images give")
        ->excludes("--class-colours");
    command.add_flag("--local-origin", options.localOrigin,
                     "Give PCD and PLY float32 coordinates, measured from a point nearby if need be");
    command.add_flag("--classes-only", options.classesOnly, "Leave the instances out");
    command.add_option("--ignore-index", options.ignoreIndex, "The class of unlabelled points in arrays")
        ->check(CLI::Range(-32768, 32767));
    command.add_flag("--force", options.force,
                     "Write over labels that have changed in the source since the import");
}

}  // namespace stipple

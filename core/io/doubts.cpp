#include "core/io/doubts.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/ambiguity.h"
#include "core/io/formats/formats.h"
#include "core/io/schema_file.h"

namespace stipple {
namespace {

void warnOfIdleFlags(const SourceFiles& files, const SourceOptions& given, SourceInfo& info) {
    const std::string format = formatOf(files.scans[0].points);
    const bool forScans = given.estimatePoses || given.autoPoses || given.every > 1 || given.timeRange;
    const bool forBag = !given.topic.empty() || !given.poseTopic.empty() || !given.fixedFrame.empty();
    for (const auto& [idle, flags] : {
             std::pair(
                 !given.columns.empty() && format != "csv" && format != "bin" && !format.starts_with("np"),
                 "--columns"),
             {(given.recordWidth != 0 || given.doubles) && format != "bin", "--record-width or --doubles"},
             {!given.scene.empty() && files.scene.empty(), "--scene"},
             {forBag && !files.recording, "--topic, --pose-topic or --frame"},
             {forScans && !files.sequence, "a flag that places or chooses scans"},
             {!given.calibration.empty() && info.reading.poses.empty(), "--calib"},
         }) {
        if (idle)
            info.warnings.push_back(
                fmt::format("{}: {} has no effect on this source", info.path.string(), flags));
    }
}

void warnOfUnread(const ScanFiles& scan, const SourceOptions& given, SourceInfo& info) {
    const Layout& layout = scan.cloud->layout();
    if (!layout.passedOver.empty())
        info.warnings.push_back(
            fmt::format("{}: passed over {}", scan.points.string(), fmt::join(layout.passedOver, ", ")));
    if (formatOf(scan.points).starts_with("np") && given.columns.empty() && !layout.guessedColumns.empty()) {
        info.warnings.push_back(
            fmt::format("{}: its columns are taken as {}, which is a guess; --columns names others",
                        scan.points.string(), layout.guessedColumns));
    }
}

std::string passedOver(const Cloud& cloud, std::initializer_list<std::string_view> plainNames) {
    for (const Field& field : cloud.otherFields()) {
        if (std::ranges::count(plainNames, plainName(field.name)) > 0) return field.name;
    }
    return {};
}

Reading readingWithFields(const std::string& classes, const std::string& instances, SourceOptions options) {
    options.labelField = classes;
    options.instanceField = instances;
    return {fmt::format("classes: {}; instances: {}", classes, instances),
            fmt::format("--label-field {} --instance-field {}", classes, instances),
            std::move(options),
            {{"classes", "instances"}, {classes, instances}}};
}

void doubtLabelFields(const ScanFiles& scan, const SourceOptions& given, SourceInfo& info) {
    if (!scan.labels.empty() || !given.labelField.empty() || !given.instanceField.empty()) return;
    const LabelFields& taken = scan.cloud->labelFields();
    const std::string classes = taken.classId ? taken.classId->name : "none";
    const std::string instances = taken.instance ? taken.instance->name : "none";
    const std::string otherClasses = passedOver(
        *scan.cloud, {"semclass", "semlabel", "semanticseg", "class", "classid", "category", "segment"});
    std::string otherInstances =
        taken.instance ? ""
                       : passedOver(*scan.cloud,
                                    {"insclass", "inslabel", "instanceseg", "object", "objectid", "treeid"});
    if (otherClasses.empty() && otherInstances.empty()) return;
    // Beside a class, a "label" numbers the objects, as in Paris-Lille-3D.
    if (otherInstances.empty() && !taken.instance && plainName(classes) == "label") otherInstances = classes;

    const Reading proposal = readingWithFields(otherClasses.empty() ? classes : otherClasses,
                                               otherInstances.empty() ? instances : otherInstances, given);
    const Reading usual = readingWithFields(classes, instances, given);
    if (given.asking) throw Ambiguous(scan.points, "other fields may hold its labels", {proposal, usual});
    info.warnings.push_back(
        fmt::format("{}: other fields may hold its labels. It is read with {}. {} takes the others",
                    scan.points.string(), usual.description, proposal.flag));
}

void doubtClasses(const SourceFiles& files, const SourceOptions& given, SourceInfo& info) {
    const ScanFiles& scan = files.scans[0];
    // The form of any other side file tells its data set.
    const bool telling = !scan.labels.empty() && !formatOf(scan.labels).starts_with("np");
    if (info.ownClasses || given.fallbackSchema || telling || !scan.hasLabels()) return;
    const std::string cause = "it has labels, but nothing says what their ids mean";
    if (!given.asking && !info.schema.isUnlabelled(0)) {
        return info.warnings.push_back(fmt::format(
            "{}: {}, so the classes are only numbered, from 0; --classes takes a preset or a file",
            scan.points.string(), cause));
    }
    if (!given.asking) {
        info.warnings.push_back(
            fmt::format("{}: {}. The classes of {} are a guess, and under them 0 means unlabelled and may be "
                        "overwritten; "
                        "--classes takes a preset or a file, and --classes numbered keeps 0 as a class",
                        scan.points.string(), cause, info.schema.name));
        return;
    }
    std::vector<Reading> readings;
    for (const std::string& preset : presetNames()) {
        const Schema schema = *findPreset(preset);
        Reading reading{"the classes of " + schema.name, "--classes " + preset, given, {{"id", "class"}}};
        reading.options.classes = preset;
        for (ClassId id = 0; id < 12; ++id)
            reading.preview.push_back(
                {std::to_string(id), schema.isUnlabelled(id) ? "unlabelled" : schema.describe(id).name});
        readings.insert(schema.name == info.schema.name ? readings.begin() : readings.end(),
                        std::move(reading));
    }
    throw Ambiguous(scan.points, cause, std::move(readings));
}

std::string unitName(double metres) {
    for (const auto& [size, name] : {std::pair(1.0, "metres"),
                                     {0.01, "centimetres"},
                                     {0.001, "millimetres"},
                                     {0.3048, "feet"},
                                     {1200.0 / 3937, "US survey feet"}}) {
        if (std::abs(metres / size - 1) < 1e-7) return name;
    }
    return fmt::format("{:.4g} m", metres);
}

std::string labelsAccount(const SourceFiles& files) {
    const auto first = std::ranges::find_if(files.scans, &ScanFiles::hasLabels);
    if (first == files.scans.end()) return "none";
    const std::string place = !first->labels.empty() ? "files such as " + first->labels.filename().string()
                              : first->annotations   ? "the Annotations folder"
                                                   : "the field " + first->cloud->labelFields().classId->name;
    const auto lacking = std::ssize(files.scans) - std::ranges::count_if(files.scans, &ScanFiles::hasLabels);
    return lacking == 0 ? "from " + place : fmt::format("from {}, but for {} scans", place, lacking);
}

}  // namespace

void raiseDoubts(const SourceFiles& files, const SourceOptions& given, SourceInfo& info) {
    // A project heard all this when it was made.
    if (given.edition != Edition::Open || given.schema) return;
    info.warnings.insert(info.warnings.begin(), files.warnings.begin(), files.warnings.end());
    warnOfIdleFlags(files, given, info);
    warnOfUnread(files.scans[0], given, info);
    doubtLabelFields(files.scans[0], given, info);
    doubtClasses(files, given, info);
}

void giveAccount(const SourceFiles& files, SourceInfo& info) {
    const std::string& columns = files.scans[0].cloud->guessedColumns();
    std::string points = fmt::format("Points: {} {}", info.scans.size(),
                                     info.kind == SourceKind::Cloud   ? "cloud"
                                     : info.kind == SourceKind::Tiles ? "tiles of one area"
                                                                      : "scans");
    if (!info.reading.topic.empty()) points += fmt::format(" of {} (--topic)", info.reading.topic);
    if (!columns.empty()) points += fmt::format(", with the columns {} (--columns)", columns);
    info.account.insert(info.account.begin(), points + '.');
    if (!info.posed)
        info.account.emplace_back(
            "Poses: none, so the scans open one at a time (--poses, --estimate-poses, --same-frame).");
    info.account.push_back(fmt::format("Labels: {} (--labels, --label-field).", labelsAccount(files)));
    info.account.push_back(
        fmt::format("Classes: {}{} (--classes).", info.schema.name, info.ownClasses ? "" : ", a guess"));
    const WorldFrame& frame = info.frame;
    const int axis = frame.up.x != 0 ? 0 : frame.up.y != 0 ? 1 : 2;
    const std::string across = unitName(frame.metresPerUnit), height = unitName(frame.metresPerHeightUnit);
    info.account.push_back(fmt::format("Units: {}{}, with {}{} up (--units, --up).", across,
                                       height == across ? "" : " across and " + height + " in height",
                                       frame.up[axis] < 0 ? "-" : "", "xyz"[axis]));
}

}  // namespace stipple

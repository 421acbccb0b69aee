#include "core/io/output/scene_export.h"

#include <algorithm>
#include <list>

#include "core/io/arrays/label_arrays.h"
#include "core/io/output/class_names.h"
#include "core/io/output/other_format.h"
#include "core/io/output/record_encoder.h"
#include "core/io/paths.h"
#include "core/io/sequence/side_labels.h"

namespace stipple {
namespace {

/// By file name. One with no fields is not written.
using SceneArrays = std::map<std::string, RecordEncoder>;

void addNormals(const ConvertedPoints& points, RecordEncoder& normals) {
    const std::vector<Field>& carried = points.carriedFields();
    RecordEncoder found;
    for (const std::string axis : axisFieldNames) {
        const auto field = std::ranges::find_if(carried, [&](const Field& each) {
            return plainName(each.name) == 'n' + axis || plainName(each.name) == "normal" + axis;
        });
        if (field == carried.end()) return;
        found.add(axis, Scalar::Float32, carriedValue(field - carried.begin()));
    }
    normals = std::move(found);
}

SceneArrays arraysOf(ExportJob& job, const ConvertedPoints& points, const Vec3& origin,
                     SceneInstances& instances) {
    SceneArrays arrays{{"color.npy", {}}, {"strength.npy", {}}, {"normal.npy", {}}, {"instance.npy", {}}};
    const bool floats = points.summary().fitsFloat() || origin != Vec3{};
    for (int i = 0; i < 3; ++i) {
        arrays["coord.npy"].add("", floats ? Scalar::Float32 : Scalar::Float64,
                                coordinateValue(i, origin[i]));
        if (points.hasColour()) arrays["color.npy"].add("", Scalar::UInt8, channelValue(i));
    }
    if (points.hasIntensity()) arrays["strength.npy"].add("", Scalar::Float32, intensityValue());
    addNormals(points, arrays["normal.npy"]);
    if (points.carriedFields().size() > arrays["normal.npy"].values.size())
        job.note(
            "A scene holds only position, colour, intensity, normal and label; other fields are left out.");
    arrays["segment.npy"].add("", Scalar::Int32, fromRecord([&job](const Record& record) -> int {
                                  if (job.schema().isUnlabelled(classOf(record.label)))
                                      return job.options.ignoreIndex;
                                  if (classOf(record.label) == job.options.ignoreIndex)
                                      fail("class {} is in use, so it cannot be the ignore index",
                                           job.options.ignoreIndex);
                                  return classOf(record.label);
                              }));
    if (points.withInstances()) {
        arrays["instance.npy"].add("", Scalar::Int32, fromRecord([&instances](const Record& record) {
                                       return instances.numberOf(record.label);
                                   }));
    }
    return arrays;
}

void writePose(ExportJob& job, const Pose& pose, const Path& file) {
    Layout row;
    row.fields.assign(4, {.type = Scalar::Float64});
    OutputFile out(job.output.stage(file));
    out.append(newNpy(row, 4, true).header());
    out.append(std::as_bytes(std::span(pose.rows)));
    constexpr std::array<double, 4> lastRow{0, 0, 0, 1};
    out.append(std::as_bytes(std::span(lastRow)));
}

/// Under them, the scene reopens with its ignored points unlabelled.
void writeSceneClasses(ExportJob& job, const Path& file) {
    if (job.options.ignoreIndex < 0) return writeClasses(job, file);
    Schema schema = job.schema();
    const auto ignored = static_cast<ClassId>(job.options.ignoreIndex);
    if (!schema.find(ignored))
        schema.classes.push_back({ignored, "ignored", schema.describe(schema.unlabelledIds[0]).colour});
    std::erase(schema.unlabelledIds, ignored);
    schema.unlabelledIds.insert(schema.unlabelledIds.begin(), ignored);
    OutputFile(job.output.stage(file)).append(toJson(schema));
}

void writeScene(ExportJob& job, std::span<const std::uint32_t> scans, SceneInstances& instances,
                const Path& scene) {
    const ConvertedPoints points(job, scans, true);
    const bool far = !points.summary().fitsFloat();
    const Vec3 origin = far && job.options.localOrigin ? points.summary().nearbyOrigin() : Vec3{};
    if (far) {
        job.note(
            job.options.localOrigin
                ? "The coordinates are measured from the origin in pose.npy."
                : "float32 would move these points, so they are doubles, which Pointcept rounds as it loads "
                  "them. --local-origin writes float32, measured from a point nearby.");
    }
    std::list<std::pair<RecordEncoder, OutputFile>> files;
    for (const auto& [name, array] : arraysOf(job, points, origin, instances)) {
        if (array.values.empty() && exists(scene / name))
            failIn(scene / name,
                   "is of an earlier scene, and this export has nothing to replace it; choose another place");
        if (array.values.empty()) continue;
        files.emplace_back(array, job.output.stage(scene / name))
            .second.append(newNpy(array.layout, points.summary().count, name == "strength.npy").header());
    }
    points.forEachBatch([&](const ConvertedPoints::Batch& batch) {
        for (auto& [array, file] : files) file.append(array.encode(batch));
    });
    const bool posed = job.files.sequence && job.info.posed && !job.options.merge;
    if (posed || origin != Vec3{} || exists(scene / "pose.npy"))
        writePose(job, measuredFrom(origin, posed ? job.info.scans[scans[0]].pose : Pose{}),
                  scene / "pose.npy");
    writeSceneClasses(job, scene / "classes.json");
}

Path sceneOf(const ExportJob& job, std::uint32_t scan, const Path& out) {
    return job.files.sequence ? out / scanStem(job.info.scans[scan].name) : out;
}

}  // namespace

void convertToScenes(ExportJob& job, const Path& out) {
    stayOutOfSource(job, out);
    job.output.fillWholeFolders();
    job.begin(2);
    // One numbering serves all the scans, so that an object can be followed through them.
    SceneInstances instances;
    if (job.options.merge) return writeScene(job, job.scans, instances, out);
    for (const std::uint32_t& scan : job.scans)
        writeScene(job, {&scan, 1}, instances, sceneOf(job, scan, out));
}

void patchScenes(ExportJob& job, const Path& out) {
    job.output.fillWholeFolders();
    job.begin(1);
    for (const std::uint32_t scan : job.scans) {
        const ScanFiles& files = job.files.scans[scan];
        const Path own = files.points.parent_path(), scene = sceneOf(job, scan, out);
        const Path labels =
            scene / (files.labels.parent_path() == own ? files.labels.filename() : "segment.npy");
        job.relabels(files.labels, labels);
        writeSideLabels(files.labels, files.cloud->records(), job.supplyFor(scan),
                        job.schema().deletedLabel(), labels, job.output);
        std::error_code missing;
        for (const Path& file : equivalent(own, scene, missing) ? std::vector<Path>() : listFolder(own)) {
            if (file.extension() != ".npy" || file.filename() == labels.filename() ||
                (file.filename() == "instance.npy" && files.labels.parent_path() == own) ||
                job.output.replaces(scene / file.filename()))
                continue;
            OutputFile(job.output.stage(scene / file.filename())).copyRest(File(file, File::Mode::Read), 0);
        }
        writeClassesBeyondPreset(job, scene / "classes.json");
    }
}

}  // namespace stipple

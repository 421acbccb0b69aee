#include "core/io/output/export_job.h"

#include <algorithm>

#include "core/io/formats/las/laz.h"
#include "core/io/formats/pdal.h"

namespace stipple {
namespace {

const SourceFiles& filesOf(const Source& source) {
    if (!source.files()) failIn(source.info().path, "has no files to export from");
    return *source.files();
}

Schema mappedSchema(const Schema& schema, const ClassMap& map) {
    std::map<ClassId, ClassId> namesakes = map.namesakes;
    for (const auto& [from, to] : map.ids) namesakes.emplace(to, from);
    Schema mapped{.name = schema.name + ", mapped"};
    for (const auto& [id, namesake] : namesakes)
        mapped.classes.emplace_back(schema.describe(namesake)).id = id;
    const auto idFor = [&](ClassId id) { return map.ids.contains(id) ? map.ids.at(id) : id; };
    mapped.unlabelledIds = {idFor(classOf(schema.deletedLabel()))};
    mapped.initialClass = idFor(schema.initialClass);
    return mapped;
}

}  // namespace

ExportJob::ExportJob(const Source& source, LabelFeed& feed, const Schema& schema, const ExportOptions& chosen,
                     Progress& reporter)
    : info(source.info()),
      files(filesOf(source)),
      options(chosen),
      progress(reporter),
      feed_(feed),
      schema_(schema) {
    const auto lastScan = static_cast<std::uint32_t>(info.scans.size() - 1);
    const auto [first, last] = options.scans.value_or(std::pair(0u, lastScan));
    requireScan(info.scans, last);
    if (first > last) fail("the first scan must not come after the last");
    for (std::uint32_t scan = first; scan <= last; ++scan) scans.push_back(scan);
    if (options.classMap.empty()) return;
    map_ = loadClassMap(options.classMap);
    schema_ = mappedSchema(schema, *map_);
    for (const ClassId id : schema.unlabelledIds) map_->ids.emplace(id, classOf(schema_.deletedLabel()));
}

void ExportJob::begin(unsigned passes) {
    std::uint64_t records = 0;
    for (const std::uint32_t scan : scans) records += info.scans[scan].records;
    progress.begin("Exporting", passes * records);
}

void ExportJob::read(PointId first, std::span<Label> labels) {
    feed_.read(first, labels);
    progress.advance(labels.size());
}

Label ExportJob::mapped(Label label) const {
    if (options.classesOnly) label = classOf(label);
    if (!map_) return label;
    const auto found = map_->ids.find(classOf(label));
    if (found == map_->ids.end())
        failIn(options.classMap, "does not say what class {} becomes", classOf(label));
    return makeLabel(found->second, instanceOf(label));
}

LabelSupply ExportJob::supplyFor(std::uint32_t scan) {
    return [this, scan](std::uint32_t first, std::span<Label> labels) {
        read({scan, first}, labels);
        if (!map_ && !options.classesOnly) return;
        for (Label& label : labels) label = mapped(label);
    };
}

void ExportJob::writeSchema(const Path& file) {
    OutputFile(output.stage(file)).append(toJson(schema_));
}

void ExportJob::writeFile(const Path& file, bool compress, const std::function<void(OutputFile&)>& write) {
    OutputFile out(output.stage(file));
    if (!compress) return write(out);
    const ScratchFolder scratch;
    OutputFile plain(scratch / "plain.las");
    write(plain);
    compressLas(plain.file().path(), file, out, progress);
}

void ExportJob::note(std::string text) {
    if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
}

}  // namespace stipple

#include "core/io/output/export_job.h"

#include <algorithm>

#include "core/io/formats/las/laz_writer.h"
#include "core/io/paths.h"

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
    const ClassId none = classOf(schema.deletedLabel());
    const auto becomesNone = [&](const auto& move) {
        return move.second == none && !schema.isUnlabelled(move.first);
    };
    if (!map_->ids.contains(none) && std::ranges::any_of(map_->ids, becomesNone)) {
        const std::string doubt = fmt::format(
            "gives a class the id {0}, which unlabelled points keep; a line `{0}: -1` parts them, and `{0}: "
            "{0}` says that it is meant",
            none);
        // There, they would all become the ignore index.
        if (options.format == "npy") failIn(options.classMap, "{}", doubt);
        note("The class map " + doubt + '.');
    }
    std::set<ClassId> countable;
    for (const ClassInfo& known : options.classesOnly ? std::vector<ClassInfo>() : schema.classes) {
        if (!known.countable || !map_->ids.contains(known.id)) continue;
        if (countable.insert(map_->ids.at(known.id)).second) continue;
        note("Where the map joins two classes, objects that had the same instance number become one.");
    }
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

bool ExportJob::ownsClassFile(const Path& file) const {
    std::error_code missing;
    return equivalent(absolute(file).parent_path(), files.root, missing) &&
           (files.sequence || file.stem().stem() == files.scans[0].points.stem());
}

void ExportJob::relabels(const Path& own, const Path& out) {
    std::error_code missing;
    if (equivalent(own, out, missing)) relabelled_.insert(own);
}

void ExportJob::protectSource() const {
    std::vector<Path> owned{info.reading.poses, info.reading.calibration, options.classMap};
    for (const ScanFiles& scan : files.scans) {
        if (owned.back() != scan.points) owned.push_back(scan.points);
        if (!scan.labels.empty()) owned.push_back(scan.labels);
        if (scan.annotations) std::ranges::copy(listFolder(scan.annotationFolder), std::back_inserter(owned));
    }
    for (const Path& file : owned) {
        if (file.empty() || relabelled_.contains(file) || !output.replaces(file)) continue;
        failIn(file,
               "is the source, or a part of it, and this export would change more than its labels; choose "
               "another "
               "place");
    }
}

void ExportJob::writeFile(const Path& file, bool compress, const std::function<void(OutputFile&)>& write) {
    if (compress) return writeLaz(output.stage(file), file, progress, write);
    OutputFile out(output.stage(file));
    write(out);
}

void ExportJob::note(std::string text) {
    if (std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
}

}  // namespace stipple

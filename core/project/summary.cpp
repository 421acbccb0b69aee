#include "core/project/summary.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <mutex>

#include "core/base/parallel.h"
#include "core/io/schema_file.h"
#include "core/project/project.h"
#include "core/project/project_labels.h"
#include "core/project/source_labels.h"
#include "core/project/source_link.h"
#include "core/store/store.h"

namespace stipple {

Summary summarise(const Source& source, Progress& progress) {
    const SourceInfo& info = source.info();
    Summary summary{.points = RecordNumbering(info.scans).start(info.scans.size()),
                    .scans = info.scans.size(),
                    .schema = info.schema,
                    .fields = info.fields};
    const auto classMap = info.reading.classMap.empty() ? std::map<ClassId, ClassId>()
                                                        : loadIncomingClassMap(info.reading.classMap);
    Tally total;
    std::mutex mutex;
    progress.begin("Reading", summary.points);
    parallelFor(info.scans.size(), [&](std::size_t scan) {
        const bool mapped = !classMap.empty() && source.labelled(scan);
        Box bounds;
        Tally tally;
        std::vector<Label> labels;
        source.read(scan, [&](std::span<const Record> records) {
            labels.clear();
            for (const Record& record : records) {
                if (isPoint(record.position, info.sequence))
                    bounds.extend(info.scans[scan].pose * record.position);
                labels.push_back(classOf(mapped ? renumbered(record.label, classMap) : record.label));
            }
            tally.addAll(labels);
            progress.advance(records.size());
        });
        const std::lock_guard lock(mutex);
        summary.bounds.extend(bounds);
        total.add(tally);
    });
    summary.classes = total.byClass();
    return summary;
}

Summary summarise(const Project& project) {
    const Project::Snapshot snapshot = project.snapshot();
    Tally total = snapshot.counts->total();
    for (std::uint32_t number = 0; number < snapshot.forest->segments.size(); ++number) {
        const Segment& segment = *snapshot.forest->segments[number];
        for (auto place = segment.nodes.size(); place < segment.blocks(); ++place)
            total.add(project.store().reader().tally(makeNodeId(number, place)));
    }
    Progress quiet;
    Summary summary{.scans = snapshot.forest->indexedScans,
                    .bounds = snapshot.forest->bounds(),
                    .classes = total.byClass(),
                    .schema = *snapshot.schema,
                    .fields = fieldsOf(project, quiet)};
    for (const auto& [id, points] : summary.classes) summary.points += points;
    if (summary.scans < project.info().scans.size()) summary.incompleteOf = project.info().scans.size();
    return summary;
}

std::string toJson(const Summary& summary) {
    using Json = nlohmann::ordered_json;
    const auto list = [](const Vec3& corner) { return Json{corner.x, corner.y, corner.z}; };
    Json json{{"points", summary.points},
              {"scans", summary.scans},
              {"bounds", nullptr},
              {"classes", Json::object()},
              {"fields", summary.fields}};
    if (!summary.bounds.empty())
        json["bounds"] = {{"min", list(summary.bounds.min)}, {"max", list(summary.bounds.max)}};
    for (const auto& [id, points] : summary.classes) json["classes"][std::to_string(id)] = points;
    if (summary.incompleteOf) json["incomplete"] = true;
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string toText(const Summary& summary) {
    std::string text = fmt::format("points  {}\nscans   {}", summary.points, summary.scans);
    if (summary.incompleteOf) text += fmt::format(" of {}; the import is incomplete", *summary.incompleteOf);
    for (int axis = 0; axis < 3 && !summary.bounds.empty(); ++axis) {
        text += fmt::format("\n{}       {:.3f} to {:.3f}", "xyz"[axis], summary.bounds.min[axis],
                            summary.bounds.max[axis]);
    }
    if (!summary.fields.empty()) text += fmt::format("\nfields  {}", fmt::join(summary.fields, ", "));
    text += fmt::format("\n\n{:>5} {:>12}  name", "class", "points");
    for (const auto& [id, points] : summary.classes)
        text += fmt::format("\n{:>5} {:>12}  {}", id, points, summary.schema.describe(id).name);
    return text;
}

}  // namespace stipple

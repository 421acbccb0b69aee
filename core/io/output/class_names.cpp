#include "core/io/output/class_names.h"

#include <algorithm>

#include "core/io/sequence/source_classes.h"

namespace stipple {
namespace {

std::map<ClassId, std::string> namesOf(const Schema& schema) {
    std::map<ClassId, std::string> names;
    for (const ClassInfo& info : schema.classes) names[info.id] = info.name;
    return names;
}

bool namesAll(const Schema& theirs, const Schema& ours) {
    return theirs.unlabelledIds == ours.unlabelledIds &&
           std::ranges::includes(namesOf(theirs), namesOf(ours));
}

}  // namespace

Path classFileFor(const ExportJob& job, const Path& cloud) {
    const ScanFiles& source = job.files.scans[0];
    const Path ownName = cloud.string() + ".classes.json",
               usual = Path(cloud).replace_extension(".classes.json");
    // Files that differ only in their extension share the usual name, and the source may be one of them.
    std::error_code missing;
    const bool sharedWithSource = !job.files.sequence && cloud.stem() == source.points.stem() &&
                                  equivalent(absolute(cloud).parent_path(), job.files.root, missing) &&
                                  !job.output.replaces(source.labels.empty() ? source.points : source.labels);
    return exists(ownName) || (sharedWithSource && !job.options.classMap.empty()) ? ownName : usual;
}

void writeClasses(ExportJob& job, const Path& file) {
    Schema schema = job.schema();
    if (exists(file)) {
        Schema existing;
        try {
            existing = loadSchema(file);
        } catch (const Error& error) {
            return job.note(fmt::format("The class names are not written over {}.", error.what()));
        }
        if (namesAll(existing, schema) && (existing == schema || job.ownsClassFile(file))) return;
        // Someone else may have added classes of their own.
        const std::map<ClassId, std::string> ours = namesOf(schema);
        for (ClassInfo info : existing.name == schema.name ? existing.classes : std::vector<ClassInfo>()) {
            info.digit.reset();
            if (!ours.contains(info.id) && job.options.classMap.empty()) schema.classes.push_back(info);
        }
        if (!namesAll(schema, existing))
            job.note(fmt::format("{} gave some ids other names, and is replaced.", file.string()));
    }
    OutputFile(job.output.stage(file)).append(toJson(schema));
}

void writeClassesBeyondPreset(ExportJob& job, const Path& file) {
    const bool annotated = job.files.scans[0].annotations && !job.ownsClassFile(file);
    if (!exists(file) && !annotated && namesAll(impliedClasses(job.files).schema, job.schema())) return;
    if (!exists(file)) job.note(fmt::format("The class names are in {}.", file.string()));
    writeClasses(job, file);
}

}  // namespace stipple

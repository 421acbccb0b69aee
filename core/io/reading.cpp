#include "core/io/reading.h"

#include <algorithm>
#include <set>

namespace stipple {
namespace {

/// What every scan that has anything to say agrees on, or nothing.
template <typename Describe>
std::string shared(const SourceFiles& files, Describe describe) {
    std::set<std::string> said;
    for (const ScanFiles& scan : files.scans) said.insert(describe(*scan.cloud));
    said.erase("");
    return said.size() == 1 ? *said.begin() : "";
}

/// Where the user ignores the usual field, the reading names the one that an export will add, so that the
/// next export finds it again.
std::string fieldFor(const SourceFiles& files, const std::string& chosen,
                     std::optional<Field> LabelFields::* role, std::string added) {
    if (chosen == "none") {
        while (std::ranges::any_of(files.scans, [&](const ScanFiles& scan) {
            return scan.cloud->layout().find({added}) != nullptr;
        })) {
            added.insert(0, "new_");
        }
        return added;
    }
    const std::string name = shared(files, [&](const Cloud& cloud) {
        const std::optional<Field>& field = cloud.labelFields().*role;
        return field ? field->name : "";
    });
    return chosen.empty() ? name : chosen;
}

}  // namespace

SourceOptions readingOf(const SourceFiles& files, SourceOptions options) {
    options.schema.reset();
    options.fallbackSchema.reset();
    options.asking = false;
    options.savePoses.clear();
    if (options.edition != Edition::Open) return options;

    options.edition = Edition::Second;
    if (std::ranges::all_of(files.scans, [](const ScanFiles& scan) { return scan.labels.empty(); }))
        options.labelField = fieldFor(files, options.labelField, &LabelFields::classId, "label");
    options.instanceField = fieldFor(files, options.instanceField, &LabelFields::instance, "instance");
    const auto countsByClass = [](const ScanFiles& scan) {
        return scan.cloud->labelFields().instanceIncludesClass;
    };
    if (options.instanceForm == InstanceForm::Guessed) {
        if (std::ranges::none_of(files.scans, countsByClass)) options.instanceForm = InstanceForm::Plain;
        if (std::ranges::all_of(files.scans, countsByClass)) options.instanceForm = InstanceForm::Kitti360;
    }
    const std::string& columns = files.scans[0].cloud->guessedColumns();
    if (options.columns.empty() && std::ranges::all_of(files.scans, [&](const ScanFiles& scan) {
            return scan.cloud->guessedColumns() == columns;
        })) {
        options.columns = columns;
    }
    if (!files.scene.empty()) options.scene = files.scene;
    return options;
}

}  // namespace stipple

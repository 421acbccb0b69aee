#include "core/project/project_info.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/base/file.h"
#include "core/io/schema_file.h"
#include "core/platform/files.h"
#include "core/project/project.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

Path placeFile(const Path& home) {
    return home / "source";
}

/// Where the source may be, the likeliest first.
std::vector<Path> placesOf(const Path& home, const Path& indexedAt) {
    const Path here = fs::weakly_canonical(fs::absolute(home));
    if (!hasSavedPlace(home)) {
        // Format 1 kept one path. A project of our name beside that one is the original of which this is a
        // copy.
        const Path beside = here.parent_path() / indexedAt.filename();
        if (Project::isProject(indexedAt.parent_path() / here.filename())) return {beside, indexedAt};
        return {indexedAt, beside};
    }
    constexpr std::uint64_t longest = 1 << 16;
    const File file(placeFile(home), File::Mode::Read);
    std::string text(std::min(file.size(), longest), '\0');
    file.read(0, std::as_writable_bytes(std::span(text)));
    const Path lastSeen = text.c_str();
    const std::string way = text.substr(std::min(lastSeen.string().size() + 1, text.size()));
    // None leads to another drive.
    if (way.empty()) return {lastSeen, indexedAt};
    const Path along = (here / way).lexically_normal();
    std::error_code missing;
    if (fs::equivalent(along, lastSeen, missing) || !fs::exists(along, missing)) return {lastSeen, indexedAt};
    return {along, lastSeen, indexedAt};
}

ProjectInfo atLikeliestPlace(const ProjectInfo& stored, const Path& home) {
    const std::vector<Path> places = placesOf(home, stored.source);
    std::vector<Path> found;
    std::error_code missing;
    for (const Path& place : places) {
        const auto same = [&](const Path& earlier) { return fs::equivalent(earlier, place, missing); };
        if (fs::exists(place, missing) && std::ranges::none_of(found, same)) found.push_back(place);
    }
    if (found.empty()) return stored.movedTo(hasSavedPlace(home) ? places.front() : stored.source);
    ProjectInfo info =
        stored.movedTo(fs::equivalent(found[0], stored.source, missing) ? stored.source : found[0]);
    info.otherPlaces.assign(found.begin() + 1, found.end());
    return info;
}

}  // namespace

ProjectInfo ProjectInfo::movedTo(const Path& place) const {
    ProjectInfo moved = *this;
    moved.source = place;
    moved.otherPlaces.clear();
    for (Path* file : moved.options.namedFiles()) {
        // A path of the other system is never absolute here, so a file is known from a preset by its folder.
        if (place == source || !file->has_parent_path()) continue;
        const Path followed = (place / file->lexically_relative(source)).lexically_normal();
        std::error_code unreadable;
        if (exists(followed, unreadable)) *file = followed;
    }
    return moved;
}

ProjectInfo projectInfoFor(const Source& source) {
    const SourceInfo& found = source.info();
    return {.source = found.path,
            .options = found.reading,
            .scans = found.scans,
            .sequence = found.sequence,
            .posed = found.posed,
            .kind = found.kind,
            .fields = found.fields,
            .importedClasses = found.schema};
}

void putInfo(Transaction& transaction, const ProjectInfo& info) {
    transaction.putProperty(property::source, info.source.generic_string());
    transaction.putProperty(property::sourceOptions, toJson(info.options));
    transaction.putProperty(property::sourceKind, !info.sequence                   ? "file"
                                                  : info.kind == SourceKind::Tiles ? "tiles"
                                                  : info.posed                     ? "sequence"
                                                                                   : "unposed sequence");
    const Json imported{{"fields", info.fields.value_or(std::vector<std::string>())},
                        {"classes", toJson(info.importedClasses)},
                        {"class_map", info.classMap}};
    transaction.putProperty(property::imported,
                            imported.dump(-1, ' ', false, Json::error_handler_t::replace));
    transaction.putScans(info.scans);
}

ProjectInfo readInfo(const StoreReader& store, const Path& home) try {
    const std::string kind = store.requiredProperty(property::sourceKind);
    ProjectInfo info{.source = Path(store.property(property::source).value_or("")).make_preferred(),
                     .options = sourceOptionsFromJson(store.requiredProperty(property::sourceOptions)),
                     .scans = store.scans(),
                     .sequence = kind != "file",
                     .posed = kind != "unposed sequence",
                     .kind = kind == "file"    ? SourceKind::Cloud
                             : kind == "tiles" ? SourceKind::Tiles
                                               : SourceKind::Drive};
    if (const auto text = store.property(property::imported)) {
        const Json imported = Json::parse(*text);
        info.fields = imported.at("fields").get<std::vector<std::string>>();
        info.importedClasses = schemaFromJson(imported.at("classes"));
        imported.at("class_map").get_to(info.classMap);
    } else {
        const Schema now = schemaFromJson(store.requiredProperty(property::schema));
        info.importedClasses = findPreset(now.name).value_or(now);
    }
    return atLikeliestPlace(info, home);
} catch (const Json::exception& error) {
    failIn(home, "what it keeps of its import is damaged: {}", error.what());
}

void savePlace(const Path& home, const Path& source) {
    // A source that is a symbolic link is known by the link.
    const Path real = fs::weakly_canonical(source.parent_path()) / source.filename();
    const std::string text =
        source.generic_string() + '\0' +
        real.lexically_relative(fs::weakly_canonical(fs::absolute(home))).generic_string();
    const File draft(placeFile(home) += ".new", File::Mode::Create);
    draft.write(0, std::as_bytes(std::span(text)));
    draft.sync();
    moveIntoPlace(draft.path(), placeFile(home));
    syncFolder(home);
}

bool hasSavedPlace(const Path& home) {
    std::error_code unreadable;
    return fs::is_regular_file(placeFile(home), unreadable);
}

}  // namespace stipple

// nuScenes's annotations are in the world, with a size of width, length, height and a quaternion of w, x, y,
// z.

#include <xxhash.h>
#include <nlohmann/json.hpp>

#include "core/io/boxes/box_formats.h"
#include "core/io/paths.h"
#include "core/io/sequence/nuscenes_tables.h"
#include "core/io/text/json_depth.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

using Json = nlohmann::json;
using Names = std::map<std::string, std::string>;

constexpr const char* annotationTable = "sample_annotation.json";

/// One column of a table, by token. Empty for a table that is absent.
Names columnOf(const Path& table, const char* column) {
    Names names;
    if (exists(table)) forEachRow(table, [&](const Json& row) { names[row.at("token")] = row.at(column); });
    return names;
}

/// A sample may have a scan from each of several LiDARs.
std::multimap<std::string, std::uint32_t> scansBySample(const Path& tables, const TrackCollector& scans) {
    std::multimap<std::string, std::uint32_t> found;
    forEachRow(tables / "sample_data.json", [&](const Json& row) {
        const Path file = row.at("filename").get<std::string>();
        const auto scan = scans.scanOf(file);
        if (scan && file.filename() == scans.source.scans[*scan].name && row.value("is_key_frame", true))
            found.emplace(row.at("sample_token"), *scan);
    });
    return found;
}

std::string tokenFor(const std::string& text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// A table of names, which starts with the rows that the source has.
class NameTable {
public:
    NameTable(const Path& source, std::string name) : name_(std::move(name)) {
        if (!source.empty() && exists(source / name_))
            forEachRow(source / name_, [&](const Json& row) { rows_.push_back(row); });
    }

    std::string tokenOf(const std::string& name) {
        for (const Json& row : rows_) {
            if (row.value("name", "") == name) return row.value("token", "");
        }
        rows_.push_back({{"token", tokenFor(name_ + name)}, {"name", name}, {"description", ""}});
        return rows_.back()["token"];
    }

    void write(BoxWriting& job) const {
        job.write(name_, rows_.dump(1, ' ', false, Json::error_handler_t::replace));
    }

private:
    std::string name_;
    Json rows_ = Json::array();
};

Json attributeTokens(const BoxTrack& track, std::uint32_t scan, NameTable& table, BoxWriting& job) {
    Json tokens = Json::array();
    for (const auto& [name, values] : track.attributes) {
        const AttributeValue value = valueAt(track.attributes, name, scan);
        if (name == "visibility" || value == AttributeValue() || value == AttributeValue(false)) continue;
        if (value != AttributeValue(true))
            job.notes.insert(
                fmt::format("nuScenes's attributes have no values, so {0} is written as {0}.VALUE.", name));
        tokens.push_back(table.tokenOf(value == AttributeValue(true) ? name : name + '.' + textOf(value)));
    }
    return tokens;
}

}  // namespace

Path findTables(const Path& root, const TrackCollector& scans, const char* table) {
    const auto fits = [&](const Path& folder) {
        return exists(folder / table) && exists(folder / "sample_data.json") &&
               !scansBySample(folder, scans).empty();
    };
    if (fits(root)) return root;
    for (const Path& folder : listFolder(root)) {
        const std::string name = folder.filename().string();
        if (!name.starts_with("v1.") && name != "annotation") continue;
        // Lyft repeats the folder's name.
        for (const Path& place : {folder, folder / name}) {
            if (fits(place)) return place;
        }
    }
    return {};
}

void readNuScenesBoxes(const Path& tables, TrackCollector& into) {
    const Path samples = exists(tables / "sample_data.json") ? tables : findTables(into.source.root(), into);
    if (samples.empty()) failIn(tables, "has no sample_data.json, which says what scan a box belongs to");
    const auto scans = scansBySample(samples, into);
    Names categoryOf = columnOf(tables / "instance.json", "category_token");
    Names categories = columnOf(tables / "category.json", "name"),
          attributes = columnOf(tables / "attribute.json", "name");
    std::multimap<std::uint32_t, Json> rows;
    forEachRow(tables / annotationTable, [&](const Json& row) {
        for (auto [scan, end] = scans.equal_range(row.at("sample_token")); scan != end; ++scan)
            rows.emplace(scan->second, row);
    });
    for (const auto& [scan, row] : rows) {
        try {
            const auto [x, y, z] = row.at("translation").get<std::array<double, 3>>();
            const auto [width, length, height] = row.at("size").get<std::array<double, 3>>();
            const auto [qw, qx, qy, qz] = row.at("rotation").get<std::array<double, 4>>();
            const Cuboid box{
                toPose(Eigen::Translation3d(x, y, z) * Eigen::Quaterniond(qw, qx, qy, qz).normalized()),
                {length, width, height}};
            const std::string key = row.at("instance_token");
            Attributes& values = into.add(key, categories[categoryOf[key]], scan,
                                          inverseOf(into.source.scans[scan].pose) * box)
                                     .attributes;
            for (const auto& [name, track] : Attributes(values))
                setValue(values, name, scan, name == "visibility" ? AttributeValue() : false);
            for (const Json& token : row.value("attribute_tokens", Json::array())) {
                if (!attributes.contains(token)) fail("its attribute is not in attribute.json");
                setValue(values, attributes[token], scan, true);
            }
            if (const std::string level = row.value("visibility_token", ""); !level.empty())
                setValue(values, "visibility", scan, level);
        } catch (const std::exception& error) {
            failIn(tables / annotationTable, "the row {}: {}", row.value("token", Json()).dump(),
                   causeOf(error));
        }
    }
}

void writeNuScenesBoxes(BoxWriting& job) {
    const TrackCollector scans(job.source);
    const Path own = findTables(job.source.root(), scans);
    std::error_code missing;
    if (equivalent(own, job.out, missing) || exists(job.out / "ego_pose.json"))
        failIn(job.out,
               "holds a data set's own tables, whose other rows would be lost; write to another folder");
    std::map<std::uint32_t, std::string> sampleOf;
    for (const auto& [sample, scan] :
         own.empty() ? decltype(scansBySample(own, scans))() : scansBySample(own, scans))
        sampleOf[scan] = sample;
    Json data = Json::array(), annotations = Json::array(), instances = Json::array();
    for (std::uint32_t scan = 0; scan < job.source.scans.size() && own.empty(); ++scan) {
        const std::string& name = job.source.scans[scan].name;
        data.push_back({{"token", tokenFor("data " + name)},
                        {"sample_token", sampleOf[scan] = tokenFor("sample " + name)},
                        {"filename", name},
                        {"is_key_frame", true}});
    }
    job.notes.insert(
        own.empty()
            ? "The source has no nuScenes tables, so sample_data.json only pairs samples with scans."
            : "These tables hold this scene's boxes alone, and go beside the data set's other tables.");

    NameTable categories(own, "category.json"), attributes(own, "attribute.json");
    for (const BoxTrack& track : job.tracks) {
        const std::string instance = tokenFor(fmt::format("{} {}", job.source.scans[0].name, track.id));
        const std::size_t first = annotations.size();
        for (const auto& [scan, inScan] : track.boxes) {
            const Cuboid box = job.source.scans[scan].pose * inScan;
            const Eigen::Quaterniond turn = Eigen::Quaterniond(toEigen(box.pose).linear()).normalized();
            const std::string token = tokenFor(fmt::format("{} {}", instance, scan));
            const Json previous = annotations.size() > first ? annotations.back()["token"] : Json("");
            if (annotations.size() > first) annotations.back()["next"] = token;
            annotations.push_back(
                {{"token", token},
                 {"sample_token", sampleOf[scan]},
                 {"instance_token", instance},
                 {"visibility_token", textOf(valueAt(track.attributes, "visibility", scan))},
                 {"attribute_tokens", attributeTokens(track, scan, attributes, job)},
                 {"translation", {box.centre().x, box.centre().y, box.centre().z}},
                 {"size", {box.size.y, box.size.x, box.size.z}},
                 {"rotation", {turn.w(), turn.x(), turn.y(), turn.z()}},
                 {"num_lidar_pts", track.points.contains(scan) ? track.points.at(scan) : 0},
                 {"num_radar_pts", 0},
                 {"prev", previous},
                 {"next", ""}});
        }
        instances.push_back({{"token", instance},
                             {"category_token", categories.tokenOf(track.className)},
                             {"nbr_annotations", track.boxes.size()},
                             {"first_annotation_token", annotations.at(first)["token"]},
                             {"last_annotation_token", annotations.back()["token"]}});
    }
    const auto write = [&](const char* name, const Json& rows) {
        job.write(name, rows.dump(1, ' ', false, Json::error_handler_t::replace));
    };
    write(annotationTable, annotations);
    write("instance.json", instances);
    if (own.empty()) write("sample_data.json", data);
    categories.write(job);
    attributes.write(job);
}

}  // namespace stipple

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <pugixml.hpp>

#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

std::uint32_t wholeNumber(std::string_view text, std::uint32_t largest, const char* meaning) {
    const auto number = parseCount(trimmed(text));
    if (!number || *number > largest)
        fail("{} is a whole number from 0 to {}, not \"{}\"", meaning, largest, excerpt(text));
    return static_cast<std::uint32_t>(*number);
}

ClassId classId(std::string_view text) {
    return static_cast<ClassId>(wholeNumber(text, classIdCount - 1, "a class id"));
}

Rgb colourOf(const std::vector<std::string>& channels, ClassId id) {
    if (channels.size() != 3) fail("the colour of class {} needs three numbers", id);
    Rgb colour = 0;
    for (const std::string& channel : channels)
        colour = colour << 8 | wholeNumber(channel, 255, "a colour channel");
    return colour;
}

/// Fills in what these files do not say, where a preset has a class of the same id and name.
Schema finished(Schema schema) {
    if (schema.classes.empty()) fail("holds no classes");
    std::vector<bool> taken(classIdCount);
    for (const ClassInfo& info : schema.classes) {
        if (taken[info.id]) fail("class id {} occurs twice", info.id);
        taken[info.id] = true;
    }
    for (const char* name : {"semantickitti", "rellis"}) {
        const Schema preset = *findPreset(name);
        for (ClassInfo& info : schema.classes) {
            const ClassInfo* known = preset.find(info.id);
            if (!known || known->name != info.name) continue;
            if (info.group.empty()) info.group = known->group;
            info.countable = info.countable || known->countable;
            if (info.id == preset.initialClass) schema.initialClass = info.id;
        }
    }
    const auto real =
        std::ranges::find_if(schema.classes, [](const ClassInfo& info) { return info.id != 0; });
    if (schema.initialClass == 0 && real != schema.classes.end()) schema.initialClass = real->id;
    return schema;
}

/// Leaves out a title line. A tab, which YAML forbids, becomes the usual two spaces.
YAML::Node parseYaml(const std::string& text) {
    // The parser takes some hundred bytes for each byte of text.
    constexpr std::size_t largestYaml = 1 << 20;
    if (text.size() > largestYaml) fail("larger than {} MB", largestYaml >> 20);
    std::string tidy;
    for (std::size_t i = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] == '\n') continue;
        tidy.append(text[i] == '\t' ? 2 : 1, text[i] == '\t' ? ' ' : text[i] == '\r' ? '\n' : text[i]);
    }
    const std::size_t firstLine = tidy.find('\n');
    if (firstLine != std::string::npos && tidy.find_first_of(":#{%") > firstLine) tidy.erase(0, firstLine);
    return YAML::Load(tidy);
}

/// The value under `key`, in any letter case, or a null node.
YAML::Node section(const YAML::Node& root, std::string_view key) {
    if (!root.IsMap()) return {};
    for (const auto& entry : root) {
        if (lowerCase(entry.first.Scalar()) == key) return entry.second;
    }
    return {};
}

Schema schemaFromYaml(const std::string& text) {
    const YAML::Node root = parseYaml(text);
    if (!section(root, "labels").IsMap()) fail("has no \"labels\" that map ids to names");
    std::map<ClassId, Rgb> colours;
    for (const auto& entry : section(root, "color_map")) {
        auto channels = entry.second.as<std::vector<std::string>>();
        std::ranges::reverse(channels);  // They are BGR.
        colours[classId(entry.first.Scalar())] = colourOf(channels, classId(entry.first.Scalar()));
    }
    Schema schema{.name = section(root, "name").Scalar()};
    for (const auto& entry : section(root, "labels")) {
        const ClassId id = classId(entry.first.Scalar());
        schema.classes.push_back(
            {id, entry.second.as<std::string>(), colours.contains(id) ? colours[id] : distinctColour(id)});
    }
    return finished(std::move(schema));
}

Schema schemaFromXml(const std::string& text) {
    pugi::xml_document document;
    const auto result =
        document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata);
    if (!result) {
        const std::string_view before = std::string_view(text).substr(0, result.offset);
        fail("line {}: {}", 1 + std::ranges::count(before, '\n'), result.description());
    }
    Schema schema;
    std::vector<ClassInfo> moving;
    for (const pugi::xml_node label : document.document_element().children("label")) {
        const ClassId id = classId(label.child_value("id"));
        const std::string_view colour = label.child_value("color");
        const Cells channels = cellsOf(colour, guessSeparator(colour));
        const ClassInfo& info = schema.classes.emplace_back(
            id, label.child_value("name"),
            colour.empty() ? distinctColour(id) : colourOf({channels.begin(), channels.end()}, id),
            label.child_value("root"), label.child("instanceable").text().as_bool());
        if (label.child("moving")) {
            moving.push_back({classId(label.child_value("moving")), "moving-" + info.name, info.colour,
                              "moving", info.countable});
        }
    }
    std::vector<bool> taken(classIdCount);
    for (const ClassInfo& info : schema.classes) taken[info.id] = true;
    for (const ClassInfo& info : moving) {
        if (!taken[info.id]) schema.classes.push_back(info);
        taken[info.id] = true;
    }
    return finished(std::move(schema));
}

/// Runs `parse` on the text of `file`, and puts the file's name on its errors.
template <typename Parse>
auto parseFile(const Path& file, Parse parse) {
    const std::string text = readSmallFile(file);
    try {
        return parse(text);
    } catch (const YAML::Exception& error) {
        failIn(file, "line {}: {}", error.mark.line + 1, error.msg);
    } catch (const Error& error) {
        failIn(file, "{}", error.what());
    }
}

std::map<ClassId, ClassId> idMap(const YAML::Node& node) {
    std::map<ClassId, ClassId> ids;
    if (!node.IsMap()) return ids;
    // Training code ignores -1.
    const auto idOf = [](const YAML::Node& id) {
        return id.Scalar() == "-1" ? ClassId{UINT16_MAX} : classId(id.Scalar());
    };
    for (const auto& entry : node) ids[idOf(entry.first)] = idOf(entry.second);
    return ids;
}

}  // namespace

Schema loadSchema(const Path& fileOrPreset) {
    if (auto preset = findPreset(fileOrPreset.string())) return *preset;
    const std::string extension = extensionOf(fileOrPreset);
    const auto parse = extension == ".json"  ? schemaFromJson
                       : extension == ".xml" ? schemaFromXml
                                             : schemaFromYaml;
    if (extension.empty() && !exists(fileOrPreset)) {
        failIn(fileOrPreset, "no such class file, and the presets are {}", fmt::join(presetNames(), ", "));
    }
    Schema schema = parseFile(fileOrPreset, parse);
    if (schema.name.empty()) schema.name = fileOrPreset.stem().string();
    return schema;
}

ClassMap loadClassMap(const Path& file) {
    return parseFile(file, [](const std::string& text) {
        const YAML::Node root = parseYaml(text);
        const bool whole = section(root, "learning_map").IsMap();
        if (!root.IsMap() || (section(root, "labels").IsMap() && !whole)) fail("has no learning_map");
        if (!whole) return ClassMap{idMap(root)};
        return ClassMap{idMap(section(root, "learning_map")), idMap(section(root, "learning_map_inv"))};
    });
}

std::map<ClassId, ClassId> loadIncomingClassMap(const Path& file) {
    return parseFile(file, [](const std::string& text) {
        const YAML::Node root = parseYaml(text);
        const bool whole = section(root, "labels").IsMap() || section(root, "learning_map").IsMap();
        std::map<ClassId, ClassId> ids = idMap(section(root, "learning_map_inv"));
        if (ids.empty() && !whole) ids = idMap(root);
        if (ids.empty()) fail("has no learning_map_inv");
        return ids;
    });
}

}  // namespace stipple

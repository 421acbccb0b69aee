#include "core/io/formats/las/coordinate_system.h"

#include <algorithm>
#include <map>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::uint16_t geoKeysId = 34735, wktId = 2112;
constexpr int deepestWkt = 16;

/// KEYWORD["text", 1.5, CHILD[...]], in either version of WKT.
struct WktNode {
    std::string keyword;
    std::vector<std::string> values;
    std::vector<WktNode> children;

    using Keywords = std::initializer_list<std::string_view>;

    const WktNode* child(Keywords keywords) const {
        const auto found = std::ranges::find_first_of(children, keywords, {}, &WktNode::keyword);
        return found == children.end() ? nullptr : &*found;
    }

    const WktNode* descendant(Keywords keywords) const {
        if (const WktNode* found = child(keywords)) return found;
        for (const WktNode& inner : children) {
            if (const WktNode* found = inner.descendant(keywords)) return found;
        }
        return nullptr;
    }

    /// Version 2 may give the unit with each axis.
    std::optional<double> metresPerUnit() const {
        const WktNode* unit = child({"unit", "lengthunit"});
        if (const WktNode* axis = child({"axis"}); axis && !unit) unit = axis->child({"unit", "lengthunit"});
        const auto metres = unit && unit->values.size() > 1 ? parseNumber(unit->values[1]) : std::nullopt;
        return metres && *metres >= 1e-6 && *metres <= 1e4 ? metres : std::nullopt;
    }
};

/// Consumes `text` up to the bracket that closes `node`.
void parseInto(WktNode& node, std::string_view& text, int depth) {
    std::string word;
    while (!text.empty() && depth < deepestWkt) {
        const char c = text.front();
        text.remove_prefix(1);
        if (c == '"') {
            const std::string_view quoted = text.substr(0, text.find('"'));
            word += quoted;
            text.remove_prefix(std::min(quoted.size() + 1, text.size()));
        } else if (c == '[' || c == '(') {
            parseInto(node.children.emplace_back(lowerCase(std::exchange(word, {}))), text, depth + 1);
        } else if (c == ',' || c == ']' || c == ')') {
            if (!word.empty()) node.values.push_back(std::exchange(word, {}));
            if (c != ',') return;
        } else if (c > ' ') {
            word += c;
        }
    }
}

struct Stated {
    std::string system;
    std::optional<bool> geographic;
    std::optional<double> across, up;
};

void addWkt(std::string_view text, Stated& stated) {
    WktNode root;
    parseInto(root, text, 0);
    const WktNode* plane = root.descendant({"projcs", "projcrs", "projectedcrs"});
    if (plane) {
        stated.geographic = false;
        const WktNode* code = plane->child({"authority", "id"});
        if (code && code->values.size() > 1) stated.system = code->values[0] + ':' + code->values[1];
        if (stated.system.empty() && !plane->values.empty()) stated.system = plane->values[0];
    } else if (root.descendant({"geogcs", "geogcrs", "geographiccrs"})) {
        stated.geographic = true;
    } else {
        plane = root.descendant({"local_cs", "engcrs"});
    }
    if (plane && plane->metresPerUnit()) stated.across = plane->metresPerUnit();
    const WktNode* vertical = root.descendant({"vert_cs", "vertcs", "vertcrs", "verticalcrs"});
    if (vertical && vertical->metresPerUnit()) stated.up = vertical->metresPerUnit();
}

void addGeoKeys(std::string_view content, Stated& stated) {
    constexpr std::uint16_t modelKey = 1024, systemKey = 3072, unitKey = 3076, heightUnitKey = 4099;
    constexpr std::uint16_t geographicModel = 2, userDefined = 32767;
    static const std::map<std::uint16_t, double> units{{9001, 1}, {9002, 0.3048}, {9003, 1200.0 / 3937}};
    for (std::size_t at = 8; at + 8 <= content.size(); at += 8) {
        const auto [key, location, count, value] = load<std::array<std::uint16_t, 4>>(&content[at]);
        if (location != 0) continue;
        if (key == modelKey) stated.geographic = value == geographicModel;
        if (key == systemKey && value != 0 && value != userDefined)
            stated.system = fmt::format("EPSG:{}", value);
        if (key == unitKey && units.contains(value)) stated.across = units.at(value);
        if (key == heightUnitKey && units.contains(value)) stated.up = units.at(value);
    }
}

}  // namespace

SpatialReference coordinateSystemIn(std::span<const Vlr> records) {
    Stated stated;
    for (const Vlr& record : records) {
        if (record.describesProjection() && record.id() == geoKeysId) addGeoKeys(record.content(), stated);
    }
    for (const Vlr& record : records) {
        if (record.describesProjection() && record.id() == wktId) addWkt(record.content(), stated);
    }
    SpatialReference reference{stated.system, stated.geographic.value_or(false)};
    if (stated.across || stated.up)
        reference.frame = {stated.across.value_or(1), stated.up.value_or(stated.across.value_or(1))};
    return reference;
}

}  // namespace stipple

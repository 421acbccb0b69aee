#include "core/colouring/palette.h"

#include <algorithm>
#include <map>

#include "core/colouring/colour_scale.h"
#include "core/model/label_counts.h"

namespace stipple {
namespace {

constexpr Palette::Entry colourBits = 0xffffff;

Palette::Entry stateBits(PointState state) {
    return static_cast<Palette::Entry>(state) << Palette::stateShift;
}

}  // namespace

Palette::Palette(const Schema& schema, const StateTable& states, const std::vector<Label>& ownColours) {
    static const std::vector<Entry> outsideSchema = [] {
        std::vector<Entry> colours(classIdCount);
        for (std::uint32_t id = 0; id < classIdCount; ++id) colours[id] = distinctColour(id);
        return colours;
    }();
    classes_ = outsideSchema;
    for (const ClassInfo& info : schema.classes) classes_[info.id] = info.colour & colourBits;
    for (const ClassId id : schema.unlabelledIds) classes_[id] |= unlabelledFlag;

    std::map<Label, Entry> objects;
    for (const auto& [label, state] : states.objects()) objects[label] = classes_[classOf(label)];
    if (states.isolation())
        objects[states.isolation()->object] = classes_[classOf(states.isolation()->object)];
    for (const Label label : ownColours) objects[label] = objectColour(label);
    for (const auto& [label, entry] : objects) {
        objects_.emplace_back(label, entry | stateBits(states.of(label)));
        classes_[classOf(label)] |= objectsFlag;
    }

    if (states.isolation()) {
        for (std::uint32_t id = 0; id < classIdCount; ++id) classes_[id] |= stateBits(states.ofClass(id));
    } else {
        for (const auto& [id, state] : states.classes()) classes_[id] |= stateBits(state);
    }
}

Palette::Entry Palette::of(Label label) const {
    const auto object = std::ranges::lower_bound(objects_, label, {}, &std::pair<Label, Entry>::first);
    return object != objects_.end() && object->first == label ? object->second : classes_[classOf(label)];
}

std::shared_ptr<const Palette> PaletteCache::of(std::shared_ptr<const Schema> schema,
                                                const LabelCounts& counts, const StateTable& states,
                                                const Display& display) {
    Inputs inputs{std::move(schema), states, display.colourBlind};
    for (const auto& [label, points] : counts.total().entries()) {
        if (display.byInstance && instanceOf(label) != 0) inputs.ownColours.push_back(label);
    }
    if (inputs != inputs_) {
        palette_ = std::make_shared<const Palette>(
            inputs.colourBlind ? colourBlindSchema(*inputs.schema) : *inputs.schema, states,
            inputs.ownColours);
        inputs_ = std::move(inputs);
    }
    return palette_;
}

Rgb objectColour(Label object) {
    return distinctColour(instanceOf(object) + 7U * classOf(object));
}

Rgb depthColour(double depth) {
    static const auto ramp = rampThrough(std::array<Rgb, 4>{0xffb066, 0x5cf2a0, 0x3fc8ff, 0xb48cff});
    // In metres: the middle of the ramp.
    constexpr double middling = 18;
    return ramp[static_cast<std::size_t>(255 * depth / (depth + middling))];
}

Schema colourBlindSchema(Schema schema) {
    // Okabe and Ito's hues, less their yellow, which is the highlight's. Lightness tells the repeats apart.
    constexpr std::array<Rgb, 6> hues{0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0x0072b2, 0xd55e00};
    std::size_t number = 0;
    for (ClassInfo& info : schema.classes) {
        if (schema.isUnlabelled(info.id)) continue;
        const Rgb hue = hues[number % hues.size()];
        const std::array shades{hue, mixed(hue, 0xffffff, in256ths(0.6)), mixed(hue, 0, in256ths(0.4))};
        info.colour = shades[number++ / hues.size() % shades.size()];
    }
    return schema;
}

}  // namespace stipple

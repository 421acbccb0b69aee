#include "core/colouring/palette.h"

#include <algorithm>
#include <map>
#include <span>

#include "core/index/forest.h"
#include "core/index/node_data.h"
#include "core/model/label_counts.h"

namespace stipple {
namespace {

constexpr Palette::Entry colourBits = 0xffffff;

Palette::Entry stateBits(PointState state) {
    return static_cast<Palette::Entry>(state) << Palette::stateShift;
}

Rgb mix(Rgb from, Rgb to, double share) {
    Rgb mixed = 0;
    for (const int shift : {0, 8, 16})
        mixed |= static_cast<Rgb>(std::lround(std::lerp(from >> shift & 255, to >> shift & 255, share)))
                 << shift;
    return mixed;
}

std::array<Rgb, 256> rampThrough(std::span<const Rgb> stops) {
    std::array<Rgb, 256> colours{};
    for (std::size_t step = 0; step < colours.size(); ++step) {
        const double place = static_cast<double>(step * (stops.size() - 1)) / 255;
        const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        colours[step] = mix(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
    }
    return colours;
}

BaseRamp rampOver(BaseSource source, const ValueRange& range, std::span<const Rgb> stops) {
    const double extent = range.high - range.low;
    // With nothing to spread over, every point takes the middle of the ramp.
    if (!(extent > 0))
        return {source, 0, 0, rampThrough(std::array{stops[stops.size() / 2], stops[stops.size() / 2]})};
    return {source, range.low, 256 / extent, rampThrough(stops)};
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
    for (const Label label : ownColours) {
        objects[label] = (classes_[classOf(label)] & ~colourBits) |
                         distinctColour(instanceOf(label) + 7U * classOf(label));
    }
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

Rgb BaseRamp::colourOf(const NodeGeometry& geometry, std::uint32_t slot, std::uint32_t scan) const {
    if (const std::uint8_t* own = geometry.colour(); own != nullptr && source == BaseSource::Colour)
        return makeRgb(own[3 * slot], own[3 * slot + 1], own[3 * slot + 2]);
    const double value = source == BaseSource::Intensity ? unpackIntensity(geometry.intensity()[slot])
                         : source == BaseSource::Scan    ? scan
                                                         : geometry.position(slot).z;
    const double place = (value - low) * perUnit;
    return colours[place > 0 ? static_cast<std::size_t>(std::min(place, 255.0)) : 0];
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
        const std::array shades{hue, mix(hue, 0xffffff, 0.6), mix(hue, 0, 0.4)};
        info.colour = shades[number++ / hues.size() % shades.size()];
    }
    return schema;
}

BaseRamp baseRampFor(const Forest& forest, const std::string& wanted, const ScanWindow& window) {
    // The ramps keep clear of the highlight's yellow and the warning's red.
    constexpr std::array<Rgb, 3> greys{0x5a5e66, 0xaeb2b8, 0xf4f5f7};
    constexpr std::array<Rgb, 5> heights{0x45508f, 0x3b82a8, 0x4cb3a0, 0xa5d6a0, 0xf2f0dc};
    constexpr std::array<Rgb, 5> times{0x7a5fd0, 0x3f9be0, 0x45c7a0, 0xa8cf62, 0xe89a55};

    // In metres. It parts kerbs from wheels and cars from crowns.
    constexpr ValueRange aboveGroundRamp{0, 3};

    Box ranges;
    bool hasColour = false;
    for (const auto& segment : forest.segments) {
        if (segment->nodes.empty()) continue;
        const Segment::Header& header = segment->header;
        ranges.extend(Box{{header.intensity.low, header.height.low, 1.0 * header.firstScan},
                          {header.intensity.high, header.height.high, 1.0 * header.lastScan}});
        hasColour |= header.hasColour != 0;
    }
    const bool hasIntensity = ranges.max.x > ranges.min.x;
    if (wanted == column::aboveGround) return rampOver(BaseSource::Intensity, aboveGroundRamp, heights);
    if (wanted == column::scan) {
        return rampOver(
            BaseSource::Scan,
            {std::max<double>(ranges.min.z, window.first), std::min<double>(ranges.max.z, window.last)},
            times);
    }
    if (wanted == column::intensity && hasIntensity)
        return rampOver(BaseSource::Intensity, {ranges.min.x, ranges.max.x}, greys);
    if (wanted != column::height && hasColour) return {.source = BaseSource::Colour};
    return rampOver(BaseSource::Height, {ranges.min.y, ranges.max.y}, heights);
}

}  // namespace stipple

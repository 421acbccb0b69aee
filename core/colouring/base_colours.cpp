#include "core/colouring/base_colours.h"

#include <mutex>

#include "core/columns/columns.h"
#include "core/columns/terrain.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {
namespace {

/// These mean Stipple's own columns in a colouring, even where the source has a field of the name.
bool isReserved(const std::string& name) {
    return name == column::height || name == column::scan || name == column::aboveGround;
}

/// What the index noted of its segments.
struct Extents {
    explicit Extents(const Forest& forest) {
        Box ranges;
        for (const auto& segment : forest.segments) {
            if (segment->nodes.empty()) continue;
            const Segment::Header& header = segment->header;
            ranges.extend(Box{{header.intensity.low, header.height.low, 1.0 * header.firstScan},
                              {header.intensity.high, header.height.high, 1.0 * header.lastScan}});
            hasColour |= header.hasColour != 0;
        }
        if (ranges.empty()) return;
        intensity = {ranges.min.x, ranges.max.x};
        height = {ranges.min.y, ranges.max.y};
        scans = {ranges.min.z, ranges.max.z};
    }

    bool hasIntensity() const { return intensity.high > intensity.low; }

    Interval intensity{0, 0}, height{0, 0}, scans{0, 0};
    bool hasColour = false;
};

Ramp usualRamp(const std::string& name) {
    if (name == column::intensity || name == column::smoothIntensity || name == column::hillshade)
        return Ramp::Grey;
    if (name == column::height || name == column::aboveGround) return Ramp::Terrain;
    if (name == column::relief) return Ramp::Diverging;
    if (name == column::roughness || name == column::confidence) return Ramp::Heat;
    return Ramp::Spectrum;
}

std::optional<Interval> usualRange(const Project& project, const std::string& name) {
    const double perMetre = 1 / project.frame().metresPerHeightUnit;
    // It parts kerbs from wheels and cars from crowns.
    if (name == column::aboveGround) return Interval{0, 3 * perMetre};
    // Kerbs stand out on these. From the air, the ground is seen too coarsely for any one range.
    if (name == column::relief && isDrive(project)) return Interval{-0.06 * perMetre, 0.06 * perMetre};
    if (name == column::roughness && isDrive(project)) return Interval{0, 0.04 * perMetre};
    if (name == column::confidence && !project.derived<Columns>().has(std::string(sourcePrefix) + name))
        return Interval{0, 1};
    return std::nullopt;
}

ColourScale scaleOver(const std::string& name, std::optional<Ramp> ramp, const Interval& range) {
    ColourScale scale{ramp.value_or(usualRamp(name)), range};
    // Lighter than Ramp::Grey, since raw intensities are speckled with dark points.
    scale.colours = name == column::intensity && !ramp
                        ? rampThrough(std::array<Rgb, 3>{0x5a5e66, 0xaeb2b8, 0xf4f5f7})
                        : coloursOf(scale.ramp);
    if (scale.perUnit() == 0) {
        const Rgb middle = mixed(scale.colours[127], scale.colours[128], 128);
        scale.colours.fill(middle);
    }
    return scale;
}

BaseRamp rampOf(BaseSource source, const ColourScale& scale) {
    return {source, scale.range.low, scale.perUnit(), scale.colours};
}

/// The index keeps eight bits of an intensity, which a narrow range would show as bands.
bool indexIsFineEnough(const Interval& range) {
    return 4 * (range.high - range.low) >= std::max(std::abs(range.low), std::abs(range.high));
}

}  // namespace

double BaseRamp::valueOf(const NodeGeometry& geometry, std::uint32_t slot, std::uint32_t scan) const {
    return source == BaseSource::Intensity ? unpackIntensity(geometry.intensity()[slot])
           : source == BaseSource::Scan    ? scan
                                           : geometry.position(slot).z;
}

Rgb BaseRamp::colourOf(const NodeGeometry& geometry, std::uint32_t slot, std::uint32_t scan) const {
    if (const std::uint8_t* own = geometry.colour(); own != nullptr && source == BaseSource::Colour)
        return makeRgb(own[3 * slot], own[3 * slot + 1], own[3 * slot + 2]);
    return colourOnRamp(colours, (valueOf(geometry, slot, scan) - low) * perUnit);
}

BaseColours::BaseColours(const Project& project, const BaseColouring& wanted, const ScanWindow& window,
                         std::shared_ptr<const Column> images)
    : wanted_(wanted), legend_{wanted.column} {
    const Extents extents(*project.forest());
    ramp_ = extents.hasIntensity()
                ? rampOf(BaseSource::Intensity, scaleOver(column::intensity, {}, extents.intensity))
            : extents.hasColour ? BaseRamp{BaseSource::Colour}
                                : rampOf(BaseSource::Height, scaleOver(column::height, {}, extents.height));
    std::string& name = legend_.column;
    if (name == column::rgb && images) {
        column_ = std::move(images);
        return;
    }
    if (name == column::intensity && !extents.hasIntensity()) name = column::rgb;
    if (name == column::rgb && !extents.hasColour) name = column::height;
    if (name == column::rgb) {
        ramp_ = {BaseSource::Colour};
        return;
    }

    Columns& columns = project.derived<Columns>();
    const bool onRamp = wanted.ramp != Ramp::Distinct;
    if (name == column::intensity) {
        usualRange_ = extents.intensity;
        const bool fromSource =
            (!onRamp || (wanted.range && !indexIsFineEnough(*wanted.range))) && columns.has(name);
        if (fromSource) column_ = columns.find(name);
    } else if (name == column::height && onRamp && project.frame().up == Vec3{0, 0, 1}) {
        usualRange_ = extents.height;
        ramp_.source = BaseSource::Height;
    } else if (name == column::scan && onRamp) {
        usualRange_ = {std::max<double>(extents.scans.low, window.first),
                       std::min<double>(extents.scans.high, window.last)};
        ramp_.source = BaseSource::Scan;
    } else {
        usualRange_ = usualRange(project, name);
        column_ = isReserved(name) ? columns.derived(name) : columns.find(name);
    }
    fit({});
}

bool BaseColours::needsSpread() const {
    return legend_.scale && (column_ || wanted_.fitted || wanted_.range);
}

void BaseColours::fit(const Spread& spread) {
    const std::string& name = legend_.column;
    Interval fitted = spread.usual;
    if (name == column::relief) {
        const double reach = std::max(std::abs(fitted.low), std::abs(fitted.high));
        fitted = {-reach, reach};
    }
    const bool takesUsual = usualRange_ && (!wanted_.fitted || spread.size == 0);
    const bool distinct = column_ && !usualRange_ && usualRamp(name) == Ramp::Spectrum && !wanted_.range &&
                          !spread.values.empty();
    ColourScale scale = scaleOver(name, distinct && !wanted_.ramp ? Ramp::Distinct : wanted_.ramp,
                                  wanted_.range.value_or(takesUsual ? *usualRange_ : fitted));
    if (scale.ramp == Ramp::Distinct) scale.values = spread.values;
    if (!column_) ramp_ = rampOf(ramp_.source, scale);
    legend_.scale = std::move(scale);
    legend_.spread = spread;
}

void BaseColours::fitToPlay(const Project& project, const Play& play, const Progress& progress) {
    if (!needsSpread() || (wanted_.range && wanted_.ramp != Ramp::Distinct) ||
        (usualRange_ && !wanted_.fitted))
        return;
    constexpr std::size_t mostNodes = 1024;
    constexpr std::uint64_t mostValues = 1'000'000;
    const auto forest = project.forest();
    PointQuery query = queryInPlay(project, play);
    const std::vector<NodeId> all = std::exchange(query.nodes, {});
    std::uint64_t points = 0;
    for (std::size_t place = 0, count = std::min(all.size(), mostNodes); place < count; ++place)
        points += forest->node(query.nodes.emplace_back(all[place * all.size() / count])).points;

    std::mutex mutex;
    std::vector<double> sample;
    Progress silent;
    forEachMatch(project, query, silent, [&](NodeAccess& node, const Slots& members) {
        progress.throwIfCancelled();
        const Column::Values values = column_ ? column_->of(node) : nullptr;
        const NodeGeometry& geometry = node.geometry();
        const NodeLabels& labels = node.labels();
        const std::lock_guard lock(mutex);
        for (std::size_t place = 0; place < members.size(); place += points / mostValues + 1)
            sample.push_back(valueOf(geometry, values.get(), members[place], labels.scanAt(members[place])));
    });
    fit(Spread::of(std::move(sample)));
}

double BaseColours::valueOf(const NodeGeometry& geometry, const ColumnValues* values, std::uint32_t slot,
                            std::uint32_t scan) const {
    return column_ ? (*values)[slot] : ramp_.valueOf(geometry, slot, scan);
}

Rgb BaseColours::colourOf(const NodeGeometry& geometry, const ColumnValues* values, std::uint32_t slot,
                          std::uint32_t scan) const {
    if (column_ && legend_.scale) {
        if (const double value = (*values)[slot]; !std::isnan(value)) return legend_.scale->colourOf(value);
    } else if (column_) {
        if (const Rgb seen = values->as<Rgb>()[slot]; seen != 0) return seen & 0xffffff;
        if (!showsUnseen_) return unseenColour;
    }
    return ramp_.colourOf(geometry, slot, scan);
}

std::vector<Rgb> BaseColours::coloursOf(const NodeGeometry& geometry, const ColumnValues* values,
                                        const NodeLabels& labels) const {
    std::vector<Rgb> colours(geometry.points());
    const auto paint = [&](auto colourAt) {
        for (const ScanRun& run : labels.runs) {
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot)
                colours[slot] = colourAt(slot, run.scan);
        }
    };
    if (!column_) {
        paint([&](std::uint32_t slot, std::uint32_t scan) { return ramp_.colourOf(geometry, slot, scan); });
    } else if (!legend_.scale) {
        paint([&](std::uint32_t slot, std::uint32_t scan) { return colourOf(geometry, values, slot, scan); });
    } else {
        const ColourScale& scale = *legend_.scale;
        // A distinct colour is slow to work out, and there are few.
        std::array<std::pair<double, Rgb>, 256> known;
        known.fill({std::nan(""), 0});
        values->read([&, perUnit = scale.perUnit()](auto valueAt) {
            paint([&](std::uint32_t slot, std::uint32_t scan) {
                const double value = valueAt(slot);
                if (std::isnan(value)) return ramp_.colourOf(geometry, slot, scan);
                if (scale.ramp != Ramp::Distinct)
                    return colourOnRamp(scale.colours, (value - scale.range.low) * perUnit);
                auto& [last, colour] = known[std::bit_cast<std::uint64_t>(value) * 0x9E3779B97F4A7C15 >> 56];
                if (std::exchange(last, value) != value) colour = scale.colourOf(value);
                return colour;
            });
        });
    }
    return colours;
}

bool isColouring(const Project& project, const std::string& name) {
    return name == column::intensity || name == column::rgb || isReserved(name) ||
           project.derived<Columns>().has(name);
}

std::string fieldOfColouring(const Project& project, const std::string& name) {
    const bool shadowed =
        isReserved(name) && project.derived<Columns>().has(std::string(sourcePrefix) + name);
    return shadowed ? std::string(derivedPrefix) + name : name;
}

bool hasUsualRange(const Project& project, const std::string& name) {
    return name == column::scan || usualRange(project, name);
}

}  // namespace stipple

#include "core/colouring/likeness.h"

#include "core/columns/columns.h"
#include "core/project/project.h"

namespace stipple {
namespace {

/// Of the ramp, or of a colour channel's range.
constexpr double startingShare = 0.1;
constexpr double stepShare = 0.004;

std::vector<std::string> defineChannels(Columns& columns, const std::shared_ptr<const Column>& images) {
    std::vector<std::string> names{"image_blue", "image_green", "image_red"};
    for (std::size_t channel = 0; channel < names.size(); ++channel) {
        columns.define(names[channel], [images, shift = 8 * channel](NodeAccess& node) {
            const Column::Values colours = images->of(node);
            std::vector<float> values;
            values.reserve(colours->size());
            for (const Rgb colour : colours->as<Rgb>())
                values.push_back(colour == 0 ? std::nanf("") : static_cast<float>(colour >> shift & 255));
            return ColumnValues(std::move(values));
        });
    }
    return names;
}

}  // namespace

void Likeness::filter(Play& play) const {
    for (const auto& [name, value] : values) play.fields[name] = {value - tolerance, value + tolerance};
}

void Likeness::widen(double notches) {
    const double change =
        std::max(std::abs(tolerance * (std::pow(1.25, notches) - 1)), std::abs(notches) * step);
    tolerance = std::max(0.0, tolerance + std::copysign(change, notches));
}

Likeness likenessAt(const Project& project, const Hit& hit, const Legend& legend,
                    const std::shared_ptr<const Column>& images, const Progress& progress) {
    Columns& columns = project.derived<Columns>();
    const std::vector<std::string> names = legend.scale
                                               ? std::vector{fieldOfColouring(project, legend.column)}
                                           : images ? defineChannels(columns, images)
                                                    : std::vector<std::string>{"red", "green", "blue"};
    const auto forest = project.forest();
    NodeAccess node(project, *forest, hit.node, true, &progress);
    Likeness likeness;
    double greatest = 0;
    for (const std::string& name : names) {
        const double value = columns.find(name)->valueAt(node, hit.slot);
        if (!std::isfinite(value)) return {};
        likeness.values[name] = value;
        greatest = std::max(greatest, value);
    }
    if (legend.scale && legend.scale->ramp == Ramp::Distinct) return likeness;

    // Sources keep colours from 0 to 1, to 255 or to 65535.
    const double channelRange = greatest > 255                                     ? 65535
                                : greatest > 1 || greatest == std::floor(greatest) ? 255
                                                                                   : 1;
    const double range = legend.scale ? legend.scale->range.high - legend.scale->range.low : channelRange;
    likeness.tolerance = startingShare * range;
    if (range > 0) likeness.step = stepShare * range;
    return likeness;
}

std::vector<std::string> dropMissingColumns(const Project& project, Play& play, BaseColouring& base) {
    std::vector<std::string> dropped;
    for (const auto& [name, limits] : play.fields) {
        if (!project.derived<Columns>().has(name)) dropped.push_back(name);
    }
    for (const std::string& name : dropped) play.fields.erase(name);
    if (!isColouring(project, base.column)) dropped.push_back(std::exchange(base, {.fitted = true}).column);
    return dropped;
}

}  // namespace stipple

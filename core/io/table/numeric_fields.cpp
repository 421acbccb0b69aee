#include "core/io/table/numeric_fields.h"

#include <algorithm>
#include <limits>

#include "core/io/table/binary_block.h"

namespace stipple {
namespace {

constexpr std::array<std::string_view, 3> channelNames{"red", "green", "blue"};

void forFirstValues(const Cloud& cloud, const Field& field, const FieldSink& use) {
    std::vector<double> values;
    cloud.visit(std::min<std::uint32_t>(cloud.records(), blockRecords), [&](const Block& block) {
        values.resize(block.size());
        block.get(field, values);
        use(values);
    });
}

/// Text has either a fixed number of decimals or a fixed number of digits. The largest values tell which:
/// only with fixed decimals do they have as many as the smallest.
Precision textPrecision(const Cloud& cloud) {
    int mostDigits = 1, mostDecimals = 0, highestPower = std::numeric_limits<int>::min(), decimalsThere = 0;
    for (const Field* axis : positionFields(cloud.layout())) {
        forFirstValues(cloud, *axis, [&](std::span<const double> values) {
            for (const double value : values) {
                if (!std::isnormal(value)) continue;
                const std::string text = fmt::format("{:.14e}", std::abs(value));
                const std::size_t exponent = text.find('e');
                const int digits = static_cast<int>(text.find_last_not_of('0', exponent - 1));
                const int power = std::stoi(text.substr(exponent + 1)), decimals = digits - 1 - power;
                mostDigits = std::max(mostDigits, digits);
                mostDecimals = std::max(mostDecimals, decimals);
                if (power > highestPower) std::tie(highestPower, decimalsThere) = std::pair(power, 0);
                if (power == highestPower) decimalsThere = std::max(decimalsThere, decimals);
            }
        });
    }
    // No program writes fewer digits than printf's %g, so fewer mean round numbers.
    constexpr int fewestDigits = 6;
    if (decimalsThere == mostDecimals) return {.step = std::pow(10.0, -mostDecimals)};
    return {.relative = std::pow(10.0, 1 - std::max(mostDigits, fewestDigits))};
}

BlockVisitor fieldReader(const Cloud& cloud, const std::string& name, const FieldSink& sink) {
    const std::size_t channel = std::ranges::find(channelNames, name) - channelNames.begin();
    const Field* packed = channel < channelNames.size() ? cloud.packedColourField() : nullptr;
    std::optional<Field> field;
    for (const Field& other : cloud.otherFields()) {
        if (!field && other.count == 1 && exportedName(other) == name) field = other;
    }
    if (channel < cloud.colourFields().size()) field = *cloud.colourFields()[channel];
    if (name == "intensity" && cloud.intensityField()) field = *cloud.intensityField();
    return [=, values = std::vector<double>()](const Block& block) mutable {
        values.assign(block.size(), std::nan(""));
        if (packed) {
            block.getPacked(*packed, values);
            for (double& value : values) value = static_cast<Rgb>(value) >> 8 * (2 - channel) & 0xFF;
        } else if (field) {
            block.get(*field, values);
            if (field->noData) std::ranges::replace(values, *field->noData, std::nan(""));
        }
        sink(values);
    };
}

}  // namespace

bool isPlainNumber(const Cloud& cloud, const Field& field) try {
    constexpr std::string_view taken[] = {"x",    "y",   "z",     "intensity", "red",      "green",
                                          "blue", "rgb", "label", "instance",  "fullclass"};
    if (field.count != 1 || std::ranges::count(taken, plainName(field.name)) > 0) return false;
    if (cloud.layout().encoding == Layout::Encoding::Text)
        forFirstValues(cloud, field, [](std::span<const double>) {});
    return true;
} catch (const Error&) {
    return false;
}

std::string exportedName(const Field& field) {
    std::string name = field.name;
    std::ranges::replace_if(
        name, [](unsigned char c) { return c <= ' ' || c == ',' || c == ';' || c == '"'; }, '_');
    return name;
}

std::vector<std::string> numericFieldsOf(const Cloud& cloud) {
    std::vector<std::string> names;
    if (cloud.intensityField()) names.emplace_back("intensity");
    if (cloud.hasColour()) names.insert(names.end(), channelNames.begin(), channelNames.end());
    for (const Field& field : cloud.otherFields()) {
        if (isPlainNumber(cloud, field)) names.push_back(exportedName(field));
    }
    return names;
}

void readNumericField(const Cloud& cloud, const std::string& name, const FieldSink& sink) {
    cloud.visit(cloud.records(), fieldReader(cloud, name, sink));
}

double numericFieldAt(const Cloud& cloud, const std::string& name, std::uint32_t index) {
    double value = 0;
    cloud.visitPart(index, 1,
                    fieldReader(cloud, name, [&](std::span<const double> values) { value = values[0]; }));
    return value;
}

Precision precisionOf(const Cloud& cloud) {
    if (cloud.layout().encoding == Layout::Encoding::Text) return textPrecision(cloud);
    Precision precision;
    for (const Field* axis : positionFields(cloud.layout())) {
        if (!isFloat(axis->type)) precision.step = std::max(precision.step, std::abs(axis->scale));
        precision.relative = std::max(precision.relative, axis->type == Scalar::Float32
                                                              ? std::numeric_limits<float>::epsilon()
                                                              : std::numeric_limits<double>::epsilon());
    }
    return precision;
}

}  // namespace stipple

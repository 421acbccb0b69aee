#include "ui/kit/value_text.h"

#include <QLocale>
#include <map>

#include "core/columns/columns.h"
#include "core/model/display.h"

namespace stipple::ui {

int decimalsFor(double scale) {
    return std::isnormal(scale)
               ? std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(scale)))), 0, 12)
               : 3;
}

QString valueText(double value, double scale) {
    if (!(std::abs(value) < 1e15)) return QString::number(value, 'g', 6);
    QString text = QString::number(value, 'f', decimalsFor(scale));
    while (text.contains('.') && (text.endsWith('0') || text.endsWith('.'))) text.chop(1);
    return text == "-0" ? "0" : text;
}

QString valueText(double value) {
    if (value == std::floor(value)) return valueText(value, 1);
    const bool single = std::abs(value) < 1e30 && static_cast<float>(value) == value;
    return QString::number(value, 'g', single ? 6 : 15);
}

QString intervalText(const Interval& limits) {
    if (limits.low == limits.high) return valueText(limits.low);
    if (std::isinf(limits.low) && std::isinf(limits.high)) return "any";
    if (std::isinf(limits.low)) return "up to " + valueText(limits.high, limits.high);
    if (std::isinf(limits.high)) return "from " + valueText(limits.low, limits.low);
    const double scale = limits.high - limits.low;
    return valueText(limits.low, scale) + " to " + valueText(limits.high, scale);
}

QString columnText(const std::string& name) {
    static const std::map<std::string, const char*> titles{
        {column::intensity, "Intensity"},
        {column::height, "Height"},
        {column::rgb, "RGB"},
        {column::scan, "Scan"},
        {column::time, "Time"},
        {column::range, "Range"},
        {column::aboveGround, "Above ground"},
        {column::smoothIntensity, "Ground: smooth intensity"},
        {column::relief, "Ground: relief"},
        {column::roughness, "Ground: roughness"},
        {column::hillshade, "Ground: hillshade"},
        {column::suggestion, "Suggested class"},
        {column::confidence, "Confidence"}};
    if (const auto title = titles.find(name); title != titles.end()) return title->second;
    if (name.starts_with(derivedPrefix))
        return columnText(name.substr(derivedPrefix.size())) + " (Stipple's)";
    if (name.starts_with(sourcePrefix))
        return QString::fromStdString(name.substr(sourcePrefix.size())) + " (the source's)";
    return QString::fromStdString(name);
}

}  // namespace stipple::ui

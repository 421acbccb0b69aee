// The headerless float32 records of KITTI (x, y, z, remission) and nuScenes (x, y, z, intensity, ring).

#include <algorithm>
#include <cmath>

#include "core/io/ambiguity.h"
#include "core/io/formats/bin_width.h"
#include "core/io/formats/formats.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr int kittiWidth = 4;
constexpr int nuScenesWidth = 5;

constexpr std::size_t sampledNumbers = 20000;

Layout binLayout(int width, const SourceOptions& options) {
    const bool named = !options.columns.empty() && options.edition != Edition::First;
    const Cells names = cellsOf(named ? std::string_view(options.columns) : "x,y,z,intensity,ring", ',');
    if (named && std::ssize(names) > width)
        fail("--columns names {} columns, but a record has {}", names.size(), width);
    Layout layout;
    for (int i = 0; i < width; ++i) {
        layout.add(i < std::ssize(names) ? std::string(names[i]) : fmt::format("column{}", i + 1),
                   options.doubles ? Scalar::Float64 : Scalar::Float32);
    }
    return layout;
}

template <typename Number>
std::vector<double> firstNumbers(const File& file) {
    std::vector<Number> values(std::min<std::uint64_t>(file.size() / sizeof(Number), sampledNumbers));
    file.read(0, std::as_writable_bytes(std::span(values)));
    return {values.begin(), values.end()};
}

/// Whether every fifth value is a laser's number, as no coordinate would be.
bool hasRings(std::span<const double> values) {
    bool varies = false;
    for (std::size_t i = nuScenesWidth - 1; i < values.size(); i += nuScenesWidth) {
        if (!(values[i] >= 0 && values[i] < 256 && values[i] == std::floor(values[i]))) return false;
        varies = varies || values[i] != values[nuScenesWidth - 1];
    }
    return varies;
}

/// Whether every fourth value could be a remission. Coordinates that land there go below zero sooner or
/// later.
bool hasRemissions(std::span<const double> values) {
    for (std::size_t i = kittiWidth - 1; i < values.size(); i += kittiWidth) {
        if (values[i] < 0) return false;
    }
    return true;
}

Reading readingOf(int width, std::span<const double> values, SourceOptions options) {
    options.recordWidth = width;
    const Layout layout = binLayout(width, options);
    Reading reading{
        fmt::format("{} {}: {}", width, options.doubles ? "doubles" : "numbers", layout.fieldNames()),
        fmt::format("--record-width {}{}", width, options.doubles ? " --doubles" : ""),
        std::move(options),
        {{}}};
    for (const Field& field : layout.fields) reading.preview[0].push_back(field.name);
    for (; std::ssize(values) >= width && reading.preview.size() <= 8; values = values.subspan(width)) {
        auto& row = reading.preview.emplace_back();
        for (const double value : values.first(width)) row.push_back(fmt::format("{:.6g}", value));
    }
    return reading;
}

/// Half of a double, read as a float, is often larger than anything that is measured.
bool holdsDoubles(const File& file) {
    const auto absurd = [](const std::vector<double>& values) {
        return std::ranges::count_if(
            values, [](double value) { return std::abs(value) > 1e15 && std::abs(value) < 3e38; });
    };
    const std::vector<double> floats = firstNumbers<float>(file), doubles = firstNumbers<double>(file);
    return file.size() % sizeof(double) == 0 && absurd(floats) * 50 > std::ssize(floats) &&
           std::ranges::none_of(doubles, [](double value) { return std::abs(value) > 1e19; });
}

/// Throws Ambiguous if the values speak against the `usual` width, and for another.
void doubtWidth(const File& file, int usual, SourceOptions options) {
    options.doubles = options.doubles || holdsDoubles(file);
    const std::vector<double> values =
        options.doubles ? firstNumbers<double>(file) : firstNumbers<float>(file);
    const ColumnPeriods periods(values);
    if (values.empty() || (!options.doubles && periods.allow(usual))) return;
    std::vector<Reading> readings;
    for (int width = 3; width <= widestGuessedRecord; ++width) {
        const auto divides = [&](const Reading& narrower) {
            return width % narrower.options.recordWidth == 0;
        };
        if (file.size() % binLayout(width, options).width != 0 || std::ranges::any_of(readings, divides) ||
            !periods.allow(width))
            continue;
        if (width > usual && width % usual == 0 && !periods.isWider(width, usual)) continue;
        readings.push_back(readingOf(width, values, options));
        if (width != 6) continue;
        SourceOptions coloured = options;
        coloured.columns = "x,y,z,red,green,blue";
        readings.push_back(readingOf(width, values, coloured));
        readings.back().flag += " --columns " + coloured.columns;
    }
    if (readings.empty()) return;
    throw Ambiguous(file.path(), fmt::format("its values do not look like records of {} floats", usual),
                    std::move(readings));
}

int usualWidth(const File& file, const SourceOptions& options) {
    const std::uint64_t floats = file.size() / sizeof(float);
    if (floats == 0 || floats % nuScenesWidth != 0) return kittiWidth;

    const std::vector<double> values = firstNumbers<float>(file);
    const bool rings = hasRings(values), remissions = hasRemissions(values);
    if (rings && (floats % kittiWidth != 0 || !remissions)) return nuScenesWidth;
    if (!rings && (floats % kittiWidth != 0 || remissions)) return kittiWidth;
    if (options.edition != Edition::First && !rings && !ColumnPeriods(values).allow(nuScenesWidth))
        doubtWidth(file, kittiWidth, options);
    throw Ambiguous(file.path(), "its records may have four or five numbers each",
                    {readingOf(rings ? nuScenesWidth : kittiWidth, values, options),
                     readingOf(rings ? kittiWidth : nuScenesWidth, values, options)});
}

int guessWidth(const File& file, const SourceOptions& options) {
    const bool first = options.edition == Edition::First;
    if (!options.columns.empty() && !first) return static_cast<int>(cellsOf(options.columns, ',').size());
    if (lowerCase(file.path().filename().string()).ends_with(".pcd.bin")) return nuScenesWidth;
    const int width = options.doubles ? kittiWidth : usualWidth(file, options);
    if (!first) doubtWidth(file, width, options);
    return width;
}

class BinCloud final : public Cloud {
public:
    BinCloud(const Path& path, const SourceOptions& options) : Cloud(path) {
        const File file(path, File::Mode::Read);
        const int width = options.recordWidth != 0 ? options.recordWidth : guessWidth(file, options);
        if (width < 3 || width > 64) failIn(path, "a record has from 3 to 64 numbers, not {}", width);
        const Layout layout = binLayout(width, options);
        if (file.size() % layout.width != 0) {
            failIn(path,
                   "truncated: its size of {} bytes is not a multiple of the {} bytes of a point; if a point "
                   "has other numbers, --record-width says how many",
                   file.size(), layout.width);
        }
        describe(layout, file.size() / layout.width, options);
    }

    std::optional<std::uint64_t> recordsOffset() const override { return 0; }

    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override {
        if (!added.empty()) failIn(path(), "its records have no room for labels");
        writeBlocks(writer, out);
    }

    std::string preset() const override { return layout().find({"ring"}) ? "nuscenes" : ""; }
    std::string sideExtension() const override { return ".label"; }
};

}  // namespace

void doubtBinWidth(const Path& path, int usual, const SourceOptions& options) {
    doubtWidth(File(path, File::Mode::Read), usual, options);
}

std::unique_ptr<Cloud> openBin(const Path& file, const SourceOptions& options, const Progress&) {
    return std::make_unique<BinCloud>(file, options);
}

}  // namespace stipple

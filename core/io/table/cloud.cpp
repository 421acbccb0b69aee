#include "core/io/table/cloud.h"

#include <xxhash.h>

#include <algorithm>
#include <limits>

#include "core/io/table/binary_block.h"

namespace stipple {
namespace {

constexpr std::uint32_t sampledRecords = 256;

std::vector<const Field*> allOrNone(std::vector<const Field*> fields) {
    if (std::ranges::count(fields, nullptr) > 0) fields.clear();
    return fields;
}

}  // namespace

std::vector<const Field*> positionFields(const Layout& layout) {
    return allOrNone({layout.find({"x", "easting", "east"}), layout.find({"y", "northing", "north"}),
                      layout.find({"z", "elevation", "height", "altitude"})});
}

void Cloud::describe(Layout layout, std::uint64_t records, const SourceOptions& options) {
    if (records >= std::numeric_limits<std::uint32_t>::max()) {
        failIn(path_, "{} points are more than the 4,294,967,294 that one file may have", records);
    }
    layout_ = std::move(layout);
    records_ = static_cast<std::uint32_t>(records);
    findFields();
    labels_ = LabelFields::find(path_, layout_, options);
    sampleRecords();
    labels_.instanceIncludesClass = countsInstancesByClass(options);
}

bool Cloud::countsInstancesByClass(const SourceOptions& options) const {
    if (!labels_.classId || !labels_.instance) return false;
    if (options.instanceForm != InstanceForm::Guessed) return options.instanceForm == InstanceForm::Kitti360;
    if (!labels_.mayCountByClass()) return false;
    // The first edition asked less, and only of the first records.
    const bool strict = options.edition != Edition::First;
    const bool wideColour = !colour_.empty() && colour_[0]->type != Scalar::UInt8;
    const std::uint32_t sampled = wideColour ? blockRecords : sampledRecords;
    bool agrees = true, anyClass = false;
    std::vector<double> classes, instances;
    visit(strict ? records_ : std::min(records_, sampled), [&](const Block& block) {
        if (!agrees) return;
        classes.resize(block.size());
        instances.resize(block.size());
        block.get(*labels_.classId, classes);
        block.get(*labels_.instance, instances);
        anyClass = anyClass || std::ranges::max(classes) > 0;
        agrees = std::ranges::equal(classes, instances, [&](double id, double instance) {
            if (strict) return isKitti360Instance(id, instance);
            return id < 0 || std::floor(instance / kitti360InstanceStep) == id;
        });
    });
    return agrees && anyClass;
}

/// A pinhole camera looks along z, and all the pixels of a row have one slope, which grows downwards.
bool Cloud::isDepthImage() const {
    constexpr std::uint32_t mostPixels = 1 << 18;
    constexpr double tolerance = 1e-3;
    if (layout_.imageWidth < 2) return false;
    std::vector<double> y, z;
    std::uint64_t pixel = 0, row = 0, rows = 0;
    double slope = -infinity;
    bool fits = true;
    visit(std::min(records_, mostPixels), [&](const Block& block) {
        y.resize(block.size());
        z.resize(block.size());
        block.get(*position_[1], y);
        block.get(*position_[2], z);
        for (std::size_t i = 0; i < y.size(); ++i, ++pixel) {
            if (!std::isfinite(y[i] / z[i])) continue;
            const bool newRow = pixel / layout_.imageWidth != row || rows == 0;
            row = pixel / layout_.imageWidth;
            const double step = y[i] / z[i] - std::exchange(slope, y[i] / z[i]);
            fits = fits && z[i] > 0 && (newRow ? step > 0 : std::abs(step) < tolerance);
            rows += newRow ? 1 : 0;
        }
    });
    // A flat grid of heights has one slope a row too, but no camera sees so few rows or so wide an angle.
    return fits && rows > 8 && std::abs(slope) < 2;
}

SpatialReference Cloud::reference() const {
    const auto unitOf = [](const Field* axis) {
        const auto names = [&](std::string_view unit) { return axis->name.ends_with(unit); };
        return names("(mm)") ? 0.001 : names("(cm)") ? 0.01 : names("(ft)") ? 0.3048 : 1;
    };
    if (!isDepthImage()) return {.frame = WorldFrame{unitOf(position_[0]), unitOf(position_[2])}};
    return {.frame = WorldFrame{.up = {0, -1, 0}}};
}

void Cloud::findFields() {
    position_ = positionFields(layout_);
    if (position_.empty()) failIn(path_, "no x, y, z fields; it has {}", layout_.fieldNames());
    intensity_ = layout_.find({"intensity", "remission", "reflectance", "reflectivity", "i"});
    colour_ =
        allOrNone({layout_.find({"red", "r", "diffuse_red"}), layout_.find({"green", "g", "diffuse_green"}),
                   layout_.find({"blue", "b", "diffuse_blue"})});
    const Field* packed = layout_.find({"rgb", "rgba"});
    if (packed && (sizeOf(packed->type) == 4 || layout_.encoding == Layout::Encoding::Text))
        packedColour_ = packed;
}

void Cloud::sampleRecords() {
    // Colour is 0-1, 0-255 or 0-65535 whatever its type says, so only its values tell.
    const bool wideColour = !colour_.empty() && colour_[0]->type != Scalar::UInt8;
    double brightest = 0;
    std::vector<double> values;
    bool first = true;
    fingerprint_ = records_;
    visit(std::min<std::uint32_t>(records_, wideColour ? 4 * blockRecords : sampledRecords),
          [&](const Block& block) {
              values.resize(block.size());
              for (const Field* channel : colour_) {
                  block.get(*channel, values);
                  for (const double value : values) brightest = std::max(brightest, value);
              }
              if (!std::exchange(first, false)) return;
              for (const Field* axis : position_) {
                  block.get(*axis, values);
                  fingerprint_ =
                      XXH3_64bits_withSeed(values.data(), values.size() * sizeof(double), fingerprint_);
              }
          });
    if (brightest > 255) colourScale_ = 1.0 / 257;
    if (brightest > 0 && brightest <= 1 && isFloat(colour_[0]->type)) colourScale_ = 255;
}

void Cloud::readColours(const Block& block, std::span<double> values, std::span<Record> records) const {
    if (packedColour_) {
        block.getPacked(*packedColour_, values);
        for (std::size_t row = 0; row < records.size(); ++row) {
            records[row].colour = static_cast<Rgb>(values[row]) & 0xFFFFFF;
        }
        return;
    }
    for (const Field* channel : colour_) {
        block.get(*channel, values);
        for (std::size_t row = 0; row < records.size(); ++row) {
            const double value = values[row] * colourScale_;
            const Rgb level =
                value > 0 ? static_cast<Rgb>(std::min(value > 256 ? value / 257 : value + 0.5, 255.0)) : 0;
            records[row].colour = (records[row].colour << 8 | level) & 0xFFFFFF;
        }
    }
}

std::vector<Field> Cloud::otherFields() const {
    std::vector<Field> others;
    for (const Field& field : layout_.fields) {
        const auto isField = [&](const std::optional<Field>& label) {
            return label && label->name == field.name;
        };
        const bool used = std::ranges::count(position_, &field) + std::ranges::count(colour_, &field) > 0 ||
                          &field == packedColour_ || &field == intensity_ || isField(labels_.classId) ||
                          isField(labels_.fullClass) || isField(labels_.instance);
        if (!used && field.count > 0 && !plainName(field.name).empty()) others.push_back(field);
    }
    return others;
}

void Cloud::writeBlocks(const BlockWriter& writer, OutputFile& out) const {
    std::string bytes;
    visit(records_, [&](const Block& block) {
        bytes.clear();
        writer(block, bytes);
        out.append(bytes);
    });
}

void Cloud::visit(std::uint32_t count, const BlockVisitor& visitor) const {
    visitPart(0, count, visitor);
}

void Cloud::visitPart(std::uint32_t first, std::uint32_t count, const BlockVisitor& visitor) const {
    visitBinaryRecords(File(plainFile(), File::Mode::Read), recordsOffset().value() + first * layout_.width,
                       count, layout_, visitor);
}

void Cloud::copyUncompressed(OutputFile& out) const {
    out.copyRest(File(plainFile(), File::Mode::Read), 0);
}

void Cloud::read(Label unlabelled, const Sink& sink) const {
    visit(records_, decoder(0, unlabelled, sink));
}

void Cloud::readPart(std::uint32_t first, std::uint32_t count, Label unlabelled, const Sink& sink) const {
    visitPart(first, count, decoder(first, unlabelled, sink));
}

BlockVisitor Cloud::decoder(std::uint32_t index, Label unlabelled, const Sink& sink) const {
    std::vector<Record> records;
    std::vector<Label> labels;
    std::vector<double> x, y, z, intensity;
    return [=, this, &sink](const Block& block) mutable {
        const std::size_t count = block.size();
        for (auto* column : {&x, &y, &z, &intensity}) column->resize(count);
        labels.resize(count);
        records.resize(count);
        block.get(*position_[0], x);
        block.get(*position_[1], y);
        block.get(*position_[2], z);
        if (intensity_) block.get(*intensity_, intensity);
        labels_.read(path_, block, unlabelled, labels);
        for (std::size_t row = 0; row < count; ++row) {
            records[row] = {
                {x[row], y[row], z[row]}, labels[row], index++, static_cast<float>(intensity[row])};
        }
        readColours(block, x, records);
        sink(records, block);
    };
}

}  // namespace stipple

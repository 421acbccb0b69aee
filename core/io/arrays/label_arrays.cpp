#include "core/io/arrays/label_arrays.h"

#include <algorithm>
#include <cmath>

#include "core/base/process.h"
#include "core/io/output/staged_output.h"
#include "core/io/paths.h"
#include "core/io/table/binary_block.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr double none = -1;

/// Empty unless `file` is one of Pointcept's.
Path instanceArrayOf(const Path& file) {
    const bool inScene = file.filename().string().starts_with("segment") && file.extension() == ".npy";
    return inScene ? file.parent_path() / "instance.npy" : Path();
}

NpyArray columnIn(const Path& file) {
    std::vector<StoredBytes> members =
        extensionOf(file) == ".npz" ? zipMembers(file) : std::vector{wholeFile(file)};
    if (members.size() != 1) failIn(file, "a file of labels holds one array, not {}", members.size());
    NpyArray array = openNpy(members[0]);
    if (array.structured || array.layout.fields.size() != 1)
        failIn(file, "labels are one number for each point, but it has {} columns",
               array.layout.fields.size());
    return array;
}

std::uint32_t wholeNumber(const Path& file, double value, double largest) {
    if (value > largest || value != std::floor(value))
        failIn(file, "it holds {}, and ids are whole numbers up to 65535", value);
    return static_cast<std::uint32_t>(value);
}

/// Empty where there is no such array.
std::vector<double> valuesIn(const Path& file) {
    if (!exists(file) || !extensionOf(file).starts_with(".np")) return {};
    const NpyArray array = columnIn(file);
    return NpyReader(array).numbers(array.rows);
}

bool fits(double value, Scalar type) {
    const bool negatives = visitScalar(type, []<typename Value>(Value) { return std::is_signed_v<Value>; });
    return isFloat(type) ? !(value > Field{.type = type}.capacity())
                         : (value >= 0 || negatives) && value <= Field{.type = type}.capacity();
}

/// In the type and shape of `original` if that is an array, and else in `type`. A type grows where it must.
void writeColumn(std::span<const double> values, const Path& original, Scalar type, const Path& destination,
                 StagedOutput& output) {
    OutputFile out(output.stage(destination));
    if (extensionOf(original) == extensionOf(destination) && !values.empty() &&
        std::ranges::equal(values, valuesIn(original)))
        return out.copyRest(File(original, File::Mode::Read), 0);
    NpyArray array = newNpy({}, values.size(), false);
    if (exists(original) && extensionOf(original).starts_with(".np")) array = columnIn(original);
    for (const Scalar wider :
         {array.layout.fields.empty() ? type : array.layout.fields[0].type, Scalar::Int32, Scalar::Int64}) {
        type = wider;
        if (std::ranges::all_of(values, [&](double value) { return fits(value, type); })) break;
    }
    array.layout = {};
    const Field& field = array.layout.add("", type);
    std::string bytes = array.header();
    const std::size_t start = bytes.size();
    bytes.resize(start + values.size() * array.layout.width);
    for (std::size_t i = 0; i < values.size(); ++i)
        storeField(&bytes[start + i * array.layout.width], field, values[i]);

    if (extensionOf(destination) != ".npz") return out.append(bytes);
    const ScratchFolder scratch;
    OutputFile(scratch / "array").append(bytes);
    writeZip(std::array{wholeFile(scratch / "array",
                                  array.bytes.member.empty() ? "data.npy" : array.bytes.member)},
             out);
}

void writeSceneInstances(const Path& original, std::span<const Label> old, std::span<const Label> labels,
                         const Path& destination, StagedOutput& output) {
    std::vector<double> values = valuesIn(original);
    if (values.empty() && std::ranges::none_of(labels, instanceOf) && !exists(destination)) return;
    values.resize(labels.size(), none);
    SceneInstances numbers;
    for (const Label label : old) numbers.keep(label);
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (old.empty() || old[i] != labels[i]) values[i] = numbers.numberOf(labels[i]);
    }
    writeColumn(values, original, Scalar::Int32, destination, output);
}

}  // namespace

bool isPanoptic(const Path& file) {
    return lowerCase(file.filename().string()).ends_with(panopticEnding);
}

bool isLabelArray(const Path& file) try {
    if (!extensionOf(file).starts_with(".np")) return false;
    columnIn(file);
    return true;
} catch (const Error&) {
    return false;
}

std::uint64_t countLabelArray(const Path& file) {
    const std::uint64_t rows = columnIn(file).rows;
    if (const Path instances = instanceArrayOf(file); exists(instances) && columnIn(instances).rows != rows) {
        failIn(instances, "wrong length: it holds {} instances, but {} has {} labels",
               columnIn(instances).rows, file.filename().string(), rows);
    }
    return rows;
}

LabelArrayReader::LabelArrayReader(const Path& file, Label unlabelled)
    : file_(file), unlabelled_(unlabelled), values_(columnIn(file)) {
    if (exists(instanceArrayOf(file))) instances_.emplace(columnIn(instanceArrayOf(file)));
}

void LabelArrayReader::read(std::span<Label> labels) {
    const bool panoptic = isPanoptic(file_);
    std::ranges::transform(values_.numbers(labels.size()), labels.begin(), [&](double value) {
        if (!(value >= 0)) return unlabelled_;
        const std::uint32_t number =
            wholeNumber(file_, value, panoptic ? 1.0 * UINT16_MAX * panopticStep : UINT32_MAX);
        return panoptic ? makeLabel(number / panopticStep, number % panopticStep) : number;
    });
    if (!instances_) return;
    const Path instanceFile = instanceArrayOf(file_);
    std::ranges::transform(
        labels, instances_->numbers(labels.size()), labels.begin(), [&](Label label, double value) {
            return makeLabel(classOf(label),
                             value >= 0 ? wholeNumber(instanceFile, value, UINT16_MAX - 1) + 1 : 0);
        });
}

void SceneInstances::keep(Label label) {
    if (instanceOf(label) != 0 && numbers_.emplace(label, instanceOf(label) - 1).second)
        taken_.insert(instanceOf(label) - 1);
}

std::int32_t SceneInstances::numberOf(Label label) {
    if (instanceOf(label) == 0) return -1;
    const auto [entry, isNew] = numbers_.try_emplace(label, instanceOf(label) - 1);
    while (isNew && !taken_.insert(entry->second).second) entry->second = lowestFree_++;
    return entry->second;
}

bool writeLabelArray(const Path& original, std::span<const Label> labels, Label unlabelled,
                     const Path& destination, StagedOutput& output) {
    const bool panoptic = isPanoptic(destination);
    const Path model = isPanoptic(original) == panoptic ? original : Path();
    std::vector<double> values = valuesIn(model);
    std::vector<Label> old(values.size());
    if (!values.empty()) LabelArrayReader(model, unlabelled).read(old);
    const bool packed =
        !panoptic && std::ranges::any_of(values, [](double value) { return value > UINT16_MAX; });
    const Path instances = instanceArrayOf(destination);
    const bool negativeNone = !instances.empty() || classOf(unlabelled) == UINT16_MAX ||
                              std::ranges::any_of(values, [](double value) { return value < 0; });
    const auto valueOf = [&](Label label) -> double {
        if (panoptic)
            return classOf(label) * panopticStep + (instanceOf(label) < panopticStep ? instanceOf(label) : 0);
        if (classOf(label) == classOf(unlabelled) && negativeNone) return none;
        return packed ? label : classOf(label);
    };
    values.resize(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (old.empty() || old[i] != labels[i]) values[i] = valueOf(labels[i]);
    }
    writeColumn(values, model, panoptic ? Scalar::UInt16 : Scalar::Int32, destination, output);
    if (!instances.empty()) writeSceneInstances(instanceArrayOf(model), old, labels, instances, output);
    if (panoptic)
        return std::ranges::all_of(labels, [](Label label) { return instanceOf(label) < panopticStep; });
    return packed || !instances.empty();
}

}  // namespace stipple

#include "core/io/sequence/side_labels.h"

#include <algorithm>

#include "core/io/output/staged_output.h"
#include "core/io/paths.h"
#include "core/io/sequence/source_files.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::uint32_t labelsAtOnce = 1 << 18;

struct LabelLine {
    Line line;
    std::string_view cell;
    ClassId classId = 0;
};

/// The next line with a label. Lines of text above the first label are a title.
std::optional<LabelLine> nextLabelLine(const Path& file, LineReader& lines, bool first) {
    while (const auto line = lines.next()) {
        if (holdsNoData(line->text)) continue;
        const std::size_t start = line->text.find_first_not_of(" \t\"");
        const std::string_view cell =
            line->text.substr(start, line->text.find_last_not_of(" \t\",;") + 1 - start);
        const auto value = parseNumber(cell);
        if (!value && first) continue;
        if (!value || !(*value >= 0 && *value < classIdCount) || static_cast<ClassId>(*value) != *value) {
            failIn(file, "line {}: \"{}\" is not a class id from 0 to 65535", line->number, excerpt(cell));
        }
        return LabelLine{*line, cell, static_cast<ClassId>(*value)};
    }
    return std::nullopt;
}

std::uint64_t countLines(const Path& file) {
    LineReader lines(file);
    std::uint64_t count = 0;
    while (nextLabelLine(file, lines, count == 0)) ++count;
    return count;
}

/// In bytes, or else in labels.
std::uint64_t lengthOf(const Path& file) {
    const SideForm form = sideFormOf(file);
    if (form == SideForm::Array) return countLabelArray(file);
    return form == SideForm::Lines ? countLines(file) : File(file, File::Mode::Read).size();
}

template <typename Stored>
std::vector<Stored> readArray(const File& file, std::uint64_t first, std::size_t count) {
    std::vector<Stored> values(count);
    file.read(first * sizeof(Stored), std::as_writable_bytes(std::span(values)));
    return values;
}

template <typename Use>
void forEachBatch(std::uint32_t records, const LabelSupply& supply, Use use) {
    std::vector<Label> labels;
    for (std::uint64_t first = 0; first < records; first += labelsAtOnce) {
        labels.resize(std::min<std::uint64_t>(labelsAtOnce, records - first));
        supply(static_cast<std::uint32_t>(first), labels);
        use(std::span<const Label>(labels));
    }
}

void writeBytes(std::uint32_t records, const LabelSupply& supply, const Path& destination, OutputFile& out) {
    forEachBatch(records, supply, [&](std::span<const Label> labels) {
        std::string bytes;
        for (const Label label : labels) {
            if (classOf(label) > 255) {
                failIn(destination, "class {} does not fit lidarseg's one byte; export to another format",
                       classOf(label));
            }
            bytes += static_cast<char>(label);
        }
        out.append(bytes);
    });
}

void writeLines(std::uint32_t records, const LabelSupply& supply, OutputFile& out) {
    forEachBatch(records, supply, [&](std::span<const Label> labels) {
        std::string text;
        for (const Label label : labels) text += std::to_string(classOf(label)) + '\n';
        out.append(text);
    });
}

void patchLines(const Path& original, std::uint32_t records, const LabelSupply& supply, OutputFile& out) {
    const File source(original, File::Mode::Read);
    LineReader lines(original);
    std::uint64_t copied = 0;
    bool first = true;
    forEachBatch(records, supply, [&](std::span<const Label> labels) {
        struct Edit {
            std::uint64_t offset;
            std::size_t length;
            ClassId classId;
        };
        std::vector<Edit> edits;
        for (const Label label : labels) {
            const auto old = nextLabelLine(original, lines, std::exchange(first, false));
            if (!old) failIn(original, "truncated while it was being exported");
            if (old->classId == classOf(label)) continue;
            edits.push_back({old->line.offset + (old->cell.data() - old->line.text.data()), old->cell.size(),
                             classOf(label)});
        }
        const std::string before = readBytes(source, copied, lines.place().offset);
        std::string after;
        std::size_t at = 0;
        for (const Edit& edit : edits) {
            after.append(before, at, edit.offset - copied - at).append(std::to_string(edit.classId));
            at = edit.offset - copied + edit.length;
        }
        out.append(after.append(before, at));
        copied = lines.place().offset;
    });
    out.copyRest(source, copied);
}

}  // namespace

bool isSideLabelFile(const Path& file) {
    return extensionOf(file) == ".label" || extensionOf(file) == ".labels" ||
           file.string().ends_with("_lidarseg.bin") || isLabelArray(file);
}

SideForm sideFormOf(const Path& file) {
    const std::string extension = extensionOf(file);
    if (extension == ".npy" || extension == ".npz") return SideForm::Array;
    return extension == ".label" ? SideForm::Words : extension == ".bin" ? SideForm::Bytes : SideForm::Lines;
}

Path instanceFileOf(const Path& sideFile) {
    return sideFile.string() + ".instances";
}

void checkSideLabels(const Path& file, const Path& scan, std::uint32_t records) {
    const auto require = [&](const Path& checked, std::uint64_t amount, std::uint64_t perLabel) {
        if (amount == records * perLabel) return;
        failIn(checked, "wrong length: it holds {} labels{}, but {} has {} points", amount / perLabel,
               amount % perLabel == 0 ? "" : " and part of another", scan.filename().string(), records);
    };
    const SideForm form = sideFormOf(file);
    require(file, lengthOf(file), form == SideForm::Words ? sizeof(Label) : 1);
    if (const Path instances = instanceFileOf(file); form != SideForm::Words && exists(instances)) {
        require(instances, File(instances, File::Mode::Read).size(), sizeof(InstanceId));
    }
}

std::uint32_t countSideLabels(const Path& file) {
    const SideForm form = sideFormOf(file);
    const std::uint64_t amount = lengthOf(file);
    const std::uint64_t perLabel = form == SideForm::Words ? sizeof(Label) : 1;
    if (amount % perLabel != 0)
        failIn(file, "wrong length: it holds {} labels and part of another", amount / perLabel);
    if (amount / perLabel >= UINT32_MAX) failIn(file, "it holds more labels than one scan may have points");
    return static_cast<std::uint32_t>(amount / perLabel);
}

SideLabelReader::SideLabelReader(const Path& file, Label unlabelled)
    : form_(sideFormOf(file)), file_(file, File::Mode::Read) {
    if (form_ == SideForm::Lines) lines_.emplace(file);
    if (form_ == SideForm::Array) array_.emplace(file, unlabelled);
    if (form_ != SideForm::Words && exists(instanceFileOf(file))) {
        instances_.emplace(instanceFileOf(file), File::Mode::Read);
    }
}

SideLabelReader::SideLabelReader(const ScanFiles& scan, Label unlabelled)
    : SideLabelReader(scan.labels, unlabelled) {
    if (!scan.panoptic.empty() && !array_ && !instances_) panoptic_.emplace(scan.panoptic, unlabelled);
}

void SideLabelReader::read(std::span<Label> labels) {
    if (form_ == SideForm::Words) {
        file_.read(next_ * sizeof(Label), std::as_writable_bytes(labels));
    } else if (form_ == SideForm::Bytes) {
        std::ranges::copy(readArray<std::uint8_t>(file_, next_, labels.size()), labels.begin());
    } else if (array_) {
        array_->read(labels);
    } else {
        for (std::size_t i = 0; i < labels.size(); ++i) {
            const auto line = nextLabelLine(file_.path(), *lines_, next_ + i == 0);
            if (!line) failIn(file_.path(), "truncated: it ends after {} labels", next_ + i);
            labels[i] = line->classId;
        }
    }
    if (instances_) {
        const auto instances = readArray<InstanceId>(*instances_, next_, labels.size());
        for (std::size_t i = 0; i < labels.size(); ++i)
            labels[i] = makeLabel(classOf(labels[i]), instances[i]);
    }
    if (panoptic_) {
        std::vector<Label> objects(labels.size());
        panoptic_->read(objects);
        for (std::size_t i = 0; i < labels.size(); ++i)
            labels[i] = classOf(objects[i]) == labels[i] ? objects[i] : labels[i];
    }
    next_ += labels.size();
}

bool writeSideLabels(const Path& original, std::uint32_t records, const LabelSupply& supply, Label unlabelled,
                     const Path& destination, StagedOutput& output) {
    const SideForm form = sideFormOf(destination);
    if (form == SideForm::Words) {
        OutputFile out(output.stage(destination));
        forEachBatch(records, supply,
                     [&](std::span<const Label> labels) { out.append(std::as_bytes(labels)); });
        return false;
    }

    bool anyInstance = false;
    const LabelSupply watched = [&](std::uint32_t first, std::span<Label> labels) {
        supply(first, labels);
        anyInstance = anyInstance || std::ranges::any_of(labels, instanceOf);
    };
    if (form == SideForm::Array) {
        std::vector<Label> labels(records);
        watched(0, labels);
        if (writeLabelArray(original, labels, unlabelled, destination, output)) anyInstance = false;
    } else if (OutputFile out(output.stage(destination)); form == SideForm::Bytes) {
        writeBytes(records, watched, destination, out);
    } else if (!original.empty() && sideFormOf(original) == SideForm::Lines) {
        patchLines(original, records, watched, out);
    } else {
        writeLines(records, watched, out);
    }
    // One that an earlier export left must not outlive its instances.
    if (!anyInstance && !exists(instanceFileOf(destination))) return false;
    OutputFile instanceFile(output.stage(instanceFileOf(destination)));
    forEachBatch(records, supply, [&](std::span<const Label> labels) {
        std::vector<InstanceId> instances(labels.size());
        std::ranges::transform(labels, instances.begin(), instanceOf);
        instanceFile.append(std::as_bytes(std::span(instances)));
    });
    return anyInstance;
}

}  // namespace stipple

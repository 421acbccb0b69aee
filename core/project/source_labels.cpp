#include "core/project/source_labels.h"

#include <algorithm>
#include <fstream>

#include "core/base/file.h"
#include "core/base/parallel.h"
#include "core/io/sequence/side_labels.h"
#include "core/io/sequence/source_files.h"
#include "core/store/codec.h"

namespace stipple {
namespace {

/// A single file may be renamed, so its one scan goes by no name.
std::uint64_t keyOf(const SourceInfo& source, std::size_t scan) {
    return source.sequence ? checksumOf(std::as_bytes(std::span(source.scans[scan].name))) : 0;
}

}  // namespace

void readLabels(const Source& source, std::size_t scan, const LabelSink& sink) {
    std::vector<Label> labels;
    if (source.files() && !source.files()->scans[scan].labels.empty()) {
        constexpr std::uint64_t atOnce = 1 << 16;
        SideLabelReader side(source.files()->scans[scan], source.info().schema.deletedLabel());
        const std::uint64_t records = source.info().scans[scan].records;
        for (std::uint64_t first = 0; first < records; first += atOnce) {
            labels.resize(std::min(atOnce, records - first));
            side.read(labels);
            sink(static_cast<std::uint32_t>(first), labels);
        }
        return;
    }
    source.read(scan, [&](std::span<const Record> records) {
        labels.resize(records.size());
        std::ranges::transform(records, labels.begin(), &Record::label);
        if (!records.empty()) sink(records.front().index, labels);
    });
}

KnownLabels::KnownLabels(const Path& home) : file_(home / "known-labels") {
    std::ifstream lines(file_, std::ios::binary);
    for (std::string line; std::getline(lines, line);) {
        if (line.empty()) continue;
        char* rest = nullptr;
        const std::uint64_t key = std::strtoull(&line[1], &rest, 16);
        known_.emplace(key, std::strtoull(rest, nullptr, 16));
        if (line[0] == static_cast<char>(How::Exported)) exported_.insert(key);
    }
}

bool KnownLabels::has(const SourceInfo& source, std::size_t scan, std::uint64_t digest) const {
    return known_.contains({keyOf(source, scan), digest});
}

bool KnownLabels::exported(const SourceInfo& source, std::size_t scan) const {
    return exported_.contains(keyOf(source, scan));
}

void KnownLabels::add(How how, const Source& source, std::span<const std::uint32_t> scans,
                      Progress& progress) {
    std::vector<std::uint64_t> digests(scans.size());
    progress.begin("Noting the source's labels", scans.size());
    parallelFor(scans.size(), [&](std::size_t place) {
        std::uint64_t sum = 0;
        readLabels(source, scans[place], [&](std::uint32_t index, std::span<const Label> labels) {
            for (const Label label : labels) sum += digestOf(index++, label);
        });
        digests[place] = sum;
        progress.advance(1);
    });
    std::string text;
    for (std::size_t place = 0; place < scans.size(); ++place) {
        const std::uint64_t key = keyOf(source.info(), scans[place]);
        const bool firstExport = how == How::Exported && exported_.insert(key).second;
        // Each line starts with its break, so one that a crash cut short spoils no other.
        if (known_.emplace(key, digests[place]).second || firstExport)
            text += fmt::format("\n{} {:x} {:x}", static_cast<char>(how), key, digests[place]);
    }
    if (text.empty()) return;
    if (!(std::ofstream(file_, std::ios::app | std::ios::binary) << text << std::flush))
        failWithErrno(file_, "write");
    File(file_, File::Mode::Read).sync();
    syncFolder(file_.parent_path());
}

}  // namespace stipple

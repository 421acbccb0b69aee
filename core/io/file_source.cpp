#include "core/io/file_source.h"

#include "core/io/bags/deskew.h"
#include "core/io/poses/estimate.h"
#include "core/io/table/numeric_fields.h"

namespace stipple {
namespace {

template <typename Item>
std::vector<Item> chosenOf(const std::vector<Item>& items, std::span<const std::size_t> numbers) {
    std::vector<Item> chosen;
    chosen.reserve(numbers.size());
    for (const std::size_t number : numbers) chosen.push_back(items.at(number));
    return chosen;
}

}  // namespace

void FileSource::read(std::size_t scan, const RecordSink& sink) const {
    files_.scans[scan].read(info_.schema.deletedLabel(),
                            [&](std::span<Record> records, const Block&) { sink(records); });
}

bool FileSource::seekable(std::size_t scan) const {
    const ScanFiles& files = files_.scans[scan];
    return files.labels.empty() && files.cloud->seekable();
}

void FileSource::readPart(std::size_t scan, std::uint32_t first, std::uint32_t count,
                          const RecordSink& sink) const {
    if (!seekable(scan)) return Source::readPart(scan, first, count, sink);
    files_.scans[scan].cloud->readPart(first, count, info_.schema.deletedLabel(),
                                       [&](std::span<Record> records, const Block&) { sink(records); });
}

void FileSource::readField(std::size_t scan, const std::string& name, const FieldSink& sink) const {
    readNumericField(*files_.scans[scan].cloud, name, sink);
}

double FileSource::fieldAt(std::size_t scan, const std::string& name, std::uint32_t index) const {
    const Cloud& cloud = *files_.scans[scan].cloud;
    if (!cloud.seekable() || index >= cloud.records()) return Source::fieldAt(scan, name, index);
    return numericFieldAt(cloud, name, index);
}

bool FileSource::labelled(std::size_t scan) const {
    const ScanFiles& files = files_.scans[scan];
    return info_.reading.labels.empty() ? files.hasLabels() : !files.labels.empty();
}

Precision FileSource::precision(std::size_t scan) const {
    return precisionOf(*files_.scans[scan].cloud);
}

Deskew FileSource::deskew(std::size_t scan) const {
    const ScanFiles& files = files_.scans[scan];
    return files_.clock && files.motion ? deskewFor(files, *files_.clock, *files.motion) : Deskew();
}

bool FileSource::place(std::size_t scans, const Progress& progress) {
    return estimates_ && estimates_->settle(*this, scans, [&] { progress.throwIfCancelled(); });
}

void FileSource::keepOnly(std::span<const std::size_t> scans) {
    files_.scans = chosenOf(files_.scans, scans);
    info_.scans = chosenOf(info_.scans, scans);
}

std::unique_ptr<Source> subsetOf(const Source& source, std::span<const std::size_t> scans,
                                 SourceInfo described) {
    SourceFiles files = *source.files();
    files.scans = chosenOf(files.scans, scans);
    return std::make_unique<FileSource>(std::move(files), std::move(described));
}

}  // namespace stipple

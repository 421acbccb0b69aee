#include "core/project/scan_chunks.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/base/file.h"
#include "core/base/parallel.h"
#include "core/io/formats/las/laszip.h"
#include "core/project/cells.h"
#include "core/project/seal.h"
#include "core/project/segment_builder.h"

namespace stipple {
namespace {

constexpr std::size_t samplesPerCell = 2000;
/// Cells aim below the limit, so that an error in the sample rarely spills one into a second piece.
constexpr double cellFill = 0.9;
/// Each seek for a sample yields at least this many neighbouring records.
constexpr std::uint32_t fewestTogether = 16;
/// A part is one thread's task. When scattering, a round of parts is appended to the cells' files at once.
/// Parts and seeks start where the chunks of a LAZ file do, so that none is decoded twice.
constexpr std::uint32_t partRecords = 2 * lazChunkPoints;
constexpr std::uint32_t partsInRound = 8;

/// Points from all through a scan, placed in the world.
std::vector<Record> sampleOf(const Source& source, std::uint32_t scan, std::size_t size, Progress& progress) {
    const Scan& info = source.info().scans[scan];
    const std::size_t stride = info.records / size + 1;
    std::vector<Record> sample;
    const auto take = [&](const Record& record) {
        const Record placed = placeInWorld(record, info.pose, source.info().sequence);
        if (placed.position.finite()) sample.push_back(placed);
    };
    progress.begin("Measuring " + info.name, info.records);
    if (source.seekable(scan)) {
        std::uint64_t step = stride * fewestTogether;
        // An import that the first edition began must go on with the same cells.
        if (step > lazChunkPoints / 4 && source.info().reading.edition != Edition::First)
            step = (step + lazChunkPoints - 1) / lazChunkPoints * lazChunkPoints;
        const auto together = static_cast<std::uint32_t>(step / stride);
        for (std::uint64_t first = 0; first + together <= info.records; first += step) {
            source.readPart(scan, first, together,
                            [&](std::span<const Record> records) { std::ranges::for_each(records, take); });
            progress.advance(step);
        }
        return sample;
    }
    std::size_t next = 0;
    source.read(scan, [&](std::span<const Record> records) {
        for (; next < records.size(); next += stride) take(records[next]);
        next -= records.size();
        progress.advance(records.size());
    });
    return sample;
}

SpatialCells cellsFor(std::span<const Record> sample, std::size_t count) {
    std::vector<Vec3> positions;
    for (const Record& record : sample) positions.push_back(record.position);
    return {std::move(positions), count};
}

/// Whether few runs of `runLength` records cover any one place, as in a file in the order of its flight
/// lines.
bool runsAreCompact(std::span<const Record> sample, std::uint32_t runLength) {
    constexpr std::size_t samplesPerPlace = 64, mostRunsAtAPlace = 6;
    const SpatialCells places = cellsFor(sample, sample.size() / samplesPerPlace + 1);
    std::set<std::pair<std::size_t, std::uint32_t>> meetings;
    for (const Record& record : sample)
        meetings.emplace(places.cellOf(record.position), record.index / runLength);
    return meetings.size() <= mostRunsAtAPlace * places.count();
}

/// Consecutive records of a scan, placed in the world and sorted into cells.
struct Part {
    std::vector<std::vector<Record>> byCell;
    std::uint64_t digest = 0;
    std::size_t size = 0;

    void add(std::span<const Record> records, const SpatialCells& cells, const Pose& pose, bool inSequence) {
        digest += digestOf(records);
        size += records.size();
        for (const Record& record : records) {
            const Record placed = placeInWorld(record, pose, inSequence);
            byCell[cells.cellOf(placed.position)].push_back(placed);
        }
    }

    /// In a file in spatial order, each cell takes its turn at holding the whole part.
    void clear() {
        for (std::vector<Record>& records : byCell) {
            if (records.capacity() > 8 * partRecords / byCell.size() && records.empty())
                records.shrink_to_fit();
            records.clear();
        }
        size = 0;
    }
};

}  // namespace

ScanChunks::Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

ScanChunks::ScanChunks(const Source& source, std::uint32_t scan, std::uint32_t mostRecords, Path scratch,
                       Progress& progress)
    : source_(source), scan_(scan), mostRecords_(mostRecords), scratch_{std::move(scratch)} {
    const std::uint32_t records = source.info().scans[scan].records;
    const auto cellCount = static_cast<std::size_t>(std::ceil(records / (cellFill * mostRecords)));
    const std::vector<Record> sample = sampleOf(source, scan, cellCount * samplesPerCell, progress);
    inFileOrder_ = source.seekable(scan) && runsAreCompact(sample, mostRecords);
    if (inFileOrder_) {
        addPieces(0, records);
    } else {
        scatter(cellsFor(sample, cellCount), progress);
    }
}

void ScanChunks::addPieces(std::size_t cell, std::uint64_t records) {
    for (std::uint64_t first = 0; first < records; first += mostRecords_) {
        pieces_.push_back(
            {cell, first,
             static_cast<std::uint32_t>(std::min<std::uint64_t>(mostRecords_, records - first))});
    }
}

void ScanChunks::scatter(const SpatialCells& cells, Progress& progress) {
    const Scan& info = source_.info().scans[scan_];
    std::filesystem::create_directories(scratch_.folder);
    std::vector<Part> parts(partsInRound, Part{std::vector<std::vector<Record>>(cells.count())});
    std::vector<std::uint64_t> written(cells.count());
    const auto finishRound = [&] {
        parallelFor(cells.count(), [&](std::size_t cell) {
            const File file(cellFile(cell), written[cell] == 0 ? File::Mode::Create : File::Mode::Update);
            for (const Part& part : parts) {
                file.write(written[cell] * sizeof(Record), std::as_bytes(std::span(part.byCell[cell])));
                written[cell] += part.byCell[cell].size();
            }
        });
        for (Part& part : parts) {
            progress.advance(part.size);
            digest_ += std::exchange(part.digest, 0);
            part.clear();
        }
    };

    progress.begin("Dividing " + info.name, info.records);
    const bool inSequence = source_.info().sequence;
    if (source_.seekable(scan_)) {
        for (std::uint64_t round = 0; round < info.records; round += partsInRound * partRecords) {
            parallelFor(partsInRound, [&](std::size_t part) {
                const std::uint64_t first = std::min<std::uint64_t>(round + part * partRecords, info.records);
                source_.readPart(scan_, first, std::min<std::uint64_t>(partRecords, info.records - first),
                                 [&](std::span<const Record> records) {
                                     parts[part].add(records, cells, info.pose, inSequence);
                                 });
            });
            finishRound();
        }
    } else {
        source_.read(scan_, [&](std::span<const Record> records) {
            parts[0].add(records, cells, info.pose, inSequence);
            if (parts[0].size >= 2 * partRecords) finishRound();
        });
        finishRound();
    }

    for (std::size_t cell = 0; cell < cells.count(); ++cell) addPieces(cell, written[cell]);
}

void ScanChunks::readRun(std::uint32_t first, std::span<Record> placed) {
    // The digest also covers what a resumed import skips.
    if (first > digested_) {
        source_.readPart(scan_, digested_, first - digested_,
                         [&](std::span<const Record> records) { digest_ += digestOf(records); });
    }
    const Pose pose = source_.info().scans[scan_].pose;
    const bool inSequence = source_.info().sequence;
    std::atomic<std::uint64_t> digest = 0;
    parallelFor((placed.size() + partRecords - 1) / partRecords, [&](std::size_t part) {
        const std::size_t start = part * partRecords;
        source_.readPart(scan_, first + start, std::min<std::size_t>(partRecords, placed.size() - start),
                         [&](std::span<const Record> records) {
                             digest += digestOf(records);
                             for (const Record& record : records)
                                 placed[record.index - first] = placeInWorld(record, pose, inSequence);
                         });
    });
    digest_ += digest;
    digested_ = first + placed.size();
}

void ScanChunks::read(std::size_t piece, std::span<Record> records) {
    const Piece& entry = pieces_[piece];
    if (inFileOrder_) return readRun(entry.firstRecord, records);
    File(cellFile(entry.cell), File::Mode::Read)
        .read(entry.firstRecord * sizeof(Record), std::as_writable_bytes(records));
    const bool lastOfCell = piece + 1 == pieces_.size() || pieces_[piece + 1].cell != entry.cell;
    if (lastOfCell) std::filesystem::remove(cellFile(entry.cell));
}

}  // namespace stipple

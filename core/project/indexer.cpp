#include "core/project/indexer.h"

#include <algorithm>
#include <future>

#include "core/base/parallel.h"
#include "core/project/box_entries.h"
#include "core/project/scan_chunks.h"
#include "core/project/segment_builder.h"
#include "core/project/source_labels.h"
#include "core/store/node_cache.h"
#include "core/store/store.h"

namespace stipple {
namespace {

void commitSegment(Project& project, BuiltSegment built, std::uint32_t indexedScans,
                   std::span<const Seal> seals, const BoxSet* boxes) {
    built.geometry.sync();
    syncFolder(project.geometryFolder());

    Project::Writer writer(project);
    auto forest = std::make_shared<Forest>(*writer.next.forest);
    const auto number = static_cast<std::uint32_t>(forest->segments.size());
    Transaction transaction = writer.store().begin();
    transaction.putSegment(number, built.segment, indexedScans);
    for (std::uint32_t place = 0; place < built.blocks.size(); ++place) {
        const BuiltSegment::Block& block = built.blocks[place];
        transaction.putIndices(makeNodeId(number, place), block.indices);
        transaction.putLabels(makeNodeId(number, place), block.labels, block.tally);
    }
    for (std::uint32_t scan = forest->indexedScans; scan < indexedScans; ++scan) {
        putSeal(transaction, project.info().scans[scan].name, seals[scan]);
    }
    writer.count(transaction, built.counts);
    if (boxes != nullptr && indexedScans == project.info().scans.size()) {
        Properties entries;
        for (Entry& entry : entriesFor(*boxes, writer.next, project.info()))
            entries[entry.name] = std::move(entry.value);
        for (const auto& [name, value] : entries) transaction.putProperty(name, value);
        applyEntries(entries, project.info(), writer.next);
    }
    transaction.commit();

    forest->segments.push_back(std::make_shared<const Segment>(std::move(built.segment)));
    forest->indexedScans = indexedScans;
    writer.next.forest = std::move(forest);
    writer.publish();
}

class Indexer {
public:
    Indexer(const Source& source, Project& project, Progress& progress, const IndexOptions& options)
        : source_(source),
          scans_(source.info().scans),
          project_(project),
          progress_(progress),
          options_(options),
          builder_(project.budgets().leafPoints, source.info().hasColour),
          mostRecords_(project.budgets().segmentPoints),
          nextSegment_(static_cast<std::uint32_t>(project.forest()->segments.size())) {
        for (std::size_t scan = 0; scan < scans_.size(); ++scan) seals_.push_back({stampOf(source, scan)});
    }

    void run() {
        std::uint32_t scan = project_.forest()->indexedScans;
        showProgressFrom(scan);
        while (scan < scans_.size())
            scan = scans_[scan].records > mostRecords_ ? indexLargeScan(scan) : indexRun(scan);
        awaitCommit();
    }

private:
    void showProgressFrom(std::uint32_t scan) {
        std::uint64_t total = 0;
        std::uint64_t done = 0;
        for (std::uint32_t number = 0; number < scans_.size(); ++number) {
            total += scans_[number].records;
            if (number < scan) done = total;
        }
        progress_.begin("Indexing", total);
        progress_.advance(done);
    }

    /// This and indexLargeScan() return the next scan to index.
    std::uint32_t indexRun(std::uint32_t first) {
        std::vector<ScanRun> runs;
        std::uint32_t size = 0;
        for (std::uint32_t scan = first; scan < scans_.size() && scans_[scan].records <= mostRecords_ - size;
             ++scan) {
            runs.push_back({scan, {size, size + scans_[scan].records}});
            size += scans_[scan].records;
        }
        const std::uint32_t next = runs.back().scan + 1;
        if (options_.needPoses) options_.needPoses(next);
        const std::span<Record> records = takeRecords(size);
        parallelFor(runs.size(), [&](std::size_t place) {
            readScan(runs[place].scan, records.subspan(runs[place].range.begin, runs[place].range.size()));
        });
        add(records, runs, next);
        return next;
    }

    std::uint32_t indexLargeScan(std::uint32_t scan) {
        awaitCommit();
        if (options_.needPoses) options_.needPoses(scan + 1);
        const auto forest = project_.forest();
        const auto done = static_cast<std::size_t>(std::ranges::count(
            forest->segments, scan, [](const auto& segment) { return segment->header.firstScan; }));
        ScanChunks chunks(source_, scan, mostRecords_, project_.folder() / "scratch", progress_);
        showProgressFrom(scan);
        for (std::size_t piece = 0; piece < chunks.pieces(); ++piece) {
            if (piece >= done) {
                const std::span<Record> records = takeRecords(chunks.records(piece));
                chunks.read(piece, records);
                seals_[scan].digest = chunks.digest();
                add(records, {{scan, {0, chunks.records(piece)}}},
                    piece + 1 == chunks.pieces() ? scan + 1 : scan);
            }
            progress_.advance(chunks.records(piece));
        }
        return scan + 1;
    }

    /// Room for a full segment at once spares growing the buffer; pages that stay untouched cost nothing.
    std::span<Record> takeRecords(std::uint32_t count) {
        return records_.take(count > mostRecords_ / 2 ? mostRecords_ : count).first(count);
    }

    void readScan(std::uint32_t scan, std::span<Record> placed) {
        const Pose pose = scans_[scan].pose;
        const bool inSequence = source_.info().sequence;
        const Deskew deskew = source_.deskew(scan);
        std::vector<Record> straightened;
        std::uint32_t index = 0;
        source_.read(scan, [&](std::span<const Record> records) {
            if (records.size() > placed.size() - index)
                failIn(source_.info().path, "{} grew while it was read", scans_[scan].name);
            seals_[scan].digest += digestOf(records);
            if (deskew) {
                straightened.assign(records.begin(), records.end());
                deskew(straightened);
                records = straightened;
            }
            for (const Record& record : records) {
                placed[index] = placeInWorld(record, pose, inSequence);
                placed[index].index = index;
                ++index;
            }
            progress_.advance(records.size());
        });
    }

    void applyClassMap(std::uint32_t scan, std::span<Record> records) const {
        const ProjectInfo& link = project_.info();
        if (link.classMap.empty() || !source_.labelled(scan) ||
            (options_.known && options_.known->exported(source_.info(), scan)))
            return;
        for (Record& record : records) {
            const ClassId id = classOf(record.label);
            if (!link.classMap.contains(id) && !source_.info().schema.isUnlabelled(id))
                failIn(link.options.classMap, "does not say what class {} of {} becomes", id,
                       scans_[scan].name);
            record.label = renumbered(record.label, link.classMap);
        }
    }

    void add(std::span<Record> records, const std::vector<ScanRun>& runs, std::uint32_t indexedScans) {
        for (const ScanRun& run : runs)
            applyClassMap(run.scan, records.subspan(run.range.begin, run.range.size()));
        if (nextSegment_ == maxSegments)
            failIn(source_.info().path, "too large: it needs more than {} segments", maxSegments);
        BuiltSegment built = [&] {
            try {
                return builder_.build(records, runs, geometryFile(project_.geometryFolder(), nextSegment_++));
            } catch (const Error& error) {
                failIn(source_.info().path, "cannot index {}: {}", scans_[runs.front().scan].name,
                       error.what());
            }
        }();
        awaitCommit();
        progress_.throwIfCancelled();
        commit_ = std::async(std::launch::async, [this, indexedScans, segment = std::move(built)]() mutable {
            commitSegment(project_, std::move(segment), indexedScans, seals_, options_.boxes);
            if (options_.onSegment) options_.onSegment();
        });
    }

    void awaitCommit() {
        if (commit_.valid()) commit_.get();
    }

    const Source& source_;
    const std::vector<Scan>& scans_;
    Project& project_;
    Progress& progress_;
    const IndexOptions& options_;
    SegmentBuilder builder_;
    std::vector<Seal> seals_;
    BigBuffer<Record> records_;
    std::uint32_t mostRecords_;
    std::uint32_t nextSegment_;
    /// Last, so that a failure waits for it before anything that it uses goes.
    std::future<void> commit_;
};

}  // namespace

void indexRemainingScans(const Source& source, Project& project, Progress& progress,
                         const IndexOptions& options) {
    Indexer(source, project, progress, options).run();
}

}  // namespace stipple

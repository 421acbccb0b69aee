#include "core/project/carry_labels.h"

#include <algorithm>
#include <bit>
#include <map>

#include "core/base/parallel.h"
#include "core/project/entries.h"
#include "core/project/project_labels.h"
#include "core/project/scan_matcher.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {
namespace {

constexpr std::uint32_t noScan = UINT32_MAX;

struct Location {
    std::uint32_t block = 0;
    std::uint32_t slot = 0;
};

/// Calls visit(slot, point) for each record of a block.
template <typename Visit>
void forEachRecord(const NodeLabels& labels, const std::vector<std::uint32_t>& indices, Visit visit) {
    for (const ScanRun& run : labels.runs) {
        for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot)
            visit(slot, PointId{run.scan, indices.at(slot)});
    }
}

/// A segment of the new index, with a way from a record to its place there. A chunk of a large scan holds few
/// of the records in its range, so presence is a bit each and only the present ones have a location.
class Destination {
public:
    Destination(const Project& project, const RecordNumbering& numbering, std::uint32_t number)
        : numbering_(numbering) {
        const auto forest = project.forest();
        const Segment& segment = *forest->segments[number];
        start_ = numbering.start(segment.header.firstScan);
        present_.resize((numbering.start(segment.header.lastScan + 1) - start_) / 64 + 1);
        blocks.resize(segment.blocks());
        std::vector<std::vector<std::uint32_t>> indices(blocks.size());
        parallelFor(blocks.size(), [&](std::size_t block) {
            blocks[block] = project.store().reader().labels(makeNodeId(number, block));
            indices[block] = project.store().reader().indices(makeNodeId(number, block));
        });

        for (std::size_t block = 0; block < blocks.size(); ++block) {
            forEachRecord(blocks[block], indices[block], [&](std::uint32_t, PointId point) {
                const std::uint64_t offset = offsetOf(point);
                present_[offset / 64].bits |= std::uint64_t{1} << offset % 64;
            });
        }
        std::uint32_t total = 0;
        for (Word& word : present_) word.before = std::exchange(total, total + std::popcount(word.bits));
        locations_.resize(total);
        parallelFor(blocks.size(), [&](std::size_t block) {
            forEachRecord(blocks[block], indices[block], [&](std::uint32_t slot, PointId point) {
                *find(point) = {static_cast<std::uint32_t>(block), slot};
            });
        });
    }

    /// Null for a record of another segment.
    Location* find(PointId point) {
        const std::uint64_t offset = offsetOf(point);
        if (offset / 64 >= present_.size()) return nullptr;
        const Word& word = present_[offset / 64];
        const std::uint64_t bit = std::uint64_t{1} << offset % 64;
        return (word.bits & bit) == 0 ? nullptr
                                      : &locations_[word.before + std::popcount(word.bits & (bit - 1))];
    }

    std::vector<NodeLabels> blocks;

private:
    struct Word {
        std::uint64_t bits = 0;
        std::uint32_t before = 0;
    };

    std::uint64_t offsetOf(PointId point) const { return numbering_.numberOf(point) - start_; }

    const RecordNumbering& numbering_;
    std::uint64_t start_ = 0;
    std::vector<Word> present_;
    std::vector<Location> locations_;
};

/// Where the records of an old block are in one new segment.
struct Moves {
    NodeId from = 0;
    std::vector<std::pair<std::uint32_t, Location>> slotToLocation;
};

class Carrier {
public:
    Carrier(const Project& old, Project& rebuilt, const LabelPatches& patches)
        : old_(old),
          oldStore_(old.store().reader()),
          patches_(patches),
          rebuilt_(rebuilt),
          numbering_(rebuilt.info().scans) {
        const ScanMatcher matcher(rebuilt.info().scans, rebuilt.info().sequence);
        for (const Scan& scan : old.info().scans)
            newScanOf_.push_back(matcher.named(scan.name).value_or(noScan));
        for (std::uint64_t edit = 1; !patches.dropHistory && edit <= old.history().total; ++edit) {
            for (const NodeId node : oldStore_.changedNodes(edit)) editsOf_[node].push_back(edit);
        }
    }

    void carrySegment(std::uint32_t number) {
        Project::Writer writer(rebuilt_);
        const Segment& segment = *writer.next.forest->segments[number];
        Destination destination(rebuilt_, numbering_, number);
        ScanTallies counts;
        countPoints(segment, destination, -1, counts);
        const std::vector<Moves> moves = moveLabels(segment, destination);
        countPoints(segment, destination, 1, counts);

        Transaction transaction = writer.store().begin();
        for (std::uint32_t block = 0; block < destination.blocks.size(); ++block) {
            Tally tally;
            tally.addAll(destination.blocks[block].labels);
            transaction.putLabels(makeNodeId(number, block), packLabels(destination.blocks[block]),
                                  packTally(tally));
        }
        moveChanges(moves, destination, number, transaction);
        writer.count(transaction, counts);
        transaction.commit();
        writer.publish();
    }

    void carryPropertiesAndHistory() {
        Project::Writer writer(rebuilt_);
        Transaction transaction = writer.store().begin();
        Properties carried = readEntries(oldStore_, Needs::LabelsOnly);
        applyEntries(carried, rebuilt_.info(), writer.next);
        carried.merge(oldStore_.properties(property::settingPrefix));
        for (const auto& [name, value] : carried) transaction.putProperty(name, value);
        if (!patches_.dropHistory) {
            writer.next.history = old_.history();
            std::uint64_t number = 0;
            for (const EditSummary& edit : oldStore_.edits()) {
                transaction.putEdit(++number, edit);
                for (const PropertyChange& change : oldStore_.propertyChanges(number))
                    transaction.putPropertyChange(number, change);
            }
            transaction.putEditsDone(writer.next.history.done);
        }
        transaction.commit();
        writer.publish();
    }

private:
    static void countPoints(const Segment& segment, const Destination& destination, std::int64_t each,
                            ScanTallies& counts) {
        for (const NodeLabels& block : std::span(destination.blocks).first(segment.nodes.size())) {
            for (const ScanRun& run : block.runs) counts[run.scan].addAll(block.labelsOf(run), each);
        }
    }

    std::vector<Moves> moveLabels(const Segment& segment, Destination& destination) const {
        const ScanWindow scans{segment.header.firstScan, segment.header.lastScan};
        std::vector<Moves> moves;
        const auto forest = old_.forest();
        for (std::uint32_t number = 0; number < forest->segments.size(); ++number) {
            const Segment& source = *forest->segments[number];
            bool shares = false;
            for (auto scan = source.header.firstScan; scan <= source.header.lastScan; ++scan)
                shares |= newScanOf_.at(scan) != noScan && scans.contains(newScanOf_[scan]);
            for (std::uint32_t block = 0; shares && block < source.blocks(); ++block)
                moves.push_back({makeNodeId(number, block)});
        }
        parallelFor(moves.size(), [&](std::size_t place) {
            const NodeId from = moves[place].from;
            const NodeLabels labels =
                patches_.labels.contains(from) ? patches_.labels.at(from) : oldStore_.labels(from);
            const auto indices =
                patches_.indices.contains(from) ? patches_.indices.at(from) : oldStore_.indices(from);
            forEachRecord(labels, indices, [&](std::uint32_t slot, PointId point) {
                if (newScanOf_.at(point.scan) == noScan) return;
                const Location* location = destination.find({newScanOf_.at(point.scan), point.index});
                if (location == nullptr) return;
                destination.blocks[location->block].labels[location->slot] = labels.labels[slot];
                moves[place].slotToLocation.emplace_back(slot, *location);
            });
        });
        return moves;
    }

    void moveChanges(const std::vector<Moves>& moves, const Destination& destination, std::uint32_t number,
                     Transaction& transaction) const {
        std::map<std::uint64_t, std::vector<const Moves*>> byEdit;
        for (const Moves& block : moves) {
            const auto edits = editsOf_.find(block.from);
            if (block.slotToLocation.empty() || edits == editsOf_.end()) continue;
            for (const std::uint64_t edit : edits->second) byEdit[edit].push_back(&block);
        }
        for (const auto& [edit, blocks] : byEdit) {
            std::map<std::uint32_t, std::vector<Label>> changes;
            for (const Moves* block : blocks) {
                const std::vector<Label> change = oldStore_.change(edit, block->from);
                for (const auto& [slot, location] : block->slotToLocation) {
                    if (change.at(slot) == 0) continue;
                    std::vector<Label>& moved = changes[location.block];
                    moved.resize(destination.blocks[location.block].labels.size());
                    moved[location.slot] = change[slot];
                }
            }
            for (const auto& [block, change] : changes)
                transaction.putChange(edit, makeNodeId(number, block), packChange(change));
        }
    }

    const Project& old_;
    const StoreReader& oldStore_;
    const LabelPatches& patches_;
    Project& rebuilt_;
    RecordNumbering numbering_;
    std::vector<std::uint32_t> newScanOf_;
    std::map<NodeId, std::vector<std::uint64_t>> editsOf_;
};

}  // namespace

void carryAll(const Project& old, Project& rebuilt, const LabelPatches& patches, Progress& progress) {
    Carrier carrier(old, rebuilt, patches);
    const std::size_t segments = rebuilt.forest()->segments.size();
    progress.begin("Carrying labels over", segments);
    for (std::uint32_t number = 0; number < segments; ++number) {
        carrier.carrySegment(number);
        progress.advance(1);
    }
    carrier.carryPropertiesAndHistory();
}

void carryLabels(const Project& old, Project& rebuilt, const std::set<std::uint32_t>& scans,
                 Progress& progress) {
    const LabelPatches labelsOnly{.dropHistory = true};
    Carrier carrier(old, rebuilt, labelsOnly);
    const auto forest = rebuilt.forest();
    for (std::uint32_t number = 0; number < forest->segments.size(); ++number) {
        const Segment::Header& header = forest->segments[number]->header;
        const auto scan = scans.lower_bound(header.firstScan);
        progress.throwIfCancelled();
        if (scan != scans.end() && *scan <= header.lastScan) carrier.carrySegment(number);
    }
}

}  // namespace stipple

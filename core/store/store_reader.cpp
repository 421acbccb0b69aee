#include <algorithm>

#include "core/base/parallel.h"
#include "core/store/failures.h"
#include "core/store/migration.h"
#include "core/store/store.h"
#include "core/store/tables.h"

namespace stipple {
namespace {

Damaged damagedRow(const Path& file, std::string_view table, std::int64_t row) {
    return {file, fmt::format("row {} of {} is damaged", row, table)};
}

/// Runs `unpack`, naming the row if its blob is damaged.
template <typename Unpack>
auto naming(const Path& file, const char* table, std::int64_t row, Unpack unpack) {
    try {
        return unpack();
    } catch (const Error&) {
        throw damagedRow(file, table, row);
    }
}

}  // namespace

StoreReader::StoreReader(const Path& file, Database::Mode mode, Moment moment) : database_(file, mode) {
    // A transaction takes its view of the store at its first read, which is that of the version.
    if (moment == Moment::Frozen) database_.runScript("PRAGMA temp_store = MEMORY; BEGIN");
    if (versionOf(database_) < formatVersion) migrateInMemory(database_);
}

template <typename Unpack>
auto StoreReader::unpacked(const char* table, const char* sql, std::int64_t key, Unpack unpack) const {
    Blob blob;
    {
        const std::lock_guard lock(mutex_);
        Database::Rows row = database_.query(sql, key);
        if (row.next()) blob.assign(row.blob(0).begin(), row.blob(0).end());
    }
    return naming(database_.file(), table, key, [&] { return unpack(blob); });
}

std::int64_t StoreReader::number(const char* sql) const {
    const std::lock_guard lock(mutex_);
    Database::Rows row = database_.query(sql);
    return row.next() ? row.integer(0) : 0;
}

void StoreReader::requireSound(bool sound, std::string_view table, std::int64_t row) const {
    if (!sound) throw damagedRow(database_.file(), table, row);
}

void StoreReader::checkPages() const {
    const std::lock_guard lock(mutex_);
    Database::Rows row = database_.query("PRAGMA integrity_check(1)");
    const std::string_view verdict = row.next() ? row.text(0) : "";
    // A line that names the database comes first.
    if (verdict != "ok") throw Damaged(database_.file(), std::string(verdict.substr(verdict.find('\n') + 1)));
}

void StoreReader::copyTo(const Path& file) const {
    const std::lock_guard lock(mutex_);
    Database(file, Database::Mode::Create).replaceWith(database_);
}

std::optional<std::string> StoreReader::property(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    Database::Rows row = database_.query("SELECT value, sum FROM properties WHERE name = ?", name);
    if (!row.next()) return std::nullopt;
    if (row.integer(1) != sumOfProperty(name, row.text(0)))
        throw Damaged(database_.file(), fmt::format("the property {} is damaged", name));
    return std::string(row.text(0));
}

std::string StoreReader::requiredProperty(const std::string& name) const {
    std::optional<std::string> value = property(name);
    if (!value) throw Damaged(database_.file(), fmt::format("the property {} is missing", name));
    return std::move(*value);
}

Properties StoreReader::properties(std::string_view prefix, std::vector<std::string>* damaged) const {
    const std::lock_guard lock(mutex_);
    Properties all;
    for (auto rows =
             database_.query("SELECT name, value, sum FROM properties WHERE name >= ? ORDER BY name", prefix);
         rows.next() && rows.text(0).starts_with(prefix);) {
        if (rows.integer(2) == sumOfProperty(rows.text(0), rows.text(1))) {
            all.emplace(rows.text(0), rows.text(1));
        } else if (damaged != nullptr) {
            damaged->emplace_back(rows.text(0));
        }
    }
    return all;
}

std::vector<Scan> StoreReader::scans() const {
    const std::lock_guard lock(mutex_);
    std::vector<Scan> scans;
    for (auto rows =
             database_.query("SELECT name, records, pose, time, fingerprint, sum FROM scans ORDER BY scan");
         rows.next();) {
        Scan scan{.name = std::string(rows.text(0)),
                  .records = static_cast<std::uint32_t>(rows.integer(1)),
                  .time = rows.real(3),
                  .fingerprint = static_cast<std::uint64_t>(rows.integer(4))};
        const auto pose = std::as_writable_bytes(std::span(scan.pose.rows));
        requireSound(rows.blob(2).size() == pose.size(), "scans", std::ssize(scans));
        std::ranges::copy(rows.blob(2), pose.begin());
        requireSound(rows.integer(5) == sumOfScan(scans.size(), scan), "scans", std::ssize(scans));
        scans.push_back(std::move(scan));
    }
    requireSound(!scans.empty(), "scans", 0);
    return scans;
}

Segment StoreReader::segment(std::uint32_t number, std::uint32_t scans) const {
    Segment segment =
        unpacked("segments", "SELECT tree FROM segments WHERE segment = ?", number, unpackSegment);
    requireSound(segment.header.firstScan <= segment.header.lastScan && segment.header.lastScan < scans,
                 "segments", number);
    return segment;
}

Forest StoreReader::forest(std::uint32_t scans) const {
    Forest forest;
    {
        const std::lock_guard lock(mutex_);
        for (auto rows = database_.query("SELECT indexed_scans, sum FROM segments ORDER BY segment");
             rows.next();) {
            const auto number = std::ssize(forest.segments);
            requireSound(rows.integer(1) == sumOfSegment(number, rows.integer(0)) && rows.integer(0) <= scans,
                         "segments", number);
            forest.indexedScans = static_cast<std::uint32_t>(rows.integer(0));
            forest.segments.emplace_back();
        }
    }
    const auto lastNode = number("SELECT ifnull(max(node), -1) FROM node_labels");
    requireSound(lastNode >> 16 < std::ssize(forest.segments), "segments", std::ssize(forest.segments));
    parallelFor(forest.segments.size(), [&](std::size_t place) {
        forest.segments[place] = std::make_shared<const Segment>(segment(place, scans));
    });
    return forest;
}

Segment StoreReader::looseSegment(std::uint32_t number, std::uint32_t scans) const {
    Segment loose;
    {
        const std::lock_guard lock(mutex_);
        Database::Rows row = database_.query("SELECT count(*) FROM node_labels WHERE node BETWEEN ? AND ?",
                                             makeNodeId(number, 0), makeNodeId(number, maxNodesPerSegment));
        row.next();
        loose.header.looseBlocks = static_cast<std::uint32_t>(row.integer(0));
    }
    loose.header.firstScan = scans - 1;
    for (std::uint32_t block = 0; block < loose.blocks(); ++block) {
        for (const ScanRun& run : labels(makeNodeId(number, block)).runs) {
            requireSound(run.scan < scans, "node_labels", makeNodeId(number, block));
            loose.header.firstScan = std::min(loose.header.firstScan, run.scan);
            loose.header.lastScan = std::max(loose.header.lastScan, run.scan);
        }
    }
    return loose;
}

Forest StoreReader::salvagedForest(std::uint32_t scans) const {
    Forest forest{.indexedScans = scans};
    forest.segments.resize(segmentOf(static_cast<NodeId>(number("SELECT max(node) FROM node_labels"))) + 1);
    parallelFor(forest.segments.size(), [&](std::size_t place) {
        try {
            forest.segments[place] = std::make_shared<const Segment>(segment(place, scans));
        } catch (const Damaged&) {
            forest.segments[place] = std::make_shared<const Segment>(looseSegment(place, scans));
        }
    });
    return forest;
}

ScanTallies StoreReader::scanTallies(std::uint32_t scans) const {
    const std::lock_guard lock(mutex_);
    ScanTallies tallies;
    for (auto rows = database_.query("SELECT scan, tally FROM scan_tallies"); rows.next();) {
        requireSound(rows.integer(0) >= 0 && rows.integer(0) < scans, "scan_tallies", rows.integer(0));
        tallies[rows.integer(0)] = naming(database_.file(), "scan_tallies", rows.integer(0),
                                          [&] { return unpackTally(rows.blob(1)); });
    }
    return tallies;
}

NodeLabels StoreReader::labels(NodeId node) const {
    return unpacked("node_labels", "SELECT labels FROM node_labels WHERE node = ?", node, unpackLabels);
}

NodeLabels StoreReader::labels(const Forest& forest, NodeId node) const {
    NodeLabels read = labels(node);
    const Segment& segment = forest.segment(node);
    const auto inSegment = [&](const ScanRun& run) {
        return run.scan >= segment.header.firstScan && run.scan <= segment.header.lastScan;
    };
    const bool loose = placeOf(node) >= segment.nodes.size();
    if (!std::ranges::all_of(read.runs, inSegment) ||
        (!loose && read.labels.size() != forest.node(node).points))
        throw Damaged(database_.file(), fmt::format("the labels of node {} do not fit its points", node));
    return read;
}

std::vector<std::uint32_t> StoreReader::indices(NodeId node) const {
    return unpacked("node_indices", "SELECT indices FROM node_indices WHERE node = ?", node, unpackIndices);
}

Tally StoreReader::tally(NodeId node) const {
    return unpacked("node_tallies", "SELECT tally FROM node_tallies WHERE node = ?", node, unpackTally);
}

void StoreReader::forEachTally(const std::function<void(NodeId, const Tally&)>& visit) const {
    const std::lock_guard lock(mutex_);
    for (auto rows = database_.query("SELECT node, tally FROM node_tallies ORDER BY node"); rows.next();) {
        visit(rows.integer(0), naming(database_.file(), "node_tallies", rows.integer(0),
                                      [&] { return unpackTally(rows.blob(1)); }));
    }
}

HistoryPosition StoreReader::history() const {
    const std::lock_guard lock(mutex_);
    Database::Rows row =
        database_.query("SELECT done, history.sum, max(edit), count(edit) FROM history LEFT JOIN edits");
    requireSound(row.next() && row.integer(1) == sumOfHistory(row.integer(0)), "history", 1);
    requireSound(row.integer(2) == row.integer(3) && row.integer(0) <= row.integer(2), "edits",
                 row.integer(3));
    return {.done = static_cast<std::uint64_t>(row.integer(0)),
            .total = static_cast<std::uint64_t>(row.integer(2))};
}

std::vector<EditSummary> StoreReader::edits() const {
    const std::lock_guard lock(mutex_);
    std::vector<EditSummary> edits;
    for (auto rows = database_.query(
             "SELECT tool, target, changed, time, author, detail, sum FROM edits ORDER BY edit");
         rows.next();) {
        EditSummary& edit =
            edits.emplace_back(EditSummary{.tool = std::string(rows.text(0)),
                                           .changed = static_cast<std::uint64_t>(rows.integer(2)),
                                           .time = rows.integer(3),
                                           .author = std::string(rows.text(4)),
                                           .detail = std::string(rows.text(5))});
        if (rows.integer(1) != noTarget) edit.target = static_cast<Label>(rows.integer(1));
        requireSound(rows.integer(6) == sumOfEdit(edits.size(), edit), "edits", std::ssize(edits));
        if (edit.author.empty() && gaveManyLabels(edit.tool)) edit.target.reset();
    }
    return edits;
}

std::vector<PropertyChange> StoreReader::propertyChanges(std::uint64_t edit) const {
    const std::lock_guard lock(mutex_);
    std::vector<PropertyChange> changes;
    for (auto rows =
             database_.query("SELECT name, before, after, sum FROM property_changes WHERE edit = ?", edit);
         rows.next();) {
        changes.push_back({std::string(rows.text(0)), std::string(rows.text(1)), std::string(rows.text(2))});
        requireSound(rows.integer(3) == sumOfPropertyChange(edit, changes.back()), "property_changes",
                     static_cast<std::int64_t>(edit));
    }
    return changes;
}

std::vector<NodeId> StoreReader::changedNodes(std::uint64_t edit) const {
    const std::lock_guard lock(mutex_);
    std::vector<NodeId> nodes;
    for (auto rows = database_.query(
             "SELECT edit_and_node FROM changes WHERE edit_and_node >= ? AND edit_and_node < ?",
             changeKey(edit, 0), changeKey(edit + 1, 0));
         rows.next();) {
        nodes.push_back(static_cast<NodeId>(rows.integer(0)));
    }
    return nodes;
}

std::vector<Label> StoreReader::change(std::uint64_t edit, NodeId node) const {
    return unpacked("changes", "SELECT change FROM changes WHERE edit_and_node = ?", changeKey(edit, node),
                    unpackChange);
}

}  // namespace stipple

#include "core/store/store.h"

#include "core/store/migration.h"
#include "core/store/tables.h"

namespace stipple {

Store::Store(const Path& file, Database::Mode mode, std::function<bool()> fileHeld) {
    if (mode != Database::Mode::Create && mode != Database::Mode::Write) {
        reader_ = std::make_shared<StoreReader>(file, mode, StoreReader::Moment::Frozen);
        return;
    }
    writer_ = std::make_unique<Database>(file, mode);
    if (fileHeld) writer_->keepFileWhile(std::move(fileHeld));
    const bool outdated = mode == Database::Mode::Write && versionOf(*writer_) < formatVersion;
    writer_->runScript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 33554432");
    if (mode == Database::Mode::Create) createTables(*writer_);
    if (outdated) migrate(*writer_);
    reader_ = std::make_shared<StoreReader>(file, Database::Mode::Read, StoreReader::Moment::Latest);
}

std::shared_ptr<const StoreReader> Store::frozenReader() const {
    if (!writer_) return reader_;
    return std::make_shared<StoreReader>(writer_->file(), Database::Mode::Read, StoreReader::Moment::Frozen);
}

Transaction::Transaction(Database& database) : database_(database) {
    database_.run("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
    database_.rollBack();
}

void Transaction::commit() {
    database_.run("COMMIT");
}

void Transaction::putProperty(const std::string& name, const std::string& value) {
    stipple::putProperty(database_, name, value);
}

void Transaction::putScans(const std::vector<Scan>& scans) {
    for (std::size_t number = 0; number < scans.size(); ++number) {
        const Scan& scan = scans[number];
        database_.run("REPLACE INTO scans VALUES(?, ?, ?, ?, ?, ?, ?)", number, scan.name, scan.records,
                      BlobView(std::as_bytes(std::span(scan.pose.rows))), scan.time, scan.fingerprint,
                      sumOfScan(number, scan));
    }
}

void Transaction::putSegment(std::uint32_t number, const Segment& segment, std::uint32_t indexedScans) {
    database_.run("INSERT INTO segments VALUES(?, ?, ?, ?)", number, indexedScans,
                  sumOfSegment(number, indexedScans), packSegment(segment));
}

void Transaction::putScanTally(std::uint32_t scan, const Tally& tally) {
    database_.run("REPLACE INTO scan_tallies VALUES(?, ?)", scan, packTally(tally));
}

void Transaction::putIndices(NodeId node, BlobView indices) {
    database_.run("INSERT INTO node_indices VALUES(?, ?)", node, indices);
}

void Transaction::putLabels(NodeId node, BlobView labels, BlobView tally) {
    database_.run("REPLACE INTO node_labels VALUES(?, ?)", node, labels);
    database_.run("REPLACE INTO node_tallies VALUES(?, ?)", node, tally);
}

void Transaction::putEdit(std::uint64_t edit, const EditSummary& summary) {
    database_.run("INSERT INTO edits VALUES(?, ?, ?, ?, ?, ?, ?, ?)", edit, summary.tool,
                  storedTarget(summary), summary.changed, summary.time, sumOfEdit(edit, summary),
                  summary.author, summary.detail);
}

void Transaction::putPropertyChange(std::uint64_t edit, const PropertyChange& change) {
    database_.run("INSERT INTO property_changes VALUES(?, ?, ?, ?, ?)", edit, change.name, change.before,
                  change.after, sumOfPropertyChange(edit, change));
}

void Transaction::putChange(std::uint64_t edit, NodeId node, BlobView change) {
    database_.run("INSERT INTO changes VALUES(?, ?)", changeKey(edit, node), change);
}

void Transaction::dropEditsAfter(std::uint64_t edit) {
    database_.run("DELETE FROM edits WHERE edit > ?", edit);
    database_.run("DELETE FROM property_changes WHERE edit > ?", edit);
    database_.run("DELETE FROM changes WHERE edit_and_node >= ?", changeKey(edit + 1, 0));
}

void Transaction::putEditsDone(std::uint64_t edits) {
    database_.run("UPDATE history SET done = ?, sum = ?", edits, sumOfHistory(edits));
}

}  // namespace stipple

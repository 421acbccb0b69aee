#pragma once

// The label store: everything in a project but its geometry. docs/project-format.md describes the tables.

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/model/history.h"
#include "core/model/scan.h"
#include "core/store/codec.h"
#include "core/store/database.h"

namespace stipple {

/// By name.
using Properties = std::map<std::string, std::string>;

/// What an edit did to a property. An empty value is an absent property.
struct PropertyChange {
    std::string name;
    std::string before;
    std::string after;
};

/// Reads what is committed. Threads may share one; blobs are unpacked outside its lock. Whatever fails its
/// checksum throws Damaged.
class StoreReader {
public:
    /// A frozen reader sees the store for good as it is at this moment. Only such a one can read format 1.
    enum class Moment { Latest, Frozen };

    StoreReader(const Path& file, Database::Mode mode, Moment moment);

    std::optional<std::string> property(const std::string& name) const;
    /// Throws Damaged for one that is absent.
    std::string requiredProperty(const std::string& name) const;
    /// The sound ones whose names start with `prefix`. The names of the rest go to `damaged`.
    Properties properties(std::string_view prefix, std::vector<std::string>* damaged = nullptr) const;
    /// At least one.
    std::vector<Scan> scans() const;
    /// These three take the number of scans.
    Forest forest(std::uint32_t scans) const;
    /// In place of each damaged tree, a segment of loose blocks: enough to find the labels, and no more.
    Forest salvagedForest(std::uint32_t scans) const;
    ScanTallies scanTallies(std::uint32_t scans) const;

    NodeLabels labels(NodeId node) const;
    /// Also checks them against the scans and the points that the forest gives the node.
    NodeLabels labels(const Forest& forest, NodeId node) const;
    std::vector<std::uint32_t> indices(NodeId node) const;
    Tally tally(NodeId node) const;
    /// Every node and loose block, in order. `visit` must not use this reader.
    void forEachTally(const std::function<void(NodeId, const Tally&)>& visit) const;

    HistoryPosition history() const;
    /// Oldest first.
    std::vector<EditSummary> edits() const;
    std::vector<PropertyChange> propertyChanges(std::uint64_t edit) const;
    std::vector<NodeId> changedNodes(std::uint64_t edit) const;
    std::vector<Label> change(std::uint64_t edit, NodeId node) const;

    /// Checks SQLite's own structure.
    void checkPages() const;
    /// Makes `file` a copy, and returns once that is on disk.
    void copyTo(const Path& file) const;

private:
    template <typename Unpack>
    auto unpacked(const char* table, const char* sql, std::int64_t key, Unpack unpack) const;
    Segment segment(std::uint32_t number, std::uint32_t scans) const;
    Segment looseSegment(std::uint32_t number, std::uint32_t scans) const;
    void requireSound(bool sound, std::string_view table, std::int64_t row) const;
    std::int64_t number(const char* sql) const;

    mutable std::mutex mutex_;
    mutable Database database_;
};

/// Changes that reach the disk together or not at all. Going out of scope before commit() drops them.
class Transaction {
public:
    explicit Transaction(Database& database);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// An empty value removes the property.
    void putProperty(const std::string& name, const std::string& value);
    void putScans(const std::vector<Scan>& scans);
    /// `indexedScans` is the number of scans that are whole once this segment is in.
    void putSegment(std::uint32_t number, const Segment& segment, std::uint32_t indexedScans);
    void putScanTally(std::uint32_t scan, const Tally& tally);
    void putIndices(NodeId node, BlobView indices);
    void putLabels(NodeId node, BlobView labels, BlobView tally);

    void putEdit(std::uint64_t edit, const EditSummary& summary);
    void putChange(std::uint64_t edit, NodeId node, BlobView change);
    void putPropertyChange(std::uint64_t edit, const PropertyChange& change);
    void dropEditsAfter(std::uint64_t edit);
    void putEditsDone(std::uint64_t edits);

    /// Returns once the changes are safely on disk.
    void commit();

private:
    Database& database_;
};

class Store {
public:
    /// Refuses a file that is no label store, or has a newer format, and leaves it untouched.
    /// Opened for writing, an older format is migrated. `fileHeld` is as for Database::keepFileWhile().
    Store(const Path& file, Database::Mode mode, std::function<bool()> fileHeld = {});

    /// Never waits for a transaction. In a read-only store it is frozen.
    const StoreReader& reader() const { return *reader_; }
    /// For long work that needs one state of the store while edits go on.
    std::shared_ptr<const StoreReader> frozenReader() const;

    Transaction begin() { return Transaction(*writer_); }
    void replaceWith(const Store& other) { writer_->replaceWith(*other.writer_); }

private:
    /// First, so that it closes last: only a connection that can write folds the log away.
    std::unique_ptr<Database> writer_;
    std::shared_ptr<StoreReader> reader_;
};

}  // namespace stipple

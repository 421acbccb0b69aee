#include "core/store/tables.h"

#include <bit>
#include <cmath>

#include "core/store/failures.h"

namespace stipple {
namespace {

constexpr std::int64_t applicationId = 0x53545050;  // "STPP"

constexpr const char* tables = R"(
    CREATE TABLE scans(scan INTEGER PRIMARY KEY, name TEXT NOT NULL, records INTEGER NOT NULL, pose BLOB NOT NULL,
                       time REAL, fingerprint INTEGER NOT NULL, sum INTEGER NOT NULL);
    CREATE TABLE segments(segment INTEGER PRIMARY KEY, indexed_scans INTEGER NOT NULL, sum INTEGER NOT NULL,
                          tree BLOB NOT NULL);
    CREATE TABLE scan_tallies(scan INTEGER PRIMARY KEY, tally BLOB NOT NULL);
    CREATE TABLE node_indices(node INTEGER PRIMARY KEY, indices BLOB NOT NULL);
    CREATE TABLE node_labels(node INTEGER PRIMARY KEY, labels BLOB NOT NULL);
    CREATE TABLE node_tallies(node INTEGER PRIMARY KEY, tally BLOB NOT NULL);
    CREATE TABLE edits(edit INTEGER PRIMARY KEY, tool TEXT NOT NULL, target INTEGER NOT NULL,
                       changed INTEGER NOT NULL, time INTEGER NOT NULL, sum INTEGER NOT NULL,
                       author TEXT NOT NULL DEFAULT '', detail TEXT NOT NULL DEFAULT '');
    CREATE TABLE changes(edit_and_node INTEGER PRIMARY KEY, change BLOB NOT NULL);
    CREATE TABLE history(done INTEGER NOT NULL, sum INTEGER NOT NULL);
)";

void appendTo(std::string& bytes, std::uint64_t number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void appendTo(std::string& bytes, std::string_view text) {
    appendTo(bytes, text.size());
    bytes += text;
}

template <typename... Values>
std::int64_t sumOf(const Values&... values) {
    std::string bytes;
    (appendTo(bytes, values), ...);
    return static_cast<std::int64_t>(checksumOf(std::as_bytes(std::span(bytes))));
}

}  // namespace

void createTables(Database& database) {
    database.runScript(fmt::format(
        "BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; CREATE TABLE properties{}; {}"
        "CREATE TABLE property_changes{}; INSERT INTO history VALUES(0, {}); COMMIT",
        applicationId, formatVersion, propertyColumns, tables, propertyChangeColumns, sumOfHistory(0)));
}

std::int64_t versionOf(Database& database) {
    Database::Rows row = database.query("SELECT * FROM pragma_application_id, pragma_user_version");
    if (!row.next() || row.integer(0) != applicationId || row.integer(1) < 1)
        throw Damaged(database.file(), "not a Stipple label store");
    if (row.integer(1) > formatVersion) {
        failIn(database.file(), "project format version {} needs a newer Stipple; this one reads version {}",
               row.integer(1), formatVersion);
    }
    return row.integer(1);
}

void putProperty(Database& database, const std::string& name, const std::string& value) {
    if (value.empty()) return database.run("DELETE FROM properties WHERE name = ?", name);
    database.run("REPLACE INTO properties VALUES(?, ?, ?)", name, value, sumOfProperty(name, value));
}

std::int64_t sumOfProperty(std::string_view name, std::string_view value) {
    return sumOf(name, value);
}

std::int64_t sumOfScan(std::size_t number, const Scan& scan) {
    // SQLite keeps no NaN, and no sign on a zero.
    const auto time =
        scan.time && !std::isnan(*scan.time) ? std::bit_cast<std::uint64_t>(*scan.time + 0.0) : UINT64_MAX;
    return sumOf(number, scan.name, scan.records, checksumOf(std::as_bytes(std::span(scan.pose.rows))), time,
                 scan.fingerprint);
}

std::int64_t sumOfSegment(std::int64_t number, std::int64_t indexedScans) {
    return sumOf(number, indexedScans);
}

std::int64_t sumOfEdit(std::uint64_t number, const EditSummary& edit) {
    const std::int64_t format1 = sumOf(number, edit.tool, storedTarget(edit), edit.changed, edit.time);
    // So that a migration need not touch, or even be able to read, the history.
    return edit.author.empty() && edit.detail.empty() ? format1 : sumOf(format1, edit.author, edit.detail);
}

std::int64_t sumOfPropertyChange(std::uint64_t edit, const PropertyChange& change) {
    return sumOf(edit, change.name, change.before, change.after);
}

std::int64_t sumOfHistory(std::uint64_t done) {
    return sumOf(done);
}

}  // namespace stipple

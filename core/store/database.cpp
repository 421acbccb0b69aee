#include "core/store/database.h"

#include <sqlite3.h>

#include "core/base/sqlite_uri.h"
#include "core/store/failures.h"

namespace stipple {
namespace {

constexpr int busyTimeoutMs = 10'000;

std::string uriOf(const Path& file, Database::Mode mode) {
    const std::string uri = sqliteUriOf(file);
    return mode == Database::Mode::ReadFrozen ? uri + "?immutable=1" : uri;
}

}  // namespace

Database::Database(Path file, Mode mode) : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
    const bool writes = mode == Mode::Create || mode == Mode::Write;
    const int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                      (writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY) |
                      (mode == Mode::Create ? SQLITE_OPEN_CREATE : 0);
    sqlite3* connection = nullptr;
    const int status = sqlite3_open_v2(uriOf(file_, mode).c_str(), &connection, flags, nullptr);
    connection_.reset(connection);
    check(status);
    check(sqlite3_busy_timeout(connection, busyTimeoutMs));
}

Database::~Database() {
    if (fileHeld_ && fileHeld_())
        sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Database::keepFileWhile(std::function<bool()> held) {
    fileHeld_ = std::move(held);
    const auto afterCommit = [](void* self, sqlite3* connection, const char* name, int pagesInLog) {
        // SQLite's own threshold. A checkpoint that fails loses nothing, and the next commit tries again.
        constexpr int mostPages = 1000;
        if (pagesInLog >= mostPages && !static_cast<Database*>(self)->fileHeld_())
            sqlite3_wal_checkpoint(connection, name);
        return SQLITE_OK;
    };
    sqlite3_wal_hook(connection_.get(), afterCommit, this);
}

void Database::runScript(const std::string& sql) {
    check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::rollBack() noexcept {
    // SQLite has already rolled back after some errors, such as a full disk.
    if (sqlite3_get_autocommit(connection_.get()) == 0)
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::replaceWith(const Database& other) {
    sqlite3_backup* copy = sqlite3_backup_init(connection_.get(), "main", other.connection_.get(), "main");
    if (copy == nullptr) check(sqlite3_errcode(connection_.get()));
    const int status = sqlite3_backup_step(copy, -1);
    sqlite3_backup_finish(copy);
    if (status != SQLITE_DONE) failWith(status, sqlite3_errstr(status));
}

sqlite3_stmt* Database::prepared(const char* sql) {
    if (const auto found = statements_.find(sql); found != statements_.end()) return found->second.get();
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    return statements_.try_emplace(sql, statement, sqlite3_finalize).first->second.get();
}

void Database::check(int status) const {
    if (status != SQLITE_OK) failWith(status, sqlite3_errmsg(connection_.get()));
}

void Database::failWith(int status, std::string cause) const {
    // Every statement is a literal, so one that SQLite rejects means that the tables are not ours.
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR)
        throw Damaged(file_, cause);
    if (status == SQLITE_FULL) cause = "cannot write: the disk is full";
    if ((status == SQLITE_FULL || status == SQLITE_IOERR) &&
        sqlite3_db_readonly(connection_.get(), "main") == 0)
        throw WriteFailed(file_.string() + ": " + cause);
    failIn(file_, "{}", cause);
}

Database::Rows::Rows(const Database& database, sqlite3_stmt* statement)
    : database_(database), statement_(statement, sqlite3_reset) {}

bool Database::Rows::next() {
    const int status = sqlite3_step(statement_.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
    return status == SQLITE_ROW;
}

std::int64_t Database::Rows::integer(int column) const {
    return sqlite3_column_int64(statement_.get(), column);
}

std::optional<double> Database::Rows::real(int column) const {
    if (sqlite3_column_type(statement_.get(), column) == SQLITE_NULL) return std::nullopt;
    return sqlite3_column_double(statement_.get(), column);
}

std::span<const std::byte> Database::Rows::blob(int column) const {
    const auto* bytes = static_cast<const std::byte*>(sqlite3_column_blob(statement_.get(), column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

std::string_view Database::Rows::text(int column) const {
    const auto bytes = blob(column);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void Database::Rows::bind(int place, std::int64_t value) {
    database_.check(sqlite3_bind_int64(statement_.get(), place, value));
}

void Database::Rows::bind(int place, std::optional<double> value) {
    database_.check(value ? sqlite3_bind_double(statement_.get(), place, *value)
                          : sqlite3_bind_null(statement_.get(), place));
}

void Database::Rows::bind(int place, std::string_view value) {
    // A null pointer would bind NULL rather than empty text.
    const char* text = value.empty() ? "" : value.data();
    database_.check(
        sqlite3_bind_text64(statement_.get(), place, text, value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Database::Rows::bind(int place, std::span<const std::byte> value) {
    database_.check(
        sqlite3_bind_blob64(statement_.get(), place, value.data(), value.size(), SQLITE_TRANSIENT));
}

}  // namespace stipple

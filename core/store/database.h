#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/base/error.h"

struct sqlite3;
struct sqlite3_stmt;

namespace stipple {

/// A SQLite connection, for one thread at a time. Failures throw WriteFailed, Damaged or another Error that
/// names the file.
class Database {
public:
    enum class Mode {
        Create,
        Write,
        Read,
        /// Reads without making any file beside the database. Only if no log is pending, and while writers
        /// leave the file alone.
        ReadFrozen,
    };

    /// The rows of one query, which ends with this object.
    class Rows {
    public:
        Rows(const Database& database, sqlite3_stmt* statement);

        bool next();
        std::int64_t integer(int column) const;
        std::optional<double> real(int column) const;
        /// Both hold until the next row.
        std::span<const std::byte> blob(int column) const;
        std::string_view text(int column) const;

    private:
        friend Database;

        void bind(int place, std::int64_t value);
        void bind(int place, std::optional<double> value);
        void bind(int place, std::string_view value);
        void bind(int place, std::span<const std::byte> value);

        const Database& database_;
        std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    };

    Database(Path file, Mode mode);
    Database(const Database&) = delete;
    Database& operator=(const Database&) = delete;
    ~Database();

    /// While `held` says so, commits stay in the log and the file itself is not written, so that ReadFrozen
    /// connections stay valid.
    void keepFileWhile(std::function<bool()> held);

    const Path& file() const { return file_; }

    /// `sql` is a literal: it is prepared once, and values reach it only as parameters.
    template <typename... Values>
    Rows query(const char* sql, const Values&... values) {
        Rows rows(*this, prepared(sql));
        [[maybe_unused]] int place = 0;
        (rows.bind(++place, values), ...);
        return rows;
    }

    template <typename... Values>
    void run(const char* sql, const Values&... values) {
        query(sql, values...).next();
    }

    void runScript(const std::string& sql);
    /// Ends any open transaction with no change.
    void rollBack() noexcept;
    /// Takes on the whole content of another database, in one transaction.
    void replaceWith(const Database& other);

private:
    sqlite3_stmt* prepared(const char* sql);
    void check(int status) const;
    [[noreturn]] void failWith(int status, std::string cause) const;

    Path file_;
    std::function<bool()> fileHeld_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace stipple

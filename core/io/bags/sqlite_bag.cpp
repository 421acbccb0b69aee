// rosbag2's SQLite storage: a table of topics, and one of messages with a blob each.

#include <sqlite3.h>

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "core/base/sqlite_uri.h"
#include "core/io/bags/bag_file.h"

namespace stipple {
namespace {

using Connection = std::shared_ptr<sqlite3>;
using Query = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

/// An immutable database gets no lock and no files beside it. But what a crash left in a log must be read.
std::string uriOf(const Path& file) {
    const std::string uri = sqliteUriOf(file);
    std::error_code missing;
    const std::uintmax_t logged = file_size(Path(file) += "-wal", missing);
    return missing || logged == 0 ? uri + "?immutable=1" : uri;
}

struct DatabaseHeader {
    std::uint64_t pageSize = 4096, pages = 1;
};

DatabaseHeader headerOf(const Path& file) try {
    ByteReader reader(std::make_shared<const File>(file, File::Mode::Read));
    const std::string_view header = reader.bytes(32);
    const auto bigEndian = [&](std::size_t offset, std::size_t size) {
        std::uint64_t value = 0;
        for (const char byte : header.substr(offset, size))
            value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    };
    return {bigEndian(16, 2) == 1 ? 65536 : bigEndian(16, 2), bigEndian(28, 4)};
} catch (const Overrun&) {
    return {};
}

std::string textOf(const Query& query, int column) {
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(query.get(), column));
    return text ? text : "";
}

class SqliteBag final : public BagFile {
public:
    SqliteBag(Path path, BagContent content) : BagFile(std::move(path)), content_(std::move(content)) {}

    bool survey(const Visitor& visit, Progress& progress) override {
        const DatabaseHeader header = headerOf(*content_);
        cut_ = file_size(*content_) < header.pageSize * header.pages;
        const Connection database = connect();
        const std::map<std::int64_t, Topic> topics = readTopics(database);
        const Query rows = prepare(database, "SELECT rowid, topic_id, timestamp, length(data) FROM messages");
        // Messages wait until a page's worth has followed, as those on the last page of a cut file need a
        // closer look.
        struct Row {
            const Topic& topic;
            MessagePlace place;
            double logTime;
        };
        std::deque<Row> waiting;
        std::uint64_t waitingBytes = 0;
        int result = SQLITE_ROW;
        while ((result = sqlite3_step(rows.get())) == SQLITE_ROW) {
            const auto number = [&](int column) { return sqlite3_column_int64(rows.get(), column); };
            const MessagePlace place{.offset = static_cast<std::uint64_t>(number(0)),
                                     .size = static_cast<std::uint64_t>(number(3))};
            if (place.size == 0) continue;
            if (cut_ && !lastByte(place)) break;
            const auto topic = topics.find(number(1));
            if (topic == topics.end()) continue;
            waiting.push_back({topic->second, place, number(2) * 1e-9});
            for (waitingBytes += place.size; waitingBytes - waiting[0].place.size > header.pageSize;
                 waiting.pop_front()) {
                visit(waiting[0].topic, waiting[0].place, waiting[0].logTime);
                waitingBytes -= waiting[0].place.size;
            }
            progress.advance(place.size);
        }
        // rosbag2 keeps its journal in memory, so a crash can also leave the last pages half written.
        if (result == SQLITE_CORRUPT && !waiting.empty() && !exists(path().parent_path() / "metadata.yaml"))
            cut_ = true;
        if (!cut_ && result != SQLITE_DONE) failFor(database);
        for (const Row& row : waiting) {
            // SQLite fills up a partial page with zeros.
            if (!cut_ || lastByte(row.place).value_or(0) != 0) visit(row.topic, row.place, row.logTime);
        }
        return !cut_;
    }

    ByteReader open(const MessagePlace& place) const override {
        const Connection database = connect();
        sqlite3_blob* opened = nullptr;
        const auto row = static_cast<sqlite3_int64>(place.offset);
        if (const int result = sqlite3_blob_open(database.get(), "main", "messages", "data", row, 0, &opened))
            fail("{}", sqlite3_errstr(result));
        const std::shared_ptr<sqlite3_blob> blob(
            opened, [database](sqlite3_blob* used) { sqlite3_blob_close(used); });
        return {[blob](std::uint64_t offset, std::span<char> bytes) {
                    if (const int result = sqlite3_blob_read(blob.get(), bytes.data(), bytes.size(), offset))
                        fail("{}", sqlite3_errstr(result));
                },
                static_cast<std::uint64_t>(sqlite3_blob_bytes(opened))};
    }

private:
    [[noreturn]] void failFor(const Connection& database) const {
        failIn(path(), "{}: {}", cut_ ? "truncated before its tables" : "not a sound rosbag2 database",
               sqlite3_errmsg(database.get()));
    }

    Connection connect() const {
        const std::lock_guard lock(mutex_);
        if (Connection known = connection_.lock()) return known;
        sqlite3* opened = nullptr;
        const int result =
            sqlite3_open_v2(uriOf(*content_).c_str(), &opened,
                            SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_FULLMUTEX, nullptr);
        Connection database(opened, sqlite3_close_v2);
        if (result != SQLITE_OK) failFor(database);
        // A view could compute without end.
        sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
        // This makes SQLite go by the file's length instead of refusing it. Nothing is written.
        sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, int{cut_}, nullptr);
        connection_ = database;
        return database;
    }

    Query prepare(const Connection& database, const char* sql) const {
        sqlite3_stmt* statement = nullptr;
        if (sqlite3_prepare_v2(database.get(), sql, -1, &statement, nullptr) != SQLITE_OK) failFor(database);
        return {statement, sqlite3_finalize};
    }

    std::map<std::int64_t, Topic> readTopics(const Connection& database) const {
        std::map<std::int64_t, Topic> topics;
        const Query rows = prepare(database, "SELECT id, name, type, serialization_format FROM topics");
        int result = SQLITE_ROW;
        while ((result = sqlite3_step(rows.get())) == SQLITE_ROW) {
            topics[sqlite3_column_int64(rows.get(), 0)] = {
                textOf(rows, 1), textOf(rows, 2), textOf(rows, 3) == "cdr" ? Wire::Cdr : Wire::Unknown};
            if (topics.size() > mostTopics) failIn(path(), "has more than {} topics", mostTopics);
        }
        if (!cut_ && result != SQLITE_DONE) failFor(database);
        return topics;
    }

    /// Nothing if a page of the message is gone.
    std::optional<char> lastByte(const MessagePlace& place) const try {
        return open(place).skip(place.size - 1).read<char>();
    } catch (const Error&) {
        return std::nullopt;
    }

    BagContent content_;
    bool cut_ = false;
    /// Open only while it is read, as a recording may have thousands of files.
    mutable std::weak_ptr<sqlite3> connection_;
    mutable std::mutex mutex_;
};

}  // namespace

std::shared_ptr<BagFile> openSqliteBag(const Path& shownAs, BagContent content) {
    return std::make_shared<SqliteBag>(shownAs, std::move(content));
}

}  // namespace stipple

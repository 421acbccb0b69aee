#include "tests/core/bags/bag_writer.h"

#include <bzlib.h>
#include <lz4frame.h>
#include <sqlite3.h>
#include <zlib.h>
#include <zstd.h>

#include "core/model/eigen.h"

namespace stipple::test {
namespace {

constexpr std::uint64_t logTime = (bagStart + 100) * 1'000'000'000;

template <typename... Values>
std::string raw(Values... values) {
    return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

std::string sized(const std::string& bytes) {
    return raw<std::uint32_t>(bytes.size()) + bytes;
}

std::string packed(Packing packing, std::string bytes) {
    std::string out(2 * bytes.size() + 1000, '\0');
    unsigned size = out.size();
    switch (packing) {
        case Packing::None: return bytes;
        case Packing::Bz2:
            BZ2_bzBuffToBuffCompress(out.data(), &size, bytes.data(), bytes.size(), 1, 0, 0);
            break;
        case Packing::Lz4:
            size = LZ4F_compressFrame(out.data(), size, bytes.data(), bytes.size(), nullptr);
            break;
        case Packing::Zstd: size = ZSTD_compress(out.data(), size, bytes.data(), bytes.size(), 1); break;
    }
    return out.substr(0, size);
}

std::string nameOf(Packing packing, const std::string& none) {
    return std::array<std::string, 4>{none, "bz2", "lz4", "zstd"}[static_cast<int>(packing)];
}

std::string ros2Type(std::string type) {
    return type.insert(type.find('/'), "/msg");
}

}  // namespace

MessageWriter::MessageWriter(bool cdr, bool bigEndian)
    : bytes(cdr ? raw<std::uint32_t>(bigEndian ? 0 : 0x100) : ""), cdr_(cdr), bigEndian_(bigEndian) {}

MessageWriter& MessageWriter::blob(const std::string& data) {
    put<std::uint32_t>(data.size()).bytes += data;
    return *this;
}

MessageWriter& MessageWriter::header(double time, const std::string& frame) {
    const std::int64_t nanoseconds = bagStart * 1'000'000'000 + std::llround(time * 1e9);
    if (!cdr_) put<std::uint32_t>(7);
    return put<std::uint32_t>(nanoseconds / 1'000'000'000)
        .put<std::uint32_t>(nanoseconds % 1'000'000'000)
        .text(frame);
}

MessageWriter& MessageWriter::pose(const Pose& pose) {
    const Eigen::Quaterniond turn(toEigen(pose).linear());
    for (int axis = 0; axis < 3; ++axis) put(pose.origin()[axis]);
    return put(turn.x()).put(turn.y()).put(turn.z()).put(turn.w());
}

CloudToWrite CloudToWrite::of(std::span<const Vec3> points) {
    CloudToWrite cloud;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> values;
        for (const Vec3& point : points) values.push_back(point[axis]);
        cloud.with({"xyz"[axis]}, Scalar::Float32, values);
    }
    return cloud;
}

CloudToWrite& CloudToWrite::with(const std::string& name, Scalar type, std::vector<double> values) {
    layout.add(name, type);
    columns.push_back(std::move(values));
    return *this;
}

void BagWriter::add(const std::string& topic, const std::string& type, const MessageWriter& message) {
    const std::size_t number = std::ranges::find(topics_, std::pair(topic, type)) - topics_.begin();
    if (number == topics_.size()) topics_.emplace_back(topic, type);
    messages_.push_back({static_cast<std::uint16_t>(number), message.bytes});
}

void BagWriter::addCloud(double time, const CloudToWrite& cloud, const std::string& topic,
                         const std::string& frame) {
    constexpr std::uint8_t typeNumbers[] = {1, 2, 3, 4, 5, 6, 9, 10, 7, 8};
    const Layout& layout = cloud.layout;
    const bool swap = layout.encoding == Layout::Encoding::BigEndian;
    const std::uint32_t width = cloud.columns.empty() ? 0 : cloud.columns[0].size() / cloud.rows;
    const std::uint32_t rowBytes = width * layout.width + cloud.rowPadding;
    std::string data(rowBytes * cloud.rows, '?');
    MessageWriter out = message();
    out.header(time, frame).put(cloud.rows).put(width).put<std::uint32_t>(layout.fields.size());
    for (std::size_t column = 0; column < layout.fields.size(); ++column) {
        const Field& field = layout.fields[column];
        out.text(field.name)
            .put<std::uint32_t>(field.position)
            .put(typeNumbers[static_cast<int>(field.type)])
            .put(1U);
        for (std::size_t i = 0; i < cloud.columns[column].size(); ++i) {
            char* place = &data[i / width * rowBytes + i % width * layout.width + field.position];
            visitScalar(field.type, [&]<typename Value>(Value) {
                store(place, static_cast<Value>(cloud.columns[column][i]));
            });
            if (swap) std::reverse(place, place + sizeOf(field.type));
        }
    }
    add(topic, "sensor_msgs/PointCloud2",
        out.put(swap).put<std::uint32_t>(layout.width).put(rowBytes).blob(data).put(true));
}

void BagWriter::addTransform(std::optional<double> time, const std::string& parent, const std::string& child,
                             const Pose& pose) {
    add(time ? "/tf" : "/tf_static", "tf2_msgs/TFMessage",
        message().put(1U).header(time.value_or(50), parent).text(child).pose(pose));
}

void BagWriter::addOdometry(const std::string& topic, double time, const std::string& body,
                            const Pose& pose) {
    MessageWriter out = message().header(time, "odom");
    if (body.empty()) return add(topic, "geometry_msgs/PoseStamped", out.pose(pose));
    out.text(body).pose(pose);
    // The twist, and two covariances.
    for (int i = 0; i < 6 + 2 * 36; ++i) out.put(0.0);
    add(topic, "nav_msgs/Odometry", out);
}

std::string BagWriter::ros1() const {
    const auto record = [](char operation, const std::string& fields, const std::string& data) {
        return sized(sized("op=" + raw(operation)) + fields) + sized(data);
    };
    const auto start = [&](std::uint64_t index) {
        return "#ROSBAG V2.0\n" + record(3, sized("index_pos=" + raw(index)), "   ");
    };
    std::string body, chunk, connections;
    std::size_t known = 0;
    for (const Message& message : messages_) {
        const std::string connection = sized("conn=" + raw<std::uint32_t>(message.topic));
        if (message.topic == known) {
            const auto& [name, type] = topics_[known++];
            const std::string described =
                record(7, std::string(connection).append(sized("topic=" + name)), sized("type=" + type));
            chunk += described;
            connections += described;
        }
        chunk += record(2, connection + sized("time=" + raw<std::uint32_t, std::uint32_t>(bagStart + 100, 0)),
                        message.bytes);
        const bool last = &message == &messages_.back(), open = last && unclosed;
        if (chunk.size() < chunkBytes && !last) continue;
        const std::string fields = sized("compression=" + nameOf(packing_, "none")) +
                                   sized("size=" + raw<std::uint32_t>(open ? 0 : chunk.size()));
        const std::string data = packed(packing_, std::exchange(chunk, {}));
        body += open ? record(5, fields, "") + data : record(5, fields, data);
    }
    return unclosed ? start(0) + body : start(start(0).size() + body.size()) + body + connections;
}

std::string BagWriter::mcap() const {
    const auto record = [](char opcode, const std::string& content) {
        return raw(opcode, content.size()) + content;
    };
    const std::string magic = "\x89MCAP0\r\n";
    std::string body = magic + record(1, sized("ros2") + sized("")), chunk;
    std::size_t known = 0;
    for (const Message& message : messages_) {
        const std::uint16_t id = message.topic + 1;
        if (message.topic == known) {
            const auto& [name, type] = topics_[known++];
            chunk += record(3, raw(id) + sized(ros2Type(type)) + sized("ros2msg") + sized("")) +
                     record(4, raw(id, id) + sized(name) + sized("cdr") + sized(""));
        }
        chunk += record(5, raw(id, 0U, logTime, logTime) + message.bytes);
        if (chunk.size() < chunkBytes && &message != &messages_.back()) continue;
        const std::string data = packed(packing_, chunk);
        const std::uint32_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
        body += record(6, raw(logTime, logTime, chunk.size(), checksum) + sized(nameOf(packing_, "")) +
                              raw(data.size()) + data);
        chunk.clear();
    }
    return unclosed ? body : body + record(15, raw(0U)) + record(2, std::string(20, '\0')) + magic;
}

void BagWriter::sqlite(const Path& file) const {
    std::string sql =
        "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; BEGIN;"
        "CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT);"
        "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);"
        "CREATE INDEX timestamp_idx ON messages (timestamp ASC);";
    for (std::size_t i = 0; i < topics_.size(); ++i)
        sql += fmt::format("INSERT INTO topics VALUES({}, '{}', '{}', 'cdr');", i, topics_[i].first,
                           ros2Type(topics_[i].second));
    for (const Message& message : messages_) {
        sql += fmt::format("INSERT INTO messages VALUES(NULL, {}, {}, x'", message.topic, logTime);
        for (const unsigned char byte : packed(packing_, message.bytes))
            sql += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
        sql += "');";
    }
    std::filesystem::remove(file);
    sqlite3* database = nullptr;
    sqlite3_open(file.string().c_str(), &database);
    const int result = sqlite3_exec(database, (sql + "COMMIT").c_str(), nullptr, nullptr, nullptr);
    sqlite3_close(database);
    if (result != SQLITE_OK) fail("cannot write the database");
}

Path BagWriter::write(const Path& stem) const {
    const Path file = Path(stem) += std::array{".bag", ".mcap", ".db3"}[static_cast<int>(kind_)];
    create_directories(file.parent_path());
    kind_ == BagKind::Sqlite ? sqlite(file) : writeFile(file, kind_ == BagKind::Ros1 ? ros1() : mcap());
    return file;
}

}  // namespace stipple::test

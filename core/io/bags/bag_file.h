#pragma once

// The containers that robots record in. They know topics and bytes, and nothing of what a message means.

#include "core/base/progress.h"
#include "core/io/bags/byte_reader.h"

namespace stipple {

/// How a message's values are laid out.
enum class Wire { Ros1, Cdr, Unknown };

struct Topic {
    std::string name;
    /// As the file spells it, such as sensor_msgs/msg/PointCloud2.
    std::string type;
    Wire wire = Wire::Unknown;
};

inline constexpr std::size_t mostTopics = 65'536;

/// Where a file keeps a message. Only that file knows what the numbers mean.
struct MessagePlace {
    std::uint64_t chunk = 0, offset = 0, size = 0;
};

class BagFile {
public:
    /// `logTime` is when the recorder got the message, in seconds.
    using Visitor = std::function<void(const Topic&, const MessagePlace&, double logTime)>;

    explicit BagFile(Path path) : path_(std::move(path)) {}
    virtual ~BagFile() = default;

    const Path& path() const { return path_; }

    /// Visits every whole message, without the help of any index, and advances `progress` by about the file's
    /// size. Returns false if the file is cut short. Call it once.
    virtual bool survey(const Visitor& visit, Progress& progress) = 0;
    /// Threads may call it at once, and so may the visitor.
    virtual ByteReader open(const MessagePlace& place) const = 0;

private:
    Path path_;
};

/// A message that can be read again.
struct StoredMessage {
    std::shared_ptr<const BagFile> file;
    MessagePlace place;
    Wire wire = Wire::Unknown;
};

/// By its extension.
bool isBagFile(const Path& file);
/// By its first bytes.
std::shared_ptr<BagFile> openBagFile(const Path& file, const Progress& progress);

/// Gives the file that has a bag's bytes: the bag itself, or an unpacked copy that lasts as long as this.
using BagContent = std::shared_ptr<const Path>;
using BagOpener = std::shared_ptr<BagFile>(const Path& shownAs, BagContent content);
BagOpener openRos1Bag, openMcap, openSqliteBag;

}  // namespace stipple

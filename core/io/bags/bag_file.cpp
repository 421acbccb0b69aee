#include "core/io/bags/bag_file.h"

#include <algorithm>

#include "core/base/process.h"
#include "core/io/bags/unpack.h"
#include "core/io/output/output_file.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

ByteReader readerOf(const Path& file) {
    return ByteReader(std::make_shared<const File>(file, File::Mode::Read));
}

std::string startOf(const Path& file) {
    ByteReader reader = readerOf(file);
    return std::string(reader.bytes(std::min<std::uint64_t>(reader.left(), 64)));
}

/// rosbag2 can compress whole files, in which nothing can then be found without reading all before it.
BagContent unpackedCopy(const Path& file, const Progress& progress) {
    constexpr std::uint64_t highestRatio = 1000;
    struct Copy {
        ScratchFolder folder;
        Path path = folder / "unpacked";
    };
    const auto copy = std::make_shared<Copy>();
    OutputFile out(copy->path);
    Unpacker unpacker(Packing::Zstd, readerOf(file));
    std::string piece(1 << 20, '\0');
    while (const std::size_t filled = unpacker.fill(piece)) {
        progress.throwIfCancelled();
        out.append(std::string_view(piece).substr(0, filled));
        if (out.size() > highestRatio * file_size(file) + piece.size())
            failIn(file, "unpacks to more than {} times its size, which no recording does", highestRatio);
    }
    return {copy, &copy->path};
}

}  // namespace

bool isBagFile(const Path& file) {
    const std::string name = lowerCase(file.filename().string());
    return std::ranges::any_of(std::array{".bag", ".bag.active", ".db3", ".mcap", ".db3.zstd", ".mcap.zstd"},
                               [&](const char* ending) { return name.ends_with(ending); });
}

std::shared_ptr<BagFile> openBagFile(const Path& file, const Progress& progress) {
    if (!is_regular_file(file)) failIn(file, "no such file");
    const BagContent content = startOf(file).starts_with("\x28\xb5\x2f\xfd") ? unpackedCopy(file, progress)
                                                                             : std::make_shared<Path>(file);
    const std::string start = startOf(*content);
    if (start.starts_with("#ROSBAG V2.0\n")) return openRos1Bag(file, content);
    if (start.starts_with("\x89MCAP0\r\n")) return openMcap(file, content);
    if (start.starts_with("SQLite format 3")) return openSqliteBag(file, content);
    if (start.empty()) failIn(file, "the file is empty");
    if (start.starts_with("#ROS"))
        failIn(file, "only version 2.0 of ROS 1 bags is read; `rosbag fix` converts");
    if (start.starts_with("version https://git-lfs"))
        failIn(file, "is a Git LFS pointer, not the recording; `git lfs pull` fetches that");
    failIn(file, "not a bag: it starts like no ROS 1 bag, MCAP file or SQLite database");
}

}  // namespace stipple

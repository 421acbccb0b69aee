#include "core/store/node_cache.h"

#include "core/base/file.h"
#include "core/store/failures.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// Labels take 4 bytes a point and a little for their scan runs; geometry takes 14 or 17.
constexpr double labelsShare = 0.22;

}  // namespace

Path geometryFile(const Path& geometryFolder, std::uint32_t segment) {
    return geometryFolder / fmt::format("{:05}.bin", segment);
}

NodeCache::NodeCache(Path geometryFolder, const StoreReader& store, std::size_t capacityBytes)
    : geometryFolder_(std::move(geometryFolder)),
      hadGeometry_(exists(geometryFolder_)),
      store_(store),
      capacityBytes_(capacityBytes),
      geometry_(static_cast<std::size_t>(capacityBytes * (1 - labelsShare))),
      labels_(static_cast<std::size_t>(capacityBytes * labelsShare)) {}

NodeCache::Geometry NodeCache::geometry(const Forest& forest, NodeId node, Keep keep) const {
    if (Geometry resident = residentGeometry(node)) return resident;

    const Node& entry = forest.node(node);
    const Segment::Header& header = forest.segment(node).header;
    auto loaded =
        std::make_shared<NodeGeometry>(entry.origin, header.step, entry.points, header.hasColour != 0);
    const Path path = geometryFile(geometryFolder_, segmentOf(node));
    try {
        File(path, File::Mode::Read).read(entry.offset, loaded->bytes());
    } catch (const Error& error) {
        if (hadGeometry_ && !exists(geometryFolder_)) {
            failIn(geometryFolder_.parent_path(),
                   "the project was reindexed, moved or deleted after it was opened here; open it again");
        }
        throw Damaged(path, &error.what()[path.string().size() + 2]);
    }
    if (checksumOf(loaded->bytes()) != entry.checksum)
        throw Damaged(path, fmt::format("the block of node {}, at byte {}, is damaged", node, entry.offset));
    if (keep == Keep::Yes) {
        const std::lock_guard lock(mutex_);
        geometry_.put(node, loaded, loaded->bytes().size());
    }
    return loaded;
}

NodeCache::Labels NodeCache::labels(const Forest& forest, NodeId node, Keep keep) const {
    std::unique_lock lock(mutex_);
    while (true) {
        if (Labels resident = findLabels(node)) return resident;
        const std::uint64_t commitsBefore = commits_;
        lock.unlock();
        const auto loaded = std::make_shared<const NodeLabels>(store_.labels(forest, node));
        lock.lock();
        if (commits_ != commitsBefore || unsaved_.contains(node)) continue;
        if (keep == Keep::Yes) putLabels(node, loaded);
        return loaded;
    }
}

NodeCache::Geometry NodeCache::residentGeometry(NodeId node) const {
    const std::lock_guard lock(mutex_);
    return geometry_.find(node);
}

NodeCache::Labels NodeCache::residentLabels(NodeId node) const {
    const std::lock_guard lock(mutex_);
    return findLabels(node);
}

void NodeCache::showUnsaved(LabelsByNode labels) {
    const std::lock_guard lock(mutex_);
    unsaved_.swap(labels);
}

void NodeCache::noteSaved(const LabelsByNode& labels) {
    const std::lock_guard lock(mutex_);
    ++commits_;
    unsaved_.clear();
    for (const auto& [node, saved] : labels) {
        if (saved) {
            putLabels(node, saved);
        } else {
            labels_.erase(node);
        }
    }
}

double NodeCache::shareOf(const Node& node) const {
    constexpr double bytesPerPoint = 22;
    return (node.points * bytesPerPoint + 8 * LruCache<NodeLabels>::overheadBytes) / capacityBytes_;
}

void NodeCache::lend(std::size_t bytes) const {
    const std::lock_guard lock(mutex_);
    capacityBytes_ -= std::min(bytes, capacityBytes_ - 1);
    geometry_.setCapacity(static_cast<std::size_t>(capacityBytes_ * (1 - labelsShare)));
    labels_.setCapacity(static_cast<std::size_t>(capacityBytes_ * labelsShare));
}

std::size_t NodeCache::bytes() const {
    const std::lock_guard lock(mutex_);
    return geometry_.bytes() + labels_.bytes();
}

NodeCache::Labels NodeCache::findLabels(NodeId node) const {
    const auto unsaved = unsaved_.find(node);
    return unsaved == unsaved_.end() ? labels_.find(node) : unsaved->second;
}

void NodeCache::putLabels(NodeId node, const Labels& labels) const {
    labels_.put(node, labels, labels->labels.size() * sizeof(Label) + labels->runs.size() * sizeof(ScanRun));
}

}  // namespace stipple

#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <typeindex>
#include <vector>

#include "core/base/error.h"
#include "core/index/forest.h"
#include "core/model/history.h"
#include "core/model/label_counts.h"
#include "core/model/remark.h"
#include "core/project/project_info.h"

namespace stipple {

class NodeCache;
class ObjectTable;
class ProjectLock;
class Store;
class Transaction;

enum class Access { ReadOnly, ReadWrite };

/// What of a project must be sound for it to open.
enum class Needs {
    Everything,
    /// For work that reads only labels by record. Where the trees, the counts or the history are damaged,
    /// they are then empty.
    LabelsOnly
};

/// Lets changes wait for a disk that is full or failing. Both are called on the thread that saves.
struct SavePatience {
    /// After each failed attempt. It pauses, then says whether to try again.
    std::function<bool(const Error&)> tryAgain;
    /// When a change that had to wait is saved or given up.
    std::function<void()> onEnd;
};

/// Sizes that bound memory. Tests make them tiny.
struct Budgets {
    std::size_t cacheBytes = std::size_t{768} << 20;
    std::uint32_t segmentPoints = 4'500'000;
    std::uint32_t leafPoints = 12'000;
    /// An edit holds new labels for nodes of this many points; a larger one streams through the store.
    std::size_t editPoints = 24'000'000;
    /// The records whose labels are gathered at once for an export.
    std::size_t exportRecords = 64'000'000;
};

/// An open project folder. Any thread may call any member. The getters return snapshots and never wait for
/// the disk; the other members may, and throw Error. Nothing can change it through a const reference.
class Project {
public:
    /// One process at a time may write. Opened read-only, a project stays as it was at that moment.
    /// Opened for writing, one of an older format is migrated.
    Project(Path folder, Access access, const Budgets& budgets = {}, Needs needs = Needs::Everything);
    ~Project();

    static Path storeFile(const Path& folder) { return folder / "labels.db"; }
    static bool isProject(const Path& folder);
    /// Makes a project with nothing indexed yet. It appears whole or not at all.
    static void create(const Path& folder, const ProjectInfo& info, const WorldFrame& frame = {});

    const Path& folder() const { return folder_; }
    /// The folder itself or, for a snapshot, that of the project which it belongs to.
    const Path& home() const { return home_; }
    /// It changes its name with each reindex, so that the old and the new index can lie side by side.
    const Path& geometryFolder() const { return geometryFolder_; }
    const Budgets& budgets() const { return budgets_; }
    bool writable() const { return access_ == Access::ReadWrite; }
    /// Only a relink, or an import that is estimating poses, changes it. A reference stays valid even then.
    const ProjectInfo& info() const { return *info_; }
    std::shared_ptr<const Schema> schema() const { return snapshot().schema; }
    /// The source's, unless the user has set another.
    WorldFrame frame() const { return snapshot().frame; }
    /// By id.
    std::shared_ptr<const std::vector<Remark>> remarks() const { return snapshot().remarks; }
    std::shared_ptr<const ObjectTable> objects() const { return snapshot().objects; }
    std::shared_ptr<const Forest> forest() const { return snapshot().forest; }
    /// Of the records that can be in play.
    std::shared_ptr<const LabelCounts> counts() const { return snapshot().counts; }
    HistoryPosition history() const { return snapshot().history; }
    /// False during an import, and after one that was interrupted.
    bool complete() const { return forest()->indexedScans == info().scans.size(); }
    void requireComplete() const;

    /// The whole history, oldest first.
    std::vector<EditSummary> edits() const;
    /// Text that the window keeps with the project, such as its camera.
    std::optional<std::string> setting(const std::string& name) const;
    void setSetting(const std::string& name, const std::string& value);

    /// For relink(), which checks the place first.
    void setSourcePlace(const Path& place);
    /// For an import. The scans that are indexed must keep their poses.
    void setScans(std::vector<Scan> scans);
    /// Without it, a change that cannot be written fails at once. Call it while nothing is being changed.
    void setSavePatience(SavePatience patience) { patience_ = std::move(patience); }

    const Store& store() const { return *store_; }
    const NodeCache& nodes() const { return *nodes_; }
    /// The project's one `Cache`, made from the project when it is first asked for. It is how the layers
    /// above keep what they work out, such as the terrain, without this one knowing them.
    template <typename Cache>
    Cache& derived() const {
        const std::lock_guard lock(derivedMutex_);
        std::shared_ptr<void>& cache = derived_[typeid(Cache)];
        if (!cache) cache = std::make_shared<Cache>(*this);
        return *static_cast<Cache*>(cache.get());
    }

    struct Snapshot {
        std::shared_ptr<const Schema> schema;
        std::shared_ptr<const Forest> forest;
        std::shared_ptr<const LabelCounts> counts;
        HistoryPosition history;
        WorldFrame frame;
        std::shared_ptr<const ObjectTable> objects;
        std::shared_ptr<const std::vector<Remark>> remarks = std::make_shared<const std::vector<Remark>>();
    };
    Snapshot snapshot() const;

    /// The right to change the project, which one thread holds at a time.
    class Writer {
    public:
        explicit Writer(Project& project);

        /// Starts as the project's snapshot. Change it along with the store, commit, then publish().
        Snapshot next;
        void publish();
        Store& store() const { return *project_.store_; }
        NodeCache& nodes() const { return *project_.nodes_; }
        /// Commits what `fill` puts in a transaction. Each further attempt starts with `next` as it was.
        void save(const std::function<void(Transaction&)>& fill);
        /// Adds `changes` to the counts, in the transaction and in `next`.
        void count(Transaction& transaction, const ScanTallies& changes);
        /// Removes the project's folder; later writers fail.
        void removeProject();

    private:
        Project& project_;
        std::unique_lock<std::mutex> lock_;
    };

private:
    Path folder_;
    Path home_;
    Path geometryFolder_;
    Budgets budgets_;
    Access access_;
    SavePatience patience_;
    std::unique_ptr<ProjectLock> lock_;
    std::unique_ptr<Store> store_;
    std::unique_ptr<NodeCache> nodes_;
    /// Each version that info() has had.
    std::list<ProjectInfo> infos_;
    std::atomic<const ProjectInfo*> info_ = nullptr;

    std::mutex writerMutex_;
    bool removed_ = false;
    mutable std::mutex snapshotMutex_;
    Snapshot snapshot_;
    /// Recursive, as one cache may be made from another.
    mutable std::recursive_mutex derivedMutex_;
    /// Last, so that the caches go before anything that they read.
    mutable std::map<std::type_index, std::shared_ptr<void>> derived_;
};

/// Throws an Error that names the project, unless it has a scan of that number.
void requireScan(const Project& project, std::uint32_t scan);

}  // namespace stipple

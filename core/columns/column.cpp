#include "core/columns/column.h"

#include <atomic>
#include <cctype>
#include <mutex>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/columns/column_files.h"
#include "core/project/project.h"
#include "core/store/codec.h"
#include "core/store/lru_cache.h"
#include "core/store/node_cache.h"

namespace stipple {
namespace {

/// A field's name is the user's text, so only its letters and digits reach the file system.
std::string folderNameOf(const std::string& name) {
    constexpr std::size_t mostCharacters = 40;
    std::string plain = name.substr(0, mostCharacters);
    std::ranges::replace_if(
        plain, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
    return fmt::format("{}-{:016x}", plain, checksumOf(std::as_bytes(std::span(name))));
}

std::uint32_t nextSerial() {
    static std::atomic<std::uint32_t> last = 0;
    return ++last;
}

}  // namespace

/// The values in memory of all of a project's columns.
class Column::Cache {
public:
    explicit Cache(const Project& project) : values_(cacheBytes(project)) {
        project.nodes().lend(cacheBytes(project));
    }

    Values find(std::uint32_t serial, NodeId node) {
        const std::lock_guard lock(mutex_);
        return values_.find(keyOf(serial, node));
    }

    void put(std::uint32_t serial, NodeId node, const Values& values) {
        const std::lock_guard lock(mutex_);
        values_.put(keyOf(serial, node), values, values->bytes().size());
    }

    /// Held while a batch is built. One at a time bounds their memory, and each uses all cores. It is
    /// recursive, as a batch may read another column.
    std::recursive_mutex building;

private:
    static std::uint64_t keyOf(std::uint32_t serial, NodeId node) {
        return std::uint64_t{serial} << 32 | node;
    }

    std::mutex mutex_;
    LruCache<ColumnValues, std::uint64_t> values_;
};

/// A column's files: those in the project, and temporary ones for what the project cannot take.
class Column::Shelves {
public:
    Shelves(const Project& project, const ColumnRecipe& recipe)
        : folder_(project.geometryFolder() / "columns" / folderNameOf(recipe.name)), key_(recipe.key) {
        if (recipe.keeping != ColumnRecipe::Keeping::Project) return;
        inProject_.emplace(folder_, key_);
        writable_ = project.writable();
    }

    std::optional<ColumnValues> read(const Forest& forest, NodeId node) {
        auto values = inProject_ ? inProject_->read(forest, node) : std::nullopt;
        return values || !hasScratch_ ? std::move(values) : scratch().read(forest, node);
    }

    void write(const Forest& forest, NodeId node, const ColumnValues& values) {
        if (writable_) {
            try {
                // Not the folders above, which would bring back a project that has been removed.
                for (const Path& folder : {folder_.parent_path(), folder_})
                    std::filesystem::create_directory(folder);
                return inProject_->write(forest, node, values);
            } catch (const std::exception& error) {
                if (writable_.exchange(false)) logFailure(error.what());
            }
        }
        scratch().write(forest, node, values);
    }

private:
    const ColumnFiles& scratch() {
        const std::lock_guard lock(mutex_);
        if (!inScratch_) inScratch_.emplace(scratchFolder_.emplace().path(), key_);
        hasScratch_ = true;
        return *inScratch_;
    }

    Path folder_;
    std::uint64_t key_;
    std::optional<ColumnFiles> inProject_;
    std::atomic<bool> writable_ = false;
    std::mutex mutex_;
    std::optional<ScratchFolder> scratchFolder_;
    std::optional<ColumnFiles> inScratch_;
    std::atomic<bool> hasScratch_ = false;
};

Column::Column(const Project& project, ColumnRecipe recipe)
    : recipe_(std::move(recipe)), serial_(nextSerial()), cache_(project.derived<Cache>()) {
    if (recipe_.keeping != ColumnRecipe::Keeping::Memory)
        shelves_ = std::make_unique<Shelves>(project, recipe_);
}

Column::~Column() = default;

std::size_t Column::cacheBytes(const Project& project) {
    return project.budgets().cacheBytes / 6;
}

Column::Values Column::resident(NodeId node) const {
    return cache_.find(serial_, node);
}

Column::Values Column::remember(NodeAccess& node, ColumnValues values) const {
    auto shared = std::make_shared<const ColumnValues>(std::move(values));
    if (node.keepsInCache()) cache_.put(serial_, node.id(), shared);
    return shared;
}

Column::Values Column::built(NodeAccess& node) const {
    if (Values values = resident(node.id())) return values;
    auto values = shelves_ ? shelves_->read(node.forest(), node.id()) : std::nullopt;
    return values ? remember(node, std::move(*values)) : nullptr;
}

Column::Values Column::of(NodeAccess& node) const {
    if (Values values = built(node)) return values;
    if (recipe_.inBatch) {
        const std::lock_guard lock(cache_.building);
        if (Values values = built(node)) return values;
        node.throwIfCancelled();
        recipe_.inBatch(node, [&](NodeId id, const ColumnValues& values) { put(node.forest(), id, values); });
        if (Values values = built(node)) return values;
        fail("the column {} cannot be read back from the disk", recipe_.name);
    }
    ColumnValues values = recipe_.ofNode(node, nullptr);
    if (values.size() != node.node().points)
        fail("the column {} has {} values for {} points", recipe_.name, values.size(), node.node().points);
    try {
        if (recipe_.keeping == ColumnRecipe::Keeping::Project) put(node.forest(), node.id(), values);
    } catch (const Error& error) {
        // A full disk costs only the time to work them out again.
        logFailure(error.what());
    }
    return remember(node, std::move(values));
}

void Column::put(const Forest& forest, NodeId node, const ColumnValues& values) const {
    shelves_->write(forest, node, values);
}

void Column::keepWithin(NodeAccess& node, const Interval& wanted, Slots& slots) const {
    if (slots.empty()) return;
    const bool few = recipe_.takesSlots && 2 * slots.size() < node.node().points;
    if (const Values values = few ? built(node) : of(node))
        return stipple::keepWithin(*values, wanted, slots);
    const ColumnValues values = recipe_.ofNode(node, &slots);
    std::size_t kept = 0;
    for (std::size_t place = 0; place < slots.size(); ++place) {
        if (wanted.contains(values[place])) slots[kept++] = slots[place];
    }
    slots.resize(kept);
}

double Column::valueAt(NodeAccess& node, std::uint32_t slot) const {
    if (const Values values = recipe_.takesSlots ? built(node) : of(node)) return (*values)[slot];
    const Slots one{slot};
    return recipe_.ofNode(node, &one)[0];
}

void keepWithin(const ColumnValues& values, const Interval& wanted, Slots& slots) {
    values.read([&slots, low = wanted.low, high = wanted.high](auto valueAt) {
        std::size_t kept = 0;
        for (const std::uint32_t slot : slots) {
            const double value = valueAt(slot);
            slots[kept] = slot;
            kept += static_cast<std::size_t>(value >= low) & static_cast<std::size_t>(value <= high);
        }
        slots.resize(kept);
    });
}

}  // namespace stipple

#pragma once

// A column is a value for each point, laid out by node as the geometry is. It costs nothing until a node's
// values are asked for. They are then looked for in memory, then on disk, and built if they are in neither.
//
//     const auto relief = project.derived<Columns>().find("relief");
//     const double value = (*relief->of(node))[slot];

#include <functional>
#include <memory>
#include <string>

#include "core/columns/column_values.h"
#include "core/columns/node_access.h"

namespace stipple {

/// How a column is built and kept. It has one of the two functions, which any thread may call.
struct ColumnRecipe {
    using Deliver = std::function<void(NodeId, const ColumnValues&)>;

    enum class Keeping {
        /// For values that are quicker to work out again than to read.
        Memory,
        /// Also in temporary files, which go with the column.
        Scratch,
        /// Also in the project's folder, or in temporary files where that cannot be written.
        Project
    };

    std::string name;
    Keeping keeping = Keeping::Memory;
    /// The values of a node. Given some slots rather than null, the values of those alone, if `takesSlots`.
    std::function<ColumnValues(NodeAccess&, const Slots*)> ofNode;
    bool takesSlots = false;
    /// For values that are built many nodes at a time. It delivers at least the node that it is given.
    std::function<void(NodeAccess&, const Deliver&)> inBatch;
    /// Differs whenever the values would: it stands for the settings and the version of the recipe.
    std::uint64_t key = 0;
    /// What a planner should allow for in memory.
    std::size_t bytesPerPoint = 4;
};

/// Any thread may call any member, while the project is open.
class Column {
public:
    using Values = std::shared_ptr<const ColumnValues>;

    Column(const Project& project, ColumnRecipe recipe);
    ~Column();

    const ColumnRecipe& recipe() const { return recipe_; }
    /// Unique to this column for as long as the process runs.
    std::uint32_t serial() const { return serial_; }

    /// It may read the disk and the source, and throws Error. The node must hold points.
    Values of(NodeAccess& node) const;
    /// Null unless they are in memory.
    Values resident(NodeId node) const;
    /// Removes the slots whose value is not in `wanted`.
    void keepWithin(NodeAccess& node, const Interval& wanted, Slots& slots) const;
    double valueAt(NodeAccess& node, std::uint32_t slot) const;
    /// For values that were worked out elsewhere, in a column that is kept in files.
    void put(const Forest& forest, NodeId node, const ColumnValues& values) const;

    /// The memory that all of a project's columns share. The node cache gives it up when the first is made.
    static std::size_t cacheBytes(const Project& project);

private:
    class Cache;
    class Shelves;

    /// From memory or the disk, or else null.
    Values built(NodeAccess& node) const;
    Values remember(NodeAccess& node, ColumnValues values) const;

    ColumnRecipe recipe_;
    std::uint32_t serial_;
    Cache& cache_;
    std::unique_ptr<Shelves> shelves_;
};

using ColumnList = std::vector<std::shared_ptr<const Column>>;

/// Removes the slots whose value is not in `wanted`.
void keepWithin(const ColumnValues& values, const Interval& wanted, Slots& slots);

}  // namespace stipple

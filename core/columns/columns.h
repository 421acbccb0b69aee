#pragma once

#include <map>
#include <mutex>

#include "core/base/progress.h"
#include "core/columns/column.h"

namespace stipple {

class SourceFields;

/// Before a name, these say whose column is meant where the source and Stipple both have one.
inline constexpr std::string_view sourcePrefix = "source:";
inline constexpr std::string_view derivedPrefix = "stipple:";

/// Columns for Stipple's own use, which are not offered by name.
namespace column {
/// 1 for what the ground assist would label, and otherwise 0.
inline constexpr const char* ground = "ground";
/// As packNormal() packs them.
inline constexpr const char* normal = "normal";
/// See localSpacings().
inline constexpr const char* spacing = "spacing";
}  // namespace column

/// A project's columns by name; get it by `project.derived<Columns>()`. Any thread may call any member.
class Columns {
public:
    explicit Columns(const Project& project);
    ~Columns();

    /// The source's fields, then Stipple's own columns, each by the name that find() takes.
    std::vector<std::string> names();
    bool has(const std::string& name);
    /// A field of the source comes before a column of Stipple's of the same name. Throws an Error that lists
    /// the names. It gives a new column once what the values depend on has changed, such as the units.
    std::shared_ptr<const Column> find(const std::string& name);
    /// One of Stipple's own, whatever fields the source has. Null if there is none of that name.
    std::shared_ptr<const Column> derived(const std::string& name);

    /// Adds or replaces a column that is kept in memory alone. `ofNode` is called on any thread, for the
    /// nodes that are drawn or filtered, and gives a value for each of their slots.
    void define(const std::string& name, std::function<ColumnValues(NodeAccess&)> ofNode);
    void remove(const std::string& name);

    /// The source's fields at one point, read without building their columns. Those that would take a pass
    /// over a large file are left out.
    std::vector<std::pair<std::string, double>> fieldsAt(PointId point, const Progress& progress);

private:
    /// The field that a name means, if any.
    std::optional<std::string> fieldOf(const std::string& name);
    std::shared_ptr<const Column> keep(ColumnRecipe recipe);

    const Project& project_;
    std::shared_ptr<SourceFields> fields_;
    std::mutex mutex_;
    /// By the names of their recipes.
    std::map<std::string, std::shared_ptr<const Column>> made_;
    std::map<std::string, std::shared_ptr<const Column>> defined_;
};

}  // namespace stipple

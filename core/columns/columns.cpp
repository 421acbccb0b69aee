#include "core/columns/columns.h"

#include <fmt/format.h>

#include "core/columns/derived_columns.h"
#include "core/columns/source_fields.h"
#include "core/columns/written_fields.h"
#include "core/project/project.h"

namespace stipple {
namespace {

std::string without(std::string_view prefix, const std::string& name) {
    return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

}  // namespace

Columns::Columns(const Project& project)
    : project_(project), fields_(std::make_shared<SourceFields>(project)) {}

Columns::~Columns() = default;

std::vector<std::string> Columns::names() {
    std::vector<std::string> names = fields_->names();
    std::vector<std::string> own = offeredColumns(project_);
    const std::vector<std::string> written = project_.derived<WrittenFields>().names();
    {
        const std::lock_guard lock(mutex_);
        std::ranges::copy_if(written, std::back_inserter(own),
                             [&](const std::string& name) { return !defined_.contains(name); });
        for (const auto& [name, column] : defined_) {
            if (!name.starts_with('.')) own.push_back(name);
        }
    }
    for (const std::string& name : own) {
        if (!fieldOf(name)) {
            names.push_back(name);
        } else {
            names.push_back(std::string(derivedPrefix) + name);
        }
    }
    return names;
}

std::optional<std::string> Columns::fieldOf(const std::string& name) {
    const std::vector<std::string>& fields = fields_->names();
    for (const std::string& field : {name, without(sourcePrefix, name)}) {
        if (std::ranges::count(fields, field) > 0) return field;
    }
    return std::nullopt;
}

bool Columns::has(const std::string& name) {
    if (fieldOf(name)) return true;
    const std::string own = without(derivedPrefix, name);
    if (std::ranges::count(offeredColumns(project_), own) > 0) return true;
    if (project_.derived<WrittenFields>().versionOf(own) != 0) return true;
    const std::lock_guard lock(mutex_);
    return !own.starts_with('.') && defined_.contains(own);
}

std::shared_ptr<const Column> Columns::find(const std::string& name) {
    if (const auto field = fieldOf(name)) return keep(fields_->recipeOf(*field));
    if (auto column = has(name) ? derived(without(derivedPrefix, name)) : nullptr) return column;
    fields_->requireNames();
    fail("there is no field \"{}\"; there are {}", name, fmt::join(names(), ", "));
}

std::shared_ptr<const Column> Columns::derived(const std::string& name) {
    if (std::optional<ColumnRecipe> recipe = derivedRecipe(project_, name)) return keep(std::move(*recipe));
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = defined_.find(name); found != defined_.end()) return found->second;
    }
    auto& written = project_.derived<WrittenFields>();
    return written.versionOf(name) != 0 ? keep(written.recipeOf(name)) : nullptr;
}

std::shared_ptr<const Column> Columns::keep(ColumnRecipe recipe) {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const Column>& column = made_[recipe.name];
    if (!column || column->recipe().key != recipe.key)
        column = std::make_shared<const Column>(project_, std::move(recipe));
    return column;
}

// One whose name starts with a dot is not offered: only derived() finds it.
void Columns::define(const std::string& name, std::function<ColumnValues(NodeAccess&)> ofNode) {
    auto column = std::make_shared<const Column>(
        project_,
        ColumnRecipe{.name = name, .ofNode = [ofNode = std::move(ofNode)](NodeAccess& node, const Slots*) {
                         return ofNode(node);
                     }});
    const std::lock_guard lock(mutex_);
    defined_[name].swap(column);
}

void Columns::remove(const std::string& name) {
    const std::lock_guard lock(mutex_);
    defined_.erase(name);
}

std::vector<std::pair<std::string, double>> Columns::fieldsAt(PointId point, const Progress& progress) {
    return fields_->valuesAt(point, progress);
}

}  // namespace stipple

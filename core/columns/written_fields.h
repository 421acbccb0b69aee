#pragma once

#include <map>
#include <mutex>

#include "core/base/error.h"
#include "core/columns/column.h"

namespace stipple {

class MappedFile;

/// Fields that a program has written into a project, such as a model's confidence. Each scan's values are a
/// file in record order, so they outlast a reindex. They are no part of the history. Get it by
/// `project.derived<WrittenFields>()`. Any thread may call any member.
class WrittenFields {
public:
    explicit WrittenFields(const Project& project);

    std::vector<std::string> names();
    /// Rises with each change of the field. 0 when there is none of that name.
    std::uint64_t versionOf(const std::string& name);
    bool hasScan(const std::string& name, std::uint32_t scan);

    /// Gives each named field a value for each record of the scan, and returns once they are on disk.
    void write(std::uint32_t scan, const std::map<std::string, std::vector<double>>& fields);
    void remove(const std::string& name);

    /// Both give NaN for a scan that was not written.
    void read(const std::string& name, std::uint32_t scan, std::span<double> records);
    std::vector<double> valuesIn(const std::string& name, NodeAccess& node);
    /// For use while this lives.
    ColumnRecipe recipeOf(const std::string& name);

private:
    Path fileOf(const std::string& name, std::uint32_t scan) const;
    /// Null for a scan that was not written.
    std::shared_ptr<const MappedFile> mapped(const std::string& name, std::uint32_t scan);

    const Project& project_;
    Path folder_;
    std::mutex mutex_;
    std::map<std::string, std::uint64_t> versions_;
    std::uint64_t lastVersion_ = 1;
    std::map<std::pair<std::string, std::uint32_t>, std::shared_ptr<const MappedFile>> mapped_;
};

}  // namespace stipple

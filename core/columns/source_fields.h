#pragma once

#include <exception>
#include <mutex>

#include "core/base/progress.h"
#include "core/columns/column.h"

namespace stipple {

class Source;

/// The numeric fields of a project's source, as columns. Any thread may call any member.
class SourceFields {
public:
    explicit SourceFields(const Project& project) : project_(project) {}

    /// Empty when a project of the first format, which does not list them, cannot read its source.
    const std::vector<std::string>& names();
    /// Throws the Error that left names() empty, if one did.
    void requireNames();
    /// For use while this lives.
    ColumnRecipe recipeOf(const std::string& field);
    std::vector<std::pair<std::string, double>> valuesAt(PointId point, const Progress& progress);
    /// Opened again if the file of one of these scans has been written since, as by an export onto it.
    std::shared_ptr<const Source> source(std::uint32_t firstScan, std::uint32_t lastScan);

private:
    void build(const std::string& field, NodeAccess& node, const ColumnRecipe::Deliver& deliver);

    const Project& project_;
    std::once_flag listed_;
    std::vector<std::string> names_;
    std::exception_ptr listingFailure_;
    std::mutex mutex_;
    std::shared_ptr<const Source> source_;
    /// For each scan, as the source was opened.
    std::vector<std::uint64_t> stamps_;
};

}  // namespace stipple

#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "core/io/export.h"
#include "tests/support/files.h"

namespace stipple::test {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// For each scan, the label of each record.
using Labels = std::vector<std::vector<Label>>;

std::unique_ptr<Source> open(const Path& path, const SourceOptions& options = {});
/// The message with which opening and reading `path` fails.
std::string refusal(const Path& path, const SourceOptions& options = {});
std::vector<Record> recordsOf(const Source& source, std::size_t scan = 0);
std::vector<Vec3> positionsOf(const Source& source, std::size_t scan = 0);
std::vector<double> fieldOf(const Source& source, const std::string& name, std::size_t scan = 0);
Labels labelsOf(const Source& source);
std::vector<std::string> exportTo(const Path& out, const Source& source, const Labels& labels,
                                  const ExportOptions& options = {});
/// A line each.
std::string joined(const std::vector<std::string>& lines);
std::string warningsOf(const Path& path, const SourceOptions& options = {});

/// A LAS 1.4 file of point format 6 on a grid of centimetres, written without Stipple's writer.
struct LasFile {
    struct Record {
        std::string user;
        std::uint16_t id = 0;
        std::string content;
    };

    std::vector<Vec3> points{{1, 2, 3}, {4, 5, 6}};
    std::vector<Record> vlrs, evlrs;
    /// Those of every point.
    std::string extraBytes;
    /// Makes it LAS 1.5, with this many million seconds taken off its times.
    std::optional<std::uint16_t> timeOffset;

    static Record wkt(const std::string& text) { return {"LASF_Projection", 2112, text}; }
    /// Describes one unsigned field of 16 bits.
    static Record extraField(const std::string& name, std::optional<std::uint64_t> noData = {});
    std::string bytes() const;
};

template <typename Value>
std::string bytesOf(const std::vector<Value>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

}  // namespace stipple::test

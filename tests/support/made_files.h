#pragma once

// Files that are written from their specifications, without Stipple's writers.

#include <string>
#include <vector>

namespace stipple::test {

/// `type` and `shape` are in Python, such as "'<f4'" and "(2, 3)".
std::string npyFile(const std::string& type, const std::string& shape, const std::string& content,
                    bool fortran = false);

struct E57Column {
    std::string name;
    std::vector<double> values;
    /// A field with a range is an integer.
    long long minimum = 0, maximum = -1;
    double scale = 1;
};

struct E57Station {
    std::vector<E57Column> columns;
    /// Such as its pose.
    std::string xml;
};

/// Each packet carries `piece` bytes of each field.
std::string e57File(const std::vector<E57Station>& stations, std::size_t piece = 1000);
/// Gives each page its checksum again.
std::string withE57Checksums(std::string file);

}  // namespace stipple::test

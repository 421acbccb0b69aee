#pragma once

// What a project and its source should hold, in the plainest form.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/label.h"

namespace stipple::test {

/// By the number in a scan's file name.
using ScanLabels = std::map<int, std::vector<Label>>;

/// A project after some number of edits.
struct Moment {
    ScanLabels labels;
    std::map<ClassId, std::string> classes;
    std::vector<std::string> remarks;
    /// Of one object that has no points: the length of its box in scan 3, and its attribute.
    std::optional<double> boxLength;
    bool declared = false;
    std::string note;

    bool operator==(const Moment&) const = default;
};

struct Timeline {
    std::vector<Moment> moments;
    std::size_t done = 0;

    const Moment& now() const { return moments[done]; }

    void edit(const Moment& next) {
        if (next == now()) return;
        moments.resize(++done);
        moments.push_back(next);
    }

    /// A scan that joins later has had its labels all along.
    void addScan(int scan, const std::vector<Label>& labels) {
        for (Moment& moment : moments) moment.labels.emplace(scan, labels);
    }
};

}  // namespace stipple::test

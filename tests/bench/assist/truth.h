#pragma once

#include <ctime>
#include <memory>
#include <string>

#include "core/assist/samples.h"
#include "core/project/project.h"
#include "tests/support/files.h"

namespace stipple::bench {

/// Of all the threads, so that other programs disturb it little.
class ProcessorTime {
public:
    double milliseconds() const {
        return 1000.0 * static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC;
    }

private:
    std::clock_t start_ = std::clock();
};

/// A labelled source, imported into a temporary project.
class Truth {
public:
    /// Of a longer drive, only this many in the middle are scored.
    static constexpr std::uint32_t scoredScans = 10;

    explicit Truth(const Path& source);

    Project& project() const { return *project_; }
    /// Opens the project again, so that nothing is left in its caches.
    void forget();
    const ScanWindow& window() const { return window_; }
    bool isLongDrive() const { return window_ != ScanWindow(); }
    /// Processor time, for as many scans as the window has.
    double importMs() const { return importMs_; }
    /// Every point in the window, with its true label.
    const Samples& samples() const { return samples_; }
    std::vector<Samples> byScan() const;
    /// For each sample.
    std::vector<bool> membersOf(const Selection& selection) const;

private:
    test::TempFolder folder_;
    std::unique_ptr<Project> project_;
    ScanWindow window_;
    double importMs_ = 0;
    Samples samples_;
    std::map<NodeId, std::size_t> firstSampleOf_;
};

Hit hitOn(const Sample& sample);

/// Counts of points against the truth.
struct Confusion {
    double right = 0, extra = 0, missed = 0;

    void add(bool found, bool wanted) {
        right += found && wanted;
        extra += found && !wanted;
        missed += !found && wanted;
    }
    double f1() const { return 2 * right / (2 * right + extra + missed); }
    double iou() const { return right / std::max(1.0, right + extra + missed); }
};

}  // namespace stipple::bench

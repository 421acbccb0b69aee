#pragma once

#include "core/io/file_source.h"

namespace stipple {

enum class Estimation {
    /// From the scans alone, in the frame of the first. Nothing closes loops, so the error grows along a
    /// drive.
    Afresh,
    /// Starting from the source's poses, which still decide where each stretch of the drive lies as a whole.
    Refining,
};

/// Poses from registering each scan to those before it, worked out as far as they are asked for.
class PoseEstimates {
public:
    /// All of `drive` is registered. The source that is to get the poses has those of its scans that are
    /// `kept`.
    PoseEstimates(FileSource drive, std::vector<std::size_t> kept, Estimation kind);
    ~PoseEstimates();

    /// As Source::place(). With the last scan, `source` is warned of any doubts. Refining takes all at once.
    bool settle(FileSource& source, std::size_t scans, const std::function<void()>& afterEachScan);

private:
    class Estimator;

    void finish(SourceInfo& info) const;

    FileSource drive_;
    std::vector<std::size_t> kept_;
    std::unique_ptr<Estimator> estimator_;
};

/// Writes a file that --poses reads as the same poses. Throws Error rather than replace a file of the source.
void savePoses(const Source& source, const Path& file);

}  // namespace stipple

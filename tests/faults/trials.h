#pragma once

// The work that faults interrupt, and what must hold afterwards.

#include <functional>
#include <string>
#include <vector>

#include "tests/support/clouds.h"

namespace stipple::test {

/// Of those that are no command: "entries" changes classes and remarks, and "revert" repairs from a snapshot.
const std::vector<std::string>& trialNames();

/// Does the work in `root`, a copy of Trial::start(). It calls `acknowledge` wherever a user would be told
/// that something is saved, and throws at the first failure.
void runTrial(const std::string& name, const Path& sources, const Path& root,
              const std::function<void()>& acknowledge, const SavePatience& patience = {});

class Trial {
public:
    explicit Trial(std::string name);

    const Path& sources() const { return folder_.path(); }
    /// Makes `root` what the work starts from.
    void start(const Path& root) const;
    std::size_t steps() const { return steps_.size() - 1; }
    /// Expects `root` to be as after that many whole steps or one more, and the work to be able to go on.
    void check(const Path& root, std::size_t acknowledged) const;

private:
    struct Step {
        std::uint64_t editsDone = 0;
        std::size_t classes = 0, remarks = 0, boxes = 0, attributes = 0;

        static Step of(const Project& project);
        bool operator==(const Step&) const = default;
    };

    void noteLabels(const Path& folder);
    void checkExport(const Path& root, std::size_t acknowledged) const;

    std::string name_;
    TempFolder folder_;
    /// After each number of steps.
    std::vector<Step> steps_;
    /// With each number of edits in effect.
    std::vector<AllLabels> labelsAt_;
};

}  // namespace stipple::test

#pragma once

// A synthetic drive of things that stand still, so that a test can say exactly which points an edit takes.

#include <gmock/gmock.h>

#include "core/commands/command.h"
#include "tests/support/clouds.h"

namespace stipple::test {

inline constexpr std::uint32_t streetScans = 12, streetThings = 8, pointsOfAThing = 24;
inline constexpr ClassId road = 40, building = 50;

constexpr Label car(InstanceId instance) {
    return makeLabel(10, instance);
}

inline Vec3 placeOfThing(std::uint32_t thing) {
    return {3.0 * (thing + 1), 4, 1};
}

/// By scan and index, each point's class name and a number for its object that counts up in order of
/// appearance.
using Meaning = std::vector<std::vector<std::pair<std::string, int>>>;
Meaning meaningOf(const AllLabels& labels, const Schema& schema);

class Street : public testing::Test {
protected:
    Street();
    ~Street() override;

    /// One label for each thing.
    void writeSource(const std::vector<Label>& labels);
    std::unique_ptr<Project> import(const std::string& name);
    std::unique_ptr<Project> open(const std::string& name) const;
    static void become(const std::string& person);

    Outcome perform(Project& project, const ProjectCommand& command, const Workspace& workspace = {});
    /// Scans go by the drive's numbers, whichever of them the project has.
    static ScanWindow windowIn(const Project& project, const ScanWindow& scans);
    /// A label with no instance starts an object if `newObject`. Returns the label given.
    Label label(Project& project, std::uint32_t thing, const ScanWindow& scans, Label target,
                bool newObject = false);
    ClassId addClass(Project& project, const std::string& name);
    void addAttribute(Project& project, const std::string& name, bool perScan = false);
    /// That thing's label through the scans, such as "10#1, from 4 40".
    static std::string labelsOfThing(const Project& project, std::uint32_t thing);

    TempFolder temp;
    Progress progress;
    MemorySource source;
};

}  // namespace stipple::test

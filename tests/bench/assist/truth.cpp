#include "tests/bench/assist/truth.h"

#include "core/project/importer.h"
#include "core/select/point_query.h"

namespace stipple::bench {

Truth::Truth(const Path& source) {
    Progress progress;
    const ProcessorTime importing;
    Importer(source, folder_ / "project", {}, progress).run(progress);
    importMs_ = importing.milliseconds();
    forget();
    if (const auto scans = static_cast<std::uint32_t>(project_->info().scans.size());
        scans > 2 * scoredScans) {
        window_ = {scans / 2, scans / 2 + scoredScans - 1};
        importMs_ = importMs_ * scoredScans / scans;
    }
    samples_ = gather(*project_, queryInPlay(*project_, {.window = window_}), progress);
    for (std::size_t place = 0; place < samples_.size(); ++place)
        firstSampleOf_.try_emplace(samples_[place].node, place - samples_[place].slot);
}

void Truth::forget() {
    project_.reset();
    project_ = std::make_unique<Project>(folder_ / "project", Access::ReadWrite);
}

std::vector<Samples> Truth::byScan() const {
    std::vector<Samples> scans(project_->info().scans.size());
    for (const Sample& sample : samples_) scans[sample.scan].push_back(sample);
    return scans;
}

std::vector<bool> Truth::membersOf(const Selection& selection) const {
    std::vector<bool> members(samples_.size());
    for (const NodeId node : selection.nodes()) {
        for (const std::uint32_t slot : selection.slotsIn(node))
            members[firstSampleOf_.at(node) + slot] = true;
    }
    return members;
}

Hit hitOn(const Sample& sample) {
    return {{sample.scan}, sample.position, sample.label, sample.node, sample.slot};
}

}  // namespace stipple::bench

#include "core/io/bags/frame_tree.h"

#include "core/base/error.h"

namespace stipple {
namespace {

constexpr std::size_t mostLinks = 10'000;

}  // namespace

void FrameTree::add(const std::string& parent, const std::string& child, std::optional<double> time,
                    const Pose& pose) {
    if (parent == child) return;
    if (links_ == mostLinks) fail("TF has {} links, which is the limit", mostLinks);
    std::shared_ptr<Trajectory>& trajectory = frames_[child].inParents[parent];
    if (!trajectory) ++links_;
    if (!trajectory || !time) trajectory = std::make_shared<Trajectory>();
    trajectory->add(time.value_or(0), pose);
}

void FrameTree::finish() {
    for (auto& [name, frame] : frames_) {
        for (const auto& [parent, trajectory] : frame.inParents) trajectory->finish();
        const auto samples = [](const auto& link) { return link.second->size(); };
        frame.parent = std::ranges::max_element(frame.inParents, {}, samples)->first;
    }
}

std::vector<std::string> FrameTree::lineOf(const std::string& frame) const {
    std::vector<std::string> line{frame};
    // Faulty publishers make loops.
    for (auto found = frames_.find(frame);
         found != frames_.end() && std::ranges::count(line, found->second.parent) == 0;
         found = frames_.find(line.back()))
        line.push_back(found->second.parent);
    return line;
}

std::optional<Motion> FrameTree::motionOf(const std::string& frame, const std::string& fixed) const {
    const std::vector<std::string> own = lineOf(frame), other = lineOf(fixed);
    const auto shared = std::ranges::find_first_of(own, other);
    if (shared == own.end()) return std::nullopt;
    const auto inShared = [&](const std::vector<std::string>& line) {
        Motion motion;
        for (std::size_t i = 0; line[i] != *shared; ++i)
            motion = Motion(frames_.at(line[i]).inParents.at(line[i + 1])) * motion;
        return motion;
    };
    return inShared(other).inverted() * inShared(own);
}

bool FrameTree::hasRivalParents(const std::string& frame) const {
    return frames_.contains(frame) && frames_.at(frame).inParents.size() > 1;
}

}  // namespace stipple

#pragma once

#include <map>
#include <string>

#include "core/io/poses/trajectory.h"

namespace stipple {

/// TF: each frame's place in its parent, through time.
class FrameTree {
public:
    /// A transform with no time is static, and replaces the one before it.
    void add(const std::string& parent, const std::string& child, std::optional<double> time,
             const Pose& pose);
    /// Ends the adding. A frame that was given several parents keeps the one that it had most often.
    void finish();

    /// The frame, its parent and so on up to the root.
    std::vector<std::string> lineOf(const std::string& frame) const;
    /// How `frame` moves in `fixed`, if they are in one tree.
    std::optional<Motion> motionOf(const std::string& frame, const std::string& fixed) const;
    bool hasRivalParents(const std::string& frame) const;

private:
    struct Frame {
        std::map<std::string, std::shared_ptr<Trajectory>> inParents;
        std::string parent;
    };

    std::map<std::string, Frame> frames_;
    std::size_t links_ = 0;
};

}  // namespace stipple

#include "core/io/bags/bag_poses.h"

#include <fmt/ranges.h>

#include "core/io/ambiguity.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

class MotionFinder {
public:
    const Path& bag;
    const Recording& recording;
    const std::string& frame;
    const SourceOptions& options;
    std::vector<std::string>& warnings;

    std::optional<BagMotion> find() const {
        if (!options.poseTopic.empty()) return fromTopic(fullTopicName(options.poseTopic));
        const std::string fixed = wantedFrame().value_or(tree().lineOf(frame).back());
        const std::optional<Motion> motion = tree().motionOf(frame, fixed);
        const bool placed = isWorld(frame) || (motion && (!motion->still() || wantedFrame()));
        if (const std::string topic = placed ? topicAbove(fixed) : onlyPoseTopic(); !topic.empty())
            return fromTopic(topic);
        if (!motion) failUnconnected(frame);
        if (!placed && fixed == frame) {
            const std::string lack = fmt::format(
                "neither TF nor an odometry or pose topic places the clouds' frame, \"{}\"", excerpt(frame));
            if (recording.types.contains("/tf")) warn(lack);
            return offerEstimates(lack, {});
        }

        for (const std::string& link : tree().lineOf(frame)) {
            if (link != fixed && tree().hasRivalParents(link))
                warn(fmt::format("TF gives {} several parents, and the most frequent is taken",
                                 excerpt(link)));
        }
        BagMotion found{fixed, *motion, fmt::format("TF ({} in {})", excerpt(frame), excerpt(fixed))};
        if (placed) return found;
        const std::string doubt = fmt::format("by its TF the sensor never moves in {}", excerpt(fixed));
        warn(doubt + "; if it did move, --estimate-poses or --poses places the scans");
        return offerEstimates(doubt, found);
    }

private:
    const FrameTree& tree() const { return recording.frames; }
    void warn(const std::string& text) const { warnings.push_back(bag.string() + ": " + text); }

    std::optional<std::string> wantedFrame() const {
        if (options.fixedFrame.empty()) return std::nullopt;
        return options.fixedFrame.substr(options.fixedFrame.starts_with('/') ? 1 : 0);
    }

    /// SLAM programs publish clouds that are placed already.
    bool isWorld(const std::string& name) const {
        if (wantedFrame() && *wantedFrame() != name) return false;
        return std::ranges::count(std::array{"map", "odom", "world", "earth", "camera_init"}, name) > 0 ||
               std::ranges::any_of(recording.poseTopics, [&](const auto& topic) {
                   return !name.empty() && topic.second.fixed == name && topic.first.ends_with("dometry");
               });
    }

    [[noreturn]] void failUnconnected(const std::string& from) const {
        std::vector<std::string> line;
        for (const std::string& name : tree().lineOf(from)) line.push_back(excerpt(name));
        failIn(bag, "TF does not connect {} to the frame \"{}\"; --frame can be {}", excerpt(from),
               excerpt(options.fixedFrame), fmt::join(line, ", "));
    }

    std::optional<BagMotion> offerEstimates(const std::string& cause,
                                            std::optional<BagMotion> otherwise) const {
        if (!options.asking) return otherwise;
        std::vector<Reading> readings{
            {"poses estimated from the scans",
             "--estimate-poses",
             options,
             {{"The scans are registered to one another."}}},
            {"a sensor that stood still",
             "--frame " + frame,
             options,
             {{"The scans are laid on top of one another."}}},
            {"no poses", "--no-poses", options, {{"Each scan opens by itself, in its own frame."}}}};
        readings[0].options.estimatePoses = true;
        readings[1].options.fixedFrame = otherwise ? otherwise->fixed : '/' + frame;
        readings[2].options.noPoses = true;
        throw Ambiguous(bag, cause, std::move(readings));
    }

    /// The one topic that places the root of TF, where that is a part of the robot. Its moving links, such as
    /// the attitude's, then do not say where the sensor went.
    std::string topicAbove(const std::string& root) const {
        if (wantedFrame() || isWorld(root)) return {};
        const std::vector<std::string> line = tree().lineOf(frame);
        std::vector<std::string> names;
        for (const auto& [name, topic] : recording.poseTopics) {
            if (std::ranges::count(line, topic.body) > 0 && std::ranges::count(line, topic.fixed) == 0 &&
                topic.trajectory->size() >= 3)
                names.push_back(name);
        }
        return names.size() == 1 ? names[0] : "";
    }

    /// Empty if there is none. A goal or a starting pose, sent once or twice, is no trajectory.
    std::string onlyPoseTopic() const {
        std::vector<Reading> readings;
        for (const auto& [name, topic] : recording.poseTopics) {
            if (topic.trajectory->size() < std::min<std::size_t>(recording.clouds.size(), 3)) continue;
            Reading& reading = readings.emplace_back(
                Reading{fmt::format("{} poses in {}", topic.trajectory->size(), excerpt(topic.fixed)),
                        "--pose-topic " + name,
                        options,
                        {{"topic", "type"}, {name, recording.types.at(name)}}});
            reading.options.poseTopic = name;
        }
        if (readings.size() > 1)
            throw Ambiguous(bag, "several topics could give its poses", std::move(readings));
        return readings.empty() ? "" : readings[0].options.poseTopic;
    }

    /// For a topic that names no body: the robot's usual base, or else the last frame that is rigid with the
    /// sensor.
    std::string likelyBody(const std::string& fixed) const {
        if (tree().motionOf(frame, "base_link")) return "base_link";
        std::string body = frame;
        for (const std::string& link : tree().lineOf(frame)) {
            if (link == fixed || isWorld(link) || !tree().motionOf(frame, link)->still()) break;
            body = link;
        }
        return body;
    }

    BagMotion fromTopic(const std::string& name) const {
        if (!recording.poseTopics.contains(name)) {
            std::string known;
            for (const auto& [other, topic] : recording.poseTopics)
                known += (known.empty() ? "" : ", ") + other;
            failIn(bag, "has no odometry or pose topic {}; it has {}", excerpt(name),
                   known.empty() ? "none" : known);
        }
        const PoseTopic& topic = recording.poseTopics.at(name);
        const std::string fixed = wantedFrame().value_or(topic.fixed);
        const std::optional<Motion> outer = tree().motionOf(topic.fixed, fixed);
        if (!outer) failUnconnected(topic.fixed);
        if (frame == topic.fixed && !frame.empty())
            return {fixed, *outer, fmt::format("the clouds, which are in {} already", excerpt(frame))};

        const std::string body = topic.body.empty() ? likelyBody(topic.fixed) : topic.body;
        const std::optional<Motion> mount = tree().motionOf(frame, body);
        if (!mount) {
            warn(fmt::format(
                "{} has the poses of {}, which TF does not connect to {}, so they are taken as the "
                "sensor's own",
                name, excerpt(body), excerpt(frame)));
        }
        return {fixed, *outer * Motion(topic.trajectory) * mount.value_or(Motion()),
                fmt::format("{} ({} in {})", name, excerpt(body), excerpt(fixed))};
    }
};

}  // namespace

bool takesBagPoses(const SourceOptions& options) {
    return options.poses.empty() && !options.estimatePoses && !options.noPoses && !options.sameFrame;
}

std::optional<BagMotion> findBagMotion(const Path& bag, const Recording& recording, const std::string& frame,
                                       const SourceOptions& options, std::vector<std::string>& warnings) {
    return MotionFinder{bag, recording, frame, options, warnings}.find();
}

}  // namespace stipple

#pragma once

#include <map>

#include "core/io/bags/frame_tree.h"
#include "core/io/bags/message_cloud.h"

namespace stipple {

/// An odometry or pose topic.
struct PoseTopic {
    /// The poses are those of `body` in `fixed`. Only some kinds of message name the body.
    std::string fixed, body;
    std::shared_ptr<Trajectory> trajectory = std::make_shared<Trajectory>();
};

struct ImageTopic {
    struct Image {
        double time;
        StoredMessage message;
    };

    /// CompressedImage rather than Image.
    bool compressed = false;
    std::string frame;
    /// By time.
    std::vector<Image> images;
};

/// What one pass through a bag's files finds. Clouds and images stay in the files.
struct Recording {
    /// Of every topic that has a message, by its name.
    std::map<std::string, std::string> types;
    /// How many messages each topic of clouds has.
    std::map<std::string, std::size_t> cloudTopics;
    /// The topic that the options name, or else the first of clouds, and its messages by time.
    std::string topic;
    std::vector<std::shared_ptr<const MessageCloud>> clouds;
    /// Why one of those could not be read.
    std::string cloudFault;

    FrameTree frames;
    std::map<std::string, PoseTopic> poseTopics;
    std::map<std::string, ImageTopic> imageTopics;
    /// The last CameraInfo of each such topic.
    std::map<std::string, StoredMessage> cameraInfos;

    std::vector<std::string> warnings;
};

/// The last large recording is remembered while its files stay the same, as a compressed one is slow to go
/// through, and the window asks again for fields, cameras and exports.
std::shared_ptr<const Recording> surveyRecording(std::span<const Path> files, const SourceOptions& options,
                                                 Progress& progress);

/// With the slash in front that users and some recorders leave out.
std::string fullTopicName(const std::string& name);

}  // namespace stipple

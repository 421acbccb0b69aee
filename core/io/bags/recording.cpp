#include "core/io/bags/recording.h"

#include <mutex>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::size_t mostClouds = 500'000;
constexpr std::size_t mostPosesAndImages = 10'000'000;
constexpr std::uint64_t largestStub = 32 << 10;
constexpr std::uint64_t fewestBytesRemembered = 32 << 20;

class Surveyor {
public:
    explicit Surveyor(const SourceOptions& options) : options_(options) {
        if (!options.topic.empty()) found_.topic = fullTopicName(options.topic);
    }

    void survey(const Path& path, Progress& progress) {
        const std::shared_ptr<BagFile> file = openBagFile(path, progress);
        const auto visit = [&](const Topic& topic, const MessagePlace& place, double logTime) {
            take(topic, {file, place, topic.wire}, logTime);
            if (found_.clouds.size() > mostClouds) failIn(path, "has more than {} clouds", mostClouds);
            if (kept_ > mostPosesAndImages)
                failIn(path, "has more than {} transforms, poses and images", mostPosesAndImages);
        };
        const std::size_t before = found_.clouds.size();
        if (!file->survey(visit, progress))
            warn(path.string() +
                 ": the recording is truncated or was never closed, and is read up to the cut");
        if (found_.clouds.size() > before)
            parts_.push_back(
                {found_.clouds[before]->header().time(), found_.clouds.back()->header().time(), path});
    }

    void warn(std::string text) { found_.warnings.push_back(std::move(text)); }

    Recording finish() {
        requireOneRun();
        std::ranges::stable_sort(found_.clouds, {},
                                 [](const auto& cloud) { return cloud->header().nanoseconds; });
        found_.frames.finish();
        for (auto& [name, topic] : found_.poseTopics) topic.trajectory->finish();
        for (auto& [name, topic] : found_.imageTopics)
            std::ranges::stable_sort(topic.images, {}, &ImageTopic::Image::time);
        for (const auto& [name, fault] : faults_) {
            warn(fmt::format("{} ({} of that topic are passed over)", fault.first, fault.second));
        }
        return std::move(found_);
    }

private:
    /// The times of one file's clouds.
    struct Part {
        double first, last;
        Path file;
    };

    /// In two runs on one simulated clock, each would get the other's transforms.
    void requireOneRun() {
        constexpr double mostOverlap = 1, longestPause = 60;
        std::ranges::sort(parts_, {}, &Part::first);
        for (std::size_t next = 1; next < parts_.size(); ++next) {
            const Part &earlier = parts_[next - 1], &later = parts_[next];
            const double pause = later.first - earlier.last;
            if (pause < -mostOverlap || (pause < 0 && later.first == earlier.first))
                failIn(later.file,
                       "covers the same time as {}, so they are not parts of one recording; open one of them",
                       earlier.file.filename().string());
            if (pause > longestPause)
                warn(fmt::format(
                    "{}: starts {:.0f} s after {} ends, and is taken as a part of the same recording",
                    later.file.string(), pause, earlier.file.filename().string()));
        }
    }

    void take(const Topic& topic, const StoredMessage& message, double logTime) {
        const std::string name = fullTopicName(topic.name);
        found_.types.try_emplace(name, topic.type);
        if (topic.wire == Wire::Unknown) return;
        const std::string_view type = std::string_view(topic.type).substr(topic.type.rfind('/') + 1);
        if (type == "PointCloud2") return takeCloud(name, message, CloudMessage::PointCloud2, logTime);
        if (type == "CustomMsg" && lowerCase(topic.type + name).find("livox") != std::string::npos)
            return takeCloud(name, message, CloudMessage::Livox, logTime);
        const bool ofSensor = topic.type.starts_with("sensor_msgs/");
        try {
            if (type == "TFMessage" || type == "tfMessage") {
                takeTransforms(message, name.ends_with("tf_static"));
            } else if (topic.type.starts_with("nav_msgs/") && type == "Odometry") {
                takePose(name, message, true, logTime);
            } else if (type == "PoseStamped" || type == "PoseWithCovarianceStamped" ||
                       type == "TransformStamped") {
                takePose(name, message, type == "TransformStamped", logTime);
            } else if (ofSensor && (type == "Image" || type == "CompressedImage")) {
                takeImage(name, message, type != "Image", logTime);
            } else if (ofSensor && type == "CameraInfo") {
                found_.cameraInfos[name] = message;
            }
        } catch (const Error& error) {
            auto& [first, count] = faults_[name];
            if (count++ > 0) return;
            first = fmt::format("{}: a message of {} cannot be read: {}", message.file->path().string(),
                                excerpt(name), error.what());
        }
    }

    void takeCloud(const std::string& topic, const StoredMessage& message, CloudMessage kind,
                   double logTime) {
        ++found_.cloudTopics[topic];
        if (found_.topic.empty()) found_.topic = topic;
        if (topic != found_.topic || !found_.cloudFault.empty()) return;
        try {
            found_.clouds.push_back(std::make_shared<const MessageCloud>(message, kind, logTime, options_));
        } catch (const Error& error) {
            // The user may yet choose another topic.
            found_.cloudFault = error.what();
        }
    }

    void takeTransforms(const StoredMessage& message, bool isStatic) {
        MessageReader reader(message);
        for (auto left = reader.read<std::uint32_t>(); left > 0; --left, ++kept_) {
            const MessageHeader header = reader.header();
            const std::string child = reader.frame();
            if (const std::optional<Pose> pose = reader.pose())
                found_.frames.add(header.frame, child, isStatic ? std::nullopt : std::optional(header.time()),
                                  *pose);
        }
    }

    static double timeOf(const MessageHeader& header, double logTime) {
        return header.nanoseconds != 0 || logTime < 1 ? header.time() : logTime;
    }

    void takePose(const std::string& name, const StoredMessage& message, bool namesBody, double logTime) {
        MessageReader reader(message);
        const MessageHeader header = reader.header();
        const std::string body = namesBody ? reader.frame() : "";
        const std::optional<Pose> pose = reader.pose();
        if (!pose) return;
        PoseTopic& topic = found_.poseTopics[name];
        topic.fixed = header.frame;
        topic.body = body;
        topic.trajectory->add(timeOf(header, logTime), *pose);
        ++kept_;
    }

    void takeImage(const std::string& name, const StoredMessage& message, bool compressed, double logTime) {
        const MessageHeader header = MessageReader(message).header();
        ImageTopic& topic = found_.imageTopics[name];
        topic.compressed = compressed;
        topic.frame = header.frame;
        topic.images.push_back({timeOf(header, logTime), message});
        ++kept_;
    }

    const SourceOptions& options_;
    Recording found_;
    std::size_t kept_ = 0;
    std::vector<Part> parts_;
    /// By topic: the first, and how many there were.
    std::map<std::string, std::pair<std::string, std::size_t>> faults_;
};

}  // namespace

std::string fullTopicName(const std::string& name) {
    return name.starts_with('/') ? name : '/' + name;
}

std::shared_ptr<const Recording> surveyRecording(std::span<const Path> files, const SourceOptions& options,
                                                 Progress& progress) {
    static std::mutex mutex;
    static std::pair<std::string, std::shared_ptr<const Recording>> remembered;

    // All that a survey depends on.
    std::string key =
        fmt::format("{}\n{}\n{}\n{} {}", options.topic, options.labelField, options.instanceField,
                    static_cast<int>(options.instanceForm), static_cast<int>(options.edition));
    std::uint64_t bytes = 0;
    for (const Path& file : files) {
        bytes += file_size(file);
        key +=
            fmt::format("\n{} {} {}", file.string(), bytes, last_write_time(file).time_since_epoch().count());
    }
    if (const std::lock_guard lock(mutex); remembered.first == key) return remembered.second;

    progress.begin("Reading the bag", bytes);
    Surveyor surveyor(options);
    for (const Path& file : files) {
        try {
            surveyor.survey(file, progress);
        } catch (const Error& error) {
            // A recorder that is killed just after it has begun the next file leaves only a stub of that.
            progress.throwIfCancelled();
            if (files.size() == 1 || file != files.back() || file_size(file) > largestStub) throw;
            surveyor.warn(fmt::format("{}; the recording is read up to that file", error.what()));
        }
    }
    auto recording = std::make_shared<const Recording>(surveyor.finish());
    const std::lock_guard lock(mutex);
    if (bytes >= fewestBytesRemembered) remembered = {key, recording};
    return recording;
}

}  // namespace stipple

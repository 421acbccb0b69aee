#include "core/cameras/bag_cameras.h"

#include "core/cameras/image_message.h"
#include "core/io/bags/bag_poses.h"
#include "core/io/bags/bag_source.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"
#include "core/model/cuboid.h"
#include "core/project/project_info.h"

namespace stipple {
namespace {

/// In seconds: the furthest that an image may be from its scan, and from the last pose.
constexpr double imageReach = 0.1, motionReach = 0.2;

template <std::size_t Columns>
Pose readMatrix(MessageReader& reader) {
    Pose matrix;
    for (std::size_t i = 0; i < 3 * Columns; ++i)
        matrix.rows[i / Columns * 4 + i % Columns] = reader.read<double>();
    return matrix;
}

/// sensor_msgs/CameraInfo, for the images of one topic.
struct CameraInfo {
    std::string frame;
    Calibration calibration;
    /// The part of the calibrated picture that the images show, perhaps with fewer pixels.
    Pixel corner, size;

    CameraInfo(const StoredMessage& message, bool rectified) {
        constexpr std::uint32_t mostCoefficients = 64;
        MessageReader reader(message);
        frame = reader.header().frame;
        size.y = reader.read<std::uint32_t>();
        size.x = reader.read<std::uint32_t>();
        const std::string model = reader.text();
        const auto count = reader.read<std::uint32_t>();
        if (count > mostCoefficients) fail("its CameraInfo claims {} coefficients", count);
        std::vector<double> coefficients(count);
        for (double& coefficient : coefficients) coefficient = reader.read<double>();
        const Pose raw = readMatrix<3>(reader), turn = readMatrix<3>(reader),
                   projection = readMatrix<4>(reader);
        if (rectified && projection.rows[0] != 0) {
            calibration = {turn.rows[0] == 0 && turn.rows[5] == 0 ? projection : projection * turn};
        } else if (raw.rows[0] != 0) {
            calibration = {raw, rectified ? Distortion{} : distortionNamed(model, coefficients)};
        } else {
            fail("its CameraInfo is all zeros, so the camera was not calibrated");
        }
        // The binning, which the images' size tells too, and then the region of interest.
        std::array<double, 6> rest{};
        for (double& value : rest) value = reader.read<std::uint32_t>();
        if (rest[4] > 0 && rest[5] > 0)
            std::tie(corner, size) = std::pair(Pixel{rest[2], rest[3]}, Pixel{rest[5], rest[4]});
    }

    /// From the calibrated picture's pixels to those of an image, both with centres at whole numbers.
    Pose toImage(std::pair<int, int> image) const {
        const double across = size.x > 0 ? image.first / size.x : 1,
                     down = size.y > 0 ? image.second / size.y : 1;
        return {{across, 0, (0.5 - corner.x) * across - 0.5, 0, 0, down, (0.5 - corner.y) * down - 0.5, 0, 0,
                 0, 1, 0}};
    }
};

/// By ROS's custom that is camera_info beside the image's topic, or beside the topic that was compressed.
/// Failing that, it is the only one in the image's frame.
const StoredMessage& infoFor(const Recording& recording, const std::string& topic, const std::string& frame) {
    const std::map<std::string, StoredMessage>& infos = recording.cameraInfos;
    for (std::string space = topic; !space.empty();) {
        if (infos.contains(space + "/camera_info")) return infos.at(space + "/camera_info");
        space.erase(space.rfind('/'));
    }
    std::vector<const StoredMessage*> alike;
    for (const auto& [name, message] : infos) {
        if (MessageReader(message).header().frame == frame) alike.push_back(&message);
    }
    if (alike.size() != 1) fail("it has no CameraInfo, which says where points fall in its images");
    return *alike[0];
}

/// It becomes a folder's name.
std::string cameraNameOf(const std::string& topic) {
    std::string name = topic.substr(1, 200);
    std::ranges::replace_if(
        name, [](char c) { return !isDigit(c) && (lowerCase(c) < 'a' || lowerCase(c) > 'z'); }, '_');
    return name.empty() ? "camera" : name;
}

class BagRig {
public:
    explicit BagRig(const ProjectInfo& info) : info_(info) {
        Progress silent;
        std::vector<std::string> heardAtImport;
        recording_ = openRecording(info.source, info.options, silent, heardAtImport);
        sensorFrame_ = (*std::ranges::max_element(recording_->clouds, {}, &Cloud::records))->header().frame;
        if (info.posed && takesBagPoses(info.options)) {
            const auto found =
                findBagMotion(info.source, *recording_, sensorFrame_, info.options, heardAtImport);
            if (found) motion_ = found->motion;
        } else if (info.posed) {
            motion_ = Motion(info.scans);
        }
    }

    /// A camera that cannot be placed is left out, unless none can: then the user should hear why.
    std::vector<RigImage> images() const {
        std::vector<RigImage> usable, faulty;
        for (const auto& [name, topic] : recording_->imageTopics) {
            if (isDepthImage({topic.images[0].message, topic.compressed})) continue;
            try {
                addImages(name, topic, calibratorFor(name, topic), usable);
            } catch (const Error& error) {
                const std::string cause =
                    fmt::format("{}: {}: {}", info_.source.string(), excerpt(name), error.what());
                addImages(
                    name, topic,
                    [cause](double, double, std::pair<int, int>) -> Calibration { throw Error(cause); },
                    faulty);
            }
        }
        return usable.empty() ? faulty : usable;
    }

private:
    /// By the scan's time, and the image's time and size.
    using Calibrator = std::function<Calibration(double, double, std::pair<int, int>)>;

    Calibrator calibratorFor(const std::string& name, const ImageTopic& topic) const {
        const CameraInfo camera(infoFor(*recording_, name, topic.frame),
                                name.find("rect") != std::string::npos);
        const std::string& frame = camera.frame.empty() ? topic.frame : camera.frame;
        const std::optional<Motion> mount = recording_->frames.motionOf(sensorFrame_, frame);
        if (!mount || frame.empty())
            fail("TF does not connect its frame \"{}\" to the clouds' \"{}\"", excerpt(frame),
                 excerpt(sensorFrame_));
        return [camera, mount, motion = motion_, bag = info_.source](double scanTime, double imageTime,
                                                                     std::pair<int, int> size) {
            const std::optional<Pose> toCamera = mount->at(imageTime, motionReach);
            if (!toCamera) failIn(bag, "TF has no pose for the camera at {:.3f} s", imageTime);
            // The robot moves between a scan and its image.
            const auto atScan = motion.at(scanTime, motionReach), atImage = motion.at(imageTime, motionReach);
            const Pose moved = atScan && atImage ? inverseOf(*atImage) * *atScan : Pose{};
            return Calibration{camera.toImage(size) * camera.calibration.toPixels * *toCamera * moved,
                               camera.calibration.distortion};
        };
    }

    void addImages(const std::string& name, const ImageTopic& topic, Calibrator calibrator,
                   std::vector<RigImage>& images) const {
        const auto shared = std::make_shared<const Calibrator>(std::move(calibrator));
        for (std::uint32_t scan = 0; scan < info_.scans.size(); ++scan) {
            const double time = info_.scans[scan].time.value_or(-infinity);
            auto nearest = std::ranges::lower_bound(topic.images, time, {}, &ImageTopic::Image::time);
            if (nearest == topic.images.end() ||
                (nearest != topic.images.begin() && time - (nearest - 1)->time < nearest->time - time))
                --nearest;
            if (std::abs(nearest->time - time) > imageReach) continue;
            const ImageMessage image{nearest->message, topic.compressed};
            images.push_back(
                {cameraNameOf(name), scan, info_.source / (scanStem(info_.scans[scan].name) + ".png"),
                 info_.source,
                 [=, taken = nearest->time] { return (*shared)(time, taken, readImageSize(image)); },
                 [=] { return readImageSize(image); }, [=] { return readImage(image); }});
        }
    }

    const ProjectInfo& info_;
    std::shared_ptr<const Recording> recording_;
    std::string sensorFrame_;
    Motion motion_;
};

}  // namespace

std::vector<RigImage> findBagImages(const ProjectInfo& info) {
    return BagRig(info).images();
}

}  // namespace stipple

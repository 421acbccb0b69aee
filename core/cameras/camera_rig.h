#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/cameras/rig_image.h"
#include "core/model/play.h"

namespace stipple {

struct ProjectInfo;

/// An image that was taken with a scan.
struct Shot {
    std::string cameraName;
    std::uint32_t scan = 0;
    Path file;
    /// In the world. It is of the size of picture().
    Camera camera;
    /// In the world too, for the image as it was recorded.
    Lens lens;
    std::function<Picture()> recorded;

    /// With the lens's distortion undone. Reads the disk.
    Picture picture() const { return lens.straighten(recorded()); }
};

/// The cameras of a project's source, in a bag or in KITTI's, SUSTechPOINTS's or nuScenes's layout.
/// Calibration is read when an image is asked for. Threads may share one.
class CameraRig {
public:
    /// Reads the disk.
    explicit CameraRig(const ProjectInfo& info);

    /// The main camera first. Empty for a source with no images.
    const std::vector<std::string>& names() const { return names_; }
    /// The scans of which the camera has an image, ascending.
    std::vector<std::uint32_t> scansOf(const std::string& name) const;

    /// An empty name is the main camera. Throws Error where there is no image, or its calibration is faulty.
    Shot shot(std::uint32_t scan, const std::string& name) const;
    /// By scan and then by camera. An empty name is every camera. Throws Error when there is none.
    std::vector<Shot> shots(const ScanWindow& scans, const std::string& name) const;

private:
    void findInFiles(const ProjectInfo& info);
    void findKitti(const Path& root, const ProjectInfo& info);
    void findSustech(const Path& root, const ProjectInfo& info);
    void add(RigImage image);
    void requireCamera(const std::string& name) const;

    Path source_;
    std::vector<Pose> poses_;
    std::vector<std::string> names_;
    std::map<std::string, std::map<std::uint32_t, RigImage>> entries_;
};

}  // namespace stipple

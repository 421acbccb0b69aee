#include "core/cameras/camera_rig.h"

#include <fmt/format.h>

#include "core/cameras/bag_cameras.h"
#include "core/cameras/image_file.h"
#include "core/io/bags/bag_source.h"
#include "core/io/paths.h"
#include "core/io/sequence/source_files.h"
#include "core/io/text/cells.h"
#include "core/model/cuboid.h"
#include "core/project/project.h"

namespace stipple {
namespace {

/// Empty unless `parent` has such a folder.
Path folderIn(const Path& parent, const std::string& name) {
    const Path found = parent.empty() ? Path() : findIn(parent, {name});
    return is_directory(found) ? found : Path();
}

/// The images of a folder that are named after a scan, by scan.
std::map<std::uint32_t, Path> imagesIn(const Path& folder, const std::vector<Scan>& scans) {
    if (folder.empty()) return {};
    std::map<std::string, Path> byStem;
    for (const Path& file : listFolder(folder)) {
        const std::string extension = extensionOf(file);
        if (extension == ".png" || extension == ".jpg" || extension == ".jpeg")
            byStem.emplace(lowerCase(file.stem().string()), file);
    }
    std::map<std::uint32_t, Path> images;
    for (std::uint32_t scan = 0; scan < scans.size(); ++scan) {
        const auto found = byStem.find(lowerCase(Path(scans[scan].name).stem().string()));
        if (found != byStem.end()) images.emplace(scan, found->second);
    }
    return images;
}

RigImage imageFile(const std::string& camera, std::uint32_t scan, const Path& file, const Path& calibration,
                   std::function<Calibration()> calibrate) {
    return {camera,
            scan,
            file,
            calibration,
            std::move(calibrate),
            [file] { return readImageSize(file); },
            [file] { return readImage(file); }};
}

}  // namespace

CameraRig::CameraRig(const ProjectInfo& info) : source_(info.source) {
    for (const Scan& scan : info.scans) poses_.push_back(scan.pose);
    if (!exists(source_)) return;
    if (!info.options.topic.empty() && isBag(source_, info.options)) {
        for (RigImage& image : findBagImages(info)) add(std::move(image));
    } else {
        findInFiles(info);
    }
    const auto front = std::ranges::find_if(names_, [](const std::string& name) {
        return lowerCase(name).ends_with("front") || name.find("front_image") != std::string::npos;
    });
    if (front != names_.end()) std::rotate(names_.begin(), front, front + 1);
}

void CameraRig::findInFiles(const ProjectInfo& info) {
    if (info.sequence) {
        std::map<std::string, std::uint32_t> numbers;
        for (std::uint32_t scan = 0; scan < info.scans.size(); ++scan)
            numbers.emplace(info.scans[scan].name, scan);
        for (const NuScenesImage& image : findNuScenesImages(source_, info.options)) {
            if (!numbers.contains(image.scanName)) continue;
            add(imageFile(image.channel, numbers.at(image.scanName), image.file, image.calibration,
                          [matrix = image.toPixels, lens = image.distortion] {
                              return Calibration{matrix, distortionNamed("", lens)};
                          }));
        }
    }
    // The source is the data set's folder, its folder of scans, or one scan in that.
    const Path folder = info.sequence ? source_ : source_.parent_path();
    const std::string folderName = lowerCase(folder.filename().string());
    const Path root = folderName == "velodyne" || folderName == "lidar" ? folder.parent_path() : folder;
    findKitti(root, info);
    findSustech(root, info);
}

void CameraRig::add(RigImage image) {
    if (!entries_.contains(image.camera)) names_.push_back(image.camera);
    std::map<std::uint32_t, RigImage>& images = entries_[image.camera];
    const std::uint32_t scan = image.scan;
    images.emplace(scan, std::move(image));
}

void CameraRig::findKitti(const Path& root, const ProjectInfo& info) {
    const Path shared =
        info.options.calibration.empty() ? findIn(root, {"calib.txt"}) : info.options.calibration;
    // The object benchmark has a file for each scan.
    const Path perScan = folderIn(root, "calib");
    for (const int number : {2, 3, 0, 1}) {
        const std::string name = fmt::format("image_{}", number);
        for (const auto& [scan, image] : imagesIn(folderIn(root, name), info.scans)) {
            Path file = shared.empty() && !perScan.empty() ? findCompanion(perScan, image, ".txt") : shared;
            if (file.empty()) file = root / "calib.txt";
            add(imageFile(name, scan, image, file,
                          [file, number] { return Calibration{readKittiCamera(file, number)}; }));
        }
    }
}

void CameraRig::findSustech(const Path& root, const ProjectInfo& info) {
    const Path cameras = folderIn(root, "camera");
    const Path calibrations = folderIn(folderIn(root, "calib"), "camera");
    for (const Path& folder : cameras.empty() ? std::vector<Path>() : listFolder(cameras)) {
        if (!is_directory(folder)) continue;
        const std::string name = folder.filename().string();
        Path file = calibrations.empty() ? Path() : findIn(calibrations, {name + ".json"});
        if (file.empty()) file = root / "calib/camera" / (name + ".json");
        for (const auto& [scan, image] : imagesIn(folder, info.scans))
            add(imageFile(name, scan, image, file, [file] { return readSustechCamera(file); }));
    }
}

void CameraRig::requireCamera(const std::string& name) const {
    if (!exists(source_)) failIn(source_, "the source has moved, and its images with it; use stipple relink");
    if (names_.empty()) failIn(source_, "there are no camera images with its scans");
    if (!name.empty() && !entries_.contains(name))
        failIn(source_, "there is no camera \"{}\"; it has {}", excerpt(name), fmt::join(names_, ", "));
}

std::vector<std::uint32_t> CameraRig::scansOf(const std::string& name) const {
    std::vector<std::uint32_t> scans;
    for (const auto& [scan, entry] : entries_.at(name)) scans.push_back(scan);
    return scans;
}

Shot CameraRig::shot(std::uint32_t scan, const std::string& name) const {
    requireCamera(name);
    const auto& [cameraName, images] = *entries_.find(name.empty() ? names_[0] : name);
    if (!images.contains(scan)) failIn(source_, "scan {} has no image from {}", scan, cameraName);
    const RigImage& entry = images.at(scan);
    const Calibration calibration = entry.calibrate();
    const auto [width, height] = entry.measure();
    try {
        const Lens lens(cameraFromMatrix(calibration.toPixels * inverseOf(poses_[scan]), width, height),
                        calibration.distortion);
        const auto read = [read = entry.read, file = entry.file, size = std::pair(width, height)] {
            Picture image = read();
            if (std::pair(image.width, image.height) != size) failIn(file, "it changed while it was read");
            return image;
        };
        return {cameraName, scan, entry.file, lens.straightened(), lens, read};
    } catch (const Error& error) {
        failIn(entry.calibration, "{}", error.what());
    }
}

std::vector<Shot> CameraRig::shots(const ScanWindow& scans, const std::string& name) const {
    requireCamera(name);
    std::vector<Shot> found;
    for (std::uint32_t scan = 0; scan < poses_.size(); ++scan) {
        for (const std::string& camera : names_) {
            if (scans.contains(scan) && (name.empty() || name == camera) &&
                entries_.at(camera).contains(scan))
                found.push_back(shot(scan, camera));
        }
    }
    if (found.empty()) failIn(source_, "none of those scans has an image");
    return found;
}

}  // namespace stipple

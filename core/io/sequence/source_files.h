#pragma once

#include <memory>
#include <optional>

#include "core/io/table/cloud.h"

namespace stipple {

class Motion;
class PointClock;
class RoomAnnotations;

struct ScanFiles {
    Path points;
    /// The side file that holds its labels, if one exists.
    Path labels;
    /// For a scan that keeps labels in a side file, where an export puts that, relative to its folder.
    Path labelsInExport;
    /// Given by the data set's own tables rather than by a pose file.
    std::optional<Pose> pose;
    std::optional<double> time;
    /// For a scan of a recording, how its frame moves in the world.
    std::shared_ptr<const Motion> motion;
    /// S3DIS's folder with a file for each object of the room.
    Path annotationFolder;
    /// Null until the source is opened.
    std::shared_ptr<const Cloud> cloud;
    std::shared_ptr<const RoomAnnotations> annotations;
    /// For a scan that is only a part of `points`, the name that it goes by.
    std::string partName;
    /// nuScenes's name for the scan, its panoptic labels if they exist, and where an export puts those.
    std::string token;
    Path panoptic, panopticInExport;

    std::string name() const { return partName.empty() ? points.filename().string() : partName; }
    bool hasLabels() const { return !labels.empty() || annotations || cloud->labelFields().classId; }
    /// The cloud's records, with their labels from wherever those are kept.
    void read(Label unlabelled, const Cloud::Sink& sink) const;
};

/// The files that make up a source.
struct SourceFiles {
    /// The folder of a sequence, or the one that holds a single file.
    Path root;
    bool sequence = false;
    /// SemanticKITTI's layout, where a scan's number is its line in the pose file.
    bool kittiLayout = false;
    /// The preset that the layout implies, or nothing.
    std::string preset;
    std::vector<ScanFiles> scans;
    /// The nuScenes scene that the scans belong to.
    std::string scene;
    /// For a data set in nuScenes's layout, the folder of its tables, and the classes that they define.
    Path tables;
    std::optional<Schema> classes;
    /// What gave the scans their own poses, for a message.
    std::string posesFrom = "the data set's tables";
    /// The scans are the messages of a bag, and have no files of their own.
    bool recording = false;
    /// Null unless the points have times by which they are deskewed.
    std::shared_ptr<const PointClock> clock;
    /// What was passed over.
    std::vector<std::string> warnings;
};

/// The key frames of one scene, if `folder` is a nuScenes data set or its folder of tables. No scans, if the
/// tables name none of those that are there.
std::optional<SourceFiles> findNuScenes(const Path& folder, const SourceOptions& options);

struct NuScenesImage {
    std::string scanName;
    /// Such as CAM_FRONT.
    std::string channel;
    Path file;
    /// The table that describes its camera.
    Path calibration;
    /// From its scan's frame, through the world: the car moves between a scan and its image.
    Pose toPixels;
    /// Its camera_distortion, which only some data sets give.
    std::vector<double> distortion;
};

/// The images of that scene's key frames that are present. None if `folder` is not nuScenes.
std::vector<NuScenesImage> findNuScenesImages(const Path& folder, const SourceOptions& options);

/// Recognises the layout of a file or folder. Opens no scan.
SourceFiles findSourceFiles(const Path& path, const SourceOptions& options);

}  // namespace stipple

#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/base/error.h"
#include "core/model/geometry.h"
#include "core/model/schema.h"

namespace stipple {

/// The rules by which readers guess what the options leave open. A project keeps those that it was made
/// under, so that better guesses never change its records.
enum class Edition {
    /// Not yet tied to a source: the newest rules apply.
    Open,
    First,
    Second,
};

/// How an instance field numbers objects.
enum class InstanceForm { Guessed, Plain, Kitti360 };

/// The user's choices about how to read a source. What is left empty is found in or beside the source.
struct SourceOptions {
    Path poses;
    Path calibration;
    /// A class file, or the name of a preset.
    Path classes;
    /// A side label file, or for a sequence their folder.
    Path labels;
    /// The fields that hold classes and instances; "none" ignores the usual ones.
    std::string labelField;
    std::string instanceField;
    /// The names of the columns of a text, .bin or .npy file, with commas between them.
    std::string columns;
    /// How many numbers each record of a .bin file has.
    int recordWidth = 0;
    /// One scene of a nuScenes data set.
    std::string scene;
    /// Takes the rows that a PTS file holds, whatever its count line says.
    bool ignoreCount = false;
    /// Registers the scans to one another instead of reading poses.
    bool estimatePoses = false;
    /// Leaves each scan in its own frame, and looks for no poses.
    bool noPoses = false;

    /// Takes poses from any place and form that Stipple recognises.
    bool autoPoses = false;
    /// Names the columns of a pose file, such as time,x,y,z,qw,qx,qy,qz.
    std::string poseColumns;
    /// Improves the given poses by registering the scans.
    bool refinePoses = false;
    /// The files of a folder share one frame already.
    bool sameFrame = false;
    /// Leaves out the scans that have no pose.
    bool skipUnposed = false;
    /// Takes text files as scans even where their names suggest poses or notes.
    bool allFiles = false;
    /// The numbers of a .bin file have 64 bits.
    bool doubles = false;
    InstanceForm instanceForm = InstanceForm::Guessed;
    /// A file for loadIncomingClassMap(). Readers leave it to the project to renumber the classes.
    Path classMap;
    std::optional<double> metresPerUnit;
    std::optional<Vec3> up;

    /// A bag's clouds, the odometry or poses that place them, and the fixed frame of its TF tree.
    std::string topic;
    std::string poseTopic;
    std::string fixedFrame;
    /// The clouds are corrected for the sensor's motion already.
    bool noDeskew = false;
    /// Only the scans of these seconds, counted from the first scan.
    std::optional<std::pair<double, double>> timeRange;
    /// Only every so many scans.
    int every = 1;

    Edition edition = Edition::Open;

    // What follows belongs to one opening, and is never stored.

    /// The classes, where the caller knows them. No class file is then read or guessed.
    std::optional<Schema> schema;
    /// The classes of a source that brings none of its own, instead of a guess.
    std::optional<Schema> fallbackSchema;
    /// There is someone to ask, so a doubt throws Ambiguous instead of becoming a warning.
    bool asking = false;
    /// Where the scans' poses are written as a pose file, once every scan is placed.
    Path savePoses;
    /// Opening estimates the poses of the first few scans only; Source::place() does the rest.
    bool placeLater = false;

    bool operator==(const SourceOptions&) const = default;

    /// The members that name files, which may be empty. A preset's name is none of them.
    std::vector<Path*> namedFiles();
    /// Whether any member says where the poses come from.
    bool choosesPoses() const;
    /// Takes over whatever `changes` says about poses, as a reindex does.
    void changePoses(const SourceOptions& changes);
};

/// For a project, which has classes and labels of its own, so that the files that gave them may be gone.
SourceOptions forReopening(SourceOptions options, Schema schema = {});

/// The form that a project stores, with absolute paths. Reading throws Error.
std::string toJson(const SourceOptions& options);
SourceOptions sourceOptionsFromJson(const std::string& text);

}  // namespace stipple

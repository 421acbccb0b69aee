#pragma once

// Boxes as other programs keep them.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/source.h"
#include "core/model/object_table.h"

namespace stipple {

struct BoxTrack {
    std::string className;
    Attributes attributes;
    /// By scan, each in its scan's frame.
    std::map<std::uint32_t, Cuboid> boxes;
    /// The number that a file gave it, if that can be an instance. Otherwise 0.
    InstanceId number = 0;
    /// For writing: the object's id and label, and its points by scan.
    ObjectId id = 0;
    Label label = 0;
    std::map<std::uint32_t, std::int64_t> points;
};

struct BoxSet {
    std::vector<BoxTrack> tracks;
    /// What was passed over.
    std::vector<std::string> notes;
};

/// The scans that boxes belong to.
struct BoxedScans {
    /// The source: a folder or a single file.
    Path source;
    std::vector<Scan> scans;
    /// As in SourceOptions.
    Path calibration;
    WorldFrame frame;

    /// The folder of the data set, which for a single file lies above the folder of scans.
    Path root() const;
};

/// The box file or folder that lies in the source in its data set's usual place, or nothing.
Path findBoxes(const BoxedScans& scans);
/// Of any format, which it recognises. Throws an Error that names the place and the cause.
BoxSet readBoxes(const Path& path, const BoxedScans& scans);

std::vector<std::string> boxFormats();
/// Fills the folder `out`, whole or not at all, and returns notes on what the format cannot hold.
std::vector<std::string> writeBoxes(const std::vector<BoxTrack>& tracks, const BoxedScans& scans,
                                    const std::string& format, const Path& out);

}  // namespace stipple

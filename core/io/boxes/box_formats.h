#pragma once

// What the box formats share, and each one's reader and writer.

#include <set>

#include "core/io/boxes/box_set.h"
#include "core/io/output/staged_output.h"

namespace stipple {

/// Gathers boxes into tracks.
class TrackCollector {
public:
    explicit TrackCollector(const BoxedScans& scans);

    /// By a file's name, whatever its extension.
    std::optional<std::uint32_t> scanOf(const Path& file) const;
    /// Its number in the recording: the one in its file's name or, where names are none, its place.
    std::uint64_t frameOf(std::uint32_t scan) const;
    /// An empty key starts a track of its own. Throws Error for a box that is none, or a track's second in a
    /// scan.
    BoxTrack& add(const std::string& key, const std::string& className, std::uint32_t scan,
                  const Cuboid& box);
    /// Counts one of the things that `what` names, in the plural, for a note.
    void passOver(const std::string& what) { ++passedOver_[what]; }

    BoxSet finish(const Path& path);

    const BoxedScans& source;

private:
    std::map<std::string, std::uint32_t> byStem_;
    bool numbered_ = true;
    std::vector<BoxTrack> tracks_;
    std::map<std::string, std::size_t> places_;
    std::map<std::string, std::size_t> passedOver_;
    std::size_t boxes_ = 0;
};

struct BoxWriting {
    const std::vector<BoxTrack>& tracks;
    const BoxedScans& source;
    Path out;
    StagedOutput output;
    std::set<std::string> notes;

    void write(const Path& name, std::string_view text);
    /// For each track, the instance that its points have, unless two would share one.
    std::vector<std::uint64_t> trackNumbers();
    /// Notes each attribute that has a value and is not one of these.
    void keepsOnlyAttributes(const std::set<std::string>& kept);
};

/// A file of tracks, or a folder or a file of objects.
void readKitti(const Path& path, TrackCollector& into);
void readSustech(const Path& path, TrackCollector& into);
void readSupervisely(const Path& annotation, TrackCollector& into);
void readNuScenesBoxes(const Path& tables, TrackCollector& into);

void writeKittiObjects(BoxWriting& job);
void writeKittiTracks(BoxWriting& job);
void writeSustech(BoxWriting& job);
void writeNuScenesBoxes(BoxWriting& job);

/// The folder under `root` whose nuScenes tables belong to these scans and include `table`, or nothing.
Path findTables(const Path& root, const TrackCollector& scans, const char* table = "sample_data.json");

}  // namespace stipple

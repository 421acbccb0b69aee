#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/io/source_options.h"
#include "core/model/scan.h"
#include "core/model/schema.h"
#include "core/model/world_frame.h"

namespace stipple {

enum class SourceKind {
    Cloud,
    /// Files that share one frame and together cover an area. Their poses are the identity.
    Tiles,
    /// Scans that follow one another in time.
    Drive,
};

struct SourceInfo {
    /// Absolute.
    Path path;
    /// A single cloud has one.
    std::vector<Scan> scans;
    /// A folder or a recording, rather than a single cloud.
    bool sequence = false;
    /// False for a drive with no poses, whose scans each keep their own frame.
    bool posed = true;
    /// The scans do not line up under their poses, so estimating or refining those may help.
    bool smeared = false;
    bool hasColour = false;
    Schema schema;
    /// What the user should hear although the source can be read, such as poses that look wrong.
    std::vector<std::string> warnings;

    SourceKind kind = SourceKind::Cloud;
    /// The options with the guesses made explicit, under which the source reads the same in any later
    /// release.
    SourceOptions reading;
    /// The schema is no guess: a flag, a class file or the format itself gave it.
    bool ownClasses = false;
    WorldFrame frame;
    /// The numeric fields beyond position and label, named as in a CSV export.
    std::vector<std::string> fields;
    /// A line each on what was taken for points, poses, labels, classes and units, with the flag that changes
    /// it.
    std::vector<std::string> account;
};

/// How finely a file stores coordinates.
struct Precision {
    /// Of a fixed grid, as in LAS or in text with a fixed number of decimals.
    double step = 0;
    /// The spacing of floating-point numbers, as a share of their size.
    double relative = 0;

    /// No coordinate of a point near `position` moves further than this by being stored.
    double at(const Vec3& position) const {
        return std::max(
            step, relative * std::max({std::abs(position.x), std::abs(position.y), std::abs(position.z)}));
    }
};

/// Takes a scan's records in index order, some thousands at a time, with positions in the scan's own frame.
using RecordSink = std::function<void(std::span<const Record>)>;
/// Takes one field's values in index order, some thousands at a time.
using FieldSink = std::function<void(std::span<const double>)>;
/// Moves some of a scan's records to where the sensor would have seen them at the scan's own time.
using Deskew = std::function<void(std::span<Record>)>;

struct SourceFiles;

/// A point cloud or a sequence on disk, which is only ever read. Threads may read different scans at once.
class Source {
public:
    virtual ~Source() = default;

    virtual const SourceInfo& info() const = 0;
    /// Delivers exactly `Scan::records` records or throws Error. A record with no label in the source has the
    /// schema's deletedLabel().
    virtual void read(std::size_t scan, const RecordSink& sink) const = 0;
    /// Whether readPart() can start anywhere in the scan without reading what comes before.
    virtual bool seekable(std::size_t /*scan*/) const { return false; }
    /// As read(), for `count` records from `first` on. Threads may read different parts at once.
    virtual void readPart(std::size_t scan, std::uint32_t first, std::uint32_t count,
                          const RecordSink& sink) const;
    /// Delivers a value for each record, in the source's own unit: NaN where the scan lacks the field.
    virtual void readField(std::size_t scan, const std::string& name, const FieldSink& sink) const;
    /// One record's value. Quick for uncompressed binary records; others are read whole.
    virtual double fieldAt(std::size_t scan, const std::string& name, std::uint32_t index) const;
    /// Whether the scan has a label field, a side file or annotations at all. Under SourceOptions::labels,
    /// only a file there counts.
    virtual bool labelled(std::size_t /*scan*/) const { return true; }
    virtual Precision precision(std::size_t /*scan*/) const { return {}; }
    /// Empty unless the scan's points have times of their own. Only the index applies it: read(), labels and
    /// exports keep to the recorded points.
    virtual Deskew deskew(std::size_t /*scan*/) const { return {}; }
    /// What an export in the source's own format copies. Null for points that come from no file.
    virtual const SourceFiles* files() const { return nullptr; }
    /// Under SourceOptions::placeLater, settles the poses of at least the first `scans`; the others wait at
    /// the last one's. Returns whether any changed. Nothing may read the source meanwhile.
    virtual bool place(std::size_t /*scans*/, const Progress&) { return false; }
};

/// Recognises the format and checks sizes, label lengths and poses. Throws an Error that names the file and
/// the cause.
std::unique_ptr<Source> openSource(const Path& path, const SourceOptions& options, Progress& progress);

/// Some scans of a source that openSource() gave, which they may outlive. `described` becomes their info(),
/// and has a Scan for each.
std::unique_ptr<Source> subsetOf(const Source& source, std::span<const std::size_t> scans,
                                 SourceInfo described);

}  // namespace stipple

#pragma once

// Where a set of labels comes from: a project, a source, or label files with no points.

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/io/label_feed.h"
#include "core/model/object_table.h"
#include "core/model/remark.h"
#include "core/project/project_info.h"
#include "core/project/seal.h"

namespace stipple {

class Project;

/// Labels by their own scans, record order and class ids.
class LabelOrigin : public LabelFeed {
public:
    Path path;
    /// Of a project.
    Path sourcePath;
    std::vector<Scan> scans;
    /// A folder or a recording, whose scans' names tell them apart.
    bool inFolder = false;
    /// How its source is read.
    SourceOptions reading;
    Schema classes;
    /// Otherwise `classes` are the reference's, or a guess.
    bool ownClasses = false;
    /// The classes before anyone added to them.
    Schema importedClasses;
    /// Of a project: the ids that its points have.
    std::set<ClassId> idsInUse;
    /// In their scans' own frames.
    std::vector<Remark> remarks;
    /// Null but for a project.
    std::shared_ptr<const ObjectTable> objects;
    std::vector<std::string> warnings;

    /// False for a scan that a folder of label files has no file for.
    virtual bool has(std::uint32_t /*scan*/) const { return true; }
    /// What is unknown of it is 0.
    virtual Seal sealOf(std::uint32_t /*scan*/) const { return {}; }
    virtual bool hasPoints() const { return true; }
    /// For the records' positions; their labels may be out of date. It may have to open the source.
    virtual const Source& points(Progress& progress) = 0;
};

/// As the project is at this moment. The project must outlive it.
std::unique_ptr<LabelOrigin> originOf(const Project& project);
std::unique_ptr<LabelOrigin> openProjectOrigin(const Path& folder);

/// What is at `path`. Where that leaves open how it is read or what its classes are, those of `reference`
/// apply.
std::unique_ptr<LabelOrigin> openOrigin(const Path& path, const LabelOrigin* reference, Progress& progress);

/// Whether `path` has label files and no points.
bool holdsLabelsAlone(const Path& path);

}  // namespace stipple

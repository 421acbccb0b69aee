#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "core/io/label_feed.h"
#include "core/project/project.h"
#include "core/review/class_pairing.h"
#include "core/review/scan_pairing.h"
#include "core/select/point_query.h"

namespace stipple {

/// How the class ids of incoming labels are to be taken.
struct IncomingClasses {
    /// A file for loadIncomingClassMap(), which gives our id for each of theirs.
    Path classMap;
    /// They are ours already, whatever their names were then, as a snapshot's are.
    bool areOurs = false;
    /// In place of a file: our id for each of theirs that is another.
    std::map<ClassId, ClassId> ids;
};

/// The labels of a project, a source or label files, to set beside others over the same points.
class LabelSet : public LabelFeed {
public:
    /// As they are at this moment.
    explicit LabelSet(const Project& project);
    LabelSet(const Path& path, Progress& progress, const Path& classMap = {});
    /// Labels for the points of `reference`, by its scan numbers, in its record order and in its class ids.
    /// Throws Error when the points are not the same.
    LabelSet(const Path& path, const LabelSet& reference, Progress& progress,
             const IncomingClasses& classes = {});

    const Path& path() const { return origin_->path; }
    const std::vector<Scan>& scans() const { return scans_; }
    /// For the ids that read() gives.
    const Schema& schema() const { return schema_; }
    bool hasScan(std::uint32_t scan) const {
        return pairs_.empty() ? origin_->has(scan) : pairs_[scan].has_value();
    }
    /// A scan that it lacks reads as unlabelled.
    void read(PointId first, std::span<Label> labels) override;

    /// Those that the reference lacks and must add to hold these labels.
    const std::vector<ClassInfo>& addedClasses() const { return classes_.added; }
    /// Their ids of the classes that are paired by name, and ours.
    std::map<ClassId, ClassId> pairedClasses() const {
        return classMap_.empty() ? classes_.ids : decltype(classes_.ids)();
    }
    /// Only a project keeps remarks and objects.
    bool isProject() const { return origin_->objects != nullptr; }
    /// Under its own ids.
    const Schema& ownClasses() const { return origin_->classes; }
    /// On the reference's scans, in its world.
    const std::vector<Remark>& remarks() const { return remarks_; }
    const std::vector<AttributeInfo>& attributes() const { return origin_->classes.attributes; }
    /// The records of its living objects, in the reference's scans and classes, with only the boxes of those
    /// scans.
    std::vector<ObjectRecord> objects(const ScanWindow& scans) const;
    /// What was left out or is in doubt, given the classes that read() turned out to give.
    std::vector<std::string> warnings(const std::set<ClassId>& occurring) const;
    /// Only those about the classes.
    std::vector<std::string> classWarnings(const std::set<ClassId>& occurring) const;

private:
    void mapClasses(std::span<Label> labels) const;

    std::unique_ptr<LabelOrigin> origin_;
    std::vector<Scan> scans_;
    Schema schema_;
    std::set<ClassId> referenceIds_;
    /// Empty without a reference.
    std::vector<std::optional<PairedScan>> pairs_;
    /// For each of its own scans that is paired, the reference's.
    std::map<std::uint32_t, std::uint32_t> ourScanOf_;
    ClassPairing classes_;
    Path classMap_;
    std::vector<Remark> remarks_;
    std::vector<std::string> warnings_;
    /// The labels of one scan whose order differs, in their order.
    std::optional<std::uint32_t> heldScan_;
    std::vector<Label> held_;
};

/// Another set's labels in the order of a project's slots. Threads may share one; it is fastest in node
/// order.
class SlotLabels {
public:
    SlotLabels(const Project& project, LabelSet& labels) : project_(project), labels_(labels) {}

    std::vector<Label> of(NodeAccess& node);

private:
    /// Each record's label, for each scan of a segment.
    struct Scans {
        std::uint32_t first = 0;
        std::vector<std::vector<Label>> labels;
    };

    std::shared_ptr<const Scans> scansOf(const Segment::Header& header);

    const Project& project_;
    LabelSet& labels_;
    std::mutex mutex_;
    std::deque<std::shared_ptr<const Scans>> recent_;
};

}  // namespace stipple

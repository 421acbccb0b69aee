#include "core/review/segment_survey.h"

#include <algorithm>
#include <bit>
#include <bitset>

#include "core/base/file.h"
#include "core/project/project.h"
#include "core/project/seal.h"
#include "core/review/objects.h"
#include "core/review/unlabelled_rest.h"
#include "core/store/codec.h"

namespace stipple {
namespace {

/// Raise it with any change to what a survey finds.
constexpr std::uint64_t surveyVersion = 1;

constexpr std::uint64_t largestSpeck = 20;
/// A speck's surroundings hold this many times its points, nine in ten of them of one class.
constexpr std::uint64_t speckOutnumbered = 5;
constexpr std::uint64_t fewestAroundSpeck = 20;
/// In touching distances. A pole or a post cuts a narrower gap in a car than this.
constexpr double pieceGap = 7;

class Surveyor {
public:
    Surveyor(const Project& project, std::uint32_t segment, double touching)
        : project_(project),
          now_(project.snapshot()),
          header_(now_.forest->segments[segment]->header),
          touching_(touching),
          nodes_(nodesWithPoints(*now_.forest, segment)) {
        for (const ClassInfo& info : now_.schema->classes) countable_[info.id] = info.countable;
        for (const ClassId id : now_.schema->unlabelledIds) unlabelled_[id] = true;
        if (project.info().kind != SourceKind::Drive) findNeighbours(segment);
    }

    /// Of all that the survey depends on.
    std::uint64_t key() {
        const Vec3& up = now_.frame.up;
        std::uint64_t key = mixBits(surveyVersion, std::bit_cast<std::uint64_t>(touching_));
        key = mixBits(key, std::bit_cast<std::uint64_t>(up.x + 2 * up.y + 3 * up.z));
        for (const ClassInfo& info : now_.schema->classes) key = info.countable ? mixBits(key, info.id) : key;
        for (const ClassId id : now_.schema->unlabelledIds) key = mixBits(key, classIdCount + id);
        key = mixBits(key, header_.firstScan);
        std::vector<NodeId> read = nodes_;
        read.insert(read.end(), neighbours_.begin(), neighbours_.end());
        for (const NodeId id : read) {
            NodeAccess node(project_, *now_.forest, id, false);
            key = mixBits(key + node.node().checksum,
                          checksumOf(std::as_bytes(std::span(node.labels().labels))));
            key = mixBits(key, checksumOf(std::as_bytes(std::span(&node.node().origin, 1))));
        }
        return key;
    }

    std::vector<SurveyedPatch> run(const Progress& progress) {
        ClusterGrid classes(touching_), objects(pieceGap * touching_);
        for (const NodeId id : nodes_) {
            progress.throwIfCancelled();
            forEachLabelled(id, [&](const Vec3& position, Label label, std::uint32_t scan) {
                classes.add(position, classOf(label), scan);
                if (instanceOf(label) != 0 || countable_[classOf(label)])
                    objects.add(position, std::uint64_t{scan} << 32 | label, scan);
            });
        }
        for (Cluster piece : objects.clusters()) {
            piece.tag = static_cast<Label>(piece.tag);
            patches_.push_back({SurveyedPatch::Kind::Piece, 0, piece});
        }
        findRests();
        findSpecks(classes);
        return std::move(patches_);
    }

private:
    Box margin() const { return grown(header_.bounds, (largestSpeck + 1) * touching_); }

    /// None where segments lie on top of one another, as a survey might then have to hold them all.
    void findNeighbours(std::uint32_t segment) {
        std::uint64_t points = 0;
        for (std::uint32_t other = 0; other < now_.forest->segments.size(); ++other) {
            if (other == segment ||
                margin().intersection(now_.forest->segments[other]->header.bounds).empty())
                continue;
            for (const NodeId id : nodesWithPoints(*now_.forest, other)) {
                if (margin().intersection(now_.forest->node(id).bounds).empty()) continue;
                neighbours_.push_back(id);
                points += now_.forest->node(id).points;
            }
            if (points > std::max<std::uint64_t>(2ULL * project_.budgets().segmentPoints, 100'000))
                return neighbours_.clear();
        }
    }

    template <typename Visit>
    void forEachLabelled(NodeId id, Visit visit) const {
        NodeAccess node(project_, *now_.forest, id, false);
        const std::vector<Label>& labels = node.labels().labels;
        if (std::ranges::all_of(labels, [&](Label label) { return unlabelled_[classOf(label)]; })) return;
        const NodeGeometry& geometry = node.geometry();
        for (const ScanRun& run : node.labels().runs) {
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                if (!unlabelled_[classOf(labels[slot])])
                    visit(geometry.position(slot), labels[slot], run.scan);
            }
        }
    }

    /// In an area, a speck is judged with all that lies round it, and belongs to the first segment that has a
    /// point of it.
    void findSpecks(ClusterGrid& classes) {
        if (nodes_.empty()) return;
        const Box near = margin();
        std::vector<ClusterGrid::Cell> earlier, later;
        for (const NodeId id : neighbours_) {
            forEachLabelled(id, [&](const Vec3& position, Label label, std::uint32_t scan) {
                if (near.contains(position))
                    (id < nodes_.front() ? earlier : later)
                        .push_back(classes.add(position, classOf(label), scan));
            });
        }
        const std::vector<Cluster> clusters = classes.clusters();
        std::vector<std::uint64_t> foreign(clusters.size());
        for (const ClusterGrid::Cell cell : later) ++foreign[classes.clusterOf(cell)];
        for (const ClusterGrid::Cell cell : earlier) foreign[classes.clusterOf(cell)] = UINT64_MAX;
        for (std::size_t number = 0; number < clusters.size(); ++number) {
            if (clusters[number].points > largestSpeck || foreign[number] >= clusters[number].points)
                continue;
            const auto around = classes.surroundings(number);
            std::uint64_t total = 0;
            for (const auto& [tag, points] : around) total += points;
            for (const auto& [tag, points] : around) {
                if (points >= std::max(fewestAroundSpeck, speckOutnumbered * clusters[number].points) &&
                    10 * points >= 9 * total)
                    patches_.push_back(
                        {SurveyedPatch::Kind::Speck, static_cast<Label>(tag), clusters[number]});
            }
        }
    }

    /// In each object's fullest scan, and in the scans before its first and after its last.
    std::vector<RestProbe> restProbes() const {
        std::map<Label, std::map<std::uint32_t, const Cluster*>> largest;
        for (const SurveyedPatch& patch : patches_) {
            if (instanceOf(static_cast<Label>(patch.cluster.tag)) == 0) continue;
            const Cluster*& best = largest[static_cast<Label>(patch.cluster.tag)][patch.cluster.firstScan];
            if (best == nullptr || patch.cluster.points > best->points) best = &patch.cluster;
        }
        std::vector<RestProbe> probes;
        for (const auto& [label, byScan] : largest) {
            const auto probe = [&, object = label](const Cluster* piece, std::uint32_t scan) {
                if (scan < header_.firstScan || scan > header_.lastScan) return;
                const LabelledShare share = labelledShare(now_.counts->ofScan(scan), *now_.schema);
                if (share.labelled < share.points)
                    probes.push_back({object, piece->firstScan, scan, piece->bounds});
            };
            const auto& fullest =
                *std::ranges::max_element(byScan, {}, [](const auto& entry) { return entry.second->points; });
            probe(fullest.second, fullest.first);
            if (project_.info().kind != SourceKind::Drive || !project_.info().posed) continue;
            probe(byScan.begin()->second, byScan.begin()->first - 1);
            probe(byScan.rbegin()->second, byScan.rbegin()->first + 1);
        }
        return probes;
    }

    void findRests() {
        const std::vector<RestProbe> probes = restProbes();
        const std::vector<UnlabelledRest> rests = findUnlabelledRests(project_, nodes_, probes, touching_);
        for (std::size_t number = 0; number < probes.size(); ++number) {
            const RestProbe& probe = probes[number];
            if (const std::uint64_t points = rests[number].points.size(); points > 0)
                patches_.push_back({SurveyedPatch::Kind::Rest,
                                    0,
                                    {probe.label, points, rests[number].bounds, probe.scan, probe.restScan}});
        }
    }

    const Project& project_;
    Project::Snapshot now_;
    const Segment::Header& header_;
    double touching_;
    std::vector<NodeId> nodes_;
    /// Of other segments, near enough to matter to a speck.
    std::vector<NodeId> neighbours_;
    std::bitset<classIdCount> countable_, unlabelled_;
    std::vector<SurveyedPatch> patches_;
};

static_assert(sizeof(SurveyedPatch) == 80, "a patch has no padding, as its bytes are hashed");

std::uint64_t sumOf(std::uint64_t key, std::span<const SurveyedPatch> patches) {
    return mixBits(key, checksumOf(std::as_bytes(patches)));
}

/// The file is a cache: what cannot be read or written is worked out again.
std::optional<std::vector<SurveyedPatch>> readPatches(const Path& path, std::uint64_t key) try {
    const File file(path, File::Mode::Read);
    std::uint64_t sum = 0;
    if (file.size() > std::uint64_t{1} << 30) return std::nullopt;
    file.read(0, std::as_writable_bytes(std::span(&sum, 1)));
    std::vector<SurveyedPatch> patches((file.size() - sizeof sum) / sizeof(SurveyedPatch));
    file.read(sizeof sum, std::as_writable_bytes(std::span(patches)));
    return sum == sumOf(key, patches) ? std::optional(std::move(patches)) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

bool writePatches(const Path& path, std::uint64_t key, std::span<const SurveyedPatch> patches) try {
    std::error_code ignored;
    create_directory(path.parent_path(), ignored);
    const File file(path, File::Mode::Create);
    const std::uint64_t sum = sumOf(key, patches);
    file.write(0, std::as_bytes(std::span(&sum, 1)));
    file.write(sizeof sum, std::as_bytes(patches));
    return true;
} catch (const Error&) {
    return false;
}

}  // namespace

/// A project of one segment gains nothing by it, and one of format 1 must stay as it is.
Path SegmentSurveys::fileOf(std::uint32_t segment) const {
    const bool keeps = project_.forest()->segments.size() > 1 && hasSavedPlace(project_.folder());
    return keeps ? project_.folder() / "checks" / fmt::format("{:05}.bin", segment) : Path();
}

std::shared_ptr<const std::vector<SurveyedPatch>> SegmentSurveys::of(std::uint32_t segment, double touching,
                                                                     const Progress& progress) {
    Surveyor surveyor(project_, segment, touching);
    const std::uint64_t key = surveyor.key();
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = known_.find(segment); known != known_.end() && known->second.first == key)
            return known->second.second;
    }
    const Path file = fileOf(segment);
    if (auto kept = file.empty() ? std::nullopt : readPatches(file, key))
        return std::make_shared<const std::vector<SurveyedPatch>>(std::move(*kept));
    auto patches = std::make_shared<const std::vector<SurveyedPatch>>(surveyor.run(progress));
    // An edit may have come in between.
    const bool holds = !project_.writable() || surveyor.key() == key;
    const bool onDisk = holds && !file.empty() && writePatches(file, key, *patches);
    const std::lock_guard lock(mutex_);
    ++surveyed_;
    if (holds && !onDisk) known_[segment] = {key, patches};
    return patches;
}

std::size_t SegmentSurveys::surveyed() const {
    const std::lock_guard lock(mutex_);
    return surveyed_;
}

}  // namespace stipple

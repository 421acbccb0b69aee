#include "core/review/checks.h"

#include <algorithm>
#include <bitset>
#include <mutex>

#include "core/base/parallel.h"
#include "core/project/project.h"
#include "core/review/box_checks.h"
#include "core/review/clusters.h"
#include "core/select/point_query.h"

namespace stipple {
namespace {

constexpr std::uint64_t largestSpeck = 20;
/// A speck's surroundings hold this many times its points, nine in ten of them of one class.
constexpr std::uint64_t speckOutnumbered = 5;
constexpr std::uint64_t fewestAroundSpeck = 20;
/// In touching distances. A pole or a post cuts a narrower gap in a car than this.
constexpr double pieceGap = 7;
/// An object that fades out with distance has few points left before it goes.
constexpr std::uint64_t fewestBeforeVanishing = 10;
constexpr double fastestMetresPerSecond = 50;
constexpr double usualSecondsPerScan = 0.1;

/// One object, or a class's points with no instance, in one scan.
struct Sighting {
    std::uint64_t points = 0;
    std::uint64_t mainPoints = 0;
    Box main;
    Box all;

    void add(const Cluster& piece) {
        points += piece.points;
        all.extend(piece.bounds);
        if (piece.points <= mainPoints) return;
        mainPoints = piece.points;
        main = piece.bounds;
    }
};

using Track = std::map<std::uint32_t, Sighting>;

class Checker {
public:
    Checker(const Project& project, Progress& progress)
        : project_(project),
          progress_(progress),
          schema_(project.schema()),
          touching_(touchingDistance(project)),
          query_(queryLabels(project, {},
                             [this](Label label) { return !schema_->isUnlabelled(classOf(label)); })),
          forest_(project.forest()) {
        for (const ClassInfo& info : schema_->classes) countable_[info.id] = info.countable;
    }

    std::vector<Finding> run() {
        progress_.begin("Checking", query_.nodes.size());
        parallelFor(forest_->segments.size(), [this](std::size_t segment) { checkSegment(segment); });
        for (auto& [tag, pieces] : cutPieces_) addCutPieces(std::move(pieces));
        for (const auto& [label, track] : tracks_) {
            if (instanceOf(label) == 0) {
                reportNoInstance(label, track);
            } else {
                checkPieces(label, track);
                if (project_.info().kind == SourceKind::Drive) checkContinuity(label, track);
            }
        }
        std::ranges::move(checkBoxesAndAttributes(project_, progress_), std::back_inserter(findings_));
        std::ranges::sort(findings_, {}, [](const Finding& finding) {
            return std::tuple(finding.kind, ~finding.points, finding.label, finding.firstScan,
                              finding.bounds.min.x, finding.bounds.min.y, finding.bounds.min.z,
                              std::string_view(finding.message));
        });
        return std::move(findings_);
    }

private:
    std::string nameOf(Label label) const {
        const std::string name = schema_->describe(classOf(label)).name;
        return instanceOf(label) == 0 ? name : fmt::format("{} {}", name, instanceOf(label));
    }

    void checkSegment(std::uint32_t segment) {
        ClusterGrid classes(touching_);
        ClusterGrid objects(pieceGap * touching_);
        for (const NodeId id : std::ranges::equal_range(query_.nodes, segment, {}, segmentOf)) {
            NodeAccess node(project_, *forest_, id, false);
            auto run = node.labels().runs.begin();
            for (const std::uint32_t slot : query_.slotsIn(node)) {
                while (slot >= run->range.end) ++run;
                const Label label = node.labels().labels[slot];
                const Vec3 position = node.geometry().position(slot);
                classes.add(position, classOf(label), run->scan);
                if (instanceOf(label) != 0 || countable_[classOf(label)])
                    objects.add(position, std::uint64_t{run->scan} << 32 | label, run->scan);
            }
            progress_.advance(1);
        }
        for (const Cluster& cluster : classes.clusters()) {
            if (cluster.points <= largestSpeck) checkSpeck(cluster, classes.surroundings(cluster));
        }
        std::vector<Cluster> pieces = objects.clusters();
        const std::lock_guard lock(mutex_);
        for (Cluster& piece : pieces) {
            piece.entries = {};
            if (isCut(piece.firstScan)) {
                cutPieces_[piece.tag].push_back(std::move(piece));
            } else {
                sightingOf(piece).add(piece);
            }
        }
    }

    bool isCut(std::uint32_t scan) const {
        const auto firstScan = [](const auto& segment) { return segment->header.firstScan; };
        return std::ranges::equal_range(forest_->segments, scan, {}, firstScan).size() > 1;
    }

    Sighting& sightingOf(const Cluster& piece) {
        return tracks_[static_cast<Label>(piece.tag)][piece.firstScan];
    }

    /// The chunks of a large scan cut through objects, so pieces that touch the largest are part of it. They
    /// are sorted first, as threads find them in any order.
    void addCutPieces(std::vector<Cluster> pieces) {
        std::ranges::sort(pieces, std::greater(), [](const Cluster& piece) {
            return std::tuple(piece.points, piece.bounds.min.x, piece.bounds.min.y, piece.bounds.min.z,
                              piece.bounds.max.x, piece.bounds.max.y, piece.bounds.max.z);
        });
        Cluster main = pieces.front();
        pieces.erase(pieces.begin());
        const auto join = [&](const Cluster& piece) {
            if (main.bounds.distanceTo(piece.bounds) >= touching_) return false;
            main.bounds.extend(piece.bounds);
            main.points += piece.points;
            return true;
        };
        while (std::erase_if(pieces, join) > 0) continue;
        sightingOf(main).add(main);
        for (const Cluster& piece : pieces) sightingOf(piece).add(piece);
    }

    void checkSpeck(const Cluster& speck, const std::map<std::uint64_t, std::uint64_t>& around) {
        std::uint64_t total = 0;
        for (const auto& [tag, points] : around) total += points;
        for (const auto& [tag, points] : around) {
            if (points < std::max(fewestAroundSpeck, speckOutnumbered * speck.points) ||
                10 * points < 9 * total)
                continue;
            const auto label = static_cast<Label>(speck.tag);
            const std::lock_guard lock(mutex_);
            findings_.push_back(
                {Finding::Kind::Speck, label, speck.points, speck.bounds, speck.firstScan, speck.lastScan,
                 fmt::format("a speck of {} inside {}", nameOf(label), nameOf(static_cast<Label>(tag)))});
        }
    }

    void reportNoInstance(Label label, const Track& track) {
        std::uint64_t points = 0;
        for (const auto& [scan, sighting] : track) points += sighting.points;
        const auto& [scan, fullest] =
            *std::ranges::max_element(track, {}, [](const auto& entry) { return entry.second.mainPoints; });
        findings_.push_back({Finding::Kind::NoInstance, label, points, fullest.main, scan, scan,
                             nameOf(label) + " has points with no instance"});
    }

    void checkPieces(Label label, const Track& track) {
        const auto apart = [](const auto& entry) { return entry.second.points - entry.second.mainPoints; };
        const auto& worst = *std::ranges::max_element(track, {}, apart);
        if (apart(worst) == 0) return;
        findings_.push_back({Finding::Kind::Pieces, label, apart(worst), worst.second.all, worst.first,
                             worst.first,
                             fmt::format("{} is in separate pieces in scan {}", nameOf(label), worst.first)});
    }

    void checkContinuity(Label label, const Track& track) {
        for (auto before = track.begin(), after = std::next(before); after != track.end();
             ++before, ++after) {
            const std::uint64_t points = std::min(before->second.points, after->second.points);
            Box both = before->second.main;
            both.extend(after->second.main);
            const auto report = [&](Finding::Kind kind, const std::string& what) {
                findings_.push_back(
                    {kind, label, points, both, before->first, after->first, nameOf(label) + " " + what});
            };
            if (after->first > before->first + 1 && points >= fewestBeforeVanishing) {
                report(Finding::Kind::Vanishes,
                       fmt::format("vanishes between scans {} and {}", before->first, after->first));
            }
            const double distance =
                before->second.all.distanceTo(after->second.all) * project_.frame().metresPerUnit;
            if (distance > fastestMetresPerSecond * secondsBetween(before->first, after->first)) {
                report(Finding::Kind::Jumps, fmt::format("jumps {:.0f} m between scans {} and {}", distance,
                                                         before->first, after->first));
            }
        }
    }

    double secondsBetween(std::uint32_t first, std::uint32_t second) const {
        const auto& from = project_.info().scans[first].time;
        const auto& to = project_.info().scans[second].time;
        return from && to && *to > *from ? *to - *from : usualSecondsPerScan * (second - first);
    }

    const Project& project_;
    Progress& progress_;
    std::shared_ptr<const Schema> schema_;
    double touching_;
    PointQuery query_;
    std::shared_ptr<const Forest> forest_;
    std::bitset<classIdCount> countable_;

    std::mutex mutex_;
    std::map<Label, Track> tracks_;
    /// By scan and label.
    std::map<std::uint64_t, std::vector<Cluster>> cutPieces_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> runChecks(const Project& project, Progress& progress) {
    return Checker(project, progress).run();
}

const char* nameOf(Finding::Kind kind) {
    constexpr std::array names{"no-instance", "pieces",        "vanishes",  "jumps",       "speck",
                               "outside-box", "boxes-overlap", "box-jumps", "no-attribute"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace stipple

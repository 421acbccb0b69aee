#include "core/review/checks.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/base/parallel.h"
#include "core/project/project.h"
#include "core/review/box_checks.h"
#include "core/review/doubtful_joins.h"
#include "core/review/objects.h"
#include "core/review/segment_survey.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {
namespace {

constexpr const char* ignoredPrefix = "ignored.";
/// A survey holds some 100 MB.
constexpr std::size_t mostSurveysAtOnce = 6;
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
    Checker(const Project& project, Progress& progress, const CheckScope& scope)
        : project_(project),
          progress_(progress),
          scope_(scope),
          schema_(project.schema()),
          touching_(touchingDistance(project)),
          forest_(project.forest()) {}

    std::vector<Finding> run() {
        surveyAll();
        for (auto& [label, finding] : rests_) findings_.push_back(std::move(finding));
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
        checkJoins();
        dropUnwanted();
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

    bool inScope(const Box& bounds, std::uint32_t firstScan, std::uint32_t lastScan) const {
        return scope_.scans.countWithin(firstScan, lastScan) > 0 &&
               (!scope_.within || scope_.within->contains(bounds.centre()));
    }

    void surveyAll() {
        std::vector<std::uint32_t> segments;
        for (std::uint32_t number = 0; number < forest_->segments.size(); ++number) {
            const Segment::Header& header = forest_->segments[number]->header;
            if (scope_.scans.countWithin(header.firstScan, header.lastScan) > 0 &&
                (!scope_.within || !scope_.within->intersection(header.bounds).empty()))
                segments.push_back(number);
        }
        auto& surveys = project_.derived<SegmentSurveys>();
        std::atomic<std::size_t> next = 0;
        progress_.begin("Checking", segments.size());
        parallelFor(std::min(threadCount(), mostSurveysAtOnce), [&](std::size_t) {
            for (std::size_t place = next++; place < segments.size(); place = next++) {
                const auto patches = surveys.of(segments[place], touching_, progress_);
                const std::lock_guard lock(mutex_);
                for (const SurveyedPatch& patch : *patches) take(patch);
                progress_.advance(1);
            }
        });
    }

    void take(const SurveyedPatch& patch) {
        const Cluster& found = patch.cluster;
        const auto label = static_cast<Label>(found.tag);
        if (patch.kind == SurveyedPatch::Kind::Speck) {
            findings_.push_back(
                {Finding::Kind::Speck, label, found.points, found.bounds, found.firstScan, found.lastScan,
                 fmt::format("a speck of {} inside {}", nameOf(label), nameOf(patch.around)), patch.around});
        } else if (patch.kind == SurveyedPatch::Kind::Rest) {
            takeRest(label, found);
        } else if (!scope_.scans.contains(found.firstScan) ||
                   (instanceOf(label) == 0 && !inScope(found.bounds, found.firstScan, found.firstScan))) {
            return;
        } else if (project_.info().kind == SourceKind::Tiles) {
            cutPieces_[label].push_back(found);
        } else if (isCut(found.firstScan)) {
            cutPieces_[std::uint64_t{found.firstScan} << 32 | label].push_back(found);
        } else {
            sightingOf(found).add(found);
        }
    }

    /// One for each object: its largest.
    void takeRest(Label label, const Cluster& rest) {
        if (!inScope(rest.bounds, rest.lastScan, rest.lastScan)) return;
        const auto [first, last] = std::minmax(rest.firstScan, rest.lastScan);
        Finding& largest = rests_[label];
        if (std::tuple(rest.points, first, last, rest.bounds.min.x) <=
            std::tuple(largest.points, largest.firstScan, largest.lastScan, largest.bounds.min.x))
            return;
        largest = {Finding::Kind::PartlyLabelled,
                   label,
                   rest.points,
                   rest.bounds,
                   first,
                   last,
                   fmt::format(fmt::runtime(first == last ? "{} is only partly labelled in scan {}"
                                                          : "{} seems to go on, unlabelled, in scan {}"),
                               nameOf(label), rest.lastScan)};
    }

    void checkJoins() {
        const auto counts = project_.counts();
        std::set<DoubtfulJoin> joins = doubtfulJoinsOf(project_, JoinedBy::Merge);
        joins.merge(doubtfulJoinsOf(project_, JoinedBy::Collecting));
        for (const auto& [first, second, scan] : joins) {
            const std::int64_t points =
                std::min(counts->total().pointsOf(first), counts->total().pointsOf(second));
            if (first == second || points == 0) continue;
            Finding finding{Finding::Kind::DoubtfulJoin,
                            first,
                            static_cast<std::uint64_t>(points),
                            {},
                            scan,
                            scan,
                            fmt::format("{} and {} may be one object", nameOf(first), nameOf(second)),
                            second};
            for (const Label label : {first, second}) {
                const auto track = tracks_.find(label);
                if (track == tracks_.end()) continue;
                const auto distance = [at = scan](const auto& entry) {
                    return std::max(entry.first, at) - std::min(entry.first, at);
                };
                const auto& [nearest, sighting] = *std::ranges::min_element(track->second, {}, distance);
                finding.bounds.extend(sighting.main);
                finding.firstScan = std::min(finding.firstScan, nearest);
                finding.lastScan = std::max(finding.lastScan, nearest);
            }
            if (!finding.bounds.empty()) findings_.push_back(std::move(finding));
        }
    }

    void dropUnwanted() {
        const std::string prefix = property::settingPrefix;
        const Properties ignored =
            scope_.withIgnored ? Properties() : project_.store().reader().properties(prefix + ignoredPrefix);
        std::erase_if(findings_, [&](const Finding& finding) {
            return !inScope(finding.bounds, finding.firstScan, finding.lastScan) ||
                   (!ignored.empty() && ignored.contains(prefix + ignoringSettingOf(project_, finding)));
        });
    }

    bool isCut(std::uint32_t scan) const {
        const auto firstScan = [](const auto& segment) { return segment->header.firstScan; };
        return std::ranges::equal_range(forest_->segments, scan, {}, firstScan).size() > 1;
    }

    Sighting& sightingOf(const Cluster& piece) {
        return tracks_[static_cast<Label>(piece.tag)][piece.firstScan];
    }

    /// Tiles and the chunks of a large scan cut through objects, so pieces that touch the largest are part of
    /// it. They are sorted first, as threads find them in any order.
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
        for (const Cluster& piece : pieces) sightingOf(main).add(piece);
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
    const CheckScope& scope_;
    std::shared_ptr<const Schema> schema_;
    double touching_;
    std::shared_ptr<const Forest> forest_;

    std::mutex mutex_;
    std::map<Label, Track> tracks_;
    /// By scan and label, or for tiles by label.
    std::map<std::uint64_t, std::vector<Cluster>> cutPieces_;
    std::map<Label, Finding> rests_;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> runChecks(const Project& project, Progress& progress, const CheckScope& scope) {
    return Checker(project, progress, scope).run();
}

std::string ignoringSettingOf(const Project& project, const Finding& finding) {
    using Kind = Finding::Kind;
    const auto idOf = [&](Label label) { return project.objects()->describe(label).id; };
    std::string name = fmt::format("{}{}.{}", ignoredPrefix, nameOf(finding.kind), idOf(finding.label));
    if (finding.kind == Kind::DoubtfulJoin) name += fmt::format(".{}", idOf(finding.other));
    if (finding.kind == Kind::NoAttribute) name += finding.message.substr(finding.message.find(" lacks "));
    if (finding.kind == Kind::Vanishes || finding.kind == Kind::Jumps || finding.kind == Kind::BoxJumps ||
        finding.kind == Kind::BoxesOverlap || finding.kind == Kind::Speck)
        name += '.' + project.info().scans.at(finding.firstScan).name;
    // A speck's corners lie on the grid of its cells.
    const Vec3 place = finding.bounds.min + Vec3{1e-4, 1e-4, 1e-4};
    if (finding.kind == Kind::Speck) name += fmt::format(".{:.3f},{:.3f},{:.3f}", place.x, place.y, place.z);
    return name;
}

const char* nameOf(Finding::Kind kind) {
    constexpr std::array names{"no-instance",  "pieces",          "vanishes",      "jumps",
                               "speck",        "outside-box",     "boxes-overlap", "box-jumps",
                               "no-attribute", "partly-labelled", "doubtful-join"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace stipple

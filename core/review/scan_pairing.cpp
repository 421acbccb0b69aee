#include "core/review/scan_pairing.h"

#include <algorithm>
#include <map>

#include "core/base/parallel.h"
#include "core/project/scan_matcher.h"
#include "core/review/point_pairing.h"

namespace stipple {
namespace {

/// Pairing by position holds one scan of both sides, and then the orders of all.
constexpr std::uint32_t mostRecordsToReorder = 30'000'000;
constexpr std::uint64_t mostReorderedRecords = 200'000'000;

class Pairer {
public:
    Pairer(LabelOrigin& ours, LabelOrigin& theirs, Progress& progress)
        : pairs(ours.scans.size()), ours_(ours), theirs_(theirs), progress_(progress) {}

    void pairAll() {
        const std::vector<Candidate> named = pairByName();
        std::vector<Candidate> unproven;
        for (const Candidate& candidate : named) {
            if (!sameCount(candidate)) continue;
            if (needsNoReading(candidate)) {
                pairs[candidate.our] = PairedScan{candidate.their};
            } else {
                unproven.push_back(candidate);
            }
        }
        if (!unproven.empty()) pairInOrder(unproven);

        std::vector<bool> paired(theirs_.scans.size());
        for (const auto& pair : pairs) {
            if (pair) paired[pair->scan] = true;
        }
        std::map<std::uint32_t, std::uint32_t> namesakes;
        for (const Candidate& candidate : named) namesakes[candidate.their] = candidate.our;
        progress_.begin("Pairing scans by their points", theirs_.scans.size());
        for (std::uint32_t their = 0; their < theirs_.scans.size(); ++their) {
            progress_.advance(1);
            if (paired[their] || !theirs_.has(their)) continue;
            const auto namesake = namesakes.find(their);
            if (pairByPoints(their, namesake == namesakes.end() ? 0 : namesake->second)) continue;
            if (namesake != namesakes.end()) failOtherPoints({namesake->second, their});
            strangers.push_back(their);
        }
    }

    std::vector<std::optional<PairedScan>> pairs;
    /// Their scans that are none of ours.
    std::vector<std::uint32_t> strangers;
    std::uint64_t reorderedRecords = 0, doubtful = 0;

private:
    struct Candidate {
        std::uint32_t our = 0, their = 0;
    };

    bool bothHavePoints() const { return ours_.hasPoints() && theirs_.hasPoints(); }
    bool sameCount(Candidate pair) const {
        return ours_.scans[pair.our].records == theirs_.scans[pair.their].records;
    }

    /// A lone scan is the other's lone scan under any name, unless the name is all there is to go by.
    std::vector<Candidate> pairByName() const {
        const bool lone = ours_.scans.size() == 1 && theirs_.scans.size() == 1 &&
                          (bothHavePoints() || !ours_.inFolder || !theirs_.inFolder);
        ScanMatcher matcher(ours_.scans, !lone);
        std::vector<Candidate> named;
        std::map<std::uint32_t, std::uint32_t> claimed;
        for (std::uint32_t their = 0; their < theirs_.scans.size(); ++their) {
            const auto our = theirs_.has(their) ? matcher.namedLike(theirs_.scans[their].name) : std::nullopt;
            if (!our) continue;
            if (const auto [other, first] = claimed.emplace(*our, their); !first) {
                failIn(theirs_.path, "both {} and {} are named after the scan {}; remove one",
                       theirs_.scans[other->second].name, theirs_.scans[their].name, ours_.scans[*our].name);
            }
            named.push_back({*our, their});
        }
        return named;
    }

    bool needsNoReading(Candidate pair) const {
        if (!bothHavePoints()) return true;
        const Seal our = ours_.sealOf(pair.our), their = theirs_.sealOf(pair.their);
        return ours_.scans[pair.our].fingerprint == theirs_.scans[pair.their].fingerprint &&
               ((our.stamp != 0 && our.stamp == their.stamp) ||
                (our.digest != 0 && our.digest == their.digest));
    }

    LabelledScan ourPoints(std::uint32_t scan) { return {ours_.points(progress_), scan}; }
    LabelledScan theirPoints(std::uint32_t scan) { return {theirs_.points(progress_), scan}; }

    /// In the scans' own frames or, for an export in world coordinates, in the world.
    bool sameInAnyFrame(Candidate pair) {
        LabelledScan our = ourPoints(pair.our), their = theirPoints(pair.their);
        if (sameInOrder(our, their, progress_)) return true;
        our.pose = ours_.scans[pair.our].pose;
        their.pose = theirs_.scans[pair.their].pose;
        return our.pose != their.pose && sameInOrder(our, their, progress_);
    }

    void pairInOrder(std::span<const Candidate> candidates) {
        // Opened here, before the threads share them.
        ours_.points(progress_);
        theirs_.points(progress_);
        progress_.begin("Checking that the points are the same", candidates.size());
        parallelFor(candidates.size(), [&](std::size_t place) {
            if (sameInAnyFrame(candidates[place]))
                pairs[candidates[place].our] = PairedScan{candidates[place].their};
            progress_.advance(1);
        });
    }

    /// Tries our free scans from `first` on, and then those before.
    bool pairByPoints(std::uint32_t their, std::uint32_t first) {
        if (!bothHavePoints()) return false;
        std::optional<ScanExtent> theirExtent;
        for (std::uint32_t step = 0; step < pairs.size(); ++step) {
            const auto our = static_cast<std::uint32_t>((first + step) % pairs.size());
            if (pairs[our] || !sameCount({our, their})) continue;
            if (!theirExtent) theirExtent.emplace(theirPoints(their));
            if (!ourExtents_.try_emplace(our, ourPoints(our)).first->second.matches(*theirExtent)) continue;
            pairs[our] = sameInOrder(ourPoints(our), theirPoints(their), progress_) ? PairedScan{their}
                                                                                    : reordered({our, their});
            if (pairs[our]) return true;
        }
        return false;
    }

    std::optional<PairedScan> reordered(Candidate pair) {
        const Scan& scan = theirs_.scans[pair.their];
        if (scan.records > mostRecordsToReorder || reorderedRecords + scan.records > mostReorderedRecords) {
            failIn(theirs_.path,
                   "{} does not have the same points in the same order, and they are too many to pair by "
                   "position: at "
                   "most {} in a scan and {} in all",
                   scan.name, mostRecordsToReorder, mostReorderedRecords);
        }
        std::vector<Label> labels(scan.records);
        theirs_.read({pair.their, 0}, labels);
        auto order = pairByPosition(ourPoints(pair.our), theirPoints(pair.their), labels, progress_);
        if (!order) return std::nullopt;
        reorderedRecords += scan.records;
        doubtful += order->doubtful;
        return PairedScan{pair.their, std::move(order->theirIndex)};
    }

    [[noreturn]] void failOtherPoints(Candidate pair) const {
        const Scan &our = ours_.scans[pair.our], &their = theirs_.scans[pair.their];
        if (!sameCount(pair)) {
            failIn(theirs_.path, "not the same points: {} has {} records, and {} of {} has {}", their.name,
                   their.records, our.name, ours_.path.string(), our.records);
        }
        failIn(theirs_.path, "not the same points: those of {} lie elsewhere than those of {} of {}",
               their.name, our.name, ours_.path.string());
    }

    LabelOrigin& ours_;
    LabelOrigin& theirs_;
    Progress& progress_;
    std::map<std::uint32_t, ScanExtent> ourExtents_;
};

}  // namespace

std::vector<std::optional<PairedScan>> pairScans(LabelOrigin& ours, LabelOrigin& theirs, Progress& progress,
                                                 std::vector<std::string>& warnings) {
    Pairer pairer(ours, theirs, progress);
    pairer.pairAll();
    const std::string name = theirs.path.string();
    const auto absent =
        static_cast<std::size_t>(std::ranges::count_if(pairer.pairs, [](const auto& pair) { return !pair; }));
    if (absent == ours.scans.size()) {
        failIn(theirs.path,
               "not the same points: none of its scans, such as {}, has the name {}of one in {}, such as {}",
               theirs.scans[0].name, ours.hasPoints() && theirs.hasPoints() ? "or the points " : "",
               ours.path.string(), ours.scans[0].name);
    }
    if (absent > 0)
        warnings.push_back(
            fmt::format("{} lacks {} of the {} scans, which are left out.", name, absent, ours.scans.size()));
    if (!pairer.strangers.empty()) {
        warnings.push_back(fmt::format("{}: {} of its scans, such as {}, are not in {}, and are left out.",
                                       name, pairer.strangers.size(), theirs.scans[pairer.strangers[0]].name,
                                       ours.path.string()));
    }
    if (pairer.reorderedRecords > 0)
        warnings.push_back(
            fmt::format("{} has its points in another order, so they are paired by position.", name));
    if (pairer.doubtful > 0) {
        warnings.push_back(fmt::format(
            "{}: {} points cannot be told from a neighbour with another label, and may have that one's.",
            name, pairer.doubtful));
    }
    return std::move(pairer.pairs);
}

}  // namespace stipple

#include "core/assist/object.h"

#include "core/assist/body.h"
#include "core/assist/crown.h"
#include "core/assist/small_body.h"
#include "core/base/error.h"
#include "core/columns/stage.h"
#include "core/columns/terrain.h"
#include "core/project/project.h"

namespace stipple {
namespace {

/// Lengths are in metres.
struct ObjectTuning {
    /// A wall or a hedge is cut off this far from the click.
    double longestReach = 20;
    /// What is smaller than this in one scan grows by no more in the others, however their poses smear it.
    double carLength = 5;
    /// A further click this near an object corrects it. One further off starts another part.
    double correctionReach = 2;
    /// A longer stack would smear what the object passes into the object.
    std::size_t scansPerStack = 20;
    /// From one candidate to the next.
    double loosenessStep = 1.35;
    /// Where the beams of one scan lie further apart than things that touch, a click finds a scrap of this
    /// many points or fewer, in mid-air.
    std::size_t scrapPoints = 40;
    double reachOnASupport = 0.6;
    double lowestCrown = 2;
};
constexpr ObjectTuning tuning;

/// Looks in ever larger boxes until the body ends inside one.
Samples growBody(const std::function<Samples(const Box&)>& samplesIn, const Seeds& seeds, Box known) {
    const bool small = !known.empty() && known.longestSide() < tuning.carLength;
    for (const Sample& seed : seeds.inside) known.extend(seed.position);
    const Box limit = grown(known, small ? tuning.carLength : tuning.longestReach);
    Box box = grown(known, 2);
    while (true) {
        const Samples samples = samplesIn(box);
        Samples body = chosen(samples, bodyAt(samples, seeds));
        const Box bounds = boundsOf(positionsOf(body));
        if (body.empty() || box.contains(grown(bounds, 1).intersection(limit))) return body;
        box.extend(grown(bounds, std::max(2.0, bounds.longestSide() / 2)).intersection(limit));
    }
}

class Finder {
public:
    Finder(const Project& project, const Play& play, double looseness, const ThingKind& kind,
           const Progress& progress)
        : project_(project), play_(play), looseness_(looseness), kind_(kind), progress_(progress) {}

    Samples samplesAt(const std::vector<Hit>& clicks) const {
        Samples samples;
        samples.reserve(clicks.size());
        for (const Hit& click : clicks) samples.push_back(sampleAt(project_, play_, click, progress_));
        return samples;
    }

    /// Finds the object at the first of `inside`, and removes from `inside` the clicks that it has used.
    FoundObject findNext(Samples& inside, const Samples& outside) const {
        const Sample first = inside.front();
        const Samples seen = inOwnScan(first);
        FoundObject found{.track = follow(project_, play_, seen, progress_)};
        const auto inOwnFrame = [&](Sample sample) -> std::optional<Sample> {
            if (found.track.empty()) return sample;
            if (!found.track.contains(sample.scan)) return std::nullopt;
            sample.position = found.track.at(sample.scan).toOwn(sample.position);
            return sample;
        };

        Box known = boundsOf({{inOwnFrame(first)->position}});
        for (const Sample& sample : seen) known.extend(inOwnFrame(sample)->position);
        Seeds seeds{.looseness = looseness_, .kind = kind_};
        std::erase_if(inside, [&](const Sample& click) {
            const std::optional<Sample> own = inOwnFrame(click);
            if (!own || !grown(known, tuning.correctionReach).contains(own->position)) return false;
            seeds.inside.push_back(*own);
            return true;
        });
        for (const Sample& click : outside) {
            if (const auto own = inOwnFrame(click)) seeds.outside.push_back(*own);
        }
        if (seen.empty() || onOpenGround(first, seen)) return {};
        found.points = found.track.empty() ? standingAt(seeds, known) : along(found.track, seeds, known);
        return found;
    }

private:
    Samples inOwnScan(const Sample& click) const {
        const Play ownScan = withScans(play_, click.scan, click.scan);
        const auto samplesIn = [&](const Box& box) { return gather(project_, ownScan, box, progress_); };
        const auto isScrap = [](const Samples& body) {
            return !body.empty() && body.size() <= tuning.scrapPoints &&
                   std::ranges::all_of(
                       body, [](const Sample& sample) { return sample.height.metres() > 2 * clearance; });
        };
        Seeds seeds{{click}, {}, looseness_, kind_};
        Samples body = growBody(samplesIn, seeds, {});
        for (int step = 0; step < 3 && isScrap(body); ++step) {
            seeds.looseness *= tuning.loosenessStep;
            body = growBody(samplesIn, seeds, {});
        }
        return body;
    }

    static bool onOpenGround(const Sample& click, const Samples& body) {
        return click.height.ground && std::ranges::none_of(body, [&](const Sample& sample) {
                   return (sample.position - click.position).norm() < 2 * clearance;
               });
    }

    Selection standingAt(const Seeds& seeds, const Box& known) const {
        return selectionOf(
            growBody([&](const Box& box) { return gather(project_, play_, box, progress_); }, seeds, known));
    }

    Selection along(const Track& track, const Seeds& seeds, const Box& known) const {
        std::vector<Track> stretches((track.size() + tuning.scansPerStack - 1) / tuning.scansPerStack);
        std::size_t place = 0;
        for (const auto& stance : track) stretches[place++ * stretches.size() / track.size()].insert(stance);
        Selection points;
        for (const Track& stretch : stretches) {
            const auto stackIn = [&](const Box& box) {
                return gatherAlong(project_, play_, stretch, box, progress_);
            };
            points.combine(Selection::Combine::Add, selectionOf(growBody(stackIn, seeds, known)));
        }
        return points;
    }

    const Project& project_;
    const Play& play_;
    double looseness_;
    ThingKind kind_;
    const Progress& progress_;
};

Selection selectionOf(const std::vector<Hit>& clicks) {
    Selection points;
    for (const Hit& click : clicks) points.add(click.node, std::array{click.slot});
    return points;
}

}  // namespace

FoundObject findObject(const Project& project, const Play& play, const Clicks& clicks,
                       const Progress& progress) {
    const auto stage = stageOf(project);
    const double chosenSize = std::pow(tuning.loosenessStep, clicks.size);
    const ThingKind kind =
        clicks.classId ? ThingKind::named(project.schema()->describe(*clicks.classId).name) : ThingKind();
    const Finder finder(project, play, chosenSize * stage->coarseness(), kind, progress);
    Samples inside = finder.samplesAt(clicks.inside);
    const Samples outside = finder.samplesAt(clicks.outside);
    const Seeds seeds{inside, outside, chosenSize};
    const auto within = [&](double reach) {
        return gather(project, play, grown(boundsOf(positionsOf(inside)), reach), progress);
    };
    const auto isTree = [&] {
        const bool fromTheAir = !isDrive(project) && stage->coarseness() > 1;
        if (!fromTheAir || inside.front().height.metres() < tuning.lowestCrown) return false;
        return kind.form == ThingKind::Form::Tree ||
               (kind.form == ThingKind::Form::Unknown &&
                isFoliage(within(crownReach), inside.front(), stage->spacing()));
    };
    FoundObject found;
    if (stage->hasSupport()) {
        const Samples near = within(tuning.reachOnASupport);
        found.points = selectionOf(chosen(near, smallBodyAt(near, seeds, *stage)));
        inside.clear();
    } else if (isTree()) {
        constexpr double tallest = 120;
        Box column = grown({inside.front().position, inside.front().position}, crownReach);
        column.min.z -= tallest;
        column.max.z += tallest;
        const Samples near = gather(project, play, column, progress);
        found.points = selectionOf(chosen(near, crownAt(near, seeds, stage->spacing())));
        inside.clear();
    } else {
        found = finder.findNext(inside, outside);
    }
    while (!inside.empty())
        found.points.combine(Selection::Combine::Add, finder.findNext(inside, outside).points);
    if (found.points.nodes().empty()) fail("the click is on the ground, not on an object");
    found.points.combine(Selection::Combine::Add, selectionOf(clicks.inside));
    found.points.combine(Selection::Combine::Subtract, selectionOf(clicks.outside));
    return found;
}

}  // namespace stipple

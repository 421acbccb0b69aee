#include "core/assist/body.h"

#include <set>

namespace stipple {
namespace {

/// Lengths are in metres.
struct BodyTuning {
    /// Surfaces that come this near each other touch.
    double touching = 0.2;
    /// For a person, who is dense and has no glass, and for a vehicle that is caught in a tangle.
    double touchingTightly = 0.12;
    /// Glass, dark paint and shadows leave gaps this wide within one vehicle.
    double widestGap = 1.0;
    double gapPerLength = 0.3;
    /// Below this looseness, as in a room, nothing is joined across a gap unless it lies within the outline.
    double leastBridging = 0.6;
    /// How far a click reaches where there is no piece for it to take or leave as a whole.
    double clickReach = 0.8;
    /// The same where too much does more harm: adding by the road, or taking from a vehicle.
    double waryReach = 0.4;
    /// The share of a vehicle's points that one exclusion may take.
    double mostCutOff = 0.25;

    double shortestPerson = 1.45;
    /// From the axis of a person.
    double shoulderReach = 0.4;
    double headSize = 0.22;

    double tyreHeight = 0.04;
    double sillHeight = 0.12;
    double overhang = 0.08;
};
constexpr BodyTuning tuning;

using namespace envelope;
using Form = ThingKind::Form;

/// A person, a pole or a trunk: whole as it stands.
bool slender(const Extent& extent) {
    return extent.footprint.length() < person.length && extent.top - extent.bottom > 1;
}

/// Too large for any vehicle of its height: cars in a row, or a car against a hedge.
bool isTangle(const Extent& extent) {
    constexpr Envelope van{7, lorry.width, car.height};
    return !(extent.top > van.height ? lorry : van).holds(extent);
}

/// Whether a piece that lies across a gap is more of the same thing.
bool belongs(const Extent& body, const Extent& piece, double gap, const ThingKind& kind, double looseness) {
    const Extent both = body.joined(piece);
    if (kind.most.holds(body) && !kind.most.holds(both)) return false;
    const bool inOutline = both.footprint.length() < body.footprint.length() + 0.15 &&
                           both.footprint.width() < body.footprint.width() + 0.15;
    if (inOutline && piece.bottom < body.top + 0.4 && piece.top < body.top + 0.8) return true;
    if (looseness < tuning.leastBridging) return false;
    const bool onlyAPart = kind.form == Form::Vehicle && body.footprint.length() < kind.shortest;
    if (onlyAPart && car.holds(both) && piece.top < std::max(body.top + 0.2, 1.7) &&
        !(slender(piece) && piece.top > body.top))
        return true;
    if (slender(body) || slender(piece) ||
        gap > looseness * tuning.gapPerLength * std::max(both.footprint.length(), 1.5))
        return false;
    return body.top > car.height ? lorry.holds(both) && both.top < body.top + 0.5 : car.holds(both);
}

/// A correction near the ground moves the cut there, and takes or leaves no piece.
std::vector<Vec3> standingAmong(std::span<const Sample> seeds) {
    std::vector<Vec3> positions;
    for (const Sample& seed : seeds) {
        if (standsClear(seed)) positions.push_back(seed.position);
    }
    return positions;
}

/// Puts a thing together from the pieces of the samples that stand clear of the ground.
class Assembly {
public:
    Assembly(std::span<const Sample> standing, double touchingAt, const Seeds& seeds)
        : pieces_(standing, touchingAt * seeds.looseness),
          looseness_(seeds.looseness),
          kind_(seeds.kind),
          taken_(pieces_.voxelCount()),
          inside_{pieces_.voxelNear(seeds.inside[0].position)} {
        for (const Vec3& seed : standingAmong(std::span(seeds.inside).subspan(1))) addSeed(seed, inside_);
        for (const Vec3& seed : standingAmong(seeds.outside)) addSeed(seed, outside_);
    }

    bool holds(std::size_t sample) const { return taken_[pieces_.voxelOf(sample)]; }

    const Extent& firstExtent() { return pieces_[pieces_.pieceAt(inside_.front())].extent; }

    bool startsOnAPerson() {
        const Piece& piece = pieces_[pieces_.pieceAt(inside_.front())];
        // The far side of a car comes apart into upright strips too, but those are flat or sparse.
        constexpr std::size_t fewestVoxels = 60;
        return person.holds(piece.extent) && piece.extent.bottom < 0.6 &&
               piece.extent.top > tuning.shortestPerson && piece.extent.footprint.width() > 0.25 &&
               piece.voxels.size() >= fewestVoxels;
    }

    void assemble() {
        carved_ = carve();
        if (!carved_) {
            take(pieces_.pieceAt(inside_.front()));
            bridgeGaps();
        }
        for (const int seed : inside_) {
            if (!taken_[seed]) add(seed);
        }
        for (const int number : members_) exclude(number);
    }

private:
    /// A seed from another stretch of a track may have nothing near it here.
    void addSeed(const Vec3& seed, std::vector<int>& voxels) {
        const int voxel = pieces_.voxelNear(seed);
        if (pieces_.distance(voxel, seed) < tuning.touching * std::max(1.0, looseness_))
            voxels.push_back(voxel);
    }

    /// Takes only a part of the first piece, if the class says that it is caught in something larger.
    bool carve() {
        const bool compact = kind_.form == Form::Compact;
        const bool caught = compact ? !kind_.most.holds(firstExtent())
                                    : kind_.form == Form::Vehicle && isTangle(firstExtent());
        if (!caught) return false;
        const int number = pieces_.pieceAt(inside_.front());
        const auto fits = [&](const Extent& extent) { return kind_.most.holds(extent) && !isTangle(extent); };
        const std::vector<int> part =
            pieces_.carveOut(inside_.front(), fits, kind_.shortest / 2 * std::min(1.0, looseness_));
        // A vehicle that is nearly all of its piece would lose more than it sheds: its far side is sparse
        // too.
        const bool nearlyAll =
            !compact && 4 * pieces_.pointsIn(part) > 3 * pieces_.pointsIn(pieces_[number].voxels);
        if (part.empty() || nearlyAll) return false;
        for (const int voxel : part) taken_[voxel] = true;
        members_.insert(number);
        return true;
    }

    void take(int number) {
        members_.insert(number);
        for (const int voxel : pieces_[number].voxels) taken_[voxel] = true;
        extent_ = extent_.joined(pieces_[number].extent);
        const double reach = tuning.widestGap * looseness_ * looseness_;
        if (lorry.holds(extent_)) pieces_.measureGaps(number, reach, taken_, gaps_);
    }

    /// Nearest first, in rounds. The outline of anything larger than a lorry encloses other things.
    void bridgeGaps() {
        for (std::size_t before = 0; before < members_.size() && lorry.holds(extent_);) {
            before = members_.size();
            std::vector<std::pair<int, double>> candidates(gaps_.begin(), gaps_.end());
            std::ranges::sort(candidates, {},
                              [](const auto& each) { return std::pair(each.second, each.first); });
            for (const auto& [number, gap] : candidates) {
                if (!members_.contains(number) &&
                    belongs(extent_, pieces_[number].extent, gap, kind_, looseness_))
                    take(number);
            }
        }
    }

    void add(int seed) {
        const int number = pieces_.pieceAt(seed);
        if (lorry.holds(pieces_[number].extent)) {
            take(number);
            bridgeGaps();
            return;
        }
        // What was missed is caught in something larger, such as a hedge.
        for (const int voxel : pieces_[number].voxels)
            taken_[voxel] = taken_[voxel] || pieces_.distance(voxel, seed) < tuning.clickReach;
    }

    void exclude(int number) {
        const auto among = [&](std::vector<int> seeds) {
            std::erase_if(seeds, [&](int seed) { return pieces_.pieceAt(seed) != number; });
            return seeds;
        };
        const std::vector<int> unwanted = among(outside_);
        if (unwanted.empty()) return;
        std::vector<int> wanted = among(inside_);
        const std::vector<int>& voxels = pieces_[number].voxels;
        // The first click may be on a seat, and the largest piece is the car even so.
        if (wanted.empty() && 2 * std::ssize(voxels) > std::ranges::count(taken_, true))
            wanted = {std::ranges::min(voxels, {},
                                       [&](int voxel) { return pieces_.distance(voxel, inside_.front()); })};
        std::vector<int> cut = pieces_.cutOff(wanted, unwanted);
        std::erase_if(cut, [&](int voxel) { return !taken_[voxel]; });
        if (halvesAVehicle(cut)) {
            std::erase_if(cut, [&](int voxel) {
                return std::ranges::none_of(
                    unwanted, [&](int seed) { return pieces_.distance(voxel, seed) < tuning.waryReach; });
            });
        }
        for (const int voxel : cut) taken_[voxel] = false;
    }

    /// What has one vehicle's size is mostly that vehicle, so the weakest place lay within it.
    bool halvesAVehicle(const std::vector<int>& cut) const {
        if (kind_.form != Form::Vehicle || (!carved_ && isTangle(extent_))) return false;
        std::vector<int> all;
        for (int voxel = 0; voxel < std::ssize(taken_); ++voxel) {
            if (taken_[voxel]) all.push_back(voxel);
        }
        return static_cast<double>(pieces_.pointsIn(cut)) >
               tuning.mostCutOff * static_cast<double>(pieces_.pointsIn(all));
    }

    Pieces pieces_;
    double looseness_;
    ThingKind kind_;
    std::vector<bool> taken_;
    /// The seeds' voxels.
    std::vector<int> inside_;
    std::vector<int> outside_;
    std::set<int> members_;
    std::map<int, double> gaps_;
    Extent extent_;
    bool carved_ = false;
};

std::vector<bool> standingPartOf(std::span<const Sample> samples, const Seeds& seeds) {
    Samples standing;
    std::ranges::copy_if(samples, std::back_inserter(standing), standsClear);
    std::vector<bool> taken(samples.size());
    if (standing.empty()) return taken;

    Samples close;
    std::ranges::copy_if(standing, std::back_inserter(close), [&](const Sample& sample) {
        const Vec3 offset = sample.position - seeds.inside.front().position;
        return std::max(std::abs(offset.x), std::abs(offset.y)) < 1.5 * person.length;
    });
    if (close.empty()) return taken;
    Assembly loose(standing, tuning.touching, seeds);
    std::optional<Assembly> tight;
    if (!rider.holds(loose.firstExtent()) &&
        Assembly(close, tuning.touchingTightly, seeds).startsOnAPerson()) {
        tight.emplace(standing, tuning.touchingTightly, seeds);
    } else if (isTangle(loose.firstExtent())) {
        const Extent& freed = tight.emplace(standing, tuning.touchingTightly, seeds).firstExtent();
        if (!car.holds(freed) || freed.footprint.length() < person.length) tight.reset();
    }
    Assembly& assembly = tight ? *tight : loose;
    assembly.assemble();
    for (std::size_t place = 0, next = 0; place < samples.size(); ++place)
        taken[place] = standsClear(samples[place]) && assembly.holds(next++);
    return taken;
}

Vec3 fromAbove(const Vec3& position) {
    return {position.x, position.y, 0};
}

double apart(const Vec3& first, const Vec3& second) {
    return fromAbove(first - second).norm();
}

/// The middle of a head that stands out above everything round the click, with a torso below it.
std::optional<Vec3> headOver(const Vec3& click, const Samples& body) {
    constexpr std::size_t fewestPoints = 8;
    double top = 0;
    for (const Sample& sample : body) {
        if (apart(sample.position, click) < tuning.shoulderReach) top = std::max(top, sample.height.metres());
    }
    if (top < tuning.shortestPerson || top > person.height) return std::nullopt;
    std::vector<Vec3> head;
    std::size_t torso = 0;
    for (const Sample& sample : body) {
        const double below = top - sample.height.metres();
        if (below < tuning.headSize && apart(sample.position, click) < 3 * tuning.shoulderReach)
            head.push_back(sample.position);
        torso += below > tuning.headSize && below < 3 * tuning.headSize &&
                 apart(sample.position, click) < tuning.shoulderReach;
    }
    if (head.size() < fewestPoints || torso < 2 * head.size() ||
        Footprint(head).length() > 2 * tuning.headSize)
        return std::nullopt;
    return boundsOf(head).centre();
}

/// No gap parts a person from the car that they lean on, so the cut is made round the head.
void freePerson(std::span<const Sample> samples, const Seeds& seeds, std::vector<bool>& taken) {
    const Samples body = chosen(samples, taken);
    const std::optional<Vec3> head = headOver(seeds.inside.front().position, body);
    const auto elsewhere = [&](const Sample& seed) {
        return apart(seed.position, *head) > tuning.clickReach;
    };
    if (!head || std::ranges::any_of(seeds.inside, elsewhere) || rider.holds({Footprint(positionsOf(body))}))
        return;
    for (std::size_t place = 0; place < samples.size(); ++place)
        taken[place] = taken[place] && apart(samples[place].position, *head) < tuning.shoulderReach;
}

/// Where the class says that the thing is upright and narrow, and more was taken, only its own column stays.
void keepColumn(std::span<const Sample> samples, const Seeds& seeds, std::vector<bool>& taken) {
    const Samples body = chosen(samples, taken);
    const Footprint outline(positionsOf(body));
    if (seeds.kind.most.holds({outline})) return;
    const double reach = tuning.shoulderReach * seeds.looseness;
    std::vector<Vec3> axes;
    for (const Sample& seed : seeds.inside) {
        Vec3 sum = seed.position;
        double count = 1;
        for (const Sample& sample : body) {
            if (apart(sample.position, seed.position) > reach) continue;
            sum = sum + sample.position;
            ++count;
        }
        axes.push_back(fromAbove(sum * (1 / count)));
    }
    const Neighbours columns(axes);
    for (std::size_t place = 0; place < samples.size(); ++place)
        taken[place] = taken[place] && columns.distanceTo(fromAbove(samples[place].position)) < reach;
}

/// Adds wheels and feet: what is just off the ground under the body, and what is on it right under a low
/// part.
void addUnderside(std::span<const Sample> samples, std::vector<bool>& taken) {
    std::vector<Vec3> all;
    std::vector<Vec3> low;
    for (const Sample& sample : chosen(samples, taken)) {
        all.push_back(fromAbove(sample.position));
        if (sample.height.metres() < 2 * clearance) low.push_back(all.back());
    }
    const Footprint outline(Voxels(all, 0.03).centres);
    const Neighbours lowParts(low);
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const Sample& sample = samples[place];
        const double height = sample.height.metres();
        if (standsClear(sample) || height < tuning.tyreHeight ||
            outline.distanceTo(sample.position) > tuning.overhang)
            continue;
        taken[place] =
            height > tuning.sillHeight || lowParts.distanceTo(fromAbove(sample.position)) < tuning.overhang;
    }
}

/// Moves the cut from the ground to just past the height of a click near it.
void moveCut(std::span<const Sample> samples, const Sample& click, bool inside, std::vector<bool>& taken) {
    if (standsClear(click)) return;
    constexpr double past = 0.03;
    const double reach = inside ? tuning.waryReach : tuning.clickReach;
    const double cut = click.height.metres() + (inside ? -past : past);
    Samples standing = chosen(samples, taken);
    std::erase_if(standing, std::not_fn(standsClear));
    const Neighbours body(positionsOf(standing));
    // Near the road, only nearness to the body tells a tyre from the tarmac.
    const double clickApart = body.distanceTo(click.position);
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const Sample& sample = samples[place];
        if (standsClear(sample) || (sample.position - click.position).norm() > reach) continue;
        const bool above = sample.height.metres() > cut;
        const double further = body.distanceTo(sample.position) - clickApart;
        if (inside ? above && (cut > past || further < past) : !above && further > -past)
            taken[place] = inside;
    }
}

}  // namespace

std::vector<bool> bodyAt(std::span<const Sample> samples, const Seeds& seeds) {
    std::vector<bool> taken = standingPartOf(samples, seeds);
    const Form form = seeds.kind.form;
    if (form == Form::Unknown || form == Form::Person || form == Form::Vehicle)
        freePerson(samples, seeds, taken);
    if (form == Form::Person || form == Form::Pole) keepColumn(samples, seeds, taken);
    addUnderside(samples, taken);
    for (const Sample& click : std::span(seeds.inside).subspan(1)) moveCut(samples, click, true, taken);
    for (const Sample& click : seeds.outside) moveCut(samples, click, false, taken);
    return taken;
}

Samples chosen(std::span<const Sample> samples, const std::vector<bool>& taken) {
    Samples some;
    for (std::size_t place = 0; place < samples.size(); ++place) {
        if (taken[place]) some.push_back(samples[place]);
    }
    return some;
}

}  // namespace stipple

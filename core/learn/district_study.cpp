#include "core/learn/district_study.h"

#include <utility>

#include "core/assist/samples.h"
#include "core/columns/columns.h"
#include "core/columns/stage.h"
#include "core/columns/terrain.h"
#include "core/learn/lattice.h"
#include "core/learn/tuning.h"
#include "core/project/project.h"
#include "core/select/point_query.h"
#include "core/spatial/scan_lines.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// What is read of a point beside its position.
struct Reading {
    float intensity = 0;
    Height height;
    PointId id;
    std::array<std::uint8_t, 3> colour{};
    std::uint8_t returnNumber = 0;
    std::uint8_t returns = 0;
    float step = 0;
};

/// Reads the points of a district and of a margin round it, node after node.
class Reader {
public:
    Reader(const Project& project, const District& district)
        : project_(project), district_(district), stage_(stageOf(project)), forest_(project.forest()) {
        const ProjectInfo& info = project.info();
        const auto fits = [&](const Scan& scan) { return scan.records <= districtPoints(project); };
        const auto coloured = [](const auto& segment) { return segment->header.hasColour != 0; };
        auto& columns = project.derived<Columns>();
        input_.hasOrder = isDrive(project) && std::ranges::all_of(info.scans, fits);
        input_.hasColour = std::ranges::any_of(forest_->segments, coloured);
        input_.hasReturns = columns.has("return_number") && columns.has("number_of_returns");
        if (input_.hasReturns)
            returnColumns_ = {columns.find("return_number"), columns.find("number_of_returns")};
        origin_ = stage_->place(district.centre);
        input_.origin = (origin_ - stage_->middle()) * (1 / stage_->grain());
        input_.traitsOf = [this](std::size_t point) { return traitsOf(point); };
    }

    const StudyInput& read(const Progress& progress) {
        // Half of the widest window.
        constexpr double marginVoxels = 24;
        const double margin = marginVoxels * stage_->grain() / project_.frame().metresPerUnit;
        const PointQuery query =
            queryInPlay(project_, {.window = district_.scans, .clip = grown(district_.box, margin)});
        // One district after another would fill the cache.
        constexpr bool keepInCache = false;
        parts_.resize(query.nodes.size());
        parallelFor(parts_.size(), [&](std::size_t part) {
            NodeAccess node(project_, *forest_, query.nodes[part], keepInCache);
            parts_[part] = {node.id(), query.slotsIn(node)};
        });
        std::size_t total = 0;
        for (Part& part : parts_) part.first = std::exchange(total, total + part.slots.size());
        if (total > mostSamples)
            fail("more than {} points lie too close together to learn from", mostSamples);
        input_.positions.resize(total);
        readings_.resize(total);
        parallelFor(parts_.size(), [&](std::size_t part) {
            progress.throwIfCancelled();
            NodeAccess node(project_, *forest_, query.nodes[part], keepInCache);
            if (!parts_[part].slots.empty()) readNode(node, parts_[part]);
        });
        if (input_.hasOrder) findRecords();
        return input_;
    }

    PatchMap mapOf(std::span<const int> patchOfPoint) const {
        PatchMap map;
        for (const Part& part : parts_) {
            if (std::ranges::find(part.owned, true) == part.owned.end()) continue;
            PatchMap::OfNode& node = map.nodes[part.node];
            node = {part.slots.front(), std::vector<int>(part.slots.back() - part.slots.front() + 1, -1)};
            for (std::size_t place = 0; place < part.slots.size(); ++place) {
                if (part.owned[place])
                    node.patches[part.slots[place] - node.firstSlot] = patchOfPoint[part.first + place];
            }
        }
        return map;
    }

private:
    struct Part {
        NodeId node = 0;
        Slots slots;
        /// The number of its first point in the study.
        std::size_t first = 0;
        std::vector<bool> owned;
    };

    Vec3 inVoxels(const Vec3& world) const {
        Vec3 position = (stage_->place(world) - origin_) * (1 / stage_->grain());
        for (int axis = 0; axis < 3; ++axis)
            position[axis] = std::clamp(position[axis], -Lattice::reach, Lattice::reach);
        return position;
    }

    void readNode(NodeAccess& node, Part& part) {
        const auto tamed = [](double value, double low, double high) {
            return std::isnan(value) ? 0 : std::clamp(value, low, high);
        };
        const NodeGeometry& geometry = node.geometry();
        const Heights heights = project_.derived<Terrain>().heightsOf(node, part.slots);
        const auto indices =
            input_.hasOrder ? project_.store().reader().indices(node.id()) : std::vector<std::uint32_t>();
        std::array<Column::Values, 2> returns;
        if (input_.hasReturns) returns = {returnColumns_[0]->of(node), returnColumns_[1]->of(node)};
        auto run = node.labels().runs.begin();
        for (std::size_t place = 0; place < part.slots.size(); ++place) {
            const std::uint32_t slot = part.slots[place];
            while (slot >= run->range.end) ++run;
            const Vec3 world = geometry.position(slot);
            part.owned.push_back(district_.owns(world));
            input_.positions[part.first + place] = inVoxels(world);
            Reading& reading = readings_[part.first + place];
            reading = {static_cast<float>(tamed(unpackIntensity(geometry.intensity()[slot]), -1e9, 1e9)),
                       heights[place],
                       {run->scan - district_.scans.first, indices.empty() ? 0 : indices[slot]}};
            if (geometry.colour()) std::copy_n(geometry.colour() + 3 * slot, 3, reading.colour.begin());
            if (!input_.hasReturns) continue;
            reading.returnNumber = static_cast<std::uint8_t>(tamed((*returns[0])[slot], 0, 255));
            reading.returns = static_cast<std::uint8_t>(tamed((*returns[1])[slot], 0, 255));
        }
    }

    void findRecords() {
        for (std::uint32_t scan = district_.scans.first; scan <= district_.scans.last; ++scan) {
            pointOfRecord_.emplace_back(project_.info().scans[scan].records, -1);
            sensors_.push_back(inVoxels(project_.info().scans[scan].pose.origin()));
        }
        for (int point = 0; point < std::ssize(readings_); ++point)
            pointOfRecord_[readings_[point].id.scan][readings_[point].id.index] = point;
        parallelFor(sensors_.size(), [&](std::size_t scan) { findSteps(scan); });
        const Vec3 way = sensors_.back() - sensors_.front();
        const Vec3 left = std::hypot(way.x, way.y) > 1 ? normalised({-way.y, way.x, 0}) : Vec3{0, 1, 0};
        input_.wayside = {left, -left.dot(sensors_[sensors_.size() / 2])};
    }

    void findSteps(std::size_t scan) {
        const std::vector<int>& points = pointOfRecord_[scan];
        std::vector<Vec3> positions;
        std::vector<std::uint32_t> records;
        for (std::uint32_t record = 0; record < points.size(); ++record) {
            if (points[record] < 0 || !readings_[points[record]].height.ground) continue;
            positions.push_back(input_.positions[points[record]]);
            records.push_back(record);
        }
        const std::vector<LineTexture> textures =
            textureAlongLines(positions, records, sensors_[scan], studyTuning.stepWidth);
        for (std::size_t place = 0; place < textures.size(); ++place)
            readings_[points[records[place]]].step =
                std::clamp(textures[place].step / studyTuning.lowKerb, 0.0F, 3.0F);
    }

    Traits traitsOf(std::size_t point) const {
        const Reading& reading = readings_[point];
        Traits traits{};
        traits[trait::Intensity] = reading.intensity;
        traits[trait::IntensitySquared] = reading.intensity * reading.intensity;
        traits[trait::Height] = static_cast<float>(reading.height.metres() / stage_->grain());
        traits[trait::Ground] = reading.height.ground;
        if (input_.hasColour) {
            const auto [red, green, blue] = reading.colour;
            const float brightness = traits[trait::Brightness] = red + green + blue;
            traits[trait::Greenness] = green / (brightness + 1);
            traits[trait::Warmth] = (red - blue) / (brightness + 1);
        }
        traits[trait::Returns] = reading.returns;
        if (reading.returns > 0)
            traits[trait::ReturnShare] = static_cast<float>(reading.returnNumber) / reading.returns;
        if (input_.hasOrder) addOrder(point, traits);
        return traits;
    }

    void addOrder(std::size_t point, Traits& traits) const {
        const PointId id = readings_[point].id;
        const std::vector<int>& points = pointOfRecord_[id.scan];
        const auto recorded = [&](std::uint32_t index) -> std::size_t {
            return index < points.size() && points[index] >= 0 ? points[index] : point;
        };
        const auto lengthOf = [](const Vec3& offset) { return static_cast<float>(offset.norm()); };
        const std::size_t previous = recorded(id.index - 1);
        const Vec3& here = input_.positions[point];
        const Vec3 back = input_.positions[previous] - here;
        const Vec3 forth = input_.positions[recorded(id.index + 1)] - here;
        traits[trait::Time] = static_cast<float>(id.scan);
        traits[trait::TimeSquared] = traits[trait::Time] * traits[trait::Time];
        traits[trait::Range] = std::log(lengthOf(here - sensors_[id.scan]) + 1);
        traits[trait::Jitter] = std::log(std::min(3.0F, lengthOf(back + forth) / 2) + 0.03F);
        traits[trait::Flicker] = std::abs(readings_[point].intensity - readings_[previous].intensity);
        traits[trait::Step] = readings_[point].step;
        traits[trait::Stride] =
            std::log(std::min(lengthOf(back), lengthOf(forth)) + 0.01F) - traits[trait::Range];
    }

    const Project& project_;
    const District& district_;
    std::shared_ptr<const Stage> stage_;
    std::shared_ptr<const Forest> forest_;
    std::array<std::shared_ptr<const Column>, 2> returnColumns_;
    /// On the stage.
    Vec3 origin_;
    StudyInput input_;
    std::vector<Part> parts_;
    std::vector<Reading> readings_;
    /// These two have an entry for each of the district's scans.
    std::vector<std::vector<int>> pointOfRecord_;
    std::vector<Vec3> sensors_;
};

}  // namespace

DistrictStudy::DistrictStudy(const Project& project, const District& district, const Progress& progress) {
    Reader reader(project, district);
    const StudyInput& input = reader.read(progress);
    if (!input.positions.empty()) patches = Patches(input, progress);
    map = std::make_shared<const PatchMap>(reader.mapOf(std::exchange(patches.ofPoint, {})));
}

}  // namespace stipple

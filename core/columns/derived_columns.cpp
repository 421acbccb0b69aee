#include "core/columns/derived_columns.h"

#include <bit>

#include "core/columns/columns.h"
#include "core/columns/ground_views.h"
#include "core/columns/surface_columns.h"
#include "core/columns/terrain.h"
#include "core/model/display.h"
#include "core/project/project.h"
#include "core/store/codec.h"

namespace stipple {
namespace {

using Keeping = ColumnRecipe::Keeping;

/// Raise it when the ground or its views come out differently, so that projects build them again.
constexpr double groundVersion = 1;

std::uint64_t keyOf(std::initializer_list<double> parts) {
    return checksumOf(std::as_bytes(std::span(parts)));
}

/// The ground depends on the units, and on how much of the cloud an import has reached.
std::uint64_t groundKey(const Project& project, double more = 0) {
    const WorldFrame frame = project.frame();
    return keyOf({groundVersion, frame.metresPerUnit, frame.metresPerHeightUnit, frame.up.x, frame.up.y,
                  frame.up.z, static_cast<double>(project.forest()->segments.size()), more});
}

/// A column that `valueOf` gives from a point's position and scan.
template <typename ValueOf>
ColumnRecipe perPoint(const std::string& name, ValueOf valueOf, std::uint64_t key = 0) {
    return {.name = name,
            .ofNode =
                [valueOf](NodeAccess& node, const Slots*) {
                    const NodeGeometry& geometry = node.geometry();
                    std::vector<double> values(geometry.points());
                    for (const ScanRun& run : node.labels().runs) {
                        for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot)
                            values[slot] = valueOf(geometry.position(slot), run.scan);
                    }
                    return ColumnValues::exactly(values);
                },
            .key = key,
            .bytesPerPoint = sizeof(double)};
}

template <typename Stored, typename ValueOf>
ColumnRecipe fromTerrain(const Project& project, const std::string& name, double unit, ValueOf valueOf) {
    return {.name = name,
            .keeping = project.complete() ? Keeping::Project : Keeping::Memory,
            .ofNode =
                [unit, valueOf](NodeAccess& node, const Slots* slots) {
                    Terrain& terrain = node.project().derived<Terrain>();
                    const Heights heights = slots
                                                ? terrain.heightsOf(node, *slots)
                                                : terrain.heightsOf(node, slotsOf({{0, node.node().points}}));
                    std::vector<Stored> values(heights.size());
                    std::ranges::transform(heights, values.begin(), valueOf);
                    return ColumnValues(std::move(values), unit);
                },
            .takesSlots = true,
            .key = groundKey(project),
            .bytesPerPoint = sizeof(Stored)};
}

/// The class that is named "ground", if any point has it.
std::optional<ClassId> groundClass(const Project::Snapshot& project) {
    for (const ClassInfo& info : project.schema->classes) {
        const auto sameLetter = [](unsigned char one, char other) { return std::tolower(one) == other; };
        if (std::ranges::equal(info.name, std::string_view("ground"), sameLetter) &&
            project.counts->total().pointsOf(info.id) > 0)
            return info.id;
    }
    return std::nullopt;
}

ColumnRecipe groundView(const Project& project, const std::string& name, GroundView view) {
    const Project::Snapshot snapshot = project.snapshot();
    const auto classId = view == GroundView::Hillshade ? groundClass(snapshot) : std::nullopt;
    // An edit that changes the class changes its count. What follows labels is not kept with the project.
    const auto labelled = static_cast<double>(classId ? snapshot.counts->total().pointsOf(*classId) : 0);
    return {.name = name,
            .keeping = project.complete() && !classId ? Keeping::Project : Keeping::Scratch,
            .inBatch =
                [view, classId](NodeAccess& node, const ColumnRecipe::Deliver& deliver) {
                    buildGroundView(view, classId, node, deliver);
                },
            .key = groundKey(project, labelled)};
}

}  // namespace

std::vector<std::string> offeredColumns(const Project& project) {
    std::vector<std::string> names{column::height, column::scan};
    if (!project.info().scans.empty() && project.info().scans.front().time) names.emplace_back(column::time);
    names.insert(names.end(), {column::range, column::aboveGround, column::smoothIntensity, column::relief,
                               column::roughness, column::hillshade});
    return names;
}

std::optional<ColumnRecipe> derivedRecipe(const Project& project, const std::string& name) {
    const std::vector<Scan>& scans = project.info().scans;
    if (name == column::height) {
        const Vec3 up = project.frame().up;
        return perPoint(
            name, [up](const Vec3& position, std::uint32_t) { return up.dot(position); },
            keyOf({up.x, up.y, up.z}));
    }
    if (name == column::scan) return perPoint(name, [](const Vec3&, std::uint32_t scan) { return scan; });
    if (name == column::time) {
        return perPoint(name, [&scans](const Vec3&, std::uint32_t scan) {
            return scans[scan].time.value_or(std::nan(""));
        });
    }
    if (name == column::range) {
        return perPoint(name, [&scans](const Vec3& position, std::uint32_t scan) {
            return (position - scans[scan].pose.origin()).norm();
        });
    }
    if (name == column::ground)
        return fromTerrain<std::uint8_t>(project, name, 1,
                                         [](Height height) -> std::uint8_t { return height.ground; });
    if (name == column::aboveGround) {
        return fromTerrain<std::int32_t>(project, name, 1e-3 / project.frame().metresPerHeightUnit,
                                         [](Height height) -> std::int32_t { return height.millimetres; });
    }
    if (name == column::smoothIntensity) return groundView(project, name, GroundView::Intensity);
    if (name == column::relief) return groundView(project, name, GroundView::Relief);
    if (name == column::roughness) return groundView(project, name, GroundView::Roughness);
    if (name == column::hillshade) return groundView(project, name, GroundView::Hillshade);
    if (name == column::normal) {
        return ColumnRecipe{.name = name,
                            .keeping = Keeping::Project,
                            .ofNode = [](NodeAccess& node, const Slots*) { return estimateNormals(node); }};
    }
    if (name == column::spacing) {
        return ColumnRecipe{.name = name,
                            .ofNode = [](NodeAccess& node, const Slots*) { return localSpacings(node); },
                            .bytesPerPoint = 1};
    }
    return std::nullopt;
}

}  // namespace stipple

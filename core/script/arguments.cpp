#include "core/script/arguments.h"

#include "core/base/error.h"
#include "core/rays/mesh_file.h"
#include "core/rays/mesh_region.h"

namespace stipple {
namespace {

std::vector<Pixel> readPixels(const Argument& field, std::size_t fewest) {
    std::vector<Pixel> pixels;
    for (const Argument& item : field.list(fewest, maxShapeVertices)) pixels.push_back(item.pixel());
    return pixels;
}

Shape readShapeFields(Fields& fields, const Progress& progress) {
    if (const auto mesh = fields.optional("mesh"))
        return MeshShape{std::make_shared<const MeshRegion>(readPlacedMesh(fields, progress), mesh->text())};
    if (const auto lasso = fields.optional("lasso"))
        return Outline{Outline::Tool::Lasso, readPixels(*lasso, 3)};
    if (const auto polygon = fields.optional("polygon"))
        return Outline{Outline::Tool::Polygon, readPixels(*polygon, 3)};
    if (const auto rectangle = fields.optional("rectangle")) {
        const std::vector<Argument> sides = rectangle->list(4, 4);
        return Outline::rectangle({sides[0].number(), sides[1].number()},
                                  {sides[2].number(), sides[3].number()});
    }
    if (const auto point = fields.optional("point"))
        return PointShape{point->pixel(), fields["radius"].number()};
    if (const auto brush = fields.optional("brush"))
        return Brush{readPixels(*brush, 1), fields["radius"].number()};
    fail("`shape` needs one of `lasso`, `polygon`, `rectangle`, `point`, `brush` and `mesh`");
}

}  // namespace

ClassId readClass(const Argument& field) {
    return static_cast<ClassId>(field.whole(UINT16_MAX));
}

LabelMatch readMatch(Fields& fields) {
    LabelMatch match{readClass(fields["class"])};
    if (const auto instance = fields.optional("instance")) match.instance = instance->whole(UINT16_MAX);
    return match;
}

LabelMatch readMatch(const Argument& field) {
    Fields fields(field);
    const LabelMatch match = readMatch(fields);
    fields.finish();
    return match;
}

Mode readMode(const Argument& field) {
    return static_cast<Mode>(field.choice({"overwrite", "no-overwrite", "update", "delete"}));
}

LabelRule readRule(Fields& fields) {
    LabelRule rule{.mode = readMode(fields["mode"])};
    const std::optional<Argument> classId =
        rule.mode == Mode::Delete ? fields.optional("class") : fields["class"];
    const std::optional<Argument> instance = fields.optional("instance");
    const std::string word = instance && instance->isText() ? instance->text() : "";
    rule.newInstance = word == "new";
    rule.keepInstance = word == "keep";
    rule.target =
        makeLabel(classId ? readClass(*classId) : 0,
                  instance && !rule.newInstance && !rule.keepInstance ? instance->whole(UINT16_MAX) : 0);
    if (const auto from = fields.optional("from")) rule.from = readMatch(*from);
    return rule;
}

std::shared_ptr<const MeshTracer> readPlacedMesh(Fields& fields, const Progress& progress) {
    const auto transform = fields.optional("transform");
    const Pose placement = transform ? transform->matrix() : Pose();
    return std::make_shared<const MeshTracer>(readMesh(fields["mesh"].text(), progress), placement);
}

Shape readShape(const Argument& field, const Progress& progress) {
    Fields fields(field);
    Shape shape = readShapeFields(fields, progress);
    fields.finish();
    return shape;
}

ScanWindow readScans(const Argument& field, std::size_t scans) {
    const std::vector<Argument> ends = field.list(2, 2);
    const ScanWindow window{static_cast<std::uint32_t>(ends[0].whole(scans - 1)),
                            static_cast<std::uint32_t>(ends[1].whole(scans - 1))};
    if (window.first > window.last) field.reject("[first, last], in that order");
    return window;
}

}  // namespace stipple

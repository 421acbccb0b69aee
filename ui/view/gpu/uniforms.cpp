#include "ui/view/gpu/uniforms.h"

#include "core/raster/lighting.h"
#include "ui/view/gpu/gl.h"

namespace stipple::ui {

void setColour(vtkShaderProgram& program, const char* name, Rgb colour) {
    glUniform3f(program.FindUniform(name), (colour >> 16 & 255) / 255.F, (colour >> 8 & 255) / 255.F,
                (colour & 255) / 255.F);
}

float depthRangeOf(const DrawPlan& plan) {
    const Box props = plan.view.props.bounds();
    double farthest = props.empty() ? 1 : std::max(1.0, plan.projection.depth.maxOver(props));
    for (const DrawItem& item : plan.items)
        farthest = std::max(farthest, plan.projection.depth.maxOver(item.bounds));
    return std::ldexp(4.F, std::ilogb(farthest));
}

void setViewUniforms(vtkShaderProgram& program, const DrawPlan& plan) {
    const Lighting lighting(plan.projection);
    for (const auto& [name, way] : {std::pair{"toLamp", lighting.toLamp}, {"halfway", lighting.halfway}})
        glUniform3f(program.FindUniform(name), way.x, way.y, way.z);
    program.SetUniformf("ambient", Lighting::ambient);
    program.SetUniformf("gleam", Lighting::gleam);
    glUniform2f(program.FindUniform("screen"), plan.projection.width, plan.projection.height);
    program.SetUniformf("depthRange", depthRangeOf(plan));
}

void setGridUniforms(vtkShaderProgram& program, const DrawPlan& plan, const Vec3& origin, double step) {
    const Projection projection = plan.projection.inGrid(origin, step);
    std::array<float, 16> planes{};
    float* next = planes.data();
    for (const Plane& plane : {projection.x, projection.y, projection.w, projection.depth}) {
        for (const double value : {plane.normal.x, plane.normal.y, plane.normal.z, plane.offset})
            *next++ = value;
    }
    glUniform4fv(program.FindUniform("planes"), 4, planes.data());

    const Camera& camera = plan.view.camera;
    const Vec3 sight = camera.orthographic ? plan.projection.depth.normal : origin - camera.eye;
    glUniform4f(program.FindUniform("sightTerms"), sight.x, sight.y, sight.z, camera.orthographic ? 0 : step);
}

}  // namespace stipple::ui

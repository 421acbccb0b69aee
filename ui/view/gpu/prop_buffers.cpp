#include "ui/view/gpu/prop_buffers.h"

#include <utility>

#include "core/raster/cube_runs.h"
#include "core/raster/ray_sketch.h"
#include "ui/view/gpu/gl.h"
#include "ui/view/gpu/uniforms.h"

namespace stipple::ui {
namespace {

using Floats = std::array<float, 3>;

Floats floatsOf(const Vec3& vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

/// The attributes of shaders/props.vert. With cells, the corners repeat for each, and the colours are theirs.
struct Columns {
    std::vector<Floats> corners, normals;
    std::vector<Rgb> colours;
    std::vector<Floats> cells;
    std::vector<CubeRun> runs;
};

Columns columnsOf(const VoxelGrid& grid, const DrawPlan& plan) {
    Columns columns;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        for (const int number : {0, 1, 2, 1, 2, 3}) {
            Floats& corner = columns.corners.emplace_back();
            corner[axis] = face & 1;
            corner[(axis + 1) % 3] = number & 1;
            corner[(axis + 2) % 3] = number >> 1;
            columns.normals.emplace_back()[axis] = 1;
        }
    }
    Styles styles;
    styles.update(plan.palette, plan.view.display);
    for (const auto& [cell, colour, label] : grid.voxels()) {
        columns.cells.push_back(floatsOf({1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]}));
        columns.colours.push_back(styles.colourOf(label, colour));
    }
    columns.runs = runsOf(grid);
    return columns;
}

Columns columnsOf(const MeshTracer& placed, const DrawPlan&) {
    const Mesh& mesh = placed.mesh();
    Columns columns{.colours = std::vector(3 * mesh.triangles.size(), meshColour)};
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        for (const std::uint32_t vertex : mesh.triangles[triangle])
            columns.corners.push_back(floatsOf(mesh.vertices[vertex] - placed.bounds().min));
        columns.normals.insert(columns.normals.end(), 3, floatsOf(placed.normalOf(triangle)));
    }
    return columns;
}

Columns columnsOf(const RaySketch& sketch, const DrawPlan&) {
    Columns columns;
    for (const auto* list : {&sketch.ends, &sketch.dots}) {
        for (const auto& [position, colour] : *list) {
            columns.corners.push_back(floatsOf(position - sketch.ends[0].position));
            columns.colours.push_back(colour);
        }
    }
    return columns;
}

}  // namespace

class PropBuffers::Batch {
public:
    explicit Batch(const Columns& columns) : runs_(columns.runs) {
        glGenVertexArrays(1, &vertexArray_);
        glGenBuffers(buffers_.size(), buffers_.data());
        bind();
        upload(0, columns.corners, GL_FLOAT);
        upload(1, columns.normals, GL_FLOAT);
        upload(2, columns.colours, GL_UNSIGNED_BYTE);
        upload(3, columns.cells, GL_FLOAT);
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    ~Batch() {
        glDeleteBuffers(buffers_.size(), buffers_.data());
        glDeleteVertexArrays(1, &vertexArray_);
    }

    /// A column that is empty reads as zero.
    void bind() const {
        glBindVertexArray(vertexArray_);
        for (const int location : {1, 3}) glVertexAttrib3f(location, 0, 0, 0);
    }

    Cost drawCubes(vtkShaderProgram& program, const DrawPlan& plan, std::uint64_t budget) const {
        const CubePlan cubes = planCubes(runs_, plan.view.props.voxels->size(), plan.view.camera, budget);
        for (const CubePlan::Choice& choice : cubes.choices) {
            const bool solid = choice.squareSide == 0;
            pointAt(2, GL_UNSIGNED_BYTE, sizeof(Rgb), choice.first);
            pointAt(3, GL_FLOAT, sizeof(Floats), choice.first);
            for (const int location : {2, 3}) glVertexAttribDivisor(location, solid ? 1 : 0);
            for (const int location : {0, 1})
                (solid ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
            if (solid) {
                glDrawArraysInstanced(GL_TRIANGLES, 0, cubeCorners, choice.count);
                continue;
            }
            // The middle of the cube, lit as its top.
            const Vec3& up = plan.view.camera.vertical;
            glVertexAttrib3f(0, 0.5F, 0.5F, 0.5F);
            glVertexAttrib3f(1, up.x, up.y, up.z);
            program.SetUniformf("dotSide", choice.squareSide);
            glDrawArrays(GL_POINTS, 0, choice.count);
        }
        return {cubes.points, cubes.budgetReached};
    }

private:
    void pointAt(int location, GLenum type, std::size_t valueBytes, std::size_t first = 0) const {
        glBindBuffer(GL_ARRAY_BUFFER, buffers_[location]);
        const bool bytes = type != GL_FLOAT;
        glVertexAttribPointer(location, bytes ? 4 : 3, type, bytes, valueBytes,
                              bufferOffset(first * valueBytes));
    }

    template <typename Value>
    void upload(int location, const std::vector<Value>& values, GLenum type) {
        if (values.empty()) return;
        pointAt(location, type, sizeof(Value));
        glBufferData(GL_ARRAY_BUFFER, values.size() * sizeof(Value), values.data(), GL_STATIC_DRAW);
        glEnableVertexAttribArray(location);
    }

    std::vector<CubeRun> runs_;
    GLuint vertexArray_ = 0;
    std::array<GLuint, 4> buffers_{};
};

PropBuffers::PropBuffers() = default;
PropBuffers::~PropBuffers() = default;

PropBuffers::Cost PropBuffers::draw(vtkShaderProgram& program, const DrawPlan& plan, std::uint64_t budget) {
    const Props& props = plan.view.props;
    Batches earlier = std::exchange(batches_, {});
    if (const std::pair look(plan.palette, plan.view.display); std::exchange(look_, look) != look)
        earlier.erase(props.voxels);
    const auto use = [&](const auto& prop, const Vec3& origin, double step) -> const Batch& {
        std::unique_ptr<Batch>& batch = batches_[prop] = std::move(earlier[prop]);
        if (!batch) batch = std::make_unique<Batch>(columnsOf(*prop, plan));
        batch->bind();
        setGridUniforms(program, plan, origin, step);
        return *batch;
    };

    setViewUniforms(program, plan);
    program.SetUniformf("lift", 0);
    Cost cost;
    if (props.voxels)
        cost =
            use(props.voxels, props.voxels->origin(), props.voxels->size()).drawCubes(program, plan, budget);
    for (const auto& mesh : props.meshes) {
        use(mesh, mesh->bounds().min, 1);
        glDrawArrays(GL_TRIANGLES, 0, 3 * mesh->mesh().triangles.size());
    }
    if (!props.rays || props.rays->ends.empty()) return cost;
    use(props.rays, props.rays->ends[0].position, 1);
    glDrawArrays(GL_LINES, 0, props.rays->ends.size());
    program.SetUniformf("lift", props.rays->lift);
    program.SetUniformf("dotSide", std::round(RaySketch::dotSide * plan.view.display.pixelRatio));
    glDrawArrays(GL_POINTS, props.rays->ends.size(), props.rays->dots.size());
    return cost;
}

}  // namespace stipple::ui

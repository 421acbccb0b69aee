#include "ui/view/gpu/point_prop.h"

#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLFramebufferObject.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkShaderProgram.h>
#include <vtkTextureObject.h>
#include <vtkViewport.h>

#include <climits>

#include "core/base/error.h"
#include "ui/view/gpu/gl.h"
#include "ui/view/gpu/gl_health.h"
#include "ui/view/gpu/gpu_clock.h"
#include "ui/view/gpu/node_buffers.h"
#include "ui/view/gpu/prop_buffers.h"
#include "ui/view/gpu/uniforms.h"

namespace stipple::ui {
namespace {

/// Holds the largest plan, of 30 M points with colour.
constexpr std::size_t gpuCacheBytes = std::size_t{840} << 20;
constexpr int tableWidth = 256;

struct Layer {
    vtkNew<vtkOpenGLFramebufferObject> framebuffer;
    vtkNew<vtkTextureObject> colour;
    vtkNew<vtkTextureObject> depth;
};

/// Keeps VTK's stacks of state even when an Error passes.
template <auto push, auto pop>
class Restoring {
public:
    explicit Restoring(vtkOpenGLState& state) : state_(state) { (state_.*push)(); }
    Restoring(const Restoring&) = delete;
    Restoring& operator=(const Restoring&) = delete;
    ~Restoring() { (state_.*pop)(); }

private:
    vtkOpenGLState& state_;
};

void uploadTable(vtkTextureObject& table, std::vector<std::uint32_t> values) {
    const std::size_t rows = values.size() / tableWidth + 1;
    values.resize(rows * tableWidth);
    table.SetInternalFormat(GL_R32UI);
    table.SetFormat(GL_RED_INTEGER);
    table.SetDataType(GL_UNSIGNED_INT);
    table.Create2DFromRaw(tableWidth, rows, 1, VTK_UNSIGNED_INT, values.data());
}

void setTexture(vtkShaderProgram& program, const char* name, vtkTextureObject& texture) {
    texture.Activate();
    program.SetUniformi(name, texture.GetTextureUnit());
}

void setGridPosition(vtkShaderProgram& program, const char* name, const Vec3& position) {
    const auto whole = [](double value) {
        return static_cast<int>(std::clamp<double>(value, INT_MIN, INT_MAX));
    };
    glUniform3i(program.FindUniform(name), whole(position.x), whole(position.y), whole(position.z));
}

bool anyFaded(const DrawPlan& plan) {
    return plan.view.play.states.uses(PointState::Fade) ||
           std::ranges::any_of(plan.view.marks,
                               [](const Mark& mark) { return mark.state == PointState::Fade; });
}

void setRamp(vtkShaderProgram& program, const BaseRamp& ramp, const NodeGeometry& geometry) {
    const bool byHeight = ramp.source == BaseSource::Height;
    glUniform4f(program.FindUniform("rampPlace"), ramp.source == BaseSource::Intensity ? ramp.perUnit : 0,
                byHeight ? ramp.perUnit * geometry.step() : 0,
                ramp.source == BaseSource::Scan ? ramp.perUnit : 0,
                ((byHeight ? geometry.origin().z : 0) - ramp.low) * ramp.perUnit);
}

void setNodeUniforms(vtkShaderProgram& program, const DrawPlan& plan, const DrawItem& item) {
    const NodeGeometry& geometry = *item.geometry;
    setGridUniforms(program, plan, geometry.origin(), geometry.step());
    program.SetUniformi("hasNormals", item.normals != nullptr);
    const Box everywhere{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
    const Box clip = plan.view.play.clip ? geometry.toGrid(*plan.view.play.clip) : everywhere;
    setGridPosition(program, "clipLow", clip.min);
    setGridPosition(program, "clipHigh", clip.max);
    const double scale = plan.projection.scale;
    glUniform3f(program.FindUniform("spacings"), item.spacing * scale,
                item.spacings ? item.spacingStep * scale : 0, item.widestSpacing * scale);
    program.SetUniformi("useOwnColour", item.colours != nullptr);
    setRamp(program, plan.base, geometry);
}

void setPlanUniforms(vtkShaderProgram& program, const DrawPlan& plan) {
    const Display& display = plan.view.display;
    setViewUniforms(program, plan);
    glUniform2f(program.FindUniform("sideRange"), plan.smallestPoint, plan.largestPoint);
    program.SetUniformf("highlightGrowth", std::round(display.pixelRatio * highlightGrowth));
    program.SetUniformf("missedGrowth", std::round(display.pixelRatio * missedGrowth));
    setColour(program, "highlightColour", highlightColour);
    setColour(program, "missedColour", missedColour);
    glUniform1uiv(program.FindUniform("markColours"), 2 * markColours.size(), markColours[0].data());
    program.SetUniformf("tint", display.tint);
    program.SetUniformf("sweep", plan.smallestPoint);
    program.SetUniformi("showLabels", display.labels);
    program.SetUniformi("showMissed", display.missed);
    program.SetUniformi("objectCount", plan.palette->objects().size());
}

/// With it a point's depth reaches the buffer from its vertex as exactly as from its fragments.
bool hasClipControl() {
    return glClipControl != nullptr;
}

std::string pointsFragmentFor(const DrawPlan& plan, std::string source) {
    return source.insert(source.find('\n') + 1,
                         fmt::format("{}{}", plan.view.display.solid ? "#define ROUND\n" : "",
                                     hasClipControl() ? "" : "#define WRITES_DEPTH\n"));
}

}  // namespace

/// Everything that lives in one OpenGL context.
class PointProp::Passes {
public:
    explicit Passes(vtkOpenGLRenderWindow& window) : window_(window), state_(*window.GetState()) {
        for (vtkTextureObject* texture : textures()) texture->SetContext(&window);
        for (Layer* layer : {&opaque_, &faded_}) layer->framebuffer->SetContext(&window);
        glGenVertexArrays(1, &noAttributes_);
    }

    ~Passes() {
        nodes_.clear();
        glDeleteVertexArrays(1, &noAttributes_);
        for (Layer* layer : {&opaque_, &faded_}) layer->framebuffer->ReleaseGraphicsResources(&window_);
        for (vtkTextureObject* texture : textures()) texture->ReleaseGraphicsResources(&window_);
    }

    /// After an Error the context's state is undefined, and these passes are only fit to be destroyed.
    GpuFrame render(const DrawPlan& plan, std::uint64_t budget, const ShaderSources& sources) {
        requireLiveContext();
        GpuFrame frame{.whole = nodes_.update(plan.items)};
        uploadTables(plan);
        requireNoGlError();
        const Restoring<&vtkOpenGLState::Push, &vtkOpenGLState::Pop> restoring(state_);
        state_.vtkglDisable(GL_BLEND);
        state_.vtkglDisable(GL_SCISSOR_TEST);
        state_.vtkglViewport(0, 0, plan.projection.width, plan.projection.height);
        clock_.start();
        const PropBuffers::Cost props = drawLayers(plan, budget, sources);
        compose(ready(sources.composeVertex, sources.composeFragment), plan);
        frame.gpuMs = clock_.stop(static_cast<double>(plan.points + props.points));
        frame.budgetReached = props.budgetReached;
        glBindVertexArray(0);
        for (vtkTextureObject* texture : textures()) texture->Deactivate();
        requireNoGlError();
        return frame;
    }

private:
    std::array<vtkTextureObject*, 7> textures() {
        return {classes_, objects_, ramp_, opaque_.colour, opaque_.depth, faded_.colour, faded_.depth};
    }

    vtkShaderProgram& ready(const std::string& vertex, const std::string& fragment) {
        vtkShaderProgram* program =
            window_.GetShaderCache()->ReadyShaderProgram(vertex.c_str(), fragment.c_str(), "");
        if (program == nullptr) fail("its driver cannot compile a shader");
        return *program;
    }

    void uploadTables(const DrawPlan& plan) {
        uploadTable(*ramp_, {plan.base.colours.begin(), plan.base.colours.end()});
        if (plan.palette == palette_) return;
        palette_ = plan.palette;
        uploadTable(*classes_, palette_->classes());
        std::vector<std::uint32_t> pairs;
        for (const auto& [label, entry] : palette_->objects()) pairs.insert(pairs.end(), {label, entry});
        uploadTable(*objects_, std::move(pairs));
    }

    void beginLayer(Layer& layer, unsigned width, unsigned height) {
        layer.framebuffer->Bind();
        if (layer.colour->GetHandle() == 0) {
            layer.colour->Allocate2D(width, height, 4, VTK_UNSIGNED_CHAR);
            layer.depth->AllocateDepth(width, height, vtkTextureObject::Float32);
            layer.framebuffer->AddColorAttachment(0, layer.colour);
            layer.framebuffer->AddDepthAttachment(layer.depth);
        }
        layer.colour->Resize(width, height);
        layer.depth->Resize(width, height);
        layer.framebuffer->ActivateDrawBuffer(0);
        requireNoGlError();
        if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            fail("it cannot draw a picture of {} x {} pixels", width, height);
        state_.vtkglClearDepth(1);
        state_.vtkglClear(GL_DEPTH_BUFFER_BIT);
    }

    PropBuffers::Cost drawLayers(const DrawPlan& plan, std::uint64_t budget, const ShaderSources& sources) {
        vtkShaderProgram& program =
            ready(sources.pointsVertex, pointsFragmentFor(plan, sources.pointsFragment));
        setPlanUniforms(program, plan);
        setTexture(program, "classEntries", *classes_);
        setTexture(program, "objectEntries", *objects_);
        setTexture(program, "ramp", *ramp_);
        const Restoring<&vtkOpenGLState::PushFramebufferBindings, &vtkOpenGLState::PopFramebufferBindings>
            restoring(state_);
        state_.vtkglEnable(GL_DEPTH_TEST);
        state_.vtkglDepthMask(GL_TRUE);
        state_.vtkglDepthFunc(GL_LESS);
        glEnable(GL_PROGRAM_POINT_SIZE);
        if (anyFaded(plan)) drawLayer(faded_, program, plan);
        drawLayer(opaque_, program, plan);
        const PropBuffers::Cost cost =
            props_.draw(ready(sources.propsVertex, sources.propsFragment), plan, budget);
        glDisable(GL_PROGRAM_POINT_SIZE);
        return cost;
    }

    void drawLayer(Layer& layer, vtkShaderProgram& program, const DrawPlan& plan) {
        beginLayer(layer, plan.projection.width, plan.projection.height);
        program.SetUniformi("fadedLayer", &layer == &faded_);
        if (hasClipControl()) glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        for (const DrawItem& item : plan.items) {
            if (!nodes_.bind(item.node)) continue;
            setNodeUniforms(program, plan, item);
            for (const SlotRange& range : item.ranges) glDrawArrays(GL_POINTS, range.begin, range.size());
        }
        if (hasClipControl()) glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }

    void compose(vtkShaderProgram& program, const DrawPlan& plan) {
        const Display& display = plan.view.display;
        const bool faded = anyFaded(plan);
        setTexture(program, "opaqueColour", *opaque_.colour);
        setTexture(program, "opaqueDepth", *opaque_.depth);
        setTexture(program, "fadedColour", faded ? *faded_.colour : *opaque_.colour);
        setTexture(program, "fadedDepth", faded ? *faded_.depth : *opaque_.depth);
        program.SetUniformi("anyFaded", faded);
        setColour(program, "background", display.background);
        program.SetUniformf("fadeOpacity", fadeOpacity);
        program.SetUniformf("depthRange", depthRangeOf(plan));
        program.SetUniformi("orthographic", plan.view.camera.orthographic);
        program.SetUniformf("pixelsPerUnit", plan.projection.scale);
        program.SetUniformf("eyeDomeStrength", display.eyeDome ? eyeDomeStrength : 0);
        program.SetUniformf("eyeDomeHalfSlope", eyeDomeHalfSlope);
        program.SetUniformi("eyeDomeReach", std::max(1L, std::lround(display.pixelRatio)));
        state_.vtkglDisable(GL_DEPTH_TEST);
        glBindVertexArray(noAttributes_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    vtkOpenGLRenderWindow& window_;
    vtkOpenGLState& state_;
    NodeBuffers nodes_{gpuCacheBytes};
    PropBuffers props_;
    GpuClock clock_;
    std::shared_ptr<const Palette> palette_;
    vtkNew<vtkTextureObject> classes_, objects_, ramp_;
    Layer opaque_, faded_;
    GLuint noAttributes_ = 0;
};

vtkStandardNewMacro(PointProp);

PointProp::PointProp() = default;
PointProp::~PointProp() = default;

void PointProp::setShaders(ShaderSources sources) {
    sources_ = std::move(sources);
}

void PointProp::setPlan(std::shared_ptr<const DrawPlan> plan, std::uint64_t budget) {
    plan_ = std::move(plan);
    budget_ = budget;
    frame_ = {};
}

GpuFrame PointProp::outcome() const {
    if (failure_) std::rethrow_exception(failure_);
    return frame_;
}

int PointProp::RenderOpaqueGeometry(vtkViewport* viewport) {
    if (!plan_ || failure_) return 0;
    // VTK is not written for exceptions to pass through it.
    try {
        if (!passes_)
            passes_ =
                std::make_unique<Passes>(*vtkOpenGLRenderWindow::SafeDownCast(viewport->GetVTKWindow()));
        frame_ = passes_->render(*plan_, budget_, sources_);
    } catch (const std::exception&) {
        failure_ = std::current_exception();
    }
    return 1;
}

void PointProp::ReleaseGraphicsResources(vtkWindow*) {
    passes_.reset();
}

}  // namespace stipple::ui

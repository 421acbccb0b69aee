#include "ui/view/shaders.h"

#include "ui/kit/theme.h"

namespace stipple::ui {

ShaderSources loadShaders() {
    const auto shader = [](const QString& name) { return resource("shaders/" + name).toStdString(); };
    const std::string lighting = shader("lighting.glsl");
    return {shader("points.vert") + lighting, shader("points.frag"),  shader("props.vert"),
            shader("props.frag") + lighting,  shader("compose.vert"), shader("compose.frag")};
}

}  // namespace stipple::ui

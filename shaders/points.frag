#version 330 core

flat in vec3 colour;
flat in float depth;
flat in float side;

// A round point is a disc swept over a square of this side, as core/raster/plan.h describes. 0 for squares.
uniform float sweep;

// A power of two beyond every point, so that the depth buffer holds the true depth with nothing lost.
uniform float depthRange;

layout(location = 0) out vec4 fragment;

void main() {
    if (sweep > 0.0) {
        float diameter = side - sweep + 1.0;
        // In half pixels, from the middle of the nearest disc to this pixel's centre.
        vec2 away = abs(2.0 * floor(gl_PointCoord * side) + 1.0 - side) - (sweep - 1.0);
        away = max(away, vec2(mod(diameter + 1.0, 2.0)));
        if (dot(away, away) > diameter * diameter) discard;
    }
    fragment = vec4(colour, 1.0);
    gl_FragDepth = depth / depthRange;
}

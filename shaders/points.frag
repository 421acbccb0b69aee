#version 330 core

// Discarding a fragment and writing its depth both cost the GPU its early depth test, so each is compiled in
// only when the back end defines ROUND or WRITES_DEPTH.

flat in vec3 colour;
flat in float depth;
flat in float side;

// A round point is a disc swept over a square of this side, as core/raster/plan.h describes.
uniform float sweep;
uniform float depthRange;

layout(location = 0) out vec4 fragment;

void main() {
#ifdef ROUND
    float diameter = side - sweep + 1.0;
    // In half pixels, from the middle of the nearest disc to this pixel's centre.
    vec2 away = abs(2.0 * floor(gl_PointCoord * side) + 1.0 - side) - (sweep - 1.0);
    away = max(away, vec2(mod(diameter + 1.0, 2.0)));
    if (dot(away, away) > diameter * diameter) discard;
#endif
    fragment = vec4(colour, 1.0);
#ifdef WRITES_DEPTH
    gl_FragDepth = depth / depthRange;
#endif
}

#version 330 core

// Lights each layer, then blends the nearest faded point once over what lies behind it. The rules are those
// of core/colouring/palette.h.

uniform sampler2D opaqueColour;
uniform sampler2D opaqueDepth;
uniform sampler2D fadedColour;
uniform sampler2D fadedDepth;
uniform bool anyFaded;

uniform vec3 background;
uniform float fadeOpacity;
uniform float depthRange;
uniform bool orthographic;
uniform float pixelsPerUnit;
// 0 switches the lighting off.
uniform float eyeDomeStrength;
uniform float eyeDomeHalfSlope;
uniform int eyeDomeReach;

layout(location = 0) out vec4 fragment;

const float empty = 1.0;

vec3 lit(sampler2D colours, sampler2D depths, ivec2 pixel, float depth) {
    const ivec2 ways[4] = ivec2[](ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1));
    ivec2 size = textureSize(depths, 0);
    float rise = 0.0;
    for (int way = 0; way < 4; ++way) {
        ivec2 beside = pixel + ways[way] * eyeDomeReach;
        if (any(lessThan(beside, ivec2(0))) || any(greaterThanEqual(beside, size))) continue;
        rise += max(depth - texelFetch(depths, beside, 0).r, 0.0);
    }
    float run = float(eyeDomeReach) * (orthographic ? 1.0 : depth * depthRange) / pixelsPerUnit;
    float slope = rise * depthRange / run;
    return texelFetch(colours, pixel, 0).rgb * (1.0 - eyeDomeStrength * slope / (slope + eyeDomeHalfSlope));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float opaque = texelFetch(opaqueDepth, pixel, 0).r;
    vec3 colour = opaque < empty ? lit(opaqueColour, opaqueDepth, pixel, opaque) : background;
    float faded = anyFaded ? texelFetch(fadedDepth, pixel, 0).r : empty;
    if (faded < opaque) colour = mix(colour, lit(fadedColour, fadedDepth, pixel, faded), fadeOpacity);
    fragment = vec4(colour, 1.0);
}

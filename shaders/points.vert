#version 330 core

// Turns a point's label and state into its colour and size, or into nothing. The rules are those of
// core/colouring/palette.h and core/raster/plan.h, which the CPU back end follows too.

layout(location = 0) in int gridX;
layout(location = 1) in int gridY;
layout(location = 2) in int gridZ;
layout(location = 3) in uint packedIntensity;
layout(location = 4) in uint ownColour;
// The label, then the point's own state in the low byte with its scan above.
layout(location = 5) in uvec2 labelAndState;
// Three signed bytes, in 127ths.
layout(location = 6) in uint packedNormal;
layout(location = 7) in uint spacingSteps;

// Of the node, for positions on its grid. The planes give x, y, w and depth.
uniform vec4 planes[4];
uniform ivec3 clipLow;
uniform ivec3 clipHigh;
// In pixels where w is 1: the node's spacing, that of one step, and the widest. A step of 0 means that
// the points have no spacings of their own.
uniform vec3 spacings;
// A point's place on the ramp is dot(rampPlace, vec4(intensity, grid z, scan, 1)).
uniform vec4 rampPlace;
uniform bool useOwnColour;
uniform bool hasNormals;
// From the eye: the position times w, plus xyz.
uniform vec4 sightTerms;

uniform vec2 screen;
// A power of two beyond every point, so that the depth buffer holds the true depth with nothing lost.
uniform float depthRange;
uniform vec2 sideRange;
uniform float highlightGrowth;
uniform float missedGrowth;
uniform vec3 highlightColour;
uniform vec3 missedColour;
// Two for each of the states from Disagreement on.
uniform uint markColours[6];
uniform float tint;
uniform bool showLabels;
uniform bool showMissed;
uniform bool fadedLayer;

uniform usampler2D classEntries;
// Pairs of a label and its entry, sorted by label.
uniform usampler2D objectEntries;
uniform int objectCount;
uniform usampler2D ramp;

flat out vec3 colour;
flat out float depth;
flat out float side;

const uint stateDefault = 0u;
const uint stateHide = 1u;
const uint stateDiscard = 2u;
const uint stateHighlight = 3u;
const uint stateFade = 4u;
const uint stateDisagreement = 5u;
const uint unlabelledFlag = 1u << 27;
const uint objectsFlag = 1u << 28;

vec3 lit(vec3 surface, vec3 normal, vec3 sight);

uint lookUp(usampler2D table, int index) {
    return texelFetch(table, ivec2(index & 255, index >> 8), 0).r;
}

vec3 colourOf(uint entry) {
    return vec3((uvec3(entry) >> uvec3(16, 8, 0)) & 255u) / 255.0;
}

uint entryOf(uint label) {
    uint entry = lookUp(classEntries, int(label & 0xffffu));
    int low = 0;
    int high = (entry & objectsFlag) != 0u ? objectCount : 0;
    while (low < high) {
        int middle = (low + high) / 2;
        uint found = lookUp(objectEntries, 2 * middle);
        if (found == label) return lookUp(objectEntries, 2 * middle + 1);
        if (found < label) low = middle + 1;
        else high = middle;
    }
    return entry;
}

vec3 baseColour() {
    if (useOwnColour) return colourOf(ownColour);
    float intensity = uintBitsToFloat(packedIntensity << 16);
    if (isnan(intensity) || isinf(intensity)) intensity = 0.0;
    float place = dot(rampPlace, vec4(intensity, float(gridZ), float(labelAndState.y >> 8), 1.0));
    return colourOf(lookUp(ramp, int(clamp(place, 0.0, 255.0))));
}

void main() {
    // Outside the clip volume, so that returning early draws nothing.
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
    gl_PointSize = 1.0;

    ivec3 grid = ivec3(gridX, gridY, gridZ);
    if (any(lessThan(grid, clipLow)) || any(greaterThan(grid, clipHigh))) return;
    vec4 position = vec4(grid, 1.0);
    float w = dot(planes[2], position);
    vec2 pixel = vec2(dot(planes[0], position), dot(planes[1], position)) / w;
    depth = dot(planes[3], position);
    if (depth <= 0.0 || any(lessThan(pixel, vec2(0.0))) || any(greaterThanEqual(pixel, screen))) return;

    uint entry = entryOf(labelAndState.x);
    uint labelState = (entry >> 24) & 7u;
    uint ownState = labelAndState.y & 255u;
    if (labelState == stateDiscard || ownState == stateDiscard) return;
    uint state = ownState != stateDefault ? ownState : labelState;
    bool unlabelled = (entry & unlabelledFlag) != 0u;

    float growth = 0.0;
    bool faded = false;
    if (ownState >= stateDisagreement) {
        colour = colourOf(markColours[2 * int(ownState - stateDisagreement) + (gl_VertexID % 3 == 2 ? 1 : 0)]);
        growth = highlightGrowth;
    } else if (showLabels && showMissed && unlabelled && state != stateHide && ownState != stateHighlight) {
        colour = missedColour;
        growth = missedGrowth;
    } else if (state == stateHighlight) {
        colour = highlightColour;
        growth = highlightGrowth;
    } else {
        colour = !showLabels || unlabelled || state == stateHide ? baseColour()
                 : tint < 1.0 ? mix(baseColour(), colourOf(entry), tint) : colourOf(entry);
        faded = showLabels && state == stateFade;
    }
    if (faded != fadedLayer) return;
    if (hasNormals) {
        vec3 normal = vec3(ivec3(uvec3(packedNormal) << uvec3(24, 16, 8)) >> 24) / 127.0;
        colour = lit(colour, normal, position.xyz * sightTerms.w + sightTerms.xyz);
    }

    bool ownSpacing = spacings.y > 0.0 && spacingSteps > 0u;
    float spacing = ownSpacing ? min(float(spacingSteps) * spacings.y, spacings.z) : spacings.x;
    side = clamp(floor(spacing / w + 0.5), sideRange.x, sideRange.y) + growth;
    vec2 centre = floor(pixel - side / 2.0 + 0.5) + side / 2.0;
    gl_PointSize = side;
    gl_Position = vec4((centre / screen * 2.0 - 1.0) * vec2(1.0, -1.0), depth / depthRange, 1.0);
}

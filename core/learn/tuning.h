#pragma once

// The learner's settings. Lengths are in voxels, whose size follows the cloud.

#include <cstddef>

namespace stipple {

/// How points become patches with features.
struct StudyTuning {
    /// Shape is measured in windows of 3, 6, 12... voxels.
    int scales = 5;
    /// Patches are cut from the cubes of this scale, until their weighted squares sum to no more than `blur`.
    int patchScale = 3;
    float blur = 80;
    /// What a difference counts for in that sum, against one voxel of distance.
    float heightWeight = 4;
    float intensityWeight = 5;
    float tiltWeight = 3;
    float groundWeight = 2;
    float returnWeight = 2;

    /// For steps along scan lines: the stretch that is averaged, and the step that counts as 1.
    double stepWidth = 2.5;
    float lowKerb = 0.1F;

    int links = 8;
    /// A link of this length counts half.
    double linkLength = 5;
    float firstJoinPrice = 0.05F;
    float joinPriceGrowth = 1.5F;
    /// Patches that stand this high are one thing where they come this near each other.
    float thingHeight = 2.5F;
    double thingGap = 5;
};
inline constexpr StudyTuning studyTuning;

/// How labelled patches become a prediction.
struct TeachingTuning {
    /// A patch teaches when it is labelled this fully, against the fullest of its neighbours. The rest lie at
    /// the rim of a stroke, and are often mostly something else.
    float leastCover = 0.55F;
    std::size_t examplesPerClass = 1200;

    std::size_t trees = 64;
    std::size_t examplesPerTree = 3000;
    int cutsTried = 12;

    int smoothingPasses = 10;
    /// In each pass, against 1 for a near neighbour that looks the same: the trees' vote, and a label.
    float voteWeight = 0.15F;
    float labelWeight = 10;
    /// How sharply a difference between the trees' votes cuts a link.
    float voteEdge = 5;
    /// Corrections go to rare classes, so strokes overstate them. This power of a class's predicted extent
    /// over its labelled one makes up for it.
    float extentPower = 0.15F;
    /// With fewer examples than this, confidence is held back.
    float ampleExamples = 800;
};
inline constexpr TeachingTuning teachingTuning;

}  // namespace stipple

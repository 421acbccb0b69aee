#pragma once

#include "core/assist/proposal.h"

namespace stipple {

/// In metres: half a metre in a street, and less in a smaller scene.
double usualInstanceGap(const Project& project);
/// Numbers the clusters of the samples from 1. A sample in a cluster too small to be an object gets 0.
std::vector<InstanceId> objectsAmong(std::span<const Sample> samples, double gap, const Progress& progress);

/// Gives each unlabelled point in play the label that most of its neighbours in its own scan have.
Proposal fillSpecks(const Project& project, const Play& play, Progress& progress);

/// Gives a new instance to each cluster of the class's points in play that have none yet. Clusters lie at
/// least about `gap` apart, with all scans together. The instances only tell them apart.
Proposal splitIntoInstances(const Project& project, const Play& play, ClassId classId, double gap,
                            Progress& progress);

}  // namespace stipple

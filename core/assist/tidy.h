#pragma once

#include "core/assist/proposal.h"

namespace stipple {

/// In metres: half a metre in a street, and less in a smaller scene.
double usualInstanceGap(const Project& project);

/// Adds the `loose` points to the proposal as objects of a class. A cluster of them joins the nearest object
/// of `known` that it touches, or else is a new object if it is large enough. Memory follows the room that
/// the points take, not their number.
void proposeObjects(const Project& project, const PointQuery& loose, const PointQuery& known, ClassId classId,
                    double gap, Proposal& proposal, Progress& progress);

/// Gives each unlabelled point in play the label that most of its neighbours in its own scan have.
Proposal fillSpecks(const Project& project, const Play& play, Progress& progress);

/// Gives a new instance to each cluster of the class's points in play that have none yet. Clusters lie at
/// least about `gap` apart, with all scans together.
Proposal splitIntoInstances(const Project& project, const Play& play, ClassId classId, double gap,
                            Progress& progress);

}  // namespace stipple

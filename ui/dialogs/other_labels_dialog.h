#pragma once

// Questions about labels that are not the project's. Each returns at once.

#include <functional>

#include "core/review/compare.h"
#include "core/review/merge.h"

class QWidget;

namespace stipple::ui {

struct CompareRequest {
    Path other;
    Path classMap;
    TruthSide truth = TruthSide::Other;
};

void showCompareDialog(QWidget& parent, const ProjectInfo& info,
                       const std::function<void(const CompareRequest&)>& then);
void showMergeDialog(QWidget& parent, const ProjectInfo& info,
                     const std::function<void(const Path& other, const MergeOptions&)>& then);

}  // namespace stipple::ui

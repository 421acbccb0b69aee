#pragma once

// Each returns at once.

#include "core/team/job.h"

class QWidget;

namespace stipple::ui {

void showDivisionDialog(QWidget& parent, const ProjectInfo& info, bool hasUnits,
                        const std::function<void(const Division&)>& then);
/// `units` are those that the project has.
void showPlanDialog(QWidget& parent, const ProjectInfo& info, std::size_t units,
                    const std::function<void(const Path& folder, const PlanOptions&)>& then);
/// Offers those that are the user's, and those that they can take.
void showTakeDialog(QWidget& parent, const SharedFolder& job, const std::vector<UnitStatus>& status,
                    const std::function<void(std::uint32_t unit)>& then);

}  // namespace stipple::ui

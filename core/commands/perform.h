#pragma once

// What run() hands each kind of command to.

#include "core/commands/command.h"

namespace stipple {

struct CommandContext {
    Editor& editor;
    const Workspace& workspace;
    Progress& progress;
};

Outcome perform(const CommandContext& context, const command::SetScanLabels& set);

Outcome perform(const CommandContext& context, const command::PutClass& put);
Outcome perform(const CommandContext& context, const command::DeleteClass& deletion);
Outcome perform(const CommandContext& context, const command::SetClasses& set);

Outcome perform(const CommandContext& context, const command::AddRemark& add);
Outcome perform(const CommandContext& context, const command::ChangeRemark& alteration);
Outcome perform(const CommandContext& context, const command::DeleteRemark& deletion);

Outcome perform(const CommandContext& context, const command::FitBoxes& fit);
Outcome perform(const CommandContext& context, const command::SetBox& set);
Outcome perform(const CommandContext& context, const command::ClearBoxes& clear);
Outcome perform(const CommandContext& context, const command::LabelBoxes& label);
Outcome perform(const CommandContext& context, const command::ImportBoxes& import);
Outcome perform(const CommandContext& context, const command::SetAttribute& set);

Outcome perform(const CommandContext& context, const command::FixFinding& fix);
Outcome perform(const CommandContext& context, const command::IgnoreFinding& ignore);
Outcome perform(const CommandContext& context, const command::TakeTheirs& take);
Outcome perform(const CommandContext& context, const command::Collect& collection);

}  // namespace stipple

#include "core/commands/perform.h"
#include "core/review/fixes.h"
#include "core/review/live_comparison.h"
#include "core/team/job.h"

namespace stipple {

Outcome perform(const CommandContext& context, const command::FixFinding& fix) {
    return {fixFinding(context.editor, context.workspace, fix.finding, context.progress)};
}

Outcome perform(const CommandContext& context, const command::IgnoreFinding& ignore) {
    return {ignoreFinding(context.editor, ignore.finding, context.progress)};
}

Outcome perform(const CommandContext& context, const command::TakeTheirs& take) {
    return {takeTheirs(context.editor, context.workspace, *take.theirs, take.points, take.classes,
                       context.progress)};
}

Outcome perform(const CommandContext& context, const command::Collect& collection) {
    const CollectReport report =
        collect(context.editor, collection.file, collection.theyWin, context.progress);
    const std::string note = fmt::format("unit {} from {}{}", report.unit, report.person,
                                         report.isNew ? "" : ": this or a newer one is collected already");
    return {report.merge.edit, report.merge, {}, {note}};
}

}  // namespace stipple

#include <algorithm>
#include <ctime>

#include "core/base/user.h"
#include "core/commands/perform.h"
#include "core/edit/project_change.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

void requireText(const std::string& text) {
    constexpr std::size_t longest = 100'000;
    if (trimmed(text).empty() || text.size() > longest) fail("a remark takes 1 to {} bytes", longest);
}

Remark remarkOf(const ProjectChange& change, std::uint32_t id) {
    const std::vector<Remark>& remarks = *change.project().remarks;
    const auto found = std::ranges::find(remarks, id, &Remark::id);
    if (found == remarks.end()) fail("there is no remark {}", id);
    return *found;
}

std::string describe(const char* deed, const Remark& remark) {
    return fmt::format("{} remark {}", deed, remark.id);
}

}  // namespace

Outcome perform(const CommandContext& context, const command::AddRemark& add) {
    const Project& project = context.editor.project();
    requireText(add.remark.text);
    requireScan(project, add.remark.scan);
    if (!(add.remark.position.norm() < 1e39)) fail("a remark must lie within 1e39 of the origin");
    ProjectChange change = context.editor.begin(context.progress);
    const std::vector<Remark>& remarks = *change.project().remarks;
    Remark remark = add.remark;
    remark.id = remarks.empty() ? 1 : remarks.back().id + 1;
    remark.author = userName();
    remark.time = std::time(nullptr);
    change.put(entryOf(remark, project.info()), describe("added", remark));
    return {change.edit("remark"), {}, remark.id};
}

Outcome perform(const CommandContext& context, const command::ChangeRemark& alteration) {
    if (alteration.text) requireText(*alteration.text);
    ProjectChange change = context.editor.begin(context.progress);
    const Remark before = remarkOf(change, alteration.id);
    Remark after = before;
    after.text = alteration.text.value_or(before.text);
    after.resolved = alteration.resolved.value_or(before.resolved);
    const char* deed = after.text != before.text ? "reworded" : after.resolved ? "resolved" : "reopened";
    if (after != before) change.put(entryOf(after, context.editor.project().info()), describe(deed, after));
    return {change.edit("remark")};
}

Outcome perform(const CommandContext& context, const command::DeleteRemark& deletion) {
    ProjectChange change = context.editor.begin(context.progress);
    const Remark remark = remarkOf(change, deletion.id);
    change.put(removalOf(remark), describe("deleted", remark));
    return {change.edit("remark")};
}

}  // namespace stipple

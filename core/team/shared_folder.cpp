#include "core/team/shared_folder.h"

#include <algorithm>

#include "core/base/file.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"
#include "core/team/unit_file.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

Path folderOf(const Path& path) {
    const Path whole = (fs::absolute(path).lexically_normal() / "").parent_path();
    return whole == SharedFolder::planFile(whole.parent_path()) ? whole.parent_path() : whole;
}

void requireName(const std::string& person) {
    constexpr std::size_t longest = 200;
    if (trimmed(person).empty() || person.size() > longest)
        fail("a person's name takes 1 to {} bytes", longest);
}

}  // namespace

bool SharedFolder::isJob(const Path& path) {
    std::error_code unreadable;
    return is_regular_file(planFile(folderOf(path)), unreadable) &&
           is_directory(folderOf(path) / "start", unreadable);
}

SharedFolder::SharedFolder(const Path& path) : folder_(folderOf(path)) {
    if (!isJob(path))
        failIn(path, "{}",
               exists(path) ? "not the folder of a job; `stipple team plan` makes one" : "no such folder");
    const Path file = planFile(folder_);
    const TeamJson plan = parseTeamJson(readWhole(file), file, "the plan");
    readingJson(file, [&] {
        if (plan.at("stipple_job") != 1) failIn(file, "this job needs a newer Stipple");
        id_ = plan.at("id");
        assigned_ = plan.at("assigned");
        for (const TeamJson& place : plan.at("source"))
            sources_.push_back((folder_ / place.get<std::string>()).lexically_normal());
        plan.at("units").get_to(extents_);
    });
}

void SharedFolder::requireUnit(std::uint32_t unit) const {
    if (unit == 0 || unit > units())
        failIn(folder_, "there is no unit {}; the job has 1 to {}", unit, units());
}

Path SharedFolder::startFile(std::uint32_t unit) const {
    return folder_ / "start" / startFileName(unit);
}

Path SharedFolder::claimFolder(std::uint32_t unit) const {
    requireUnit(unit);
    return folder_ / "claims" / Path(startFileName(unit)).stem();
}

Path SharedFolder::verdictFile(std::uint32_t unit) const {
    return folder_ / "verdicts" / Path(startFileName(unit)).replace_extension(".json");
}

std::map<std::uint32_t, std::vector<Path>> SharedFolder::handIns() const {
    std::map<std::uint32_t, std::vector<Path>> files;
    if (!exists(handInFolder())) return files;
    for (const Path& file : listFolder(handInFolder())) {
        if (const auto id = HandInId::named(file)) files[id->unit].push_back(file);
    }
    for (auto& [unit, ofUnit] : files) std::ranges::sort(ofUnit, {}, HandInId::named);
    return files;
}

std::optional<std::string> SharedFolder::rivalOf(const UnitFile& handIn) const try {
    const std::vector<Path> files = handIns()[handIn.header.at("unit")];
    if (files.empty()) return std::nullopt;
    const UnitFile newest = UnitFile::read(files.back(), handInKind);
    if (!areRivals(handIn, newest)) return std::nullopt;
    return newest.header.value("person", "");
} catch (const Error&) {
    return std::nullopt;
}

std::optional<UnitClaim> SharedFolder::claimOf(std::uint32_t unit) const {
    const Path folder = claimFolder(unit);
    try {
        if (exists(folder / "person"))
            return UnitClaim{readWhole(folder / "person"), exists(folder / "opened")};
    } catch (const Error&) {
        // Unless it was released in between.
        if (exists(folder / "person")) throw;
    }
    return std::nullopt;
}

// No file system renames a folder onto one that holds a file, so the claim and its name appear in one step.
bool SharedFolder::claim(std::uint32_t unit, const std::string& person) const {
    requireName(person);
    const Path folder = claimFolder(unit);
    const Path draft = folder.parent_path() / (".claim-" + randomName());
    writeWhole(draft / "person", person);
    std::error_code refused, ignored;
    rename(draft, folder, refused);
    remove_all(draft, ignored);
    if (refused && !exists(folder)) failIn(folder, "cannot claim the unit: {}", refused.message());
    syncFolder(folder.parent_path());
    return !refused;
}

void SharedFolder::noteOpened(std::uint32_t unit) const {
    if (exists(claimFolder(unit))) File(claimFolder(unit) / "opened", File::Mode::Create).sync();
}

bool SharedFolder::release(std::uint32_t unit) const {
    const Path folder = claimFolder(unit);
    const Path gone = folder.parent_path() / (".released-" + randomName());
    std::error_code refused, ignored;
    rename(folder, gone, refused);
    if (refused && exists(folder)) failIn(folder, "cannot release the unit: {}", refused.message());
    remove_all(gone, ignored);
    return !refused;
}

void SharedFolder::assign(std::uint32_t unit, const std::string& person) const {
    requireName(person);
    if (const auto held = claimOf(unit); held && held->person == person) return;
    release(unit);
    if (!claim(unit, person)) failIn(folder_, "someone has just taken unit {}; assign it again", unit);
}

std::optional<Verdict> SharedFolder::verdictOn(std::uint32_t unit) const {
    const Path file = verdictFile(unit);
    if (!exists(file)) return std::nullopt;
    const TeamJson json = parseTeamJson(readWhole(file), file, "the verdict");
    return readingJson(file, [&] {
        return Verdict{json.at("hand_in"),
                       json.at("approved").get<bool>() ? UnitState::Approved : UnitState::Returned,
                       json.at("reviewer"), json.at("note"), textOfJson(json.at("remarks"))};
    });
}

void SharedFolder::putVerdict(std::uint32_t unit, const Verdict& verdict) const {
    writeWhole(verdictFile(unit), textOfJson({{"hand_in", verdict.handIn},
                                              {"approved", verdict.state == UnitState::Approved},
                                              {"reviewer", verdict.reviewer},
                                              {"note", verdict.note},
                                              {"remarks", TeamJson::parse(verdict.remarks)}}));
}

std::vector<UnitStatus> SharedFolder::status() const {
    const auto files = handIns();
    std::vector<UnitStatus> all;
    for (std::uint32_t unit = 1; unit <= units(); ++unit) {
        UnitStatus& status = all.emplace_back(UnitStatus{unit, extents_[unit - 1]});
        if (const auto held = claimOf(unit)) {
            status.person = held->person;
            if (held->opened) status.state = UnitState::InProgress;
        }
        if (!files.contains(unit)) continue;
        status.state = UnitState::Done;
        try {
            const std::optional<Verdict> verdict = verdictOn(unit);
            if (!verdict || verdict->handIn != HandInId::named(files.at(unit).back())->digest) continue;
            status.state = verdict->state;
            status.note = verdict->note;
        } catch (const Error& error) {
            // One file that is still being synced must not hide all other units.
            status.note = error.what();
        }
    }
    return all;
}

}  // namespace stipple

#include "ui/team/unit_taker.h"

#include "core/base/user.h"
#include "core/project/source_link.h"
#include "ui/kit/files.h"
#include "ui/kit/widgets.h"
#include "ui/team/team_dialogs.h"

namespace stipple::ui {
namespace {

/// A unit that is taken again gets another project, so that no earlier work is lost.
Path projectOf(const SharedFolder& job, std::uint32_t unit, int turn) {
    const Path folder = dataFolder() / "units" /
                        fmt::format("{}-{:x}", job.folder().filename().string(),
                                    std::hash<std::string>()(job.id()) & 0xffffff);
    return folder /
           (turn == 1 ? fmt::format("unit-{}.stipple", unit) : fmt::format("unit-{}-{}.stipple", unit, turn));
}

/// Where the user last said that the job's source is, as their other units' projects know.
Path knownSource(const SharedFolder& job) {
    for (std::uint32_t unit = 1; unit <= job.units(); ++unit) {
        if (!Project::isProject(projectOf(job, unit, 1))) continue;
        Path source = Project(projectOf(job, unit, 1), Access::ReadOnly, {}, Needs::LabelsOnly).info().source;
        if (exists(source)) return source;
    }
    return {};
}

}  // namespace

bool UnitTaker::isJob(const Path& path) {
    return SharedFolder::isJob(path);
}

void UnitTaker::start(const std::shared_ptr<const Project>& current) const {
    const auto work = [self = *this, current](Progress&) -> Jobs::Reply {
        if (const auto job = current ? boardOf(*current).reachJob() : std::nullopt)
            return self.offer(job->folder());
        return [self] {
            askFolder(self.window, "Open the folder of a job", {}, [self](const Path& job) {
                self.run([self, job](Progress&) { return self.offer(job); }, "Opening");
            });
        };
    };
    run(work, "Opening");
}

Jobs::Reply UnitTaker::offer(const Path& job) const {
    const SharedFolder folder(job);
    return [self = *this, folder, status = folder.status()] {
        showTakeDialog(self.window, folder, status,
                       [self, job = folder.folder()](std::uint32_t unit) { self.take(job, unit, {}); });
    };
}

void UnitTaker::take(const Path& job, std::uint32_t unit, const Path& source) const {
    const auto work = [self = *this, job, unit, source](Progress& progress) -> Jobs::Reply {
        const SharedFolder folder(job);
        int turn = 1;
        while (exists(projectOf(folder, unit, turn))) ++turn;
        const std::optional<UnitClaim> held = folder.claimOf(unit);
        if (held && held->person == userName() && held->opened && turn > 1)
            return [self, project = projectOf(folder, unit, turn - 1)] { self.open(project); };
        const Path place = projectOf(folder, unit, turn);
        create_directories(place.parent_path());
        const bool found =
            std::ranges::any_of(folder.sources(), [](const Path& each) { return exists(each); });
        try {
            takeUnit(
                folder, [&](std::uint32_t) { return Path(place); },
                {unit, source.empty() && !found ? knownSource(folder) : source}, progress);
            return [self, place] { self.open(place); };
        } catch (const SourceMissing&) {
            return [self, job, unit, name = folder.sources().at(0).filename()] {
                const QString title =
                    "Where is " + QString::fromStdString(name.string()) + " on this computer?";
                const auto again = [=](const Path& chosen) { self.take(job, unit, chosen); };
                name.has_extension() ? askFile(self.window, title, {}, {}, again)
                                     : askFolder(self.window, title, {}, again);
            };
        }
    };
    run(work, "Taking the unit");
}

}  // namespace stipple::ui

#include <ranges>
#include <set>

#include "core/io/text/cells.h"
#include "core/team/job.h"
#include "core/team/unit_file.h"

namespace stipple {
namespace {

struct WorkDone {
    std::int64_t points = 0, seconds = 0;
    std::set<std::uint32_t> units;
};

/// By person, then by class. Their sum is under no class.
using WorkTable = std::map<std::string, std::map<std::string, WorkDone>>;

void addWork(WorkTable& table, const UnitFile& handIn) {
    const std::uint32_t unit = HandInId::of(handIn).unit;
    const auto changed = handIn.header.at("changed").get<std::map<std::string, std::int64_t>>();
    const auto seconds = handIn.header.at("seconds").get<std::map<std::string, std::int64_t>>();
    auto& rows = table[handIn.header.at("person")];
    rows[""].units.insert(unit);
    for (const auto& [amounts, member] :
         {std::pair(&changed, &WorkDone::points), {&seconds, &WorkDone::seconds}}) {
        for (const auto& [name, amount] : *amounts) {
            rows[""].*member += amount;
            if (name.empty()) continue;
            rows[name].*member += amount;
            rows[name].units.insert(unit);
        }
    }
}

}  // namespace

std::string workReport(const SharedFolder& job, std::vector<std::string>& warnings) {
    WorkTable table;
    // A hand-in includes the earlier ones of its sitting.
    std::set<std::string> sittings;
    for (const auto& [unit, files] : job.handIns()) {
        for (const Path& file : std::views::reverse(files)) {
            try {
                const UnitFile handIn = UnitFile::read(file, handInKind);
                readingJson(file, [&] {
                    if (handIn.header.at("job") != job.id()) failIn(file, "a hand-in of another job");
                    if (sittings.insert(handIn.header.at("sitting").get<std::string>()).second)
                        addWork(table, handIn);
                });
            } catch (const Error& error) {
                warnings.push_back(fmt::format("{}; it is left out", error.what()));
            }
        }
    }
    std::string csv = "person,class,points,units,active_seconds\n";
    for (const auto& [person, rows] : table) {
        for (const auto& [name, work] : rows)
            csv += fmt::format("{},{},{},{},{}\n", textCell(person), textCell(name), work.points,
                               work.units.size(), work.seconds);
    }
    return csv;
}

}  // namespace stipple

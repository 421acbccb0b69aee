#include "tests/core/team/street.h"
#include "tests/support/system.h"

#include "core/project/importer.h"

namespace stipple::test {

Meaning meaningOf(const AllLabels& labels, const Schema& schema) {
    Meaning meaning;
    std::map<Label, std::pair<std::string, int>> known;
    int objects = 0;
    for (const std::vector<Label>& scan : labels) {
        auto& row = meaning.emplace_back();
        for (const Label label : scan) {
            if (!known.contains(label))
                known[label] = {schema.describe(classOf(label)).name, instanceOf(label) == 0 ? 0 : ++objects};
            row.push_back(known[label]);
        }
    }
    return meaning;
}

Street::Street() {
    become("lead");
}

Street::~Street() {
    setVariable("STIPPLE_AUTHOR", "");
}

void Street::become(const std::string& person) {
    setVariable("STIPPLE_AUTHOR", person);
}

void Street::writeSource(const std::vector<Label>& labels) {
    Random random(5);
    for (std::uint32_t scan = 0; scan < streetScans; ++scan) {
        const Pose pose = shiftBy({2.0 * scan, 0, 0});
        std::vector<Record> records;
        for (std::uint32_t point = 0; point < streetThings * pointsOfAThing; ++point) {
            const std::uint32_t thing = point / pointsOfAThing;
            records.push_back({placeOfThing(thing) + random.within(0.2) - pose.origin(),
                               thing < labels.size() ? labels[thing] : 0});
        }
        source.addScan(records, pose);
    }
    source.writeSequence(temp / "drive");
}

namespace {

/// Several segments, each a tree.
constexpr Budgets smallBudgets{.segmentPoints = 700, .leafPoints = 100};

}  // namespace

std::unique_ptr<Project> Street::import(const std::string& name) {
    Importer(temp / "drive", temp / name, {}, progress, smallBudgets).run(progress);
    return open(name);
}

std::unique_ptr<Project> Street::open(const std::string& name) const {
    return std::make_unique<Project>(temp / name, Access::ReadWrite, smallBudgets);
}

Outcome Street::perform(Project& project, const ProjectCommand& command, const Workspace& workspace) {
    Editor editor(project);
    return run(editor, workspace, command, progress);
}

ScanWindow Street::windowIn(const Project& project, const ScanWindow& scans) {
    const auto first = static_cast<std::uint32_t>(std::stoul(project.info().scans[0].name));
    return {std::max(scans.first, first) - first, scans.last - first};
}

Label Street::label(Project& project, std::uint32_t thing, const ScanWindow& scans, Label target,
                    bool newObject) {
    const Play play{.window = windowIn(project, scans),
                    .clip = grown({placeOfThing(thing), placeOfThing(thing)}, 1)};
    const auto points =
        std::make_shared<const Selection>(select(project, queryInPlay(project, play), progress));
    return perform(project, command::LabelSelection{points,
                                                    {.mode = target == 0 ? Mode::Delete : Mode::Overwrite,
                                                     .target = target,
                                                     .newInstance = newObject}})
        .target;
}

ClassId Street::addClass(Project& project, const std::string& name) {
    const auto schema = project.schema();
    const auto known = std::ranges::find(schema->classes, name, &ClassInfo::name);
    return known != schema->classes.end() ? known->id
                                          : classOf(perform(project, command::PutClass{.name = name}).target);
}

void Street::addAttribute(Project& project, const std::string& name, bool perScan) {
    Schema schema = *project.schema();
    schema.attributes.push_back({.name = name, .type = AttributeInfo::Type::Text, .perScan = perScan});
    perform(project, command::SetClasses{schema});
}

std::string Street::labelsOfThing(const Project& project, std::uint32_t thing) {
    std::string text;
    std::optional<Label> last;
    const AllLabels labels = labelsOf(project);
    for (std::uint32_t scan = 0; scan < labels.size(); ++scan) {
        const Label label = labels[scan][std::size_t{thing} * pointsOfAThing];
        if (std::exchange(last, label) == label) continue;
        text += fmt::format("{}{}{}", scan == 0 ? "" : fmt::format(", from {} ", scan), classOf(label),
                            instanceOf(label) == 0 ? "" : fmt::format("#{}", instanceOf(label)));
    }
    return text;
}

}  // namespace stipple::test

// A project's whole life, at random, beside a plain model. STIPPLE_STRESS makes it long.
#include <gmock/gmock.h>

#include <numeric>
#include <ranges>

#include "core/exporting/export_project.h"
#include "core/exporting/newer_labels.h"
#include "core/io/schema_file.h"
#include "core/model/object_table.h"
#include "core/project/importer.h"
#include "core/project/reindex.h"
#include "core/project/repair.h"
#include "core/project/source_link.h"
#include "core/project/verify.h"
#include "core/store/database.h"
#include "tests/core/life/model.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

constexpr int mostScans = 8;
/// No stroke has this class.
constexpr Label boxed = makeLabel(900, 1);
/// Every scan has as many, so that counting them tells nothing.
constexpr std::size_t recordsEach = 700;

template <typename Value>
void writeValues(const Path& file, const std::vector<Value>& values) {
    writeFile(file, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
}

class Life {
public:
    Life(const std::string& preset, std::uint64_t seed) : random_(seed), schema_(*findPreset(preset)) {
        for (const int scan : {1, 3, 4}) writeScan(scan, true);
        writePoses();
        Importer(source_, folder_, {.classes = preset}, progress_, tinyBudgets).run(progress_);
        Moment imported{.labels = inSource_};
        for (const ClassInfo& info : schema_.classes) imported.classes[info.id] = info.name;
        time_.moments = {imported};
    }

    void step() {
        static constexpr std::pair<const char*, void (Life::*)()> events[] = {
            {"label", &Life::label},
            {"label", &Life::label},
            {"label", &Life::label},
            {"travel", &Life::travel},
            {"change classes", &Life::changeClasses},
            {"remark", &Life::remark},
            {"box", &Life::box},
            {"snapshot", &Life::snapshot},
            {"restore", &Life::restore},
            {"export in place", &Life::exportInPlace},
            {"a colleague writes", &Life::colleagueWrites},
            {"reindex", &Life::reindexAnew},
            {"move or copy both", &Life::moveOrCopyBoth},
            {"relink", &Life::moveSourceAndRelink},
            {"damage", &Life::damageAndRepair},
            {"repair from", &Life::repairFrom},
            {"merge points", &Life::mergePoints},
            {"merge label files", &Life::mergeLabelFiles},
            {"merge a project", &Life::mergeProject}};
        const auto& [name, event] = events[random_.below(std::size(events))];
        SCOPED_TRACE(name);
        (this->*event)();
        check();
    }

    void checkEveryMoment() {
        EXPECT_THAT(verifyProject(folder_, progress_), testing::IsEmpty());
        for (time_.done = 0; time_.done < time_.moments.size(); ++time_.done) {
            apply(fmt::format(R"({{"op":"goto","edit":{}}})", time_.done));
            check();
        }
    }

private:
    static std::string stem(int scan) { return fmt::format("{:06}", scan); }
    Path fresh() { return temp_ / std::to_string(++names_); }
    Path labelFile(int scan) const { return source_ / "labels" / (stem(scan) + ".label"); }
    Project open(Access access) const { return {folder_, access, tinyBudgets}; }

    void apply(const std::string& script) const {
        Project project = open(Access::ReadWrite);
        applyScript(project, script);
    }

    template <typename Map>
    auto anyKeyOf(const Map& map) {
        return std::next(map.begin(), random_.below(map.size()))->first;
    }

    std::vector<Label> randomLabels() {
        std::vector<Label> labels(recordsEach);
        Label label = 0;
        for (Label& one : labels) {
            if (random_.chance(0.2)) label = schema_.classes[random_.below(schema_.classes.size())].id;
            one = random_.chance(0.3) ? schema_.deletedLabel() : label;
        }
        return labels;
    }

    /// No x lies near a whole number, which is where edits end.
    void writeScan(int scan, bool labelled) {
        std::vector<float>& values = points_[scan];
        while (values.size() < 4 * recordsEach) {
            for (const double value : {random_.below(20) + random_.between(0.1, 0.9), random_.between(-9, 9),
                                       random_.between(-2, 2), 0.5})
                values.push_back(static_cast<float>(value));
        }
        writeValues(source_ / "velodyne" / (stem(scan) + ".bin"), values);
        if (labelled) writeValues(labelFile(scan), inSource_[scan] = randomLabels());
    }

    void writePoses() {
        std::string poses;
        for (int& shift : shifts_)
            poses += fmt::format("1 0 0 {} 0 1 0 0 0 0 1 0\n", shift = random_.below(9));
        writeFile(source_ / "poses.txt", poses);
    }

    void check() const {
        const Project project = open(Access::ReadOnly);
        Moment found;
        const AllLabels labels = labelsOf(project);
        for (std::size_t scan = 0; scan < labels.size(); ++scan) {
            const Scan& info = project.info().scans[scan];
            found.labels[std::stoi(info.name)] = labels[scan];
            EXPECT_EQ(info.pose.origin().x, shifts_[std::stoi(info.name)]);
        }
        const Project::Snapshot now = project.snapshot();
        for (const ClassInfo& info : now.schema->classes) found.classes[info.id] = info.name;
        for (const Remark& one : *now.remarks) found.remarks.push_back(one.text);
        if (const auto object = now.objects->find(boxed)) {
            const auto& [scan, key] = *object->keyBoxes.begin();
            EXPECT_EQ(project.info().scans[scan].name, stem(3) + ".bin");
            found.boxLength = key.box.size.x;
            found.note = textOf(valueAt(object->attributes, "note", scan));
        }
        EXPECT_EQ(found.boxLength, time_.now().boxLength);
        EXPECT_EQ(found.note, time_.now().note);
        EXPECT_TRUE(found.labels == time_.now().labels);
        EXPECT_EQ(found.classes, time_.now().classes);
        EXPECT_EQ(found.remarks, time_.now().remarks);
        EXPECT_EQ(now.history, (HistoryPosition{time_.done, time_.moments.size() - 1}));
        EXPECT_EQ(project.info().source, source_);
    }

    std::string anyMode() { return std::array{"overwrite", "no-overwrite", "update"}[random_.below(3)]; }
    bool unlabelled(Label label) const { return schema_.isUnlabelled(classOf(label)); }
    bool admits(const std::string& mode, Label label) const {
        return mode == "overwrite" || unlabelled(label) == (mode == "no-overwrite");
    }

    /// Gives `moment` the edit, and returns it as a script.
    std::string stroke(Moment& moment, const std::string& mode, Label target) {
        const int low = static_cast<int>(random_.below(24)),
                  high = low + 1 + static_cast<int>(random_.below(6));
        for (auto& [scan, labels] : moment.labels) {
            for (std::size_t index = 0; index < recordsEach; ++index) {
                const double x = points_[scan][4 * index] + shifts_[scan];
                if (x > low && x < high && admits(mode, labels[index])) labels[index] = target;
            }
        }
        return fmt::format(
            R"({{"op":"camera","eye":[0,0,99],"target":[0,0,0],"up":[0,1,0],"size":[99,99],"height":99}}
               {{"op":"clip","min":[{},-99,-99],"max":[{},99,99]}}
               {{"op":"label","shape":{{"rectangle":[0,0,99,99]}},"mode":"{}","class":{},"instance":{}}}
            )",
            low, high, mode, classOf(target), instanceOf(target));
    }

    void label() {
        Moment next = time_.now();
        const ClassId id = anyKeyOf(next.classes);
        apply(stroke(next, anyMode(), makeLabel(id, unlabelled(id) ? 0 : random_.below(3))));
        time_.edit(next);
    }

    void travel() {
        const std::size_t back = std::min<std::size_t>(random_.below(4), time_.moments.size() - 1);
        apply(fmt::format(R"({{"op":"goto","edit":{}}})", time_.done = time_.moments.size() - 1 - back));
    }

    void changeClasses() {
        Moment next = time_.now();
        const auto id = static_cast<ClassId>(300 + random_.below(3));
        if (next.classes.contains(id) && random_.chance(0.5)) {
            apply(fmt::format(R"({{"op":"delete-class","class":{},"to":null}})", id));
            next.classes.erase(id);
            for (auto& [scan, labels] : next.labels)
                std::ranges::replace_if(
                    labels, [&](Label old) { return classOf(old) == id; }, schema_.deletedLabel());
        } else {
            next.classes[id] = fmt::format("ours {}", ++names_);
            apply(fmt::format(R"({{"op":"class","class":{},"name":"{}"}})", id, next.classes[id]));
        }
        time_.edit(next);
    }

    std::string addRemark(Moment& moment) {
        moment.remarks.push_back(fmt::format("remark {}", ++names_));
        return fmt::format(R"({{"op":"remark","text":"{}","scan":{},"position":[1,2,3]}})"
                           "\n",
                           moment.remarks.back(), random_.below(moment.labels.size()));
    }

    void remark() {
        Moment next = time_.now();
        apply(addRemark(next));
        time_.edit(next);
    }

    void box() {
        Moment next = time_.now();
        if (!next.boxLength || random_.chance(0.5)) {
            apply(fmt::format(R"({{"op":"box","class":900,{}"scan":{},"centre":[1,2,3],"size":[{},1,1]}})",
                              next.boxLength ? R"("instance":1,)" : "",
                              std::distance(next.labels.begin(), next.labels.find(3)), ++names_));
            next.boxLength = names_;
        } else if (!next.declared) {
            apply(R"({"op":"declare-attribute","name":"note","type":"text"})");
            next.declared = true;
        } else {
            next.note = fmt::format("note {}", ++names_);
            apply(fmt::format(R"({{"op":"attribute","class":900,"instance":1,"name":"note","value":"{}"}})",
                              next.note));
        }
        time_.edit(next);
    }

    void snapshot() {
        const std::string name = fmt::format("s{}", ++names_);
        apply(fmt::format(R"({{"op":"snapshot","name":"{}"}})", name));
        snapshots_[name] = time_;
    }

    void restore() {
        if (snapshots_.empty()) return;
        const std::string name = anyKeyOf(snapshots_);
        apply(fmt::format(R"({{"op":"restore","snapshot":"{}"}})", name));
        Moment next = time_.now();
        const Moment& then = snapshots_[name].now();
        for (const auto& [scan, labels] : then.labels) next.labels[scan] = labels;
        for (const auto& known : then.classes) {
            if (std::ranges::count(next.classes | std::views::values, known.second) == 0)
                next.classes.insert(known);
        }
        next.declared = next.declared || then.declared;
        if (then.labels.size() == next.labels.size())
            std::tie(next.boxLength, next.note) = std::tie(then.boxLength, then.note);
        time_.edit(next);
    }

    void repairFrom() {
        if (snapshots_.empty()) return;
        const std::string name = anyKeyOf(snapshots_);
        repairFromSnapshot(folder_, findSnapshot(folder_, name), progress_, tinyBudgets);
        const Moment before = time_.now();
        time_ = snapshots_[name];
        for (const auto& [scan, labels] : before.labels) time_.addScan(scan, labels);
    }

    bool sourceIsOurs() const {
        return std::ranges::all_of(inSource_, [&](const auto& scan) {
            const auto had = [&](const Moment& moment) {
                return moment.labels.at(scan.first) == scan.second;
            };
            return known_.contains(scan) || std::ranges::any_of(time_.moments, had);
        });
    }

    void exportInPlace() {
        const auto attempt = [&](bool force) {
            exportProject(open(Access::ReadOnly), source_, {.force = force}, progress_);
        };
        if (sourceIsOurs()) {
            attempt(false);
        } else {
            EXPECT_THROW(attempt(false), NewerLabels);
            if (random_.chance(0.5)) return expectSourceLabels();
            attempt(true);
        }
        inSource_ = time_.now().labels;
        known_.insert(inSource_.begin(), inSource_.end());
        expectSourceLabels();
    }

    void expectSourceLabels() const {
        for (const auto& [scan, labels] : inSource_)
            EXPECT_TRUE(readFile(labelFile(scan)) ==
                        std::string_view(reinterpret_cast<const char*>(labels.data()), 4 * labels.size()));
    }

    void colleagueWrites() {
        const int scan = anyKeyOf(inSource_);
        writeValues(labelFile(scan), inSource_[scan] = randomLabels());
    }

    void reindexAnew() {
        if (const int scan = static_cast<int>(random_.below(mostScans)); !points_.contains(scan)) {
            writeScan(scan, random_.chance(0.5));
            time_.addScan(scan, inSource_.contains(scan) ? inSource_[scan]
                                                         : std::vector(recordsEach, schema_.deletedLabel()));
        }
        writePoses();
        reindex(folder_, {}, progress_, tinyBudgets);
    }

    void moveOrCopyBoth() {
        const Path place = fresh();
        fs::create_directory(place);
        const bool copy = random_.chance(0.5);
        if (source_.parent_path() != folder_.parent_path())
            moveSourceTo(folder_.parent_path() / fresh().filename());
        for (Path* path : {&source_, &folder_}) {
            const Path from = std::exchange(*path, place / path->filename());
            copy ? fs::copy(from, *path, fs::copy_options::recursive) : fs::rename(from, *path);
        }
    }

    void moveSourceTo(const Path& place) {
        fs::create_directories(place.parent_path());
        fs::rename(std::exchange(source_, place), place);
        Project project = open(Access::ReadWrite);
        relink(project, source_, progress_);
    }

    void moveSourceAndRelink() { moveSourceTo(fresh() / "renamed"); }

    /// Labels can be worked out again only while the source has those of one moment of the history.
    void damageAndRepair() {
        const auto isSource = [&](const Moment& moment) { return moment.labels == inSource_; };
        if (std::ranges::any_of(time_.moments, isSource)) {
            Database(Project::storeFile(folder_), Database::Mode::Write)
                .runScript(
                    fmt::format("UPDATE node_labels SET labels = zeroblob(9) WHERE node = (SELECT node FROM "
                                "node_labels LIMIT 1 OFFSET {} % (SELECT count(*) FROM node_labels))",
                                random_.below(99)));
        } else {
            fs::resize_file(open(Access::ReadOnly).geometryFolder() / "00000.bin", 99);
        }
        EXPECT_THAT(repairProject(folder_, progress_, tinyBudgets),
                    testing::Contains(testing::HasSubstr("every label")));
    }

    ScanLabels labelsForSomeScans() {
        ScanLabels theirs{{anyKeyOf(points_), randomLabels()}};
        for (const auto& [scan, values] : points_) {
            if (random_.chance(0.5)) theirs[scan] = randomLabels();
        }
        return theirs;
    }

    void merge(const Path& other, const ScanLabels& theirs, Moment next) {
        const std::string mode = anyMode();
        apply(fmt::format(R"({{"op":"merge","other":"{}","mode":"{}"}})", other.generic_string(), mode));
        for (const auto& [scan, labels] : theirs) {
            for (std::size_t index = 0; index < recordsEach; ++index) {
                Label& ours = next.labels[scan][index];
                if (!unlabelled(labels[index]) && admits(mode, ours)) ours = labels[index];
            }
        }
        time_.edit(next);
    }

    void mergeLabelFiles() {
        const Path other = fresh();
        const ScanLabels theirs = labelsForSomeScans();
        for (const auto& [scan, labels] : theirs) writeValues(other / (stem(scan) + ".label"), labels);
        merge(other, theirs, time_.now());
    }

    /// As text with fewer digits, perhaps shuffled, and perhaps under names that are other scans' here.
    void mergePoints() {
        const Path other = fresh();
        const ScanLabels theirs = labelsForSomeScans();
        const bool shuffled = random_.chance(0.5), renumbered = random_.chance(0.5);
        int place = 0;
        for (const auto& [scan, labels] : theirs) {
            std::vector<std::size_t> order(recordsEach);
            std::iota(order.begin(), order.end(), 0);
            for (std::size_t i = 1; shuffled && i < order.size(); ++i)
                std::swap(order[i], order[random_.below(i + 1)]);
            std::string text = "x,y,z,label\n";
            for (const std::size_t index : order) {
                const float* point = &points_[scan][4 * index];
                text += fmt::format("{:.4f},{:.4f},{:.4f},{}\n", point[0], point[1], point[2], labels[index]);
            }
            writeFile(other / (stem(renumbered ? place++ : scan) + ".csv"), text);
        }
        merge(other, theirs, time_.now());
    }

    /// A colleague starts from no labels, and adds a class whose id may be taken here.
    void mergeProject() {
        const Path copy = fresh(), other = fresh();
        fs::copy(source_, copy, fs::copy_options::recursive);
        fs::remove_all(copy / "labels");
        writeFile(copy / "classes.json", toJson(schema_));
        Moment theirs, next = time_.now();
        for (const auto& [scan, values] : points_)
            theirs.labels[scan].assign(recordsEach, schema_.deletedLabel());
        const std::string name = fmt::format("theirs {}", ++names_);
        {
            Importer importer(copy, other, {}, progress_, tinyBudgets);
            importer.run(progress_);
            std::string script = fmt::format(R"({{"op":"class","class":300,"name":"{}"}})"
                                             "\n",
                                             name);
            script += addRemark(next);
            applyScript(*importer.project(), script + stroke(theirs, "overwrite", 300));
        }
        if (random_.chance(0.5)) fs::remove_all(copy);

        const auto inUse = [&](ClassId id) {
            return std::ranges::any_of(next.labels, [&](const auto& scan) {
                return std::ranges::count(scan.second, id, classOf) > 0;
            });
        };
        ClassId id = 300;
        while (next.classes.contains(id) || (id != 300 && inUse(id))) ++id;
        next.classes[id] = name;
        for (auto& [scan, labels] : theirs.labels) std::ranges::replace(labels, 300, id);
        merge(other, theirs.labels, next);
    }

    Random random_;
    Progress progress_;
    TempFolder temp_;
    const Schema schema_;
    Path source_ = temp_ / "first/drive", folder_ = temp_ / "first/drive.stipple";
    int names_ = 0;
    /// Four values a record.
    std::map<int, std::vector<float>> points_;
    std::array<int, mostScans> shifts_{};
    /// Of the scans that have a label file.
    ScanLabels inSource_;
    /// What has been exported onto the source.
    std::set<std::pair<int, std::vector<Label>>> known_;
    Timeline time_;
    std::map<std::string, Timeline> snapshots_;
};

/// In S3DIS, 0 is a real class. In ASPRS, two ids mean unlabelled.
class LifeCycle : public testing::TestWithParam<std::string> {};

TEST_P(LifeCycle, AgreesWithAPlainModel) {
    const bool stress = std::getenv("STIPPLE_STRESS") != nullptr;
    for (std::uint64_t round = 0; round < (stress ? 25 : 2); ++round) {
        Life life(GetParam(), 100 * round + GetParam()[1]);
        for (int step = 0; step < (stress ? 150 : 50) && !HasFailure(); ++step) {
            SCOPED_TRACE(fmt::format("round {}, step {}", round, step));
            ASSERT_NO_THROW(life.step());
        }
        if (!HasFailure()) life.checkEveryMoment();
    }
}

INSTANTIATE_TEST_SUITE_P(Classes, LifeCycle, testing::Values("semantickitti", "s3dis", "asprs"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace stipple::test

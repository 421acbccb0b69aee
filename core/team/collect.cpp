#include <algorithm>

#include "core/base/parallel.h"
#include "core/edit/project_change.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "core/project/source_labels.h"
#include "core/review/object_pairing.h"
#include "core/review/three_way.h"
#include "core/store/store.h"
#include "core/team/job.h"
#include "core/team/ledger.h"

namespace stipple {
namespace {

/// Neighbouring records of one scan that go from one label to another.
struct LabelMove {
    std::uint32_t first = 0, end = 0;
    Label from = 0, to = 0;
    /// Otherwise only their object gets another name, and a point that the lead has changed is no conflict.
    bool byLabeller = false;
};

/// Calls `visit` with the bounds of each stretch of places at which `keyAt` stays the same.
template <typename KeyAt, typename Visit>
void forEachStretch(std::size_t size, KeyAt keyAt, Visit visit) {
    for (std::size_t begin = 0, end = 0; begin < size; begin = end) {
        for (const auto key = keyAt(begin); end < size && keyAt(end) == key;) ++end;
        visit(begin, end);
    }
}

/// A unit's start and one of its hand-ins.
struct UnitWork {
    UnitFile start, handIn;
    /// The project's number for each scan of the start.
    std::vector<std::uint32_t> scans;
};

[[noreturn]] void failAsRival(const UnitFile& handIn, const std::string& person) {
    failIn(handIn.path,
           "it does not go on from {}'s hand-in of unit {}, whose work it would erase; merge its project "
           "with --base instead",
           person, HandInId::of(handIn).unit);
}

class Collector {
public:
    Collector(Editor& editor, const UnitBoard& board, UnitFile handIn, Winner winner, Progress& progress)
        : project_(editor.project()),
          info_(project_.info()),
          board_(board),
          matcher_(info_.scans, info_.sequence),
          winner_(winner),
          progress_(progress),
          change_(editor.begin(progress)),
          before_(ledgerOf(project_, board)),
          after_(before_),
          id_(HandInId::of(handIn)),
          work_(workOf(std::move(handIn))) {}

    CollectReport run() {
        CollectReport report{.unit = id_.unit, .person = work_.handIn.header.at("person")};
        const bool again = before_.contains(id_.unit);
        if (again) former_ = keptHandIn(id_.unit);
        if (again && areRivals(work_.handIn, *former_))
            failAsRival(work_.handIn, before_.at(id_.unit).person);
        if (again && before_.at(id_.unit).handIn >= id_) return report;
        report.isNew = true;
        CollectedUnit& unit = after_[id_.unit] = {.handIn = id_, .person = report.person};

        const Schema schema = takeClasses(unit, report.merge);
        listObjects(unit);
        listRecords(unit);
        for (auto& [label, object] : unit.objects) {
            if (again && before_.at(id_.unit).objects.contains(label))
                object.name = before_.at(id_.unit).objects.at(label).name;
        }
        measureBorders();
        const std::set<DoubtfulJoin> doubts = nameObjects(after_, board_.startObjects, change_.numbers());
        countJoins(doubts, report.merge);

        listMoves(work_, former_ ? &*former_ : nullptr);
        std::set<Label> named = unit.recorded;
        for (const auto& [number, now] : after_) {
            if (noteRenamed(number, named) && number != id_.unit) {
                const UnitWork other = workOf(keptHandIn(number));
                listMoves(other, &other.handIn);
            }
            change_.put(entryOf(now, board_),
                        number == id_.unit ? fmt::format("unit {} from {}", number, now.person) : "");
        }
        change_.put(entryOf(doubts, JoinedBy::Collecting, info_), "");
        named.erase(0);
        takeRecords(named, schema);
        report.merge.addedRemarks = mergeRemarks(change_, info_, remarksOf(former_ ? *former_ : work_.start),
                                                 remarksOf(work_.handIn), winner_);
        writeWhole(keptFiles() / id_.fileName(), readWhole(work_.handIn.path));
        takeLabels(report.merge);
        return report;
    }

private:
    Path keptFiles() const { return unitFilesOf(project_) / board_.job; }
    UnitFile keptHandIn(std::uint32_t unit) const {
        return UnitFile::read(keptFiles() / before_.at(unit).handIn.fileName(), handInKind);
    }
    std::vector<Remark> remarksOf(const UnitFile& file) const {
        return *entriesFrom(file.header.at("entries"), info_).remarks;
    }

    UnitWork workOf(UnitFile handIn) const {
        const std::uint32_t unit = board_.unit(HandInId::of(handIn).unit).number;
        UnitWork work{UnitFile::read(keptFiles() / startFileName(unit), startKind), std::move(handIn)};
        if (work.handIn.header.at("start") != work.start.digest)
            failIn(work.handIn.path, "it did not start from unit {} of this job", unit);
        for (const TeamJson& scan : work.start.header.at("scans"))
            work.scans.push_back(scanNamed(matcher_, scan.at("name")));
        return work;
    }

    Schema takeClasses(CollectedUnit& unit, MergeReport& report) {
        const Schema &ours = *change_.project().schema,
                     atStart = schemaFromJson(work_.start.header.at("classes")),
                     theirs = schemaFromJson(work_.handIn.header.at("classes"));
        std::set<ClassId> inUse;
        for (const auto& [id, points] : change_.project().counts->total().byClass()) inUse.insert(id);
        const ClassPairing pairing = pairClasses({ours, atStart, inUse}, {theirs, atStart, {}});
        unit.classes = report.renumberedClasses = pairing.ids;
        for (const ClassId id : theirs.unlabelledIds) {
            if (!ours.isUnlabelled(id) && !atStart.find(id)) unit.classes[id] = classOf(ours.deletedLabel());
        }
        report.addedClasses = pairing.added;
        Schema schema = withAdditions(ours, pairing.added, theirs.attributes);
        change_.put(entryOf(schema), "");
        return schema;
    }

    void listObjects(CollectedUnit& unit) const {
        std::mutex mutex;
        progress_.begin("Reading the unit", work_.scans.size());
        parallelFor(work_.scans.size(), [&](std::size_t place) {
            const UnitScan points = scanOf(work_.start, place);
            const std::vector<Label> now = labelsOf(work_.handIn, place, points.labels);
            const std::lock_guard lock(mutex);
            forEachStretch(
                now.size(),
                [&](std::size_t at) { return std::tuple(now[at], points.labels[at], points.owned[at]); },
                [&](std::size_t at, std::size_t) {
                    if (instanceOf(now[at]) == 0) return;
                    UnitObject& object = unit.objects[renumbered(now[at], unit.classes)];
                    object.inherited =
                        object.inherited || renumbered(now[at], unit.classes) == points.labels[at];
                    object.ownsPoints = object.ownsPoints || points.owned[at] != 0;
                });
            progress_.advance(1);
        });
    }

    void listRecords(CollectedUnit& unit) const {
        const auto ownedOf = [&](const UnitFile& file, const std::map<ClassId, ClassId>& classes) {
            std::vector<ObjectRecord> records =
                recordsWithin(*entriesFrom(file.header.at("entries"), info_).objects, work_.scans);
            for (ObjectRecord& record : records) {
                record.label = renumbered(record.label, classes);
                std::erase_if(record.keyBoxes, [&](const auto& key) {
                    return !board_.unit(id_.unit).owns(key.first,
                                                       info_.scans[key.first].pose * key.second.box.centre());
                });
            }
            return records;
        };
        const std::vector<ObjectRecord> before = ownedOf(work_.start, {}),
                                        after = ownedOf(work_.handIn, unit.classes);
        for (const ObjectRecord& record : before) unit.recorded.insert(record.label);
        for (const ObjectRecord& record : after) {
            const bool kept = std::ranges::any_of(before, [&](const ObjectRecord& was) {
                return was.id == record.id && was.label == record.label;
            });
            if (kept) unit.objects[record.label].inherited = true;
            if (!record.keyBoxes.empty()) unit.objects[record.label].ownsBoxes = true;
        }
        unit.recordsBefore = jsonOf(before, {}, info_);
        unit.recordsAfter = jsonOf(after, {}, info_);
    }

    std::vector<ObjectOverlap> overlapsOf(const UnitWork& first, const UnitWork& second) const {
        const auto& firstClasses = after_.at(HandInId::of(first.handIn).unit).classes;
        const auto& secondClasses = after_.at(HandInId::of(second.handIn).unit).classes;
        ObjectOverlaps overlaps;
        for (std::size_t place = 0; place < first.scans.size(); ++place) {
            const auto other = static_cast<std::size_t>(std::ranges::find(second.scans, first.scans[place]) -
                                                        second.scans.begin());
            if (other == second.scans.size()) continue;
            progress_.throwIfCancelled();
            const UnitScan one = scanOf(first.start, place), two = scanOf(second.start, other);
            const std::vector<Label> ones = labelsOf(first.handIn, place, one.labels),
                                     twos = labelsOf(second.handIn, other, two.labels);
            LabelPairs pairs;
            for (std::size_t at = 0, there = 0; at < ones.size(); ++at) {
                while (there < twos.size() && two.indices[there] < one.indices[at]) ++there;
                if (there < twos.size() && two.indices[there] == one.indices[at] &&
                    instanceOf(ones[at] | twos[there]) != 0)
                    ++pairs[{ones[at], twos[there]}];
            }
            for (const auto& [pair, points] : pairs)
                overlaps.add(first.scans[place], renumbered(pair.first, firstClasses),
                             renumbered(pair.second, secondClasses), points);
        }
        return overlaps.list();
    }

    void measureBorders() {
        for (const auto& [number, collected] : before_) {
            if (number == id_.unit || !board_.unit(number).touches(board_.unit(id_.unit))) continue;
            const UnitWork other = workOf(keptHandIn(number));
            after_.at(std::min(number, id_.unit)).borders[std::max(number, id_.unit)] =
                number < id_.unit ? overlapsOf(other, work_) : overlapsOf(work_, other);
        }
    }

    void countJoins(const std::set<DoubtfulJoin>& doubts, MergeReport& report) const {
        std::set<Label> own, elsewhere, started;
        for (const auto& [number, unit] : after_) {
            for (const auto& [label, object] : unit.objects) {
                if (object.ownsPoints) (number == id_.unit ? own : elsewhere).insert(object.name);
                if (!object.inherited || object.name != label) started.insert(object.name);
            }
        }
        report.joined = std::ranges::count_if(
            own, [&](Label name) { return elsewhere.contains(name) && started.contains(name); });
        report.doubtful = std::ranges::count_if(doubts, [&](const DoubtfulJoin& doubt) {
            return (own.contains(doubt.first) && elsewhere.contains(doubt.second)) ||
                   (own.contains(doubt.second) && elsewhere.contains(doubt.first));
        });
    }

    /// Adds the names, old and new, of the unit's objects that change. Returns whether any of those has
    /// points.
    bool noteRenamed(std::uint32_t number, std::set<Label>& named) const {
        const CollectedUnit& now = after_.at(number);
        if (number == id_.unit) {
            for (const auto& [label, object] : now.objects) named.insert(object.name);
        }
        if (!before_.contains(number)) return true;
        bool points = false;
        for (const auto& [label, was] : before_.at(number).objects) {
            if (number != id_.unit && was.name == now.objects.at(label).name) continue;
            named.insert({was.name, now.objects.contains(label) ? now.objects.at(label).name : was.name});
            points = points || was.ownsPoints;
        }
        return points;
    }

    /// From what `former` gave the unit's own points, or else its start, to what the hand-in gives them.
    void listMoves(const UnitWork& work, const UnitFile* former) {
        const std::uint32_t number = HandInId::of(work.handIn).unit;
        const CollectedUnit& unit = after_.at(number);
        std::mutex mutex;
        parallelFor(work.scans.size(), [&](std::size_t place) {
            if (!board_.unit(number).scans.contains(work.scans[place])) return;
            progress_.throwIfCancelled();
            const UnitScan points = scanOf(work.start, place);
            const std::vector<Label> now = labelsOf(work.handIn, place, points.labels);
            const std::vector<Label> was =
                former != nullptr ? labelsOf(*former, place, points.labels) : points.labels;
            std::vector<LabelMove> moves;
            forEachStretch(
                now.size(),
                [&](std::size_t at) {
                    return std::tuple(now[at], was[at], points.owned[at], points.indices[at] - at);
                },
                [&](std::size_t at, std::size_t end) {
                    const Label from = former != nullptr ? before_.at(number).nameOf(was[at]) : was[at],
                                to = unit.nameOf(now[at]);
                    if (points.owned[at] != 0 && from != to)
                        moves.push_back(
                            {points.indices[at], points.indices[end - 1] + 1, from, to, was[at] != now[at]});
                });
            if (moves.empty()) return;
            const std::lock_guard lock(mutex);
            std::vector<LabelMove>& all = moves_[work.scans[place]];
            all.insert(all.end(), moves.begin(), moves.end());
            std::ranges::inplace_merge(all, all.end() - std::ssize(moves), {}, &LabelMove::first);
        });
    }

    void takeRecords(const std::set<Label>& labels, const Schema& schema) {
        Ledger former = before_;
        const bool isFirst = former.emplace(id_.unit, after_.at(id_.unit)).second;
        auto was = recordsOf(former, labels, isFirst ? id_.unit : 0, board_, info_, schema);
        auto now = recordsOf(after_, labels, 0, board_, info_, schema);
        ObjectTable table = *change_.project().objects;
        const std::vector<bool> everyScan(info_.scans.size(), true);
        const std::map<Label, Label> heirs = wholeMoves();
        std::set<Label> inherited;
        for (const auto& [from, to] : heirs) inherited.insert(to);
        for (const Label label : labels) {
            const ObjectRecord& theirs = now[renamed(label, heirs)];
            if (!inherited.contains(label) && was[label] != theirs)
                putRecord(change_, table, info_,
                          threeWay(table.describe(label), was[label], theirs, winner_, everyScan, schema));
        }
    }

    /// The objects whose every point goes to one new label. A record that is left under the old label follows
    /// them, and so keeps its id.
    std::map<Label, Label> wholeMoves() const {
        std::map<std::pair<Label, Label>, std::int64_t> flows;
        Tally arriving;
        for (const auto& [scan, moves] : moves_) {
            for (const LabelMove& move : moves) {
                if (instanceOf(move.to) != 0) flows[{move.from, move.to}] += move.end - move.first;
            }
        }
        for (const auto& [labels, points] : flows) arriving.add(labels.second, points);
        const Project::Snapshot& now = change_.project();
        std::map<Label, Label> heirs;
        for (const auto& [labels, points] : flows) {
            const auto [from, to] = labels;
            const bool isNew = now.counts->total().pointsOf(to) == 0 && !now.objects->find(to);
            if (instanceOf(from) != 0 && isNew && points == now.counts->total().pointsOf(from) &&
                arriving.pointsOf(from) == 0 && 2 * points > arriving.pointsOf(to))
                heirs[from] = to;
        }
        return heirs;
    }

    void takeLabels(MergeReport& report) {
        std::vector<bool> scans(info_.scans.size());
        for (const auto& [scan, moves] : moves_) scans[scan] = true;
        LabelConflicts conflicts(winner_);
        report.edit = change_.edit(
            "collect", std::nullopt, nodesOfScans(*change_.project().forest, scans), [&](NodeAccess& node) {
                std::vector<Label> labels = node.labels().labels;
                const std::vector<std::uint32_t> indices = project_.store().reader().indices(node.id());
                LabelConflicts::InNode inNode(conflicts, node.id(), labels.size());
                for (const ScanRun& run : node.labels().runs) {
                    if (!scans[run.scan]) continue;
                    const std::vector<LabelMove>& moves = moves_.at(run.scan);
                    auto move = moves.begin();
                    for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                        if (move->end <= indices.at(slot))
                            move = std::ranges::upper_bound(move, moves.end(), indices[slot], {},
                                                            &LabelMove::end);
                        if (move == moves.end()) break;
                        if (indices[slot] < move->first) continue;
                        if (labels[slot] == move->from) {
                            labels[slot] = move->to;
                        } else if (move->byLabeller) {
                            labels[slot] = inNode.settle(slot, labels[slot], move->to);
                        }
                    }
                }
                inNode.finish();
                return labels;
            });
        conflicts.addTo(report);
    }

    Project& project_;
    const ProjectInfo& info_;
    const UnitBoard& board_;
    ScanMatcher matcher_;
    Winner winner_;
    Progress& progress_;
    ProjectChange change_;
    const Ledger before_;
    Ledger after_;
    HandInId id_;
    UnitWork work_;
    /// The unit's hand-in that this one replaces.
    std::optional<UnitFile> former_;
    /// By scan, and ascending.
    std::map<std::uint32_t, std::vector<LabelMove>> moves_;
};

UnitBoard leadsBoard(const Project& project) {
    UnitBoard board = boardOf(project);
    if (board.role != UnitBoard::Role::Lead) failIn(project.folder(), "no job was planned from this project");
    return board;
}

}  // namespace

std::vector<Path> waitingHandIns(const Project& project) {
    const UnitBoard board = leadsBoard(project);
    const SharedFolder job = board.requireJob();
    const Ledger ledger = ledgerOf(project, board);
    std::vector<Path> waiting;
    for (const auto& [unit, files] : job.handIns()) {
        if (!ledger.contains(unit) || ledger.at(unit).handIn < *HandInId::named(files.back()))
            waiting.push_back(files.back());
    }
    if (!exists(job.handInFolder())) return waiting;
    for (const Path& file : listFolder(job.handInFolder())) {
        if (!HandInId::named(file) && extensionOf(file) == ".handin") waiting.push_back(file);
    }
    return waiting;
}

CollectReport collect(Editor& editor, const Path& file, bool theyWin, Progress& progress) {
    const UnitBoard board = leadsBoard(editor.project());
    UnitFile handIn = UnitFile::read(file, handInKind);
    if (handIn.header["job"] != board.job) failIn(file, "a hand-in of another job");
    const std::string name = HandInId::of(handIn).fileName();
    CollectReport report = readingJson(file, [&] {
        const std::optional<SharedFolder> job = board.reachJob();
        if (const auto rival = job ? job->rivalOf(handIn) : std::nullopt) failAsRival(handIn, *rival);
        return Collector(editor, board, std::move(handIn), theyWin ? Winner::Theirs : Winner::Ours, progress)
            .run();
    });
    // One that came by mail counts in the job's states and its report like any other.
    try {
        const std::optional<SharedFolder> job = board.reachJob();
        if (job && !exists(job->handInFolder() / name))
            writeWhole(job->handInFolder() / name, readWhole(file));
    } catch (const Error& error) {
        report.merge.warnings.push_back(fmt::format("The job's folder lacks this hand-in: {}", error.what()));
    }
    return report;
}

}  // namespace stipple

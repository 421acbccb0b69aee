#include "core/edit/object_identity.h"

#include <algorithm>
#include <set>

namespace stipple {
namespace {

bool isObject(Label label) {
    return instanceOf(label) != 0;
}

class Follower {
public:
    Follower(ObjectTable table, const LabelFlows& flows, const LabelCounts& before, const LabelCounts& after)
        : old_(table), table_(std::move(table)), whole_(flows.whole), before_(before), after_(after) {
        auto points = flows.points;
        for (const auto& [from, to] : whole_) {
            if (before_.total().pointsOf(from) == 0 && old_.find(from) && from != to) points[{from, to}] = 1;
        }
        for (const auto& [pair, count] : points) {
            const auto [from, to] = pair;
            left_[from].add(to, count);
            arrived_[to].add(from, count);
        }
    }

    std::vector<ObjectRecord> run() {
        std::vector<Label> emptied;
        for (const auto& [label, flow] : left_) {
            if (isObject(label) && isEmptied(label)) emptied.push_back(label);
        }
        // In this order, as one object may take the label that another has just left.
        for (const Label label : emptied) write({.id = old_.describe(label).id});
        std::erase_if(emptied, [&](Label label) { return passOn(label); });
        for (const auto& [label, flow] : arrived_) {
            if (isObject(label) && isVacant(label) && !inherited_.contains(label)) begin(label, flow.most);
        }
        for (const Label label : emptied) end(label);

        std::vector<ObjectRecord> records;
        records.reserve(written_.size());
        for (const ObjectId id : written_) records.push_back(*table_.records().at(id));
        return records;
    }

private:
    struct Flow {
        std::int64_t total = 0, largest = 0;
        /// The label at the other end of the largest part.
        Label most = 0;

        void add(Label other, std::int64_t points) {
            total += points;
            if (points > largest) std::tie(largest, most) = std::pair(points, other);
        }
        bool mostlyOne() const { return 2 * largest > total; }
    };

    bool isEmptied(Label label) const {
        const auto flow = left_.find(label);
        return flow != left_.end() && flow->second.total >= before_.total().pointsOf(label);
    }

    bool isVacant(Label label) const {
        return isEmptied(label) || (before_.total().pointsOf(label) == 0 && !old_.find(label));
    }

    void write(ObjectRecord record) {
        written_.insert(record.id);
        table_.put(std::move(record));
    }

    /// An object whose points make up most of a new one, and went mostly there, is that one.
    bool passOn(Label label) {
        const Flow& flow = left_.at(label);
        const Flow& arrival = arrived_.at(flow.most);
        if (!isObject(flow.most) || !isVacant(flow.most) || !flow.mostlyOne() || !arrival.mostlyOne() ||
            arrival.most != label)
            return false;
        ObjectRecord record = old_.describe(label);
        record.label = flow.most;
        write(std::move(record));
        return inherited_.insert(flow.most).second;
    }

    /// One that is split off another starts with that one's attributes, and takes the boxes of the scans that
    /// it took whole.
    void begin(Label label, Label parent) {
        ObjectRecord record{.id = table_.newIdFor(label), .label = label};
        if (const auto source = isObject(parent) && !isEmptied(parent) ? table_.find(parent) : nullptr) {
            ObjectRecord rest = *source;
            record.attributes = rest.attributes;
            record.fitted = rest.fitted;
            for (const auto& [scan, key] : source->keyBoxes) {
                if (after_.ofScan(scan).pointsOf(parent) == 0 && after_.ofScan(scan).pointsOf(label) > 0)
                    record.keyBoxes.insert(rest.keyBoxes.extract(scan));
            }
            if (rest != *source) write(std::move(rest));
        }
        if (record != table_.describe(label)) write(std::move(record));
    }

    /// Merged into another object, it leaves that its attributes and boxes. Merely erased, it lives on in its
    /// boxes.
    void end(Label label) {
        const ObjectTable::Record record = old_.find(label);
        if (!record) return;
        const Flow& flow = left_.at(label);
        if (isObject(flow.most) && flow.mostlyOne()) {
            ObjectRecord heir = table_.describe(flow.most);
            heir.absorb(*record);
            write(std::move(heir));
        } else if (!record->keyBoxes.empty() && !whole_.contains(label) && !arrived_.contains(label)) {
            write(*record);
        }
    }

    const ObjectTable old_;
    ObjectTable table_;
    const std::map<Label, Label>& whole_;
    const LabelCounts& before_;
    const LabelCounts& after_;
    std::map<Label, Flow> left_, arrived_;
    std::set<Label> inherited_;
    std::set<ObjectId> written_;
};

}  // namespace

std::vector<ObjectRecord> followPoints(ObjectTable table, const LabelFlows& flows, const LabelCounts& before,
                                       const LabelCounts& after) {
    return Follower(std::move(table), flows, before, after).run();
}

}  // namespace stipple

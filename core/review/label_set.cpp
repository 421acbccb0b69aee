#include "core/review/label_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/schema_file.h"
#include "core/store/store.h"

namespace stipple {
namespace {

template <typename Item>
std::string listed(const std::vector<Item>& items) {
    const std::size_t count = std::min<std::size_t>(items.size(), 8);
    return fmt::format("{}{}", fmt::join(items.begin(), items.begin() + count, ", "),
                       count < items.size() ? fmt::format(" and {} more", items.size() - count) : "");
}

}  // namespace

LabelSet::LabelSet(const Project& project)
    : origin_(originOf(project)), scans_(origin_->scans), schema_(origin_->classes) {}

LabelSet::LabelSet(const Path& path, Progress& progress, const Path& classMap)
    : origin_(openOrigin(path, nullptr, progress)),
      scans_(origin_->scans),
      schema_(origin_->classes),
      classMap_(classMap),
      warnings_(origin_->warnings) {
    if (!classMap.empty()) classes_.ids = loadIncomingClassMap(classMap);
}

LabelSet::LabelSet(const Path& path, const LabelSet& reference, Progress& progress,
                   const IncomingClasses& classes)
    : origin_(openOrigin(path, reference.origin_.get(), progress)),
      scans_(reference.scans_),
      schema_(reference.schema_),
      referenceIds_(reference.origin_->idsInUse),
      classMap_(classes.classMap),
      warnings_(origin_->warnings) {
    pairs_ = pairScans(*reference.origin_, *origin_, progress, warnings_);
    if (!classMap_.empty()) {
        classes_.ids = loadIncomingClassMap(classMap_);
    } else if (!classes.ids.empty()) {
        classes_.ids = classes.ids;
    } else if (!classes.areOurs) {
        const auto sideOf = [](const LabelOrigin& origin) {
            return ClassSide{origin.classes, origin.importedClasses, origin.idsInUse};
        };
        if (origin_->ownClasses) classes_ = pairClasses(sideOf(*reference.origin_), sideOf(*origin_));
        schema_.classes.insert(schema_.classes.end(), classes_.added.begin(), classes_.added.end());
        schema_.unlabelledIds = origin_->classes.unlabelledIds;
    }

    for (std::uint32_t scan = 0; scan < pairs_.size(); ++scan) {
        if (pairs_[scan]) ourScanOf_[pairs_[scan]->scan] = scan;
    }
    for (Remark remark : origin_->remarks) {
        if (!ourScanOf_.contains(remark.scan)) continue;
        remark.scan = ourScanOf_[remark.scan];
        remark.position = scans_[remark.scan].pose * remark.position;
        remarks_.push_back(std::move(remark));
    }
}

void LabelSet::read(PointId first, std::span<Label> labels) {
    if (!hasScan(first.scan)) {
        std::ranges::fill(labels, schema_.deletedLabel());
        return;
    }
    const PairedScan own{first.scan};
    const PairedScan& pair = pairs_.empty() ? own : *pairs_[first.scan];
    if (pair.theirIndex.empty()) {
        origin_->read({pair.scan, first.index}, labels);
    } else {
        if (heldScan_ != pair.scan) {
            heldScan_.reset();
            held_.resize(pair.theirIndex.size());
            origin_->read({pair.scan, 0}, held_);
            heldScan_ = pair.scan;
        }
        for (Label& label : labels) label = held_[pair.theirIndex[first.index++]];
    }
    if (!classes_.ids.empty()) mapClasses(labels);
}

std::vector<ObjectRecord> LabelSet::objects(const ScanWindow& scans) const {
    std::vector<ObjectRecord> objects;
    if (!origin_->objects) return objects;
    const auto fromScan = [&](std::uint32_t scan) {
        const auto next = ourScanOf_.lower_bound(scan);
        return scan == 0 ? 0 : next == ourScanOf_.end() ? UINT32_MAX : next->second;
    };
    for (const auto& [id, their] : origin_->objects->records()) {
        if (their->label == 0) continue;
        ObjectRecord& object = objects.emplace_back(ObjectRecord{.id = id, .label = their->label});
        if (!classes_.ids.empty()) mapClasses({&object.label, 1});
        for (const auto& [name, track] : their->attributes) {
            for (const auto& [scan, value] : track) {
                if (fromScan(scan) != UINT32_MAX) setValue(object.attributes, name, fromScan(scan), value);
            }
        }
        for (const auto& [scan, key] : their->keyBoxes) {
            if (ourScanOf_.contains(scan) && scans.contains(ourScanOf_.at(scan)))
                object.keyBoxes[ourScanOf_.at(scan)] = key;
        }
        for (const ScanWindow& window : their->fitted) {
            if (fromScan(window.first) != UINT32_MAX)
                object.fitted.push_back({fromScan(window.first), fromScan(window.last), window.stride});
        }
    }
    return objects;
}

void LabelSet::mapClasses(std::span<Label> labels) const {
    std::optional<ClassId> from;
    ClassId to = 0;
    for (Label& label : labels) {
        if (from != classOf(label)) {
            from = classOf(label);
            const auto found = classes_.ids.find(*from);
            if (found == classes_.ids.end() && !classMap_.empty() && !origin_->classes.isUnlabelled(*from))
                failIn(classMap_, "does not say what class {} of {} becomes", *from, path().string());
            to = found == classes_.ids.end() ? *from : found->second;
        }
        label = makeLabel(to, instanceOf(label));
    }
}

std::vector<std::string> LabelSet::warnings(const std::set<ClassId>& occurring) const {
    std::vector<std::string> warnings = classWarnings(occurring);
    warnings.insert(warnings.begin(), warnings_.begin(), warnings_.end());
    return warnings;
}

std::vector<std::string> LabelSet::classWarnings(const std::set<ClassId>& occurring) const {
    std::vector<std::string> warnings, differing;
    std::vector<ClassId> unknown;
    for (const ClassId id : occurring) {
        if (classes_.otherNames.contains(id)) {
            differing.push_back(fmt::format("class {} is \"{}\" there and \"{}\" here", id,
                                            classes_.otherNames.at(id), schema_.describe(id).name));
        } else if (!schema_.classes.empty() && !schema_.find(id) && !schema_.isUnlabelled(id) &&
                   !referenceIds_.contains(id)) {
            unknown.push_back(id);
        }
    }
    if (!differing.empty()) {
        warnings.push_back(fmt::format("{}: {}. The ids are taken as they are; --class-map renumbers them.",
                                       path().string(), listed(differing)));
    }
    if (!unknown.empty()) {
        warnings.push_back(
            fmt::format("{} uses class ids that are not in the class list: {}. If they are a model's "
                        "training ids, --class-map "
                        "turns them back.",
                        path().string(), listed(unknown)));
    }
    return warnings;
}

std::vector<Label> SlotLabels::of(NodeAccess& node) {
    const std::shared_ptr<const Scans> scans = scansOf(node.segment().header);
    std::vector<Label> labels = project_.store().reader().indices(node.id());
    for (const ScanRun& run : node.labels().runs) {
        const std::vector<Label>& ofScan = scans->labels.at(run.scan - scans->first);
        for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot)
            labels.at(slot) = ofScan.at(labels[slot]);
    }
    return labels;
}

std::shared_ptr<const SlotLabels::Scans> SlotLabels::scansOf(const Segment::Header& header) {
    const std::lock_guard lock(mutex_);
    const auto held = std::ranges::find(recent_, header.firstScan, &Scans::first);
    if (held != recent_.end()) return *held;

    // Threads work in a few neighbouring segments at once.
    constexpr std::size_t mostRecords = 48'000'000;
    const auto recordsOf = [](const Scans& scans) {
        return scans.labels.size() * scans.labels.front().size();
    };
    std::size_t records = 0;
    for (const auto& scans : recent_) records += recordsOf(*scans);
    for (; records > mostRecords; recent_.pop_front()) records -= recordsOf(*recent_.front());

    auto scans = std::make_shared<Scans>(Scans{header.firstScan});
    for (std::uint32_t scan = header.firstScan; scan <= header.lastScan; ++scan) {
        labels_.read({scan, 0}, scans->labels.emplace_back(labels_.scans()[scan].records));
    }
    return recent_.emplace_back(std::move(scans));
}

}  // namespace stipple

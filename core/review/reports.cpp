#include "core/review/reports.h"

#include <nlohmann/json.hpp>

#include "core/base/time_text.h"

namespace stipple {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json orNull(const std::optional<double>& score) {
    return score ? Json(*score) : Json();
}

std::string orNone(const std::optional<double>& score) {
    return score ? fmt::format("{:.4f}", *score) : "none";
}

}  // namespace

std::string toJson(const std::vector<Finding>& findings) {
    Json items = Json::array();
    for (const Finding& finding : findings) {
        const Vec3 centre = finding.bounds.centre();
        items.push_back({{"kind", nameOf(finding.kind)},
                         {"class", classOf(finding.label)},
                         {"instance", instanceOf(finding.label)},
                         {"points", finding.points},
                         {"scans", {finding.firstScan, finding.lastScan}},
                         {"position", {centre.x, centre.y, centre.z}},
                         {"message", finding.message}});
    }
    return dump({{"findings", items}});
}

std::string toJson(const Comparison& comparison) {
    Json json{{"miou", orNull(comparison.meanIou)},
              {"iou", Json::object()},
              {"differing", comparison.differing},
              {"points", comparison.points},
              {"association", orNull(comparison.association)},
              {"lstq", orNull(comparison.lstq)},
              {"confusion", Json::object()},
              {"absent_scans", comparison.absentScans},
              {"warnings", comparison.warnings}};
    for (const auto& [id, iou] : comparison.iou) json["iou"][std::to_string(id)] = iou;
    for (const auto& [truth, row] : comparison.confusion) {
        for (const auto& [other, points] : row)
            json["confusion"][std::to_string(truth)][std::to_string(other)] = points;
    }
    return dump(json);
}

std::string toJson(const MergeReport& report) {
    Json json{{"changed", report.edit.changed},
              {"conflicts", report.conflictingPoints()},
              {"conflicting_classes", Json::array()},
              {"renumbered", Json::array()},
              {"renumbered_classes", Json::array()},
              {"added_classes", Json::array()},
              {"added_remarks", report.addedRemarks},
              {"warnings", report.warnings},
              {"joined", report.joined},
              {"doubtful_joins", report.doubtful}};
    for (const auto& [from, to] : report.renumberedClasses)
        json["renumbered_classes"].push_back({{"from", from}, {"to", to}});
    for (const ClassInfo& info : report.addedClasses)
        json["added_classes"].push_back({{"class", info.id}, {"name", info.name}});
    for (const auto& [classes, points] : report.conflicts) {
        json["conflicting_classes"].push_back(
            {{"ours", classes.first}, {"theirs", classes.second}, {"points", points}});
    }
    for (const auto& [from, to] : report.renumbered) {
        json["renumbered"].push_back(
            {{"class", classOf(from)}, {"from", instanceOf(from)}, {"to", instanceOf(to)}});
    }
    return dump(json);
}

std::string toText(const std::vector<Finding>& findings) {
    std::string text;
    for (const Finding& finding : findings) {
        const Vec3 centre = finding.bounds.centre();
        text += fmt::format("{}: {} point(s), scan {}, at ({:.1f}, {:.1f}, {:.1f})\n", finding.message,
                            finding.points, finding.firstScan, centre.x, centre.y, centre.z);
    }
    return text + fmt::format("findings: {}", findings.size());
}

std::string toText(const Comparison& comparison) {
    std::string text = fmt::format(
        "mIoU         {}\nassociation  {}\nLSTQ         {}\ndiffering    {} of {} points\n\nclass     IoU  "
        "name",
        orNone(comparison.meanIou), orNone(comparison.association), orNone(comparison.lstq),
        comparison.differing, comparison.points);
    for (const auto& [id, iou] : comparison.iou)
        text += fmt::format("\n{:>5}  {:.4f}  {}", id, iou, comparison.classes.describe(id).name);
    return text;
}

std::string toText(const MergeReport& report, const Schema& schema) {
    std::string text = fmt::format("{} points changed; {} were in conflict", report.edit.changed,
                                   report.conflictingPoints());
    for (const auto& [classes, points] : report.conflicts) {
        text += fmt::format("\n  {} points: {} here, {} there", points, schema.describe(classes.first).name,
                            schema.describe(classes.second).name);
    }
    for (const auto& [from, to] : report.renumbered) {
        text += fmt::format("\ntheir {} {} is now number {}", schema.describe(classOf(from)).name,
                            instanceOf(from), instanceOf(to));
    }
    for (const ClassInfo& info : report.addedClasses)
        text += fmt::format("\nadded class {}, {}", info.id, info.name);
    for (const auto& [from, to] : report.renumberedClasses)
        text += fmt::format("\ntheir class {} is {} here, {}", from, to, schema.describe(to).name);
    if (report.joined > 0) text += fmt::format("\njoined objects: {}", report.joined);
    if (report.doubtful > 0)
        text += fmt::format("\ndoubtful joins, which `stipple check` lists: {}", report.doubtful);
    if (report.addedRemarks > 0) text += fmt::format("\nadded remarks: {}", report.addedRemarks);
    return text;
}

std::string toJson(const std::vector<EditSummary>& edits, std::uint64_t done) {
    Json list = Json::array();
    for (const EditSummary& edit : edits) {
        list.push_back({{"edit", list.size() + 1},
                        {"tool", edit.tool},
                        {"class", edit.target ? Json(classOf(*edit.target)) : Json()},
                        {"instance", edit.target ? Json(instanceOf(*edit.target)) : Json()},
                        {"changed", edit.changed},
                        {"detail", edit.detail},
                        {"author", edit.author.empty() ? Json() : Json(edit.author)},
                        {"time", edit.time},
                        {"undone", list.size() >= done}});
    }
    return dump({{"history", list}, {"done", done}});
}

std::string toText(const std::vector<EditSummary>& edits, std::uint64_t done, const Schema& schema) {
    std::string text = fmt::format("{:>5}  {:19}  {:12}  {:>10}  what", "edit", "time", "author", "points");
    for (std::size_t number = 1; number <= edits.size(); ++number) {
        const EditSummary& edit = edits[number - 1];
        text += fmt::format("\n{:>5}  {}  {:12}  {:>10}  {}", number, localTimeText(edit.time), edit.author,
                            edit.changed, edit.tool);
        if (edit.target) text += ": " + schema.describe(classOf(*edit.target)).name;
        if (edit.target && instanceOf(*edit.target) != 0)
            text += fmt::format(" {}", instanceOf(*edit.target));
        if (!edit.detail.empty()) text += ": " + edit.detail;
        if (number > done) text += " (undone)";
    }
    return text;
}

}  // namespace stipple

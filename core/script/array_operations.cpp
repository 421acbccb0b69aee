#include "core/script/array_operations.h"

#include <nlohmann/json.hpp>

#include <cstring>

#include "core/boxes/box_files.h"
#include "core/columns/columns.h"
#include "core/columns/derived_columns.h"
#include "core/columns/source_fields.h"
#include "core/columns/written_fields.h"
#include "core/review/written_prediction.h"
#include "core/script/arguments.h"
#include "core/select/scan_records.h"

namespace stipple {
namespace {

/// The scan that a request is about, with the arrays that go either way.
class ScanArrays {
public:
    ScanArrays(Exchange& exchange, Fields& fields)
        : exchange_(exchange), scan_(static_cast<std::uint32_t>(fields["scan"].whole(UINT32_MAX))) {
        requireScan(project(), scan_);
    }

    const Project& project() const { return exchange_.state.project; }
    Progress& progress() const { return exchange_.state.progress; }
    std::uint32_t number() const { return scan_; }
    const Scan& scan() const { return project().info().scans[scan_]; }
    std::shared_ptr<const Source> source() const {
        return project().derived<SourceFields>().source(scan_, scan_);
    }

    /// Empty for a field that is absent.
    template <typename Value>
    std::vector<Value> given(const std::optional<Argument>& offset) const {
        if (!offset) return {};
        const auto rest = exchange_.given.subspan(offset->whole(exchange_.given.size()));
        if (rest.size() < scan().records * sizeof(Value))
            offset->reject("an array with a value for each record");
        std::vector<Value> values(scan().records);
        if (!values.empty()) std::memcpy(values.data(), rest.data(), values.size() * sizeof(Value));
        return values;
    }

    template <typename Value>
    std::span<Value> returned() const {
        exchange_.returned.resize(scan().records * sizeof(Value));
        return {reinterpret_cast<Value*>(exchange_.returned.data()), scan().records};
    }

private:
    Exchange& exchange_;
    std::uint32_t scan_;
};

Work listScans(Exchange& exchange, Fields&) {
    return [&exchange](Reply& reply) {
        reply["protocol"] = protocolVersion;
        Reply& scans = reply["scans"] = Reply::array();
        for (const Scan& scan : exchange.state.project.info().scans)
            scans.push_back(
                {scan.name, scan.records, scan.pose.rows, scan.time ? Reply(*scan.time) : Reply()});
    };
}

Work listClasses(Exchange& exchange, Fields&) {
    return [&project = exchange.state.project](Reply& reply) {
        const auto schema = project.schema();
        Reply& classes = reply["classes"] = Reply::array();
        for (const ClassInfo& each : schema->classes) classes.push_back(Reply::array({each.id, each.name}));
        reply["unlabelled"] = schema->unlabelledIds;
    };
}

Work listFields(Exchange& exchange, Fields&) {
    return [&exchange](Reply& reply) { reply["fields"] = exchange.state.project.derived<Columns>().names(); };
}

Work listObjects(Exchange& exchange, Fields&) {
    return [&state = exchange.state](Reply& reply) {
        reply.update(Reply::parse(objectsAsJson(state.project, state.progress)));
    };
}

Work readPoints(Exchange& exchange, Fields& fields) {
    return [arrays = ScanArrays(exchange, fields)](Reply&) {
        static_assert(sizeof(Vec3) == 3 * sizeof(double));
        constexpr double none = std::numeric_limits<double>::quiet_NaN();
        const std::span<Vec3> points = arrays.returned<Vec3>();
        const Pose pose = arrays.scan().pose;
        const bool inSequence = arrays.project().info().sequence;
        arrays.progress().begin("Reading points", points.size());
        arrays.source()->read(arrays.number(), [&](std::span<const Record> records) {
            for (const Record& record : records) {
                points[record.index] =
                    isPoint(record.position, inSequence) ? pose * record.position : Vec3{none, none, none};
            }
            arrays.progress().advance(records.size());
        });
    };
}

Work readLabels(Exchange& exchange, Fields& fields) {
    return [arrays = ScanArrays(exchange, fields)](Reply&) {
        arrays.project().derived<ScanRecords>().readLabels(arrays.number(), arrays.returned<Label>(),
                                                           arrays.progress());
    };
}

/// The source's fields and the written ones come from their own files, which also have values for the records
/// that are no points.
Work readField(Exchange& exchange, Fields& fields) {
    return [arrays = ScanArrays(exchange, fields), name = fields["name"].text()](Reply&) {
        const Project& project = arrays.project();
        auto& written = project.derived<WrittenFields>();
        std::span<double> values = arrays.returned<double>();
        if (std::ranges::count(project.derived<SourceFields>().names(), name) > 0) {
            arrays.source()->readField(arrays.number(), name, [&](std::span<const double> part) {
                if (part.size() > values.size())
                    failIn(project.info().source, "it changed while it was read");
                std::ranges::copy(part, values.begin());
                values = values.subspan(part.size());
            });
        } else if (written.versionOf(name) != 0) {
            written.read(name, arrays.number(), values);
        } else {
            project.derived<ScanRecords>().readColumn(arrays.number(), *project.derived<Columns>().find(name),
                                                      values, arrays.progress());
        }
    };
}

Work writeLabels(Exchange& exchange, Fields& fields) {
    const ScanArrays arrays(exchange, fields);
    return commandWork(exchange.state,
                       command::SetScanLabels{
                           arrays.number(), arrays.given<ClassId>(fields.optional("classes")),
                           arrays.given<InstanceId>(fields.optional("instances")),
                           arrays.given<std::uint8_t>(fields.optional("where")), readMode(fields["mode"])});
}

Work writingFields(const ScanArrays& arrays, std::map<std::string, std::vector<double>> values) {
    return [arrays, values = std::move(values)](Reply&) {
        arrays.project().derived<WrittenFields>().write(arrays.number(), values);
    };
}

Work writeField(Exchange& exchange, Fields& fields) {
    const ScanArrays arrays(exchange, fields);
    const std::string name = fields["name"].text();
    // A source may have a confidence of its own; this one then goes by derivedPrefix.
    const bool inSource = std::ranges::count(arrays.project().derived<SourceFields>().names(), name) > 0;
    if ((inSource && name != column::confidence) || derivedRecipe(arrays.project(), name) ||
        name == column::suggestion || name == column::intensity || name == column::rgb ||
        name == proposalField)
        fail("\"{}\" is a field of the source's or of Stipple's own; choose another name", name);
    return writingFields(arrays, {{name, arrays.given<double>(fields["values"])}});
}

Work writeProposal(Exchange& exchange, Fields& fields) {
    const ScanArrays arrays(exchange, fields);
    const auto classes = arrays.given<ClassId>(fields["classes"]);
    const auto instances = arrays.given<InstanceId>(fields.optional("instances"));
    std::map<std::string, std::vector<double>> values;
    std::vector<double>& labels = values[proposalField];
    for (std::size_t index = 0; index < classes.size(); ++index)
        labels.push_back(makeLabel(classes[index], instances.empty() ? 0 : instances[index]));
    if (const auto offset = fields.optional("confidence")) {
        // A softmax in half precision may pass 1 by a little.
        for (double& confidence : values[column::confidence] = arrays.given<double>(offset)) {
            if (std::isnan(confidence)) confidence = 0;
            if (confidence < 0 || confidence > 1.001)
                fail("a confidence is from 0 to 1, but one is {}", confidence);
        }
    } else if (auto& written = arrays.project().derived<WrittenFields>();
               written.hasScan(proposalField, arrays.number()) &&
               written.hasScan(column::confidence, arrays.number())) {
        // Those were an earlier proposal's.
        values[column::confidence].assign(classes.size(), std::nan(""));
    }
    return writingFields(arrays, std::move(values));
}

Work removeField(Exchange& exchange, Fields& fields) {
    return [&exchange, name = fields["name"].text()](Reply&) {
        exchange.state.project.derived<WrittenFields>().remove(name);
    };
}

Work flyTo(Exchange& exchange, Fields& fields) {
    if (!exchange.window.flyTo) fail("no window has this project open");
    const Box box{fields["min"].vec3(), fields["max"].vec3()};
    if (box.empty()) fail("`min` must not be above `max` on any axis");
    return [&exchange, box](Reply&) { exchange.window.flyTo(box); };
}

}  // namespace

Work arrayWork(Exchange& exchange, const std::string& name, Fields& fields) {
    static const std::map<std::string, Work (*)(Exchange&, Fields&)> operations{
        {"list-scans", listScans},     {"list-classes", listClasses},     {"list-fields", listFields},
        {"list-objects", listObjects}, {"read-points", readPoints},       {"read-labels", readLabels},
        {"read-field", readField},     {"write-labels", writeLabels},     {"write-field", writeField},
        {"remove-field", removeField}, {"write-proposal", writeProposal}, {"fly-to", flyTo}};
    const auto found = operations.find(name);
    return found == operations.end() ? Work() : found->second(exchange, fields);
}

}  // namespace stipple

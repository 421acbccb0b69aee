#include "ui/dialogs/export_request.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/project/project.h"
#include "ui/kit/text.h"

namespace stipple::ui {
namespace {

constexpr const char* settingName = "export";

}  // namespace

std::optional<ExportRequest> lastExport(const Project& project) {
    const QJsonObject json =
        QJsonDocument::fromJson(QByteArray::fromStdString(project.setting(settingName).value_or("")))
            .object();
    if (json.isEmpty()) return std::nullopt;
    ExportOptions options{.format = json["format"].toString().toStdString(),
                          .merge = json["merge"].toBool(),
                          .classMap = toPath(json["class_map"].toString()),
                          .classColours = json["class_colours"].toBool(),
                          .imageColours = json["image_colours"].toBool()};
    if (json.contains("scans")) options.scans = {json["scans"][0].toInt(), json["scans"][1].toInt()};
    for (const QJsonValue id : json["only_classes"].toArray()) options.onlyClasses.push_back(id.toInt());
    return ExportRequest{toPath(json["out"].toString()), options};
}

void rememberExport(Project& project, const ExportRequest& request) {
    const ExportOptions& options = request.options;
    QJsonArray classes;
    for (const ClassId id : options.onlyClasses) classes.append(id);
    QJsonObject json{{"out", pathText(request.out)},
                     {"format", QString::fromStdString(options.format)},
                     {"only_classes", classes},
                     {"merge", options.merge},
                     {"class_map", pathText(options.classMap)},
                     {"class_colours", options.classColours},
                     {"image_colours", options.imageColours}};
    if (options.scans)
        json["scans"] = QJsonArray{qint64{options.scans->first}, qint64{options.scans->second}};
    project.setSetting(settingName, QJsonDocument(json).toJson(QJsonDocument::Compact).toStdString());
}

}  // namespace stipple::ui

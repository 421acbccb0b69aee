#include "ui/dialogs/export_request.h"

#include <nlohmann/json.hpp>

#include "core/io/text/json_depth.h"
#include "core/project/project.h"

namespace stipple::ui {
namespace {

using Json = nlohmann::json;

constexpr const char* settingName = "export";

/// Not `force`, which holds for one export.
template <typename Request, typename Visit>
void forEachChoice(Request& request, Visit visit) {
    visit("out", request.out);
    visit("format", request.options.format);
    visit("only_classes", request.options.onlyClasses);
    visit("merge", request.options.merge);
    visit("class_map", request.options.classMap);
    visit("class_colours", request.options.classColours);
    visit("image_colours", request.options.imageColours);
    visit("classes_only", request.options.classesOnly);
    visit("local_origin", request.options.localOrigin);
    visit("ignore_index", request.options.ignoreIndex);
}

}  // namespace

std::optional<ExportRequest> lastExport(const Project& project) try {
    const std::string saved = project.setting(settingName).value_or("");
    checkJsonDepth(saved);
    const Json json = Json::parse(saved);
    ExportRequest request;
    forEachChoice(request, [&](const char* key, auto& value) { value = json.value(key, value); });
    if (json.contains("scans"))
        request.options.scans = json["scans"].get<std::pair<std::uint32_t, std::uint32_t>>();
    return request;
} catch (const std::exception&) {
    return std::nullopt;
}

void rememberExport(Project& project, const ExportRequest& request) {
    Json json;
    forEachChoice(request, [&](const char* key, const auto& value) { json[key] = value; });
    if (request.options.scans) json["scans"] = *request.options.scans;
    project.setSetting(settingName, json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace stipple::ui

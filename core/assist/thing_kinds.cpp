#include "core/assist/thing_kinds.h"

#include <cctype>
#include <sstream>

namespace stipple {

ThingKind ThingKind::named(const std::string& className) {
    // The narrower meaning comes first: nuScenes has "vehicle.bicycle".
    const std::pair<const char*, ThingKind> kinds[] = {
        {"rack parking stop", {}},
        {"person pedestrian human", {Form::Person, envelope::person}},
        {"bicycle bicyclist bike cyclist motorbike motorcycle motorcyclist rider scooter",
         {Form::Compact, {2.8, 1.4, 2.3}, 0.5}},
        {"car", {Form::Vehicle, {6, 2.4, 2.7}, 3}},
        {"bus caravan lorry trailer truck van vehicle", {Form::Vehicle, envelope::lorry, 3}},
        {"pole smallpole", {Form::Pole, {3, 1.5}}},
        {"tree conifer vegetation", {Form::Tree}},
        {"chair stool", {Form::Compact, {1, 0.9, 1.4}, 0.3}}};
    std::string own = ' ' + className + ' ';
    std::ranges::transform(own, own.begin(), [](unsigned char letter) {
        return static_cast<char>(std::isalpha(letter) != 0 ? std::tolower(letter) : ' ');
    });
    for (const auto& [names, kind] : kinds) {
        std::istringstream words(names);
        for (std::string word; words >> word;) {
            if (own.find(' ' + word + ' ') != std::string::npos ||
                own.find(' ' + word + "s ") != std::string::npos)
                return kind;
        }
    }
    return {};
}

}  // namespace stipple

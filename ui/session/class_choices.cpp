#include "ui/session/class_choices.h"

#include "core/edit/class_list.h"

namespace stipple::ui {

std::vector<ClassInfo> listedClasses(const Session& session) {
    const Schema schema = withDigits(session.shownSchema(), session.state());
    std::vector<ClassInfo> classes = schema.classes;
    for (const auto& [id, points] : session.project()->counts()->total().byClass()) {
        if (!schema.find(id)) classes.push_back(schema.describe(id));
    }
    return classes;
}

Schema withDigits(Schema schema, const SessionState& state) {
    if (std::ranges::any_of(schema.classes, [](const ClassInfo& info) { return info.digit.has_value(); }))
        return schema;
    for (int place = 0; place < std::ssize(state.digitClasses); ++place) {
        if (const auto id = state.digitClasses[place]) giveDigit(schema, *id, (place + 1) % 10);
    }
    return schema;
}

PointState ownState(const SessionState& state, ClassId id) {
    const auto& states = state.workspace.play.states.classes();
    return states.contains(id) ? states.at(id) : PointState::Default;
}

void toggleState(SessionState& state, ClassId id, PointState wanted) {
    state.workspace.play.states.set({id}, ownState(state, id) == wanted ? PointState::Default : wanted);
}

void toggleLock(SessionState& state, ClassId id) {
    if (state.workspace.locked.erase(id) == 0) state.workspace.locked.insert(id);
}

bool isSolo(const SessionState& state, const std::vector<ClassInfo>& classes, ClassId id) {
    return std::ranges::all_of(classes, [&](const ClassInfo& info) {
        return (ownState(state, info.id) == PointState::Discard) == (info.id != id);
    });
}

void toggleSolo(SessionState& state, const std::vector<ClassInfo>& classes, ClassId id) {
    const bool solo = !isSolo(state, classes, id);
    for (const ClassInfo& info : classes) {
        state.workspace.play.states.set({info.id},
                                        solo && info.id != id ? PointState::Discard : PointState::Default);
    }
}

}  // namespace stipple::ui

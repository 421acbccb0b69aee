#include "ui/boxes/box_features.h"
#include "ui/boxes/parts.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/session/edits.h"

namespace stipple::ui {
namespace {

using Type = AttributeInfo::Type;

constexpr ActionSpec attributeKeys[] = {{"attribute.1", "Change the first attribute", "Alt+1"},
                                        {"attribute.2", "Change the second attribute", "Alt+2"},
                                        {"attribute.3", "Change the third attribute", "Alt+3"},
                                        {"attribute.4", "Change the fourth attribute", "Alt+4"}};

/// Those of the class of the object in hand.
std::vector<AttributeInfo> attributesFor(const Session& session) {
    std::vector<AttributeInfo> attributes = session.project()->schema()->attributes;
    const Label object = session.state().object().value_or(0);
    std::erase_if(attributes, [&](const AttributeInfo& each) {
        return instanceOf(object) == 0 || !each.appliesTo(classOf(object));
    });
    return attributes;
}

/// Empty for a number or a text.
std::vector<AttributeValue> choicesOf(const AttributeInfo& attribute) {
    if (attribute.type == Type::YesNo) return {true, false};
    return {attribute.choices.begin(), attribute.choices.end()};
}

/// For the highlighted objects. With the whole drive in play, it is for all of their scans.
command::SetAttribute settingOf(const Session& session, const AttributeInfo& attribute) {
    const SessionState& state = session.state();
    command::SetAttribute set{state.selected ? state.highlighted() : std::vector{*state.object()},
                              attribute.name};
    if (attribute.perScan && state.scans.scope() != ScanScope::Drive) set.fromScan = state.scans.current();
    return set;
}

AttributeValue presentValue(const Project& project, const command::SetAttribute& set) {
    return valueAt(project.snapshot().objects->describe(set.objects.front()).attributes, set.name,
                   set.fromScan.value_or(0));
}

QString titleOf(const Session& session, const command::SetAttribute& set) {
    return (set.objects.size() == 1 ? labelText(*session.project()->schema(), set.objects[0])
                                    : countText(set.objects.size(), "object")) +
           (set.fromScan ? QString(" from scan %1").arg(*set.fromScan) : QString());
}

void give(Session& session, command::SetAttribute set, const AttributeValue& value) {
    set.value = value;
    session.edits().run(titleOf(session, set), set);
}

/// Steps to the next choice, or asks for the value.
void change(Workbench& workbench, const AttributeInfo& attribute) {
    Session& session = workbench.session();
    const command::SetAttribute set = settingOf(session, attribute);
    if (const std::vector<AttributeValue> choices = choicesOf(attribute); !choices.empty()) {
        session.edits().run(titleOf(session, set), session.state().workspace,
                            [set, choices, project = session.project()] {
                                const auto now = std::ranges::find(choices, presentValue(*project, set));
                                command::SetAttribute next = set;
                                next.value = choices.end() - now > 1 ? now[1] : choices.front();
                                return next;
                            });
        return;
    }
    askText(workbench, titleOf(session, set), QString::fromStdString(attribute.name),
            textOf(presentValue(*session.project(), set)),
            [&session, set, type = attribute.type](const std::string& text) {
                bool isNumber = false;
                const double number = QString::fromStdString(text).replace(',', '.').toDouble(&isNumber);
                give(session, set,
                     type == Type::Number && isNumber ? AttributeValue(number) : AttributeValue(text));
            });
}

void offerValues(Workbench& workbench) {
    Session& session = workbench.session();
    std::vector<PaletteEntry> entries;
    for (const AttributeInfo& attribute : attributesFor(session)) {
        const command::SetAttribute set = settingOf(session, attribute);
        const AttributeValue now = presentValue(*session.project(), set);
        const QString name = QString::fromStdString(attribute.name);
        for (const AttributeValue& value : choicesOf(attribute))
            entries.push_back({name + ": " + QString::fromStdString(textOf(value)),
                               value == now ? "now" : "",
                               {},
                               [&session, set, value] { give(session, set, value); }});
        if (choicesOf(attribute).empty())
            entries.push_back({name + "…", QString::fromStdString(textOf(now)), {}, [&workbench, attribute] {
                                   change(workbench, attribute);
                               }});
        if (now != AttributeValue())
            entries.push_back({.text = "Clear " + name, .run = [&session, set] { give(session, set, {}); }});
    }
    entries.push_back(
        {.text = "Declare attributes…", .run = [&] { showAttributeEditor(workbench, session); }});
    showCommandPalette(
        workbench, entries,
        "An attribute of " + labelText(*session.project()->schema(), *session.state().object()));
}

void install(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("attribute.set",
                   {.run = [&workbench] { offerValues(workbench); },
                    .enabled = [&session] { return instanceOf(session.state().object().value_or(0)) != 0; }});
    workbench.bind("attribute.declare", {[&] { showAttributeEditor(workbench, session); }});
    for (std::size_t place = 0; place < std::size(attributeKeys); ++place)
        workbench.bind(attributeKeys[place].id,
                       {.run = [&, place] { change(workbench, attributesFor(session)[place]); },
                        .enabled = [&, place] { return place < attributesFor(session).size(); }});
}

}  // namespace

Feature attributesFeature() {
    ActionGroup group{"Objects/Attributes", {{"attribute.set", "Set an attribute", "Alt+5"}}};
    group.actions.insert(group.actions.end(), std::begin(attributeKeys), std::end(attributeKeys));
    group.actions.push_back({"attribute.declare", "Declare attributes"});
    return {{group}, install};
}

}  // namespace stipple::ui

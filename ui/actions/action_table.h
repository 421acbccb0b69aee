#pragma once

#include <vector>

namespace stipple::ui {

struct ActionSpec {
    /// The key file names it by this, so it never changes.
    const char* id;
    const char* text;
    /// The default keys, with spaces between them.
    const char* keys = "";
    const char* icon = nullptr;
};

/// Actions that stand together in a menu, such as "View" or "View/Colour by".
struct ActionGroup {
    const char* menu;
    std::vector<ActionSpec> actions;
};

using ActionTable = std::vector<ActionGroup>;

/// The actions that belong to no Feature. Each frequent one has a key under the left hand.
ActionTable standardActions();

/// Puts the group at the end of its menu. A new menu goes before the last one.
void addToMenu(ActionTable& table, const ActionGroup& group);

}  // namespace stipple::ui

#pragma once

#include <functional>

#include "ui/actions/action_table.h"

namespace stipple::ui {

class Workbench;

/// All that the window needs to know of a part that lives in a folder of its own. One line in
/// ui/window/features.cpp adds it.
///
///     Feature rulerFeature() {
///         return {{{"Tools", {{"tool.ruler", "Ruler", "Shift+M", "ruler"}}}}, installRuler};
///     }
struct Feature {
    /// Each group goes at the end of its menu.
    ActionTable actions;
    /// Called for each project that opens. It binds the actions, and adds tools, overlays and panels.
    std::function<void(Workbench&)> install;
};

}  // namespace stipple::ui

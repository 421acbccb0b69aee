#pragma once

#include <string_view>

namespace stipple::ui {

/// What the left button does.
struct Tool {
    enum class Kind {
        /// It works in the main view only.
        Viewing,
        /// Its shapes label points, in the camera image too.
        Drawing,
        /// It acts on the point that is clicked, in the camera image too.
        Clicking
    };

    /// The action that chooses it.
    const char* action;
    /// For the status bar.
    const char* name;
    Kind kind = Kind::Viewing;

    bool operator==(const Tool& other) const { return std::string_view(action) == other.action; }
    bool drawsLabels() const { return kind == Kind::Drawing; }
    bool worksInImage() const { return kind != Kind::Viewing; }
};

inline constexpr Tool navigateTool{"tool.navigate", "Navigate"};
inline constexpr Tool lassoTool{"tool.lasso", "Lasso", Tool::Kind::Drawing};
inline constexpr Tool polygonTool{"tool.polygon", "Polygon", Tool::Kind::Drawing};
inline constexpr Tool rectangleTool{"tool.rectangle", "Rectangle", Tool::Kind::Drawing};
inline constexpr Tool pointTool{"tool.point", "Point", Tool::Kind::Drawing};
inline constexpr Tool brushTool{"tool.brush", "Brush", Tool::Kind::Drawing};
inline constexpr Tool aboveLineTool{"tool.above-line", "Above a line", Tool::Kind::Drawing};
inline constexpr Tool belowLineTool{"tool.below-line", "Below a line", Tool::Kind::Drawing};
inline constexpr Tool clipTool{"tool.clip", "Clip"};
inline constexpr Tool sectionTool{"tool.section", "Section"};
inline constexpr Tool objectTool{"tool.object", "Object", Tool::Kind::Clicking};
inline constexpr Tool surfaceTool{"tool.surface", "Surface", Tool::Kind::Clicking};

}  // namespace stipple::ui

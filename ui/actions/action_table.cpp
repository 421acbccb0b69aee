#include "ui/actions/action_table.h"

#include <algorithm>
#include <string_view>

namespace stipple::ui {

ActionTable standardActions() {
    // clang-format off
    return {
        {"File", {
            {"file.open-folder", "Open a sequence or project…", "Ctrl+O", "open"},
            {"file.open-file", "Open a file…", "Ctrl+Shift+O", "file"},
            {"file.import", "Open with import options…", "Ctrl+I", "file"},
            {"file.sample", "Open the sample drive", "", "sample"}}},
        {"File", {
            {"file.resume", "Resume import"},
            {"file.export", "Export…", "Ctrl+E", "export"},
            {"file.export-again", "Export again", "Ctrl+Shift+E"}}},
        {"File", {
            {"file.snapshot", "Take a snapshot…"},
            {"file.restore", "Restore a snapshot or backup…"},
            {"file.repair", "Verify and repair the project"}}},
        {"File", {
            {"file.close", "Close project", "Ctrl+W"},
            {"file.quit", "Quit", "Ctrl+Q"}}},

        {"Edit", {
            {"edit.undo", "Undo", "Ctrl+Z", "undo"},
            {"edit.redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", "redo"}}},
        {"Edit", {
            {"mode.overwrite", "Overwrite: label all points", "Ctrl+1", "overwrite"},
            {"mode.no-overwrite", "No overwrite: only unlabelled points", "Ctrl+2", "no-overwrite"},
            {"mode.update", "Update: only labelled points", "Ctrl+3", "update"},
            {"mode.delete", "Delete: remove labels", "Ctrl+4", "delete"}}},
        {"Edit", {
            {"mode.keep-instance", "Change the class and keep the instance", "Ctrl+5"}}},

        {"Tools", {
            {"tool.navigate", "Navigate and pick", "V", "navigate"},
            {"tool.lasso", "Lasso", "L Q", "lasso"},
            {"tool.polygon", "Polygon", "P W", "polygon"},
            {"tool.rectangle", "Rectangle", "R", "rectangle"},
            {"tool.point", "Point", "O E", "point"},
            {"tool.brush", "Brush", "B", "brush"},
            {"tool.above-line", "Above a line", "Shift+U", "above-line"},
            {"tool.below-line", "Below a line", "Ctrl+U", "below-line"}}},
        {"Tools", {
            {"tool.visible-only", "Take only the visible surface", "Shift+V", "visible-only"},
            {"tool.preview", "Preview what a shape takes"}}},
        {"Tools", {
            {"brush.larger", "Larger brush", "] Shift+E"},
            {"brush.smaller", "Smaller brush", "[ Shift+Q"}}},
        {"Tools", {
            {"tool.confirm", "Close the polygon, or apply what is highlighted", "Return Enter Tab"},
            {"tool.step-back", "Remove the last corner", "Backspace"},
            {"tool.cancel", "Cancel", "Esc"}}},

        {"Assists", {
            {"tool.object", "Object: one click", "Y", "object"},
            {"assist.stack", "Correct the object with its scans stacked…", "Ctrl+Shift+Y"},
            {"tool.surface", "Surface: grow from a click", "Shift+Y", "surface"},
            {"tool.connected", "Connected points: grow from a click", "Alt+Y"}}},
        {"Assists", {
            {"assist.ground", "Label the ground", "Ctrl+Shift+G", "ground"},
            {"assist.without-ground", "Take the ground out of play", "Alt+G", "without-ground"}}},
        {"Assists", {
            {"assist.propagate", "Carry this scan's labels to its neighbours", "Ctrl+Shift+D"},
            {"assist.fill", "Fill unlabelled specks"},
            {"assist.instances", "Split the class into instances"}}},

        {"Classes", {
            {"class.under-cursor", "Take the class under the cursor", "C"},
            {"class.next", "Next class", "Z"},
            {"class.previous", "Previous class", "Shift+Z"}}},
        {"Classes/By number", {
            {"class.1", "Class of key 1", "1"}, {"class.2", "Class of key 2", "2"},
            {"class.3", "Class of key 3", "3"}, {"class.4", "Class of key 4", "4"},
            {"class.5", "Class of key 5", "5"}, {"class.6", "Class of key 6", "6"},
            {"class.7", "Class of key 7", "7"}, {"class.8", "Class of key 8", "8"},
            {"class.9", "Class of key 9", "9"}, {"class.0", "Class of key 0", "0"}}},
        {"Classes", {
            {"class.default", "Show the class as usual", "", "state-default"},
            {"class.hide", "Hide the class's label", "", "state-hide"},
            {"class.discard", "Discard the class from play", "Ctrl+D", "state-discard"},
            {"class.highlight", "Highlight the class", "", "state-highlight"},
            {"class.fade", "Fade the class", "", "state-fade"}}},
        {"Classes", {
            {"class.lock", "Lock the class", "Ctrl+L", "locked"},
            {"class.solo", "Solo the class", "Shift+S"},
            {"class.from", "Change only points of this class"}}},
        {"Classes", {
            {"class.edit", "Edit, load or save the classes…", "", "edit-list"},
            {"class.add", "Add a class…", "", "add"},
            {"class.rename", "Rename the class…"},
            {"class.recolour", "Recolour the class…"},
            {"class.remap", "Remap the class to another…"}}},

        {"Objects", {
            {"object.new", "New object", "N X", "new-object"},
            {"object.each-stroke", "Each stroke makes a new object", "Shift+X", "each-stroke"},
            {"object.under-cursor", "Select the object under the cursor", "T"}}},
        {"Objects", {
            {"object.jump", "Jump to the object", "J Shift+F"},
            {"object.follow", "Follow the object as the scans step"},
            {"object.fade-rest", "Isolate the object: fade the rest", "I"},
            {"object.discard-rest", "Isolate the object: discard the rest", "Shift+I"}}},
        {"Objects", {
            {"object.change-class", "Change the object's class…", "Ctrl+Shift+C"},
            {"object.merge", "Merge into the object", "Ctrl+G"},
            {"object.split", "Split the object by a shape", "Ctrl+X"},
            {"object.split-at-scan", "Split the object at the current scan", "Ctrl+Shift+X"},
            {"object.delete", "Delete the object", "Del"}}},

        {"Filters", {
            {"filter.clear", "Clear all filters", "Ctrl+R `"}}},
        {"Filters", {
            {"tool.clip", "Clip box", "K Shift+C", "clip"},
            {"tool.section", "Cross-section", "U Shift+T", "section"},
            {"slab.floor-here", "Cut away what is below the cursor", "Shift+R"},
            {"slab.ceiling-here", "Cut away what is above the cursor", "Ctrl+Shift+R"}}},
        {"Filters/Nudge the slab", {
            {"slab.floor-up", "Raise the slab's floor", "Up"},
            {"slab.floor-down", "Lower the slab's floor", "Down"},
            {"slab.ceiling-up", "Raise the slab's ceiling", "Shift+Up"},
            {"slab.ceiling-down", "Lower the slab's ceiling", "Shift+Down"}}},
        {"Filters/Nudge the range", {
            {"range.far-out", "Move the far range out", "Right"},
            {"range.far-in", "Move the far range in", "Left"},
            {"range.near-out", "Move the near range out", "Shift+Right"},
            {"range.near-in", "Move the near range in", "Shift+Left"}}},
        {"Filters/Nudge the clip box", {
            {"clip.east", "Move the clip box along +x", "Ctrl+Right"},
            {"clip.west", "Move the clip box along -x", "Ctrl+Left"},
            {"clip.north", "Move the clip box along +y", "Ctrl+Up"},
            {"clip.south", "Move the clip box along -y", "Ctrl+Down"},
            {"clip.grow", "Grow the clip box", "Ctrl+Shift+Up"},
            {"clip.shrink", "Shrink the clip box", "Ctrl+Shift+Down"}}},
        {"Filters/Nudge the cross-section", {
            {"section.forward", "Move the cross-section forward", "Alt+Up"},
            {"section.back", "Move the cross-section back", "Alt+Down"},
            {"section.thicker", "Thicken the cross-section", "Alt+Right"},
            {"section.thinner", "Thin the cross-section", "Alt+Left"}}},

        {"Scans", {
            {"scan.previous", "Previous scan", ", A", "previous"},
            {"scan.next", "Next scan", ". D", "next"},
            {"scan.back", "Back by a window's length", "PgUp Shift+A"},
            {"scan.forward", "Forward by a window's length", "PgDown Shift+D"},
            {"scan.first", "First scan", "Home"},
            {"scan.last", "Last scan", "End"},
            {"scan.play", "Play", "Space", "play"}}},
        {"Scans", {
            {"scan.scope", "Switch between scan, window and drive", "S"},
            {"scan.single", "Single scan"},
            {"scan.window", "Scan window"},
            {"scan.drive", "Whole drive"},
            {"scan.longer", "Double the window's length", ">"},
            {"scan.shorter", "Halve the window's length", "<"}}},
        {"Scans", {
            {"scan.follow-sensor", "Camera follows the sensor"}}},

        {"View", {
            {"view.fit", "Fit", "F", "fit"},
            {"view.top", "Top view", "F1", "top"},
            {"view.front", "Front view", "F2", "front"},
            {"view.side", "Side view", "F3", "side"},
            {"view.orthographic", "Orthographic", "F4", "orthographic"},
            {"view.insets", "Insets round the object", "F5", "insets"}}},
        {"View", {
            {"display.labels", "Show labels", "H Shift+W", "labels"},
            {"display.missed", "Show missed points", "M Shift+G", "missed"},
            {"display.instances", "Colour by object", "Shift+B"},
            {"display.colour-blind", "Colour-blind palette"},
            {"display.eye-dome", "Eye-dome lighting"},
            {"display.lit", "Light the points by their normals"},
            {"display.trajectory", "Show the trajectory"},
            {"display.performance", "Show performance", "F12"}}},
        {"View", {
            {"display.larger", "Larger points", "+ ="},
            {"display.smaller", "Smaller points", "-"}}},
        {"View/Base colouring", {
            {"base.next", "Next base colouring", "Ctrl+B"},
            {"base.intensity", "Colour by intensity"},
            {"base.height", "Colour by height"},
            {"base.above-ground", "Colour by height above the ground"},
            {"base.rgb", "Colour by RGB"},
            {"base.scan", "Colour by scan"}}},
        {"View/Renderer", {
            {"renderer.auto", "Choose the renderer automatically"},
            {"renderer.cpu", "Draw on the CPU"},
            {"renderer.gpu", "Draw on the GPU"}}},
        {"View/Panels", {
            {"panel.classes", "Classes panel"},
            {"panel.view", "View panel"},
            {"panel.objects", "Objects panel"},
            {"panel.history", "History panel"},
            {"panel.review", "Review panel"},
            {"panel.rays", "Rays panel"},
            {"panel.reset", "Reset the layout"}}},

        {"Camera", {
            {"panel.camera", "Camera panel", "F9"},
            {"camera.earlier", "Earlier image", "Ctrl+,", "previous"},
            {"camera.later", "Later image", "Ctrl+.", "next"},
            {"camera.next", "Next camera", "Shift+F6"},
            {"camera.look-through", "Look through the camera, or go back", "F6"},
            {"camera.points", "Points on the image", "Shift+F9"}}},
        {"Camera", {
            {"camera.colour", "Colour the points from the images"},
            {"camera.export-maps", "Export class, instance and depth maps…"}}},

        {"Rays", {
            {"voxels.show", "Show voxels", "Ctrl+Shift+V"},
            {"voxels.export", "Export the voxels…"},
            {"voxels.completion", "Export scene completion…"}}},
        {"Rays", {
            {"rays.cast", "Cast rays at the voxels"},
            {"rays.frames", "Take rays from a file of frames…"},
            {"rays.fill", "Export misses with the batch's bounds"},
            {"rays.export", "Export the rays…"},
            {"rays.clear", "Clear the rays"}}},
        {"Rays", {
            {"mesh.load", "Load a mesh…"},
            {"mesh.centre", "Bring the mesh to the middle of the view"},
            {"mesh.label", "Label the points inside the mesh"},
            {"mesh.intersect", "Intersect the rays with the mesh"},
            {"mesh.remove", "Remove the mesh"}}},

        {"Review", {
            {"review.next-missed", "Next missed patch", "G", "next-missed"},
            {"review.check", "Run the checks", "F7"},
            {"review.next-finding", "Next finding", "F8"},
            {"review.fix-finding", "Fix the finding"},
            {"review.ignore-finding", "Ignore the finding for good", "Shift+F8"},
            {"review.remark", "Pin a remark…", "Ctrl+T"}}},
        {"Review", {
            {"review.statistics", "Statistics…"}}},

        {"Help", {
            {"help.commands", "Find a command, class or object…", "Ctrl+F Ctrl+K", "search"},
            {"help.manual", "Manual", "Ctrl+F1", "edit-list"},
            {"help.keys", "Keys…", "?"},
            {"help.about", "About Stipple"}}},
    };
    // clang-format on
}

void addToMenu(ActionTable& table, const ActionGroup& group) {
    const auto top = [](const ActionGroup& each) {
        const std::string_view menu = each.menu;
        return menu.substr(0, menu.find('/'));
    };
    const auto last = std::ranges::find(table.rbegin(), table.rend(), top(group), top);
    table.insert(last != table.rend() ? last.base() : std::ranges::find(table, top(table.back()), top),
                 group);
}

}  // namespace stipple::ui

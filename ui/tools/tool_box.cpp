#include "ui/tools/tool_box.h"

#include <QCoreApplication>
#include <QKeyEvent>

#include "core/view/navigation.h"
#include "ui/session/edits.h"
#include "ui/tools/filter_tools.h"

namespace stipple::ui {
namespace {

constexpr quint64 holdMs = 400;
/// In logical pixels.
constexpr double handleReach = 10;

Selector::Combine combineFor(Qt::KeyboardModifiers modifiers) {
    const bool shift = modifiers.testFlag(Qt::ShiftModifier);
    if (modifiers.testFlag(Qt::ControlModifier))
        return shift ? Selection::Combine::Intersect : Selection::Combine::Subtract;
    return shift ? std::optional(Selection::Combine::Add) : std::nullopt;
}

bool isWithin(const Camera& camera, const Pixel& pixel) {
    return pixel.x >= 0 && pixel.x <= camera.width && pixel.y >= 0 && pixel.y <= camera.height;
}

/// A stray click with an outline tool encloses nothing.
bool enclosesNothing(const Shape& shape) {
    const auto* outline = std::get_if<Outline>(&shape);
    return outline &&
           (outline->vertices.size() < 3 ||
            std::ranges::count(outline->vertices, outline->vertices[0]) == std::ssize(outline->vertices));
}

}  // namespace

ToolBox::ToolBox(Session& session) : session_(session) {
    QCoreApplication::instance()->installEventFilter(this);
    connect(&session, &Session::cameraChanged, this, [this] {
        if (gesture_ && gesture_->isAnchored()) advance(false);
    });
    add({.apply = [this] { return assistant_.apply(); },
         .drop = [this] { return assistant_.drop(); },
         .caption = [this] { return assistant_.caption(); }});
    add({.apply = [this] { return selector_.apply(); },
         .drop = [this] { return selector_.clear(); },
         .caption = [this] { return selector_.caption(); }});
    for (const Tool& tool : {objectTool, surfaceTool, connectedTool})
        add(tool, {std::bind_front(&Assistant::click, &assistant_)});
}

const ClickTool* ToolBox::clickTool() const {
    const auto found = clickTools_.find(session_.state().tool.action);
    return found == clickTools_.end() ? nullptr : &found->second;
}

void ToolBox::choose(Tool tool) {
    returnAfterGesture_ = false;
    toolBefore_ = session_.state().tool;
    toolKey_ = keyDown_;
    if (tool == toolBefore_) return;
    cancel();
    setTool(tool);
}

void ToolBox::setTool(Tool tool) {
    session_.change([tool](SessionState& state) { state.tool = tool; });
}

// Shortcuts swallow their key presses, so a press is seen as it is offered to them. The events' own times
// tell a hold from a tap however late they are handled.
bool ToolBox::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyRelease) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->isAutoRepeat()) return false;
    if (event->type() == QEvent::ShortcutOverride) {
        keyDown_ = KeyPress{key->nativeScanCode(), key->timestamp()};
        return false;
    }
    keyDown_.reset();
    if (!toolKey_ || toolKey_->scanCode != key->nativeScanCode()) return false;
    returnAfterGesture_ = key->timestamp() - toolKey_->timeMs >= holdMs;
    toolKey_.reset();
    if (!gesture_) endGesture();
    return false;
}

void ToolBox::press(const Pixel& pixel, Qt::KeyboardModifiers modifiers, const InImage& image) {
    if (image.has_value() != image_.has_value()) cancel();
    image_ = image;
    if (gesture_) {
        advance(gesture_->press(pixel));
        return;
    }
    const SessionState& state = session_.state();
    if (const ClickTool* tool = clickTool()) return tool->click(pixel, modifiers, image);
    if (state.tool == clipTool) {
        draggedFace_ = handleAt(drawnClip(session_), projectionOf(session_.camera()), pixel,
                                handleReach * state.workspace.display.pixelRatio);
        if (draggedFace_) return;
    }
    gesture_ = beginGesture(session_, image_, pixel);
    combine_ = combineFor(modifiers);
    advance(false);
}

void ToolBox::move(const Pixel& pixel, const InImage& image) {
    if (image.has_value() != image_.has_value()) return;
    image_ = image;
    if (const ClickTool* tool = clickTool(); tool && tool->move && !image) tool->move(pixel);
    if (draggedFace_) dragClipFace(pixel);
    if (!gesture_) return;
    gesture_->move(pixel);
    advance(false);
}

void ToolBox::dragClipFace(const Pixel& pixel) {
    const Box box = drawnClip(session_);
    if (box.empty()) return;
    session_.change([&](SessionState& state) {
        Interval limits = state.clip(draggedFace_->axis);
        (draggedFace_->high ? limits.high : limits.low) =
            dragFace(box, *draggedFace_, projectionOf(session_.camera()), pixel);
        state.setClip(draggedFace_->axis, limits);
    });
}

void ToolBox::release() {
    draggedFace_.reset();
    if (const ClickTool* tool = clickTool(); tool && tool->release) tool->release();
    if (gesture_) advance(gesture_->release());
}

bool ToolBox::turnWheel(const QWheelEvent& event) {
    const double notches = event.angleDelta().y() / 120.0;
    if (const ClickTool* tool = clickTool(); tool && tool->turnWheel && tool->turnWheel(notches)) return true;
    if (session_.state().tool != brushTool || !event.modifiers().testFlag(Qt::ControlModifier))
        return notches == 0 || assistant_.turnWheel(notches);
    session_.change([notches](SessionState& state) { state.resizeBrush(notches); });
    return true;
}

void ToolBox::confirm() {
    if (gesture_) return advance(gesture_->close());
    for (const Pending& each : pending_) {
        if (each.apply && each.apply()) return;
    }
}

bool ToolBox::dropPending() {
    return std::ranges::any_of(pending_, [](const Pending& each) { return each.drop && each.drop(); });
}

QStringList ToolBox::captions() const {
    QStringList texts;
    for (const Pending& each : pending_) {
        if (each.caption) texts << each.caption();
    }
    texts.removeAll({});
    return texts;
}

void ToolBox::stepBack() {
    if (!gesture_) return;
    if (gesture_->stepBack()) {
        advance(false);
    } else {
        cancel();
    }
}

bool ToolBox::cancel() {
    if (!gesture_) return false;
    endGesture();
    return true;
}

std::optional<Shape> ToolBox::shape() const {
    return gesture_ ? std::optional(gesture_->shape()) : std::nullopt;
}

void ToolBox::advance(bool complete) {
    Shape drawn = gesture_->shape();
    InImage picture = image_;
    if (gesture_->isAnchored() && !image_) {
        std::vector<Pixel>& corners = std::get<Outline>(drawn).vertices;
        if (!std::ranges::all_of(corners, std::bind_front(&isWithin, session_.camera())))
            picture = widenedFor(session_.camera(), corners);
    }
    if (complete) {
        use(drawn, picture);
        endGesture();
        return;
    }
    const SessionState& state = session_.state();
    if (state.showPreview && state.tool.drawsLabels() && !enclosesNothing(drawn) && gesture_->isInFront())
        selector_.preview(drawn, combine_, picture);
    Q_EMIT shapeChanged();
}

void ToolBox::use(const Shape& shape, const InImage& picture) {
    if (session_.state().tool == sectionTool) {
        const std::vector<Pixel>& ends = std::get<Outline>(shape).vertices;
        placeSection(session_, ends.front(), ends.back());
        returnAfterGesture_ = true;
    } else if (enclosesNothing(shape)) {
        return;
    } else if (session_.state().tool == clipTool) {
        placeClip(session_, std::get<Outline>(shape));
    } else if (combine_) {
        selector_.combine(shape, *combine_, picture);
    } else {
        session_.edits().label(shape, picture);
    }
}

void ToolBox::endGesture() {
    gesture_.reset();
    selector_.endPreview();
    if (std::exchange(returnAfterGesture_, false)) setTool(toolBefore_);
    Q_EMIT shapeChanged();
}

}  // namespace stipple::ui

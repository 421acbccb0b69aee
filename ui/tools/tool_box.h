#pragma once

#include <QObject>

#include "core/view/filter_geometry.h"
#include "ui/tools/assistant.h"
#include "ui/tools/gesture.h"
#include "ui/tools/selector.h"

class QWheelEvent;

namespace stipple::ui {

/// A tool that acts on clicks, and draws no shape.
struct ClickTool {
    std::function<void(const Pixel&, Qt::KeyboardModifiers, const InImage&)> click;
    /// Optional. Returns whether it took the turn, which otherwise zooms.
    std::function<bool(double notches)> turnWheel;
    /// Optional: each move in the main view, and the button's release.
    std::function<void(const Pixel&)> move;
    std::function<void()> release;
};

/// Something on show that waits for Enter or Esc. Each function may be left out.
struct Pending {
    /// Each returns whether there was anything to act on.
    std::function<bool()> apply;
    std::function<bool()> drop;
    /// For the foot of the view. Empty while nothing waits.
    std::function<QString()> caption;
};

/// Turns the left button into shapes, and finished shapes into edits, selections or filters.
class ToolBox : public QObject {
    Q_OBJECT

public:
    explicit ToolBox(Session& session);

    void add(const Tool& tool, ClickTool use) { clickTools_[tool.action] = std::move(use); }
    /// The first that was added has the first claim to a key.
    void add(Pending pending) { pending_.push_back(std::move(pending)); }

    /// When a key chose the tool and is then held for a while, its release brings back the tool before.
    void choose(Tool tool);

    /// The modifiers at a shape's first press decide what it does: Shift adds to the selection, Ctrl
    /// subtracts, and both intersect. A shape stays in the picture where it began; a press in the other drops
    /// it.
    void press(const Pixel& pixel, Qt::KeyboardModifiers modifiers, const InImage& image = {});
    void move(const Pixel& pixel, const InImage& image = {});
    void release();
    /// Returns whether a tool took it: it sizes the brush, and widens or narrows an assist.
    bool turnWheel(const QWheelEvent& event);
    /// Closes a polygon, or else applies what is pending.
    void confirm();
    void stepBack();
    /// Returns whether there was a shape to abandon.
    bool cancel();
    /// Returns whether anything was pending.
    bool dropPending();
    QStringList captions() const;

    std::optional<Shape> shape() const;
    bool drawsInImage() const { return gesture_ && image_; }
    Selector& selector() { return selector_; }
    Assistant& assistant() { return assistant_; }

Q_SIGNALS:
    void shapeChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct KeyPress {
        quint32 scanCode = 0;
        quint64 timeMs = 0;
    };

    void advance(bool complete);
    void use(const Shape& shape, const InImage& picture);
    void dragClipFace(const Pixel& pixel);
    void endGesture();
    const ClickTool* clickTool() const;
    void setTool(Tool tool);

    Session& session_;
    Selector selector_{session_};
    Assistant assistant_{session_};
    std::map<std::string, ClickTool> clickTools_;
    std::vector<Pending> pending_;
    std::unique_ptr<Gesture> gesture_;
    InImage image_;
    Selector::Combine combine_;
    std::optional<BoxFace> draggedFace_;
    std::optional<KeyPress> keyDown_;
    /// The key that chose the tool, while it is down.
    std::optional<KeyPress> toolKey_;
    Tool toolBefore_ = navigateTool;
    bool returnAfterGesture_ = false;
};

}  // namespace stipple::ui

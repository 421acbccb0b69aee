#pragma once

#include <QMainWindow>

#include "core/select/pick.h"
#include "ui/actions/actions.h"
#include "ui/kit/backend.h"
#include "ui/session/session.h"

class QBoxLayout;
class QSplitter;

namespace stipple::ui {

class Banner;
class CloudView;

enum class PanelPlace {
    Left,
    Right,
    /// On the right, once the user asks for it.
    Away
};

/// What the window shows of a session. It starts as the view alone, and the features furnish it.
class Workbench : public QMainWindow {
public:
    Workbench(Session& session, Actions& actions, Backend backend);
    ~Workbench() override;

    Session& session() { return session_; }
    Actions& commands() { return actions_; }
    CloudView& view() { return *view_; }
    Banner& banner() { return *banner_; }

    /// Calls `then` later, if there is a point there. If not, it says so and calls `otherwise`.
    void withPointUnderCursor(const std::function<void(const Hit&)>& then,
                              const std::function<void()>& otherwise = {});

    /// Gives an action its meaning for as long as the workbench lives.
    void bind(const QString& id, Actions::Binding binding) { actions_.bind(id, *this, std::move(binding)); }
    /// Binds an action that only changes the session's state.
    void bindChange(const QString& id, const std::function<void(SessionState&)>& change,
                    const std::function<bool(const SessionState&)>& checked = {});
    /// Binds a switch: `field` returns a reference to it in any state, constant or not.
    template <typename Field>
    void bindSwitch(const QString& id, Field field) {
        bindChange(id, [field](SessionState& state) { field(state) = !field(state); }, field);
    }
    /// Binds one of several values of a field.
    template <typename Field, typename Value>
    void bindChoice(const QString& id, Field field, Value value) {
        bindChange(
            id, [=](SessionState& state) { field(state) = value; },
            [=](const SessionState& state) { return field(state) == value; });
    }

    /// Makes the tool's action choose it. A tool that draws no shape is also added to the view's ToolBox.
    void bindTool(const Tool& tool);

    /// The action table needs a row "panel.ID", which shows and hides it.
    void addPanel(const QString& id, const QString& title, QWidget* panel,
                  PanelPlace place = PanelPlace::Right);
    void showPanel(const QString& id);
    /// A group of buttons at the end of the toolbar.
    void addButtons(const std::vector<const char*>& ids);
    void addAboveView(QWidget* widget);
    void addBelowView(QWidget* widget);
    /// Lays the panels out as the user left them. Call it once, after the last addPanel().
    void arrange();

private:
    void dropRepeatedTitles();

    Session& session_;
    Actions& actions_;
    CloudView* view_;
    Banner* banner_;
    QToolBar* toolbar_;
    QSplitter* splitter_;
    QBoxLayout* column_;
    std::vector<std::pair<QDockWidget*, PanelPlace>> panels_;
};

}  // namespace stipple::ui

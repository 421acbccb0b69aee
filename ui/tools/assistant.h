#pragma once

#include <QObject>

#include "core/assist/draft.h"

#include "ui/session/session.h"

namespace stipple::ui {

inline constexpr QLatin1StringView objectTitle("Object");
inline constexpr QLatin1StringView surfaceTitle("Surface");
inline constexpr QLatin1StringView connectedTitle("Connected");

inline constexpr Tool connectedTool{"tool.connected", "Connected", Tool::Kind::Clicking};

/// Runs the assists and highlights their result until it is applied or dropped. A result keeps the class, the
/// mode and the play of the gesture that began it.
class Assistant : public QObject {
    Q_OBJECT

public:
    /// Runs on the editing thread, so that refinements and the edit keep the order of the gestures.
    using Step = std::function<void(Draft&, const Project&, const Play&, Progress&)>;

    explicit Assistant(Session& session);

    /// Drops any earlier result. `title` names the assist to the user.
    void begin(const QString& title, const Assist& assist);
    void begin(const QString& title, const Step& step);
    /// `then` follows on the GUI thread if the step succeeds and the result is still wanted.
    void refine(const Step& step, const std::function<void()>& then = {});

    /// With the object, surface or connected tool. Shift adds to the object and Ctrl excludes; a plain click
    /// applies what the last one found, and starts anew.
    void click(const Pixel& pixel, Qt::KeyboardModifiers modifiers, const InImage& image = {});
    /// These three return whether there was a result for them to act on. The wheel steps through an object's
    /// candidates, a surface's tolerances or the gaps between connected points.
    bool turnWheel(double notches);
    bool apply();
    bool drop();

    /// Empty when there is no result.
    QString title() const { return open_ ? open_->title : QString(); }
    /// What the result is and what can be done with it.
    QString caption() const;

Q_SIGNALS:
    void changed();

private:
    struct Open {
        QString title;
        Workspace workspace;
        LabelRule rule;
        /// Only the editing thread uses what this points to.
        std::shared_ptr<Draft> draft;
        std::optional<std::uint64_t> points;
        bool ownLabels = false;
        std::size_t trackedScans = 0;
        /// In metres: the tolerance or the gap.
        double length = 0;
        /// The wheel's steps from the usual object, with what a touchpad has added toward the next.
        double size = 0;
        std::shared_ptr<std::atomic<int>> turns = std::make_shared<std::atomic<int>>();
        /// Where the history stood when the highlight was worked out.
        HistoryPosition history;
    };

    /// Keeps the highlight true to the labels and the locks as they change.
    void refresh();
    Step objectStep(const PointShape& shape, const Workspace& seen, bool excludes) const;
    Step floodStep(const PointShape& shape, const Workspace& seen) const;
    QString wheelHint() const;

    Session& session_;
    std::optional<Open> open_;
    /// By title: the tolerance or the gap over the usual one. It holds from click to click.
    std::map<QString, double> widening_{{surfaceTitle, 1}, {connectedTitle, 1}};
};

}  // namespace stipple::ui

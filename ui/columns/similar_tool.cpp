#include "core/cameras/point_colours.h"
#include "core/colouring/likeness.h"
#include "ui/columns/parts.h"
#include "ui/kit/value_text.h"
#include "ui/session/pointer.h"
#include "ui/view/cloud_view.h"

namespace stipple::ui {
namespace {

constexpr Tool similarTool{"tool.similar", "Similar", Tool::Kind::Clicking};

/// A click keeps in play the points whose base colour is like that point's, and the wheel says how like.
class SimilarTool : public QObject {
public:
    explicit SimilarTool(Workbench& workbench)
        : QObject(&workbench), session_(workbench.session()), view_(workbench.view()) {
        workbench.bindTool(similarTool);
        view_.tools().add(similarTool, ClickTool{[this](const Pixel& pixel, Qt::KeyboardModifiers,
                                                        const InImage& image) { click(pixel, image); },
                                                 [this](double notches) { return widen(notches); }});
        view_.tools().add(
            Pending{[this] { return keep(); }, [this] { return drop(); }, [this] { return caption(); }});
        connect(&session_, &Session::stateChanged, this, &SimilarTool::followState);
    }

private:
    using Fields = decltype(Play::fields);

    void click(const Pixel& pixel, const InImage& image) {
        const auto then = [this](const std::optional<Hit>& hit) {
            if (hit && view_.viewport().frame()) return take(*hit, view_.viewport().frame()->plan);
            Q_EMIT session_.noted("Click on a point");
        };
        session_.jobs().run(Lane::Queries, {}, session_.pointer().picking(pixel, pickRadius, then, image));
    }

    void take(const Hit& hit, const DrawPlan& plan) {
        const auto images = plan.view.props.imageColours ? plan.view.props.imageColours->column() : nullptr;
        const auto work = [this, hit, images, legend = plan.legend,
                           project = session_.project()](Progress& progress) {
            return
                [this, name = legend.column, likeness = likenessAt(*project, hit, legend, images, progress)] {
                    if (likeness.values.empty()) {
                        Q_EMIT session_.noted("That point has no value in " + columnText(name));
                        return;
                    }
                    if (!likeness_) before_ = session_.state().workspace.play.fields;
                    likeness_ = likeness;
                    filter();
                };
        };
        session_.jobs().run(Lane::Queries, "Reading the field", work);
    }

    void filter() {
        session_.change([this](SessionState& state) {
            state.workspace.play.fields = before_;
            likeness_->filter(state.workspace.play);
            set_ = state.workspace.play.fields;
        });
    }

    bool widen(double notches) {
        if (!likeness_) return false;
        likeness_->widen(notches);
        filter();
        return true;
    }

    bool keep() {
        view_.repaintOverlays();
        return std::exchange(likeness_, {}).has_value();
    }

    bool drop() {
        if (!keep()) return false;
        session_.change([this](SessionState& state) { state.workspace.play.fields = before_; });
        return true;
    }

    /// The filter is the user's once another tool is in hand, or once something else has changed it.
    void followState() {
        if (likeness_ &&
            (session_.state().tool != similarTool || session_.state().workspace.play.fields != set_))
            keep();
    }

    QString caption() const {
        if (!likeness_) return {};
        const double tolerance = likeness_->tolerance;
        QStringList values;
        for (const auto& [name, value] : likeness_->values)
            values.append(columnText(name) + " " + valueText(value, tolerance > 0 ? tolerance : value));
        return values.join(", ") + (tolerance > 0 ? " ± " + valueText(tolerance, tolerance) : "") +
               " is in play\nThe wheel widens it. Take a shape tool to label it, or press Esc";
    }

    Session& session_;
    CloudView& view_;
    /// While the wheel acts on it.
    std::optional<Likeness> likeness_;
    Fields before_;
    Fields set_;
};

}  // namespace

void installSimilarTool(Workbench& workbench) {
    new SimilarTool(workbench);
}

}  // namespace stipple::ui

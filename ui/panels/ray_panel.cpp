#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QLabel>
#include <QSpinBox>

#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/scenery.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

class RayPanel : public QWidget {
public:
    RayPanel(Session& session, Actions& actions) : session_(session), scenery_(session.scenery()) {
        addVoxelRows(actions);
        addRayRows(actions);
        addMeshRows(actions);
        connect(&session, &Session::stateChanged, this, &RayPanel::showState);
        connect(&scenery_, &Scenery::changed, this, &RayPanel::showState);
        showState();
    }

private:
    /// A field that shows what `get` gives, and hands a new value to `set`.
    QDoubleSpinBox* numberField(const QString& name, const Interval& range, int decimals, double step,
                                const std::function<double()>& get, const std::function<void(double)>& set) {
        auto* box = new QDoubleSpinBox;
        prepareSpinBox(*box, name);
        box->setDecimals(decimals);
        box->setRange(range.low, range.high);
        box->setSingleStep(step);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(box, &QDoubleSpinBox::valueChanged, this, set);
        updates_.emplace_back([box, get] {
            const QSignalBlocker quiet(box);
            if (box->value() != get()) box->setValue(get());
        });
        return box;
    }

    /// The same for a number of the state: `field` returns a reference to it.
    template <typename Field>
    QDoubleSpinBox* stateField(const QString& name, const Interval& range, int decimals, double step,
                               Field field) {
        return numberField(
            name, range, decimals, step,
            [this, field] { return static_cast<double>(field(session_.state())); },
            [this, field](double value) {
                session_.change([&](SessionState& state) { field(state) = value; });
            });
    }

    QComboBox* choiceField(const QStringList& names, const std::function<int()>& get,
                           const std::function<void(int)>& set) {
        auto* box = new QComboBox;
        box->addItems(names);
        box->setFocusPolicy(Qt::NoFocus);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(box, &QComboBox::activated, this, set);
        updates_.emplace_back([box, get] { box->setCurrentIndex(get()); });
        return box;
    }

    void addVoxelRows(Actions& actions) {
        form_->addRow(plainLabel("Voxels", "heading"));
        form_->addRow("Size", stateField("voxel size", {1e-4, 1e4}, 4, 0.05,
                                         [](auto& state) -> auto& { return state.voxelSize; }));
        form_->addRow(buttonGrid(
            actions,
            {{"voxels.show", "Show"}, {"voxels.export", "Export…"}, {"voxels.completion", "Complete…"}}));
    }

    void addRayRows(Actions& actions) {
        const auto chooseSource = [this, &actions](int index) {
            const auto source = static_cast<RayChoices::Source>(index);
            if (source == RayChoices::Source::Frames) actions["rays.frames"]->trigger();
            session_.change([&](SessionState& state) {
                if (source != RayChoices::Source::Frames) state.rays.source = source;
            });
        };
        const auto chooseKind = [this](int index) {
            session_.change([&](SessionState& state) {
                RaySampling& sampling = state.rays.sampling;
                sampling.kind = static_cast<RaySampling::Kind>(index);
                sampling.amount =
                    sampling.kind == RaySampling::Kind::Grid ? RayChoices().sampling.amount : 1024;
            });
        };
        const RayChoices& rays = session_.state().rays;
        form_->addRow(plainLabel("Rays", "heading"));
        form_->addRow("From", choiceField(
                                  {"This image, or the view", "Every image in play", "A file of frames…"},
                                  [&rays] { return static_cast<int>(rays.source); }, chooseSource));
        form_->addRow("Pixels",
                      choiceField(
                          {"A grid, reduced by N", "N random of each image", "N random of them all"},
                          [&rays] { return static_cast<int>(rays.sampling.kind); }, chooseKind));
        form_->addRow("N", stateField("ray amount", {1, mostRays}, 0, 1,
                                      [](auto& state) -> auto& { return state.rays.sampling.amount; }));
        form_->addRow("Seed", stateField("ray seed", {0, 1e9}, 0, 1,
                                         [](auto& state) -> auto& { return state.rays.sampling.seed; }));
        form_->addRow(checkBox(actions["rays.fill"]));
        form_->addRow(buttonGrid(
            actions, {{"rays.cast", "Cast"}, {"rays.export", "Export…"}, {"rays.clear", "Clear"}}));
        form_->addRow(plainLabel("Green is near, orange far, pink a miss", "quiet"));
    }

    template <typename Field>
    QDoubleSpinBox* placementField(const QString& name, const Interval& range, int decimals, double step,
                                   Field field) {
        const auto current = [this] {
            return scenery_.chosenMesh() ? scenery_.chosenMesh()->placement : Placement();
        };
        QDoubleSpinBox* box = numberField(
            name, range, decimals, step,
            [=] {
                Placement placement = current();
                return field(placement);
            },
            [=, this](double value) {
                Placement placement = current();
                field(placement) = value;
                scenery_.placeMesh(placement);
            });
        updates_.emplace_back([this, box] { box->setEnabled(scenery_.chosenMesh() != nullptr); });
        return box;
    }

    void addMeshRows(Actions& actions) {
        const auto chosen = [this] {
            return static_cast<int>(std::ranges::find(scenery_.meshes(), scenery_.chosenMesh()) -
                                    scenery_.meshes().begin());
        };
        meshes_ = choiceField({}, chosen, [this](int index) { scenery_.chooseMesh(index); });
        meshes_->setPlaceholderText("None is loaded");
        form_->addRow(plainLabel("Meshes", "heading"));
        form_->addRow(meshes_);
        form_->addRow(buttonGrid(actions, {{"mesh.load", "Load…"},
                                           {"mesh.centre", "Bring here"},
                                           {"mesh.remove", "Remove"},
                                           {"mesh.label", "Label inside"},
                                           {"mesh.intersect", "Intersect"}}));
        for (int axis = 0; axis < 3; ++axis) {
            const QString name(QChar('x' + axis));
            auto* row = new QHBoxLayout;
            row->addWidget(placementField("mesh " + name, {-1e9, 1e9}, 3, 0.1,
                                          [axis](Placement& at) -> double& { return at.shift[axis]; }),
                           3);
            QDoubleSpinBox* turn =
                placementField("mesh turn " + name, {-360, 360}, 1, 5,
                               [axis](Placement& at) -> double& { return at.degrees[axis]; });
            turn->setSuffix("°");
            row->addWidget(turn, 2);
            form_->addRow("Move, turn " + name, row);
        }
        form_->addRow("Scale", placementField("mesh scale", {1e-4, 1e6}, 4, 0.1,
                                              [](Placement& at) -> double& { return at.scale; }));
        form_->addRow("Max distance", stateField("ray reach", {0, 1e9}, 1, 10, [](auto& state) -> auto& {
                          return state.rays.maxDistance;
                      }));
    }

    void showState() {
        if (meshes_->count() != std::ssize(scenery_.meshes())) {
            meshes_->clear();
            for (const auto& mesh : scenery_.meshes()) meshes_->addItem(pathText(mesh->file.filename()));
        }
        for (const auto& update : updates_) update();
    }

    Session& session_;
    Scenery& scenery_;
    QFormLayout* form_ = new QFormLayout(this);
    QComboBox* meshes_ = nullptr;
    std::vector<std::function<void()>> updates_;
};

}  // namespace

QWidget* makeRayPanel(Session& session, Actions& actions) {
    return scrolling(new RayPanel(session, actions));
}

}  // namespace stipple::ui

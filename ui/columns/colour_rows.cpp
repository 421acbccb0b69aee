#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

#include "core/columns/columns.h"
#include "ui/columns/histogram.h"
#include "ui/columns/parts.h"
#include "ui/kit/text.h"
#include "ui/kit/value_text.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

/// In the order of Ramp.
constexpr std::array rampNames{"Grey", "Terrain", "Spectrum", "Heat", "Diverging", "Distinct"};

QIcon iconOf(Ramp ramp) {
    QImage image(256, 48, QImage::Format_RGB32);
    QPainter painter(&image);
    const ColourScale scale{ramp, {0, 6}, coloursOf(ramp)};
    for (int x = 0; x < image.width(); ++x) {
        const double value = 6.0 * x / image.width();
        painter.fillRect(x, 0, 1, image.height(),
                         QColor(scale.colourOf(ramp == Ramp::Distinct ? std::floor(value) : value)));
    }
    return QPixmap::fromImage(image);
}

/// What can be coloured by, in three groups: the usual, the ground's views, and the source's fields.
std::vector<std::vector<std::string>> colourings(const Project& project) {
    Columns& columns = project.derived<Columns>();
    std::vector<std::vector<std::string>> groups{{column::intensity, column::height, column::rgb}, {}, {}};
    for (std::string name : columns.names()) {
        const bool isField = columns.has(std::string(sourcePrefix) + name);
        if (isField && fieldOfColouring(project, name) != name) name.insert(0, sourcePrefix);
        const bool ofGround = name == column::smoothIntensity || name == column::relief ||
                              name == column::roughness || name == column::hillshade;
        const bool meaningless =
            !isField && (name == column::suggestion ||
                         (!project.info().sequence && (name == column::scan || name == column::range)));
        if (!meaningless && std::ranges::count(groups[0], name) == 0)
            groups[isField ? 2 : ofGround ? 1 : 0].push_back(name);
    }
    return groups;
}

class ColourRows : public QWidget {
public:
    explicit ColourRows(Workbench& workbench) : session_(workbench.session()), listing_(session_.jobs()) {
        auto* form = new QFormLayout(this);
        form->setContentsMargins(0, 0, 0, 0);
        prepareChoices();
        form->addRow("Colour by", columns_);
        form->addRow(instead_);
        form->addRow(ranged_);
        auto* rows = new QFormLayout(ranged_);
        rows->setContentsMargins(0, 0, 0, 0);
        rows->addRow("Ramp", ramps_);
        rows->addRow(histogram_);
        rows->addRow(rangeRow());
        auto* buttons = new QHBoxLayout;
        auto* keep = pushButton("Keep this range", [this] { keepRange(); });
        keep->setObjectName("keep range");
        keep->setToolTip("Takes the points outside the handles out of play");
        buttons->addWidget(keep);
        buttons->addWidget(workbench.commands().button("tool.similar", "Select similar"));
        rows->addRow(buttons);

        watchPlans(workbench, [this](const DrawPlan& plan) {
            // Not while the view paints, as it may change the panel's layout.
            QMetaObject::invokeMethod(
                this, [this, legend = plan.legend, asked = plan.view.display.base] { show(legend, asked); },
                Qt::QueuedConnection);
        });
        connect(&session_, &Session::stateChanged, this, &ColourRows::showChoice);
        showChoice();
        list();
    }

protected:
    /// Columns come and go, as a model's do, and the hand must come here to choose one.
    void enterEvent(QEnterEvent*) override { list(); }

private:
    void change(const std::function<void(BaseColouring&)>& apply) {
        session_.change([&](SessionState& state) { apply(state.workspace.display.base); });
    }

    void prepareChoices() {
        columns_->setObjectName("colour by");
        columns_->setMaxVisibleItems(30);
        ramps_->setObjectName("ramp");
        ramps_->setIconSize({64, 12});
        for (QComboBox* box : {columns_, ramps_}) {
            box->setFocusPolicy(Qt::NoFocus);
            box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        }
        for (std::size_t ramp = 0; ramp < rampNames.size(); ++ramp)
            ramps_->addItem(iconOf(static_cast<Ramp>(ramp)), rampNames[ramp]);
        connect(columns_, &QComboBox::activated, this, [this](int place) {
            const std::string name = columns_->itemData(place).toString().toStdString();
            change([&](BaseColouring& base) { base = colouringBy(*session_.project(), name); });
        });
        connect(ramps_, &QComboBox::activated, this, [this](int place) {
            change([&](BaseColouring& base) { base.ramp = static_cast<Ramp>(place); });
        });
        instead_->setWordWrap(true);
        instead_->hide();
    }

    QLayout* rangeRow() {
        auto* row = new QHBoxLayout;
        for (const bool high : {false, true}) {
            QDoubleSpinBox* end = ends_[high] = new QDoubleSpinBox;
            prepareSpinBox(*end, high ? "ramp high" : "ramp low");
            end->setRange(-1e19, 1e19);
            end->setButtonSymbols(QAbstractSpinBox::NoButtons);
            end->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
            connect(end, &QDoubleSpinBox::valueChanged, this, [this, high](double value) {
                const Interval range = legend_.scale ? legend_.scale->range : Interval{value, value};
                setRange(high ? Interval{std::min(range.low, value), value}
                              : Interval{value, std::max(range.high, value)});
            });
            row->addWidget(end, 1);
        }
        fit_->setObjectName("fit range");
        fit_->setToolTip("Fits the ramp to the points in play");
        row->insertWidget(1, fit_);
        return row;
    }

    void setRange(const Interval& range) {
        change([&](BaseColouring& base) { base.range = range; });
    }

    void keepRange() {
        // A range that was typed means just what it says.
        const Interval range = typed() ? legend_.scale->range : histogram_->openRange();
        const std::string field = fieldOfColouring(*session_.project(), legend_.column);
        session_.change([&](SessionState& state) {
            state.workspace.play.fields[field] = range;
            state.workspace.display.base.range = legend_.scale->range;
        });
    }

    bool typed() const {
        const Interval& range = legend_.scale->range;
        return range != dragged_ && session_.state().workspace.display.base.range == range;
    }

    void list() {
        listing_.run([this, project = session_.project()](Progress&) {
            return [this, groups = colourings(*project)] {
                if (std::exchange(listed_, groups) == groups) return;
                columns_->clear();
                for (const auto& group : groups) {
                    if (!group.empty() && columns_->count() > 0) columns_->insertSeparator(columns_->count());
                    for (const std::string& name : group)
                        columns_->addItem(columnText(name), QString::fromStdString(name));
                }
                showChoice();
            };
        });
    }

    void showChoice() {
        const BaseColouring& base = session_.state().workspace.display.base;
        const QString name = QString::fromStdString(base.column);
        if (columns_->findData(name) < 0) columns_->addItem(columnText(base.column), name);
        columns_->setCurrentIndex(columns_->findData(name));
        fit_->setEnabled(base.range || !base.fitted);
    }

    void show(const Legend& legend, const BaseColouring& asked) {
        legend_ = legend;
        instead_->setVisible(legend.column != asked.column);
        instead_->setText(QString("This cloud has none, so it shows: %1").arg(columnText(legend.column)));
        ranged_->setVisible(legend.scale.has_value());
        if (!legend.scale) return;
        const Interval& range = legend.scale->range;
        ramps_->setCurrentIndex(static_cast<int>(legend.scale->ramp));
        histogram_->display(*legend.scale, legend.spread);
        for (const bool high : {false, true}) {
            if (ends_[high]->hasFocus()) continue;
            const QSignalBlocker quiet(ends_[high]);
            ends_[high]->setDecimals(decimalsFor(range.high - range.low));
            ends_[high]->setValue(high ? range.high : range.low);
        }
    }

    Session& session_;
    LatestQuery listing_;
    std::vector<std::vector<std::string>> listed_;
    Legend legend_;
    /// The last range that a handle gave.
    Interval dragged_;
    QComboBox* columns_ = new QComboBox;
    QLabel* instead_ = plainLabel({}, "quiet");
    /// The rows that mean nothing for RGB.
    QWidget* ranged_ = new QWidget;
    QComboBox* ramps_ = new QComboBox;
    Histogram* histogram_ = new Histogram([this](const Interval& range) { setRange(dragged_ = range); });
    std::array<QDoubleSpinBox*, 2> ends_{};
    QPushButton* fit_ = pushButton("Fit", [this] {
        change([](BaseColouring& base) {
            base.range.reset();
            base.fitted = true;
        });
    });
};

}  // namespace

QWidget* makeColourRows(Workbench& workbench) {
    return new ColourRows(workbench);
}

}  // namespace stipple::ui

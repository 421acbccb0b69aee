#include <QPainter>
#include <QTimer>

#include "core/columns/columns.h"
#include "ui/columns/parts.h"
#include "ui/kit/theme.h"
#include "ui/kit/value_text.h"
#include "ui/session/pointer.h"
#include "ui/view/cloud_view.h"

namespace stipple::ui {
namespace {

// In logical pixels.
constexpr int margin = 9;
constexpr int padding = 7;
constexpr int barHeight = 9;
constexpr int swatchesPerRow = 4;
/// The fields wait for the hand to rest, so that they do not flicker under a stroke.
constexpr int restMs = 300;
constexpr std::size_t mostFields = 24;

using Row = std::pair<QString, QString>;

/// The shown column's value if that is at hand, and then the source's fields.
std::vector<Row> fieldsOf(const Project& project, const Hit& hit, const ColumnList& shown,
                          const Progress& progress) {
    std::vector<Row> rows;
    Columns& columns = project.derived<Columns>();
    std::vector<std::pair<std::string, double>> fields;
    try {
        fields = columns.fieldsAt(hit.id, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        rows.emplace_back("The source cannot be read", "");
    }
    for (const auto& column : shown) {
        const std::string& name = column->recipe().name;
        const Column::Values values = column->resident(hit.node);
        if (!values || !columns.has(name) || name == column::suggestion || std::isnan((*values)[hit.slot]))
            continue;
        const double value = (*values)[hit.slot];
        const bool isField = name.starts_with(sourcePrefix);
        const Row row = isField
                            ? Row(QString::fromStdString(name.substr(sourcePrefix.size())), valueText(value))
                            : Row(columnText(name), valueText(value, std::min(std::abs(value), 1.0)));
        if ((!isField || fields.empty()) && std::ranges::count(rows, row) == 0) rows.push_back(row);
    }
    for (const auto& [name, value] : fields) {
        if (!std::isnan(value) && rows.size() < mostFields)
            rows.emplace_back(QString::fromStdString(name), valueText(value));
    }
    return rows;
}

/// A plate in the view's bottom left corner.
class LegendPlate : public QWidget {
public:
    explicit LegendPlate(Workbench& workbench)
        : QWidget(&workbench.view()), session_(workbench.session()), query_(session_.jobs()) {
        setObjectName("legend");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        watchPlans(workbench, [this](const DrawPlan& plan) { follow(plan); });
        workbench.bind("display.fields", {[this, &workbench] {
                                              showsFields_ = !showsFields_;
                                              workbench.commands().refresh();
                                              followHover();
                                          },
                                          [this] { return showsFields_; }});
        rest_.setSingleShot(true);
        rest_.setInterval(restMs);
        connect(&rest_, &QTimer::timeout, this, &LegendPlate::readFields);
        connect(&session_, &Session::hoverChanged, this, &LegendPlate::followHover);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(32, 35, 41, 220));
        painter.drawRoundedRect(rect(), 5, 5);
        QRect line(padding, padding, width() - 2 * padding, fontMetrics().height());
        const auto write = [&](const QString& left, const QString& right, const QColor& leftColour) {
            const int room =
                line.width() - (right.isEmpty() ? 0 : fontMetrics().horizontalAdvance(right) + padding);
            painter.setPen(leftColour);
            painter.drawText(line, Qt::AlignLeft, fontMetrics().elidedText(left, Qt::ElideRight, room));
            painter.setPen(theme::text);
            painter.drawText(line, Qt::AlignRight, right);
            line.translate(0, line.height());
        };
        for (const auto& [name, value] : fields_) write(name, value, theme::quietText);
        if (!fields_.empty()) line.translate(0, padding);
        write(title_, progress_, theme::text);
        if (!scale_) return;
        if (scale_->ramp == Ramp::Distinct) return paintSwatches(painter, line);
        for (int x = 0; x < line.width(); ++x)
            painter.fillRect(line.left() + x, line.top() + 1, 1, barHeight - 2,
                             QColor(scale_->colours[256 * x / line.width()]));
        line.translate(0, barHeight);
        const auto [low, high] = scale_->range;
        write(valueText(low, high - low), valueText(high, high - low), theme::text);
    }

private:
    void paintSwatches(QPainter& painter, const QRect& line) const {
        for (int place = 0; place < std::ssize(scale_->values); ++place) {
            const int width = line.width() / swatchesPerRow;
            const QRect cell(line.left() + place % swatchesPerRow * width,
                             line.top() + place / swatchesPerRow * line.height(), width, line.height());
            painter.fillRect(cell.left(), cell.center().y() - 4, 10, 10,
                             QColor(scale_->colourOf(scale_->values[place])));
            painter.drawText(
                cell.adjusted(14, 0, 0, 0), Qt::AlignLeft,
                fontMetrics().elidedText(valueText(scale_->values[place]), Qt::ElideRight, width - 14));
        }
    }

    void follow(const DrawPlan& plan) {
        shown_ = plan.columns;
        const bool builds =
            plan.loaded < 1 &&
            std::ranges::any_of(
                plan.columns,
                [](const auto& column) { return column->recipe().keeping != ColumnRecipe::Keeping::Memory; });
        const auto now =
            std::tuple(columnText(plan.legend.column),
                       builds ? QString("building, %1%").arg(std::floor(100 * plan.loaded)) : QString(),
                       plan.legend.scale, parentWidget()->size());
        if (now == std::tie(title_, progress_, scale_, viewSize_)) return;
        std::tie(title_, progress_, scale_, viewSize_) = now;
        // Not while the view paints.
        QMetaObject::invokeMethod(this, &LegendPlate::layOut, Qt::QueuedConnection);
    }

    void followHover() {
        const auto& hit = session_.pointer().hovered();
        const std::optional<PointId> point = hit && showsFields_ ? std::optional(hit->id) : std::nullopt;
        if (std::exchange(point_, point) == point) return;
        query_.drop();
        rest_.stop();
        if (point) rest_.start();
        if (!std::exchange(fields_, {}).empty()) layOut();
    }

    void readFields() {
        const auto& hit = session_.pointer().hovered();
        if (!hit) return;
        query_.run([this, hit = *hit, shown = shown_, project = session_.project()](Progress& progress) {
            return [this, rows = fieldsOf(*project, hit, shown, progress)] {
                fields_ = rows;
                layOut();
            };
        });
    }

    void layOut() {
        const QFontMetrics metrics = fontMetrics();
        const int line = metrics.height();
        int height = line + static_cast<int>(fields_.size()) * line + (fields_.empty() ? 0 : padding);
        if (scale_ && scale_->ramp != Ramp::Distinct) height += barHeight + line;
        if (scale_ && scale_->ramp == Ramp::Distinct)
            height += line * static_cast<int>((scale_->values.size() + swatchesPerRow - 1) / swatchesPerRow);
        int width = std::max(scale_ ? 10 * line : 0, metrics.horizontalAdvance(title_ + progress_) + padding);
        for (const auto& [name, value] : fields_)
            width = std::max(width, metrics.horizontalAdvance(name + value) + 2 * padding);
        resize(std::min(width, 22 * line) + 2 * padding, height + 2 * padding);
        // Above the plate that says which scans are in play.
        const int below = session_.project()->info().scans.size() > 1 ? line + 16 : 0;
        move(margin, viewSize_.height() - margin - below - this->height());
        update();
    }

    Session& session_;
    LatestQuery query_;
    QTimer rest_;
    bool showsFields_ = true;
    std::optional<PointId> point_;
    std::vector<Row> fields_;
    ColumnList shown_;
    QString title_, progress_;
    std::optional<ColourScale> scale_;
    QSize viewSize_;
};

}  // namespace

void installLegend(Workbench& workbench) {
    (new LegendPlate(workbench))->resize(0, 0);
}

}  // namespace stipple::ui

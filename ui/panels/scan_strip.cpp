#include "ui/panels/scan_strip.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "ui/kit/theme.h"
#include "ui/session/camera_moves.h"

namespace stipple::ui {
namespace {

constexpr QColor labelledColour(0x4a, 0x9d, 0x74);
constexpr QColor unfinishedColour(0xb0, 0x7a, 0x34);
/// Of the strip's height: a scan that lacks one point must not look full.
constexpr double tallestUnfinished = 0.75;
constexpr int objectBandHeight = 4;

}  // namespace

ScanStrip::ScanStrip(Session& session) : session_(session) {
    setObjectName("scans");
    setMinimumSize(100, 30);
    setCursor(Qt::PointingHandCursor);
    setContextMenuPolicy(Qt::PreventContextMenu);
    connect(&session, &Session::projectChanged, this, &ScanStrip::readCounts);
    connect(&session, &Session::stateChanged, this, [this] {
        if (session_.state().object() != selected_) readCounts();
        update();
    });
    readCounts();
}

void ScanStrip::readCounts() {
    const Project::Snapshot now = session_.project()->snapshot();
    selected_ = session_.state().object();
    shares_.assign(now.counts->scans(), -1);
    holdsSelected_.assign(now.counts->scans(), false);
    for (std::uint32_t scan = 0; scan < now.forest->indexedScans; ++scan) {
        const Tally& tally = now.counts->ofScan(scan);
        shares_[scan] = labelledShare(tally, *now.schema).fraction();
        holdsSelected_[scan] = selected_ && tally.pointsOf(*selected_) > 0;
    }
    update();
}

std::uint32_t ScanStrip::scanAt(double x) const {
    return std::clamp<double>(x / width() * shares_.size(), 0, shares_.size() - 1);
}

QRectF ScanStrip::span(std::uint32_t first, std::uint32_t last) const {
    const double each = static_cast<double>(width()) / shares_.size();
    return {first * each, 0, std::max((last - first + 1) * each, 2.0), static_cast<double>(height())};
}

bool ScanStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::uint32_t scan = scanAt(help->x());
    const QString share = shares_[scan] < 0
                              ? "not imported yet"
                              : QString("%1% labelled").arg(std::floor(shares_[scan] * 1000) / 10);
    QToolTip::showText(help->globalPos(),
                       QString("%1 %2: %3\nShift+drag puts a run of them in play")
                           .arg(isDrive(session_) ? "Scan" : "Tile")
                           .arg(scan)
                           .arg(share),
                       this);
    return true;
}

void ScanStrip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::well);
    for (int x = 0; x < width(); ++x) {
        const std::uint32_t first = scanAt(x);
        const std::uint32_t end = std::max(first + 1, scanAt(x + 1));
        // The least, so that an unfinished scan shows however many share its pixel.
        const double share = *std::min_element(shares_.begin() + first, shares_.begin() + end);
        const bool gap = span(0, 0).width() >= 6 && scanAt(x + 1) != first;
        if (share < 0 || gap) continue;
        const int bar = std::lround(std::ceil(share * height() * (share < 1 ? tallestUnfinished : 1)));
        painter.fillRect(x, 0, 1, height() - bar, theme::line);
        painter.fillRect(x, height() - bar, 1, bar, share < 1 ? unfinishedColour : labelledColour);
        if (std::find(holdsSelected_.begin() + first, holdsSelected_.begin() + end, true) !=
            holdsSelected_.begin() + end) {
            painter.fillRect(x, 0, 1, objectBandHeight, QColor(highlightColour));
        }
    }
    const ScanCursor& cursor = session_.state().scans;
    painter.setPen(QPen(theme::accent, 2));
    painter.setBrush(QColor(76, 184, 245, cursor.scope() == ScanScope::Drive ? 0 : 70));
    painter.drawRect(span(cursor.window().first, cursor.window().last).adjusted(1, 1, -1, -1));
    if (cursor.scope() == ScanScope::Single) return;
    const double current = span(cursor.current(), cursor.current()).center().x();
    painter.fillRect(QRectF(current - 1, height() * 0.6, 2, height() * 0.4), Qt::white);
}

void ScanStrip::mousePressEvent(QMouseEvent* event) {
    const bool setsRange =
        event->button() == Qt::RightButton || event->modifiers().testFlag(Qt::ShiftModifier);
    rangeStart_ = setsRange ? std::optional(scanAt(event->position().x())) : std::nullopt;
    mouseMoveEvent(event);
}

void ScanStrip::mouseMoveEvent(QMouseEvent* event) {
    const std::uint32_t scan = scanAt(event->position().x());
    session_.change([&](SessionState& state) {
        if (rangeStart_) {
            state.scans.setRange(std::min(*rangeStart_, scan), std::max(*rangeStart_, scan));
        } else {
            state.scans.jumpTo(scan);
        }
    });
}

}  // namespace stipple::ui

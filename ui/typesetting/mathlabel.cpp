#include "ui/typesetting/mathlabel.h"

#include "core/base/elidetext.h"
#include "ui/widgets/labels.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QPainter>
#include <QtMath>

namespace downhill {

MathLabel::MathLabel(QWidget *parent) : QWidget(parent)
{
    addCopyAction(*this, [this] { return text(); });
}

void MathLabel::setMath(const MathBox &box, const QFont &font)
{
    if (box == m_box && font == m_font)
        return;
    constexpr int maxToolTipLength = 600;
    m_box = box;
    m_font = font;
    m_mathLayout = typesetMath(box, font);
    setAccessibleDescription(toPlainText(box));
    setToolTip(escapeToolTip(elideText(text(), maxToolTipLength)));
    updateGeometry();
    update();
}

QSize MathLabel::sizeHint() const
{
    return {qCeil(m_mathLayout.width) + 2, qCeil(m_mathLayout.height()) + 2};
}

QSize MathLabel::minimumSizeHint() const
{
    return {std::min(sizeHint().width(), 3 * m_font.pixelSize()), std::max(0, m_font.pixelSize())};
}

void MathLabel::paintEvent(QPaintEvent *)
{
    if (m_mathLayout.width <= 0)
        return;
    constexpr double minScale = 0.65;
    const double widthScale = std::clamp((width() - 1) / m_mathLayout.width, minScale, 1.0);
    const double scale = std::min(widthScale, (height() - 1) / m_mathLayout.height());

    // Adjacent labels share a baseline, unless that would clip the content.
    const double defaultBaseline = height() / 2.0 + mathAxisHeight * m_font.pixelSize();
    const double baseline = std::max(std::min(defaultBaseline, height() - scale * m_mathLayout.descent),
                                     scale * m_mathLayout.ascent);
    const bool isElided = scale * m_mathLayout.width > width();
    const QColor color = palette().color(foregroundRole());
    const MathLayout ellipsis =
        isElided ? typesetMath(makeTextBox(MathBox::Kind::Upright, "…"), m_font) : MathLayout();

    QPainter painter(this);
    ellipsis.paint(painter, {width() - ellipsis.width, baseline}, color);
    painter.setClipRect(QRectF(0, 0, width() - ellipsis.width, height()));
    painter.translate(0, qRound(baseline));
    painter.scale(scale, scale);
    m_mathLayout.paint(painter, {}, color);
}

void addCopyAction(QWidget &widget, const std::function<QString()> &getText)
{
    widget.addAction(MathLabel::tr("Copy as text"), &widget,
                     [getText] { QGuiApplication::clipboard()->setText(getText()); });
    widget.setContextMenuPolicy(Qt::ActionsContextMenu);
}

} // namespace downhill

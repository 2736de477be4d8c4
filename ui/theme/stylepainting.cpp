#include "ui/theme/style.h"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

namespace downhill {
namespace {

bool hasProperty(const QWidget *widget, const char *name)
{
    return widget && widget->property(name).toBool();
}

bool isPrimary(const QStyleOptionButton *button, const QWidget *widget)
{
    return button && button->state.testFlag(QStyle::State_Enabled) &&
           (hasProperty(widget, "primary") || button->features.testFlag(QStyleOptionButton::DefaultButton));
}

// Paints the control that `option` describes.
struct ControlPainter
{
    QPainter &painter;
    const QStyleOption &option;
    const Theme &theme;

    bool hasKeyboardFocus() const
    {
        return option.state.testFlags(QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange);
    }

    void drawFocusRing() const
    {
        if (hasKeyboardFocus())
            drawBox(option.rect, Qt::transparent, theme.accent, true);
    }

    // `points` and `width` are in coordinates whose unit square is `unitRect`.
    void drawPolyline(const QList<QPointF> &points, const QColor &color, double width,
                      const QRectF &unitRect) const
    {
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(unitRect.topLeft());
        painter.scale(unitRect.width(), unitRect.height());
        painter.setPen(QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(QPolygonF(points));
        painter.restore();
    }

    void drawBox(const QRectF &rect, const QColor &fill, const QColor &borderColor, bool hasThickBorder) const
    {
        drawRoundedFrame(painter, rect, QPen(borderColor, hasThickBorder ? theme.px(2) : 1), fill,
                         std::min(theme.scaled(6), rect.height() / 4));
    }

    void drawButton(const QColor &fill, bool framed) const
    {
        const bool isPressed = option.state.testAnyFlags(QStyle::State_Sunken | QStyle::State_On);
        const bool hovered = option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled);
        const bool focused = hasKeyboardFocus();
        if (!framed && !isPressed && !hovered && !focused)
            return;
        const QColor shade = blendColors(fill, theme.muted, isPressed ? 0.22 : hovered ? 0.1 : 0);
        const QColor borderColor = framed && fill == theme.card ? theme.border : shade;
        drawBox(option.rect, shade, focused ? theme.accent : borderColor, focused);
    }

    void drawField(bool hasError) const
    {
        const bool focused = option.state.testFlag(QStyle::State_HasFocus);
        const QColor borderColor = hasError ? theme.error : focused ? theme.accent : theme.border;
        drawBox(option.rect, theme.card, borderColor, focused || hasError);
    }

    void drawCheckBox() const
    {
        const bool isChecked = option.state.testFlag(QStyle::State_On);
        const QColor color = option.palette.color(isChecked ? QPalette::Text : QPalette::PlaceholderText);
        drawBox(option.rect, isChecked ? color : theme.card, color, false);
        if (isChecked)
            drawPolyline({{0.25, 0.52}, {0.43, 0.7}, {0.75, 0.32}}, theme.card, 0.13, option.rect);
    }

    void drawRadioButton() const
    {
        const bool isChecked = option.state.testFlag(QStyle::State_On);
        const double penWidth = theme.scaled(isChecked ? 5 : 1.25);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(isChecked ? theme.accent : theme.muted, penWidth));
        painter.setBrush(theme.card);
        painter.drawEllipse(QRectF(option.rect) - QMarginsF(penWidth, penWidth, penWidth, penWidth) / 2);
        painter.restore();
    }

    void drawChevron(const QRectF &rect, const QColor &color) const
    {
        drawPolyline({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}}, color, 1.5,
                     {rect.center(), QSizeF(theme.scale, theme.scale)});
    }

    void drawTab(const QString &text, const QFont &font) const
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter.save();
        painter.setFont(font);
        painter.setPen(selected || option.state.testFlag(QStyle::State_MouseOver) ? theme.text : theme.muted);
        painter.drawText(option.rect, Qt::AlignCenter | Qt::TextHideMnemonic, text);
        if (selected)
            painter.fillRect(
                option.rect.adjusted(theme.px(9), option.rect.height() - theme.px(3), -theme.px(9), 0),
                theme.text);
        painter.restore();
        drawFocusRing();
    }

    void drawSlider(const QRectF &handle) const
    {
        const QPointF center(handle.center().x(), QRectF(option.rect).center().y());
        const double inset = theme.scaled(6);
        const QColor color = option.palette.color(QPalette::WindowText);
        painter.save();
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(
            QPen(theme.kind == Theme::Kind::Light ? theme.border : blendColors(theme.track, theme.muted, 0.2),
                 theme.scaled(5), Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(center, QPointF(option.rect.right() - inset, center.y()));
        painter.setPen(QPen(color, theme.scaled(5), Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(QPointF(option.rect.left() + inset, center.y()), center);
        painter.setBrush(theme.card);
        if (hasKeyboardFocus()) {
            painter.setPen(QPen(theme.accent, theme.scaled(2)));
            painter.drawEllipse(center, theme.scaled(10), theme.scaled(10));
        }
        painter.setPen(QPen(color, theme.scaled(2.25)));
        painter.drawEllipse(center, theme.scaled(7.25), theme.scaled(7.25));
        painter.restore();
    }

    void drawScrollBar(const QRect &thumb, bool isScrollable) const
    {
        const QColor color = blendColors(theme.track, theme.muted,
                                         option.state.testFlag(QStyle::State_MouseOver) ? 0.7 : 0.35);
        const int inset = theme.px(2);
        painter.fillRect(option.rect, option.palette.window());
        if (isScrollable)
            drawBox(thumb.adjusted(inset, inset, -inset, -inset), color, color, false);
    }
};

} // namespace

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                          const QWidget *widget) const
{
    const ControlPainter control{*painter, *option, m_theme};
    switch (element) {
    case PE_PanelButtonCommand: {
        const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
        return control.drawButton(isPrimary(button, widget) ? m_theme.text : m_theme.card,
                                  !button || !button->features.testFlag(QStyleOptionButton::Flat));
    }
    case PE_PanelButtonTool:
        return control.drawButton(m_theme.card, !option->state.testFlag(State_AutoRaise));
    case PE_PanelLineEdit:
        if (const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
            frame && frame->lineWidth > 0)
            control.drawField(hasProperty(widget, hasErrorProperty));
        return;
    case PE_Frame:
        if (isMultilineField(widget))
            return control.drawField(hasProperty(widget, hasErrorProperty));
        return QProxyStyle::drawPrimitive(element, option, painter, widget);
    case PE_IndicatorCheckBox:
        return control.drawCheckBox();
    case PE_IndicatorRadioButton:
        return control.drawRadioButton();
    case PE_IndicatorArrowDown:
        return control.drawChevron(option->rect, option->palette.color(QPalette::ButtonText));
    case PE_FrameFocusRect:
        return control.drawFocusRing();
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void Style::drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                        const QWidget *widget) const
{
    const auto *button = qstyleoption_cast<const QStyleOptionButton *>(option);
    const auto *tab = qstyleoption_cast<const QStyleOptionTab *>(option);
    const auto *item = qstyleoption_cast<const QStyleOptionMenuItem *>(option);
    if (element == CE_PushButtonLabel && isPrimary(button, widget)) {
        QStyleOptionButton invertedOption = *button;
        invertedOption.palette.setColor(QPalette::ButtonText, m_theme.card);
        QProxyStyle::drawControl(element, &invertedOption, painter, widget);
    } else if (element == CE_TabBarTab && tab) {
        ControlPainter{*painter, *option, m_theme}.drawTab(tab->text,
                                                           widget ? widget->font() : m_theme.font());
    } else if (element == CE_Splitter) {
        return; // the gap between cards serves as the handle
    } else if (element == CE_MenuBarEmptyArea) {
        painter->fillRect(option->rect, m_theme.card);
    } else if (element == CE_MenuBarItem && item) {
        painter->fillRect(item->rect, item->state.testFlag(State_Selected) ? m_theme.track : m_theme.card);
        drawItemText(painter, item->rect, Qt::AlignCenter | Qt::TextShowMnemonic, item->palette, true,
                     item->text, QPalette::WindowText);
    } else {
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void Style::drawComplexControl(ComplexControl type, const QStyleOptionComplex *option, QPainter *painter,
                               const QWidget *widget) const
{
    const ControlPainter control{*painter, *option, m_theme};
    const auto *slider = qstyleoption_cast<const QStyleOptionSlider *>(option);
    const auto *combo = qstyleoption_cast<const QStyleOptionComboBox *>(option);
    if (type == CC_Slider && slider && slider->orientation == Qt::Horizontal) {
        control.drawSlider(subControlRect(type, option, SC_SliderHandle, widget));
    } else if (type == CC_ScrollBar && slider) {
        control.drawScrollBar(subControlRect(type, option, SC_ScrollBarSlider, widget),
                              slider->maximum > slider->minimum);
    } else if (type == CC_ComboBox && combo) {
        control.drawButton(m_theme.card, combo->frame);
        // A frameless combo box draws its chevron next to the text.
        const int iconWidth = combo->currentIcon.isNull() ? 0 : combo->iconSize.width() + 4;
        const int textEnd =
            iconWidth + combo->fontMetrics.horizontalAdvance(combo->currentText) + m_theme.px(8);
        const int maxLeft = combo->rect.width() - m_theme.px(24);
        const int left = combo->frame || combo->currentText.isEmpty() ? maxLeft : std::min(textEnd, maxLeft);
        control.drawChevron(QRect(left, 0, m_theme.px(22), combo->rect.height()), m_theme.muted);
    } else if (type == CC_ToolButton && isMenuOnlyButton(option)) {
        QStyleOptionToolButton label = *qstyleoption_cast<const QStyleOptionToolButton *>(option);
        drawPrimitive(PE_PanelButtonTool, option, painter, widget);
        label.rect.adjust(0, 0, -m_theme.px(14), 0);
        drawControl(CE_ToolButtonLabel, &label, painter, widget);
        control.drawChevron(option->rect.adjusted(option->rect.width() - m_theme.px(22), 0, 0, 0),
                            m_theme.muted);
    } else {
        QProxyStyle::drawComplexControl(type, option, painter, widget);
    }
}

} // namespace downhill

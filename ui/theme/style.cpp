// Style hints and metrics. Painting is in stylepainting.cpp.
#include "ui/theme/style.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QStyleOption>
#include <QToolTip>

namespace downhill {

void applyTheme(const Theme &theme)
{
    // setStyle() repolishes and resizes every widget, which is unnecessary if only colors change.
    auto *style = dynamic_cast<Style *>(QApplication::style());
    if (style && style->m_theme.scale == theme.scale) {
        style->m_theme = theme;
    } else {
        // QComboBox recomputes its minimum size only on a style change, so the font must be set first.
        QApplication::setFont(theme.font());
        QCoreApplication::sendPostedEvents(nullptr, QEvent::ApplicationFontChange);
        QApplication::setStyle(new Style(theme));
    }
    QApplication::setPalette(theme.palette());
    QToolTip::setPalette(theme.palette());
    QToolTip::setFont(theme.font(13));
}

void Style::polish(QWidget *widget)
{
    QProxyStyle::polish(widget);
    // Buttons take no focus on click, so that Space still toggles playback.
    const auto *combo = qobject_cast<QComboBox *>(widget);
    const bool isButtonLike = qobject_cast<QAbstractButton *>(widget) || (combo && !combo->isEditable());
    if (isButtonLike && widget->focusPolicy() != Qt::NoFocus)
        widget->setFocusPolicy(Qt::TabFocus);
}

int Style::styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                     QStyleHintReturn *returnData) const
{
    switch (hint) {
    case SH_Slider_AbsoluteSetButtons:
        return Qt::LeftButton;
    case SH_Slider_PageSetButtons:
    case SH_ComboBox_Popup:
    case SH_ComboBox_AllowWheelScrolling:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, returnData);
    }
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const
{
    switch (metric) {
    case PM_SliderThickness:
    case PM_SliderLength:
    case PM_SliderControlThickness:
    case PM_TabBarTabHSpace:
        return m_theme.px(22);
    case PM_ExclusiveIndicatorWidth:
    case PM_ExclusiveIndicatorHeight:
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_ButtonIconSize:
    case PM_SmallIconSize:
        return m_theme.px(16);
    case PM_DefaultFrameWidth:
        return isMultilineField(widget) ? m_theme.px(3) : QProxyStyle::pixelMetric(metric, option, widget);
    case PM_CheckBoxLabelSpacing:
        return m_theme.px(6);
    case PM_ScrollBarExtent:
        return m_theme.px(10);
    case PM_TabBarTabVSpace:
    case PM_MenuButtonIndicator:
        return m_theme.px(14);
    case PM_TabBarBaseHeight:
    case PM_TabBarTabShiftVertical:
        return 0;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QSize Style::sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                              const QWidget *widget) const
{
    const int height = std::max(m_theme.px(30), contents.height() + m_theme.px(8));
    switch (type) {
    case CT_PushButton:
        return {contents.width() + m_theme.px(24), height};
    case CT_ToolButton:
        return {std::max(contents.width() + m_theme.px(isMenuOnlyButton(option) ? 22 : 8), m_theme.px(26)),
                std::max(contents.height() + m_theme.px(4), m_theme.px(26))};
    case CT_LineEdit:
        return {contents.width() + m_theme.px(12), height};
    case CT_ComboBox:
        return {contents.width() + m_theme.px(36), height};
    default:
        return QProxyStyle::sizeFromContents(type, option, contents, widget);
    }
}

bool Style::isMenuOnlyButton(const QStyleOption *option)
{
    const auto *button = qstyleoption_cast<const QStyleOptionToolButton *>(option);
    return button && button->features.testFlag(QStyleOptionToolButton::HasMenu) &&
           !button->features.testFlag(QStyleOptionToolButton::MenuButtonPopup);
}

bool Style::isMultilineField(const QWidget *widget)
{
    return qobject_cast<const QPlainTextEdit *>(widget) || qobject_cast<const QListWidget *>(widget);
}

QRect Style::subElementRect(SubElement element, const QStyleOption *option, const QWidget *widget) const
{
    const QRect rect = QProxyStyle::subElementRect(element, option, widget);
    const auto *frame = qstyleoption_cast<const QStyleOptionFrame *>(option);
    if (element == SE_LineEditContents && frame && frame->lineWidth > 0)
        return rect.adjusted(m_theme.px(5), 0, -m_theme.px(3), 0);
    return rect;
}

QRect Style::subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl subControl,
                            const QWidget *widget) const
{
    if (control == CC_ComboBox && subControl == SC_ComboBoxEditField)
        return option->rect.adjusted(m_theme.px(7), 1, -m_theme.px(22), -1);
    if (control == CC_Slider) // Fusion's slider geometry does not scale
        // NOLINTNEXTLINE(bugprone-parent-virtual-call)
        return QCommonStyle::subControlRect(control, option, subControl, widget);
    return QProxyStyle::subControlRect(control, option, subControl, widget);
}

} // namespace downhill

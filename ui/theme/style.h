// A flat, rounded QStyle that uses the theme's colors and scale, and draws a focus ring.
//
// A push button is filled if it is the default button or has the property "primary". A slider's
// filled groove uses its palette's WindowText.
#pragma once

#include "ui/theme/theme.h"

#include <QProxyStyle>

namespace downhill {

// A line edit has a red border while this dynamic property is true.
constexpr const char *hasErrorProperty = "hasError";

// Sets the application's style, palette and font.
void applyTheme(const Theme &theme);

class Style : public QProxyStyle
{
public:
    explicit Style(const Theme &theme) : QProxyStyle("Fusion"), m_theme(theme) {}

    void polish(QWidget *widget) override;
    using QProxyStyle::polish;
    QPalette standardPalette() const override { return m_theme.palette(); }
    int styleHint(StyleHint hint, const QStyleOption *option, const QWidget *widget,
                  QStyleHintReturn *returnData) const override;
    int pixelMetric(PixelMetric metric, const QStyleOption *option, const QWidget *widget) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption *option, const QSize &contents,
                           const QWidget *widget) const override;
    QRect subElementRect(SubElement element, const QStyleOption *option,
                         const QWidget *widget) const override;
    QRect subControlRect(ComplexControl control, const QStyleOptionComplex *option, SubControl subControl,
                         const QWidget *widget) const override;
    void drawPrimitive(PrimitiveElement element, const QStyleOption *option, QPainter *painter,
                       const QWidget *widget) const override;
    void drawControl(ControlElement element, const QStyleOption *option, QPainter *painter,
                     const QWidget *widget) const override;
    void drawComplexControl(ComplexControl type, const QStyleOptionComplex *option, QPainter *painter,
                            const QWidget *widget) const override;

private:
    friend void applyTheme(const Theme &theme);

    static bool isMenuOnlyButton(const QStyleOption *option); // has a menu and no default action
    static bool isMultilineField(const QWidget *widget);      // a text edit or list, framed like a line edit

    Theme m_theme;
};

} // namespace downhill

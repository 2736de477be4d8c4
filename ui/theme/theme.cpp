#include "ui/theme/theme.h"

#include "core/base/limits.h"

#include <QPainter>

#include <array>
#include <cmath>

namespace downhill {
namespace {

// The Okabe–Ito palette, then colors from Paul Tol's. The dark theme uses lighter shades of the same hues.
constexpr std::array<QRgb, limit::maxRunCount> lightRunColors{0x0072b2, 0x009e73, 0xd55e00, 0xaa4499,
                                                              0xb88000, 0x332288, 0x2f9bd6, 0x882255,
                                                              0x7f7f1f, 0xcc6677, 0x117733, 0x555555};
constexpr std::array<QRgb, limit::maxRunCount> darkRunColors{0x56b4e9, 0x2fd0a0, 0xff8a3d, 0xe58fd0,
                                                             0xf0c830, 0xa79bff, 0xa5e3ff, 0xff6f9c,
                                                             0xbbcc33, 0xffb3b3, 0x77dd77, 0xcccccc};

// Relative luminance, as WCAG 2 defines it.
double computeLuminance(const QColor &color)
{
    const auto srgbToLinear = [](double c) {
        return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * srgbToLinear(color.redF()) + 0.7152 * srgbToLinear(color.greenF()) +
           0.0722 * srgbToLinear(color.blueF());
}

QColor ensureContrast(QColor color, const QColor &background, double minRatio)
{
    const QColor target = computeLuminance(background) > 0.5 ? Qt::black : Qt::white;
    while (computeContrastRatio(color, background) < minRatio)
        color = blendColors(color, target, 0.05);
    return color;
}

} // namespace

QColor Theme::runColor(int styleIndex) const
{
    const QColor color((isDark() ? darkRunColors : lightRunColors)[styleIndex % limit::maxRunCount]);
    return kind == Kind::HighContrast ? ensureContrast(color, card, 5) : color;
}

QColor Theme::runTextColor(int styleIndex) const
{
    return ensureContrast(runColor(styleIndex), card, kind == Kind::HighContrast ? 7 : 4.5); // WCAG AAA, AA
}

QFont Theme::font(double pixelSize, QFont::Weight weight) const
{
    QFont font;
    font.setFamilies({"Inter", "Segoe UI", "Helvetica Neue", "DejaVu Sans"});
    font.setPixelSize(px(pixelSize));
    font.setWeight(weight);
    return font;
}

QFont Theme::unshapedFont(double pixelSize, QFont::Weight weight) const
{
    return makeUnshapedFont(font(pixelSize, weight));
}

QFont Theme::mathFont(double pixelSize, bool italic) const
{
    QFont font;
    font.setFamilies({"STIX", "STIX Two Text", "STIXGeneral", "Cambria", "Times New Roman", "DejaVu Serif"});
    font.setPixelSize(px(pixelSize));
    font.setItalic(italic);
    return font;
}

QPalette Theme::palette() const
{
    QPalette palette(text, card, card, border, border, text, error, card, window);
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::Midlight, track);
    palette.setColor(QPalette::PlaceholderText, muted);
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, card);
    palette.setColor(QPalette::Link, accent);
    palette.setColor(QPalette::ToolTipBase, card);
    palette.setColor(QPalette::ToolTipText, text);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::PlaceholderText})
        palette.setColor(QPalette::Disabled, role, blendColors(muted, card, 0.45));
    return palette;
}

double computeContrastRatio(const QColor &a, const QColor &b)
{
    const double ratio = (computeLuminance(a) + 0.05) / (computeLuminance(b) + 0.05);
    return std::max(ratio, 1 / ratio);
}

QColor blendColors(const QColor &from, const QColor &to, double fraction)
{
    const auto lerpChannel = [&](double a, double b) {
        return float(std::lerp(a, b, std::clamp(fraction, 0.0, 1.0)));
    };
    return QColor::fromRgbF(lerpChannel(from.redF(), to.redF()), lerpChannel(from.greenF(), to.greenF()),
                            lerpChannel(from.blueF(), to.blueF()));
}

QFont makeUnshapedFont(QFont font)
{
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

void drawRoundedFrame(QPainter &painter, const QRectF &rect, const QPen &pen, const QBrush &fill,
                      double radius)
{
    const double inset = pen.widthF() / 2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(pen);
    painter.setBrush(fill);
    painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius);
    painter.restore();
}

} // namespace downhill

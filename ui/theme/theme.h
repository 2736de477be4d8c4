// The colors, fonts, line widths and markers of both the screen and exports.
#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QPalette>
#include <QPen>

class QPainter;

namespace downhill {

QColor blendColors(const QColor &from, const QColor &to, double fraction);

struct Theme
{
    enum class Kind { Light, Dark, HighContrast };

    Theme() : Theme(Kind::Light) {}
    explicit Theme(Kind themeKind, double scaleFactor = 1) : kind(themeKind), scale(scaleFactor) {}

    Kind kind;
    double scale; // above 1 in presentation mode; applied to every size below

    QColor window = selectColor(0xf4f6f8, 0x12171d, 0xffffff);       // behind the cards
    QColor card = selectColor(0xffffff, 0x1c232b, 0xffffff);         // behind panels, fields and plots
    QColor border = selectColor(0xd8dee4, 0x38434f, 0x000000);       // of cards and plots
    QColor track = selectColor(0xe4e9ed, 0x2d3742, 0xd0d0d0);        // grooves and grid lines
    QColor text = selectColor(0x1c2630, 0xe9eef3, 0x000000);         // also the start handle, annotations
    QColor muted = selectColor(0x5c6b7a, 0x9fadbb, 0x222222);        // secondary text and axis labels
    QColor accent = selectColor(0x1a66d9, 0x6cb0ff, 0x0033cc);       // focus and selection
    QColor error = selectColor(0xc0262d, 0xff8585, 0xa00000);        // text and underlines
    QColor colormapLow = selectColor(0xbccddd, 0x141b23, 0xc9c9c9);  // the contour band of lowest f
    QColor colormapHigh = selectColor(0xf3f6f9, 0x364656, 0xffffff); // the contour band of highest f
    QColor contour = selectColor(0x9fb2c4, 0x566a7e, 0x555555);
    QColor curve = selectColor(0x44566a, 0xb7c5d3, 0x000000);   // the graph of f(x)
    QColor hatch = selectColor(0xb0b8c0, 0x5a6570, 0x555555);   // where f is undefined
    QColor overlay = selectColor(0x7b3fc4, 0xc9a6ff, 0x5a00a8); // the chord, kinks and derivative

    bool isDark() const { return kind == Kind::Dark; }
    QColor sampleColormap(double fraction) const { return blendColors(colormapLow, colormapHigh, fraction); }

    // `styleIndex` is that of RunOptions. The colors are colorblind-safe, and each has its own marker shape.
    QColor runColor(int styleIndex) const;
    QColor runTextColor(int styleIndex) const; // runColor() with WCAG text contrast on `card`

    // Paints a filled marker about 2 × `radius` wide. `outlined` adds a halo in the `card` color.
    void paintMarker(QPainter &painter, int styleIndex, QPointF center, double radius,
                     bool outlined = false) const;
    QIcon markerIcon(int styleIndex) const;

    // Lengths in device-independent pixels.
    double scaled(double length) const { return length * scale; }
    int px(double length) const { return qRound(length * scale); }
    double pathWidth() const { return scaled(kind == Kind::HighContrast ? 3 : 2.25); }
    double curveWidth() const { return scaled(kind == Kind::HighContrast ? 2.5 : 1.75); }
    double thinWidth() const { return scaled(1); } // contours, axes, borders
    double dotRadius() const { return scaled(3.25); }
    double markerRadius() const { return scaled(7); }
    double handleRadius() const { return scaled(12); }

    QFont font(double pixelSize = 14, QFont::Weight weight = QFont::Normal) const;
    // For the program's own text that is drawn on every frame, where shaping takes a quarter of the time.
    // User text needs font(): without shaping, Arabic letters do not join.
    QFont unshapedFont(double pixelSize, QFont::Weight weight = QFont::Normal) const;
    QFont smallFont() const { return unshapedFont(12); } // tick labels
    QFont headingFont() const { return font(14, QFont::DemiBold); }
    QFont mathFont(double pixelSize = 20, bool italic = false) const;

    // Widgets inherit this and font() from the window. `muted` maps to PlaceholderText, and `border` to Mid.
    QPalette palette() const;

private:
    QColor selectColor(QRgb light, QRgb dark, QRgb highContrast) const
    {
        return kind == Kind::Light ? light : isDark() ? dark : highContrast;
    }
};

// The WCAG 2 contrast ratio, from 1 to 21. Text needs at least 4.5.
double computeContrastRatio(const QColor &a, const QColor &b);

// Disables text shaping. Formulas need this: Inter's contextual alternates would render 2x1 as 2×1.
QFont makeUnshapedFont(QFont font = {});

// Fills `rect` and strokes its border entirely inside it. Preserves the painter's state.
void drawRoundedFrame(QPainter &painter, const QRectF &rect, const QPen &pen, const QBrush &fill,
                      double radius);

} // namespace downhill

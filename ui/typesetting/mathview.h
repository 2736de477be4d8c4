// A scrollable view of typeset math and plain-text notes, wrapped to its width.
#pragma once

#include "ui/typesetting/typesetter.h"

#include <QAbstractScrollArea>
#include <QScrollBar>

namespace downhill {

struct MathLine
{
    MathBox math;
    QString note;         // if not empty, shown instead of `math`
    bool stacked = false; // one equals sign per line
    bool operator==(const MathLine &) const = default;
};

class MathView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    explicit MathView(QWidget *parent = nullptr);

    // Uses 75% of the size of `mathFont` if the lines do not fit at full size.
    void setLines(std::vector<MathLine> lines, const QFont &mathFont);
    void setCornerOverlay(QWidget *widget); // at the top right; lines beside it are narrower
    QString text() const;                   // for the clipboard and screen readers

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *) override { updateLayout(); }

private:
    struct LineLayout
    {
        QRectF rect;
        MathLayout math;
    };
    // Always reserves the scroll bar's width, so that wrapping does not depend on its visibility.
    int computeContentWidth() const { return width() - verticalScrollBar()->sizeHint().width(); }
    void updateLayout();
    QSizeF layOutLines(const QFont &mathFont, bool isFullSize);

    std::vector<MathLine> m_lines;
    std::vector<LineLayout> m_lineLayouts;
    QFont m_mathFont;
    QWidget *m_cornerOverlay = nullptr;
};

} // namespace downhill

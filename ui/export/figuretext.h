// The text of an exported figure, equivalent to the window's formula bar and run cards.
#pragma once

#include "ui/model/viewstate.h"
#include "ui/typesetting/typesetter.h"

namespace downhill {

// Shows the formula, the fit's data or target, the start and the current step.
class FigureHeading
{
public:
    explicit FigureHeading(const ViewState &state) : m_state(state) {}

    double layOut(const QRectF &availableRect); // returns the height used
    void paint(QPainter &painter, int step) const;

private:
    QString formatStep(int step) const;

    const ViewState &m_state;
    QRectF m_rect;
    MathLayout m_formula;
    QStringList m_captionLines;
};

// A card with each run's marker, method, options and outcome.
class RunLegend
{
public:
    RunLegend(const ViewState &state, bool showsOutcomes) : m_state(state), m_showsOutcomes(showsOutcomes) {}

    // Returns the height used. Adds columns while the height exceeds `preferredHeight`; if it still exceeds
    // `maxSize`, reduces the font size and truncates the explanations.
    double layOut(QSizeF maxSize, double preferredHeight = 0);
    void paint(QPainter &painter, const QRectF &cardRect) const;

private:
    struct Entry
    {
        QPointF topLeft;
        QStringList optionLines;
        QStringList headlineLines;
        QStringList explanationLines;
    };
    double layOutEntries(double width, int columnCount, int maxLineCount); // returns the height

    const ViewState &m_state;
    bool m_showsOutcomes;
    QStringList m_explanations;
    std::vector<Entry> m_entries;
    double m_scale = 1;
};

} // namespace downhill

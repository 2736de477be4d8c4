// Implements formatExplanation(), with one function per OutcomeKind.
#pragma once

#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/optimizer/run.h"

#include <QStringList>

namespace downhill {

class ExplanationBuilder
{
public:
    explicit ExplanationBuilder(const Run &run) : m_run(run) {}
    QString buildExplanation();

private:
    // Runs that stopped: terminatedmessages.cpp.
    void describeConvergence();
    void describePlateau();
    void describeUndefined();
    void describeDomainError(const NonFiniteOp &nonFiniteOp);
    void describeKink();
    void describeStall();

    // Runs that were still moving at their last step: unconvergedmessages.cpp.
    void describeOscillation();
    void describeDivergence();
    void describeUnbounded();
    void describeNoiseFloor();
    void describeUnfinished();
    void describeObstacle();
    void describeUnstableRate();

    void describeFit();

    // Appends `text` with `arguments` substituted for its placeholders.
    void addText(const QString &text, const auto &...arguments)
    {
        if constexpr (sizeof...(arguments) == 0)
            m_sentences << text;
        else
            m_sentences << text.arg(arguments...);
    }
    // As addText(), with the text for the run's goal, which is a maximum in gradient ascent.
    void addByGoal(const QString &forMinimum, const QString &forMaximum, const auto &...arguments)
    {
        addText(m_traits.sign > 0 ? forMinimum : forMaximum, arguments...);
    }

    // Shows coordinates smaller in magnitude than `zeroTolerance` as 0.
    static QString formatLocation(PointView point, double zeroTolerance = 0);
    // The error of a stationary point after Newton's method, which converges slowly if it is degenerate.
    static constexpr double regularPointError = 1e-10;
    static constexpr double degeneratePointError = 1e-5;

    const Run &m_run;
    const RunOutcome &m_outcome = m_run.outcome;
    const OutcomeEvidence &m_evidence = m_run.evidence;
    const RunTraits &m_traits = m_evidence.traits;
    const int m_lastStep = m_run.lastStep();
    const PointView m_lastPoint = m_run.point(m_lastStep);
    const double m_lastValue = m_run.value(m_lastStep);
    const double m_lastGradientNorm = norm(m_run.gradient(m_lastStep));
    QStringList m_sentences;
};

} // namespace downhill

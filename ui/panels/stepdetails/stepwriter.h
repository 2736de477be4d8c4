// Implements formatStepDetails(): accumulates the lines of one step.
#pragma once

#include "ui/panels/stepdetails/stepdetails.h"

namespace downhill {

struct SearchMethod;

class StepWriter
{
public:
    StepWriter(const Optimizer &optimizer, const Run &run, int n, const StepTrace &trace,
               const StepDetailsOptions &options);

    std::vector<MathLine> writeLines();

private:
    using TextKind = MathBox::Kind;

    // In ruledetails.cpp.
    void writeSchedule();
    void writeRule(const UpdateRule &rule);
    void bindInputs(const UpdateRule &rule);
    void writeStatement(const MathBox &symbol, const SyntaxTree &syntax, const MathBox &result, bool stacked);
    std::pair<bool, bool> analyzeVectorUse(const SyntaxTree &syntax);

    // In searchdetails.cpp.
    void writeSearch(const SearchMethod &method);
    std::optional<MathBox> makeDirectionFormula(const SearchMethod &method, const MathBox &direction) const;
    void writeTrials();

    static MathBox makeUpright(const QString &text) { return makeTextBox(TextKind::Upright, text); }
    static MathBox addStepIndex(const MathBox &symbol, int n);

    MathBox makeTuple(PointView values, int digits) const; // displayed coordinates only
    MathBox makeColumnTuple(const std::vector<std::vector<double>> &coordinateRows, size_t columnIndex,
                            int digits) const;
    MathBox makeVariableSymbol() const;
    MathBox makePointSymbol() const;
    MathBox maskResult(const MathBox &box) const { return m_options.hideResult ? makeUpright("?") : box; }
    MathBox makeRateValue() const;
    MathBox makeGradientSymbol(const MathBox &pointSymbol) const;

    void writeNote(const QString &text) { m_lines.push_back({{}, text}); }
    void writeEquation(const std::vector<MathBox> &sides, bool stacked = false); // skips a repeated side
    void writeGradient(const MathBox &pointSymbol, bool hasGradientPoint);
    void writeValueChange();

    const Optimizer &m_optimizer;
    const Run &m_run;
    const StepTrace &m_trace;
    StepDetailsOptions m_options;
    int m_stepIndex;
    int m_firstCoordinate; // the range of displayed coordinates
    int m_coordinateCount;
    int m_digits;
    int m_pointDigits;
    QStringList m_gradientTransforms; // one sentence per transform, such as clipping
    std::vector<MathLine> m_lines;

    // The symbol and value of each name of an update rule, at the current statement.
    struct NameBinding
    {
        MathBox symbol;
        MathBox value;
        bool isPerCoordinate = false;
    };
    std::map<QString, NameBinding> m_bindings;
};

} // namespace downhill

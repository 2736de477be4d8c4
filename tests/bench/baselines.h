// Third-party formula evaluators used as baselines, each in its fastest configuration.
#pragma once

#include "core/objective/formulaobjective.h"
#include "core/serialization/examples.h"

#include <muParser.h>

#include <array>
#include <span>

namespace downhill::bench {

// The formula of the example `id`, in x and y, in the syntax of muparser and ExprTk.
struct BaselineFormula
{
    const char *id;
    const char *text;
    int dimension;

    ObjectivePtr createObjective() const
    {
        return createFormulaObjective(parseFormula(findExample(id)->scene.formula).value());
    }
};

inline constexpr auto baselineFormulas = std::to_array<BaselineFormula>({
    {"parabola", "x^2-4*x", 1},
    {"three-rates", "x^2+5*x+6", 1},
    {"wavy", "(x^2*cos(x)-x)/10", 1},
    {"double-well", "x^4-2*x^2+0.5*x", 1},
    {"cubic", "x^3", 1},
    {"corner", "abs(x)", 1},
    {"round-bowl", "x^2+y^2", 2},
    {"stretched-bowl", "x^2+9*y^2", 2},
    {"saddle", "x^2-y^2", 2},
    {"rosenbrock", "(1-x)^2+100*(y-x^2)^2", 2},
    {"himmelblau", "(x^2+y-11)^2+(x+y^2-7)^2", 2},
    {"beale", "(1.5-x+x*y)^2+(2.25-x+x*y^2)^2+(2.625-x+x*y^3)^2", 2},
    {"camel", "(4-2.1*x^2+x^4/3)*x^2+x*y+(4*y^2-4)*y^2", 2},
    {"rastrigin", "20+x^2+y^2-10*cos(6.283185307179586*x)-10*cos(6.283185307179586*y)", 2},
    {"ackley",
     "22.718281828459045-20*exp(-0.2*sqrt((x^2+y^2)/"
     "2))-exp((cos(6.283185307179586*x)+cos(6.283185307179586*y))/2)",
     2},
    {"two-wells", "-2*exp(-((x-1.2)^2+y^2))-exp(-((x+1.2)^2+y^2))", 2},
});

class MuParserBaseline
{
public:
    explicit MuParserBaseline(const char *text)
    {
        m_parser.DefineVar("x", &m_x);
        m_parser.DefineVar("y", &m_y);
        m_parser.SetExpr(text);
    }

    double operator()(double x, double y)
    {
        m_x = x;
        m_y = y;
        return m_parser.Eval();
    }

private:
    double m_x = 0;
    double m_y = 0;
    mu::Parser m_parser;
};

// Fills `values` in row-major order. Returns the minimum of `repeatCount` times, or 0 without ExprTk.
double measureExprTkGridMs(const char *text, std::span<const double> xs, std::span<const double> ys,
                           double *values, int repeatCount);

} // namespace downhill::bench

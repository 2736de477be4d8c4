// Reference evaluation and random formula generation for the tests of the formula language.
#pragma once

#include "core/eval/hoisting.h"
#include "core/parser/formula.h"

#include <random>

namespace downhill {

// `inputs` are the values of the variables and then the parameters.
inline double evaluateParsedFormula(const Formula &formula, const std::vector<double> &inputs)
{
    return evaluateAllNodes(formula.graph, inputs)[formula.root];
}

// Generates formulas in x and y in muparser's syntax, with few parentheses so that precedence matters.
// No C++ expression draws two random numbers, since the evaluation order of operands is unspecified.
class RandomFormulaGenerator
{
public:
    explicit RandomFormulaGenerator(unsigned seed) : m_random(seed) {}

    // In (−2, 2). The prime denominator avoids kinks at round numbers.
    double generateCoordinate() { return (pickIndex(40001) - 20000) / 10007.0; }

    QString generateFormula(int depth)
    {
        if (depth == 0 || pickIndex(8) == 0)
            return pickToken("x y x y x y 2 3 0.5 1.25 7 1e-2");
        const QString a = generateFormula(depth - 1);
        const QString b = generateFormula(depth - 1);
        switch (pickIndex(11)) {
        case 0:
        case 1:
            return a + pickToken("+ - * /") + b;
        case 2:
            return '(' + a + ')' + pickToken("+ - * /") + '(' + b + ')';
        case 3:
            return a + pickToken("* /") + "(-(" + b + "))";
        case 4:
            return "(-(" + a + ")^" + pickToken("2 3 -1 -2 0.5 1.5") + ')';
        case 5:
            return pickToken("x y 2") + "^sin(" + a + ')';
        case 6:
        case 7:
            return pickToken("sin cos tan asin acos atan sinh cosh tanh exp ln log2 log10 sqrt") + '(' + a +
                   ')';
        case 8:
            return pickToken("abs sign") + '(' + a + ')';
        case 9:
            return pickToken("min max") + '(' + a + ", " + b + ')';
        default:
            QString condition = generateCondition();
            if (pickIndex(2) == 0) {
                condition += pickToken("&& ||");
                condition += generateCondition();
            }
            return '(' + condition + '?' + a + ':' + b + ')';
        }
    }

private:
    int pickIndex(int count) { return int(m_random() % count); }
    QString pickToken(const char *tokens)
    {
        const QStringList list = QString(tokens).split(' ');
        return list[pickIndex(list.size())];
    }
    QString generateCondition()
    {
        const QString left = pickToken("x y x*y");
        const QString relation = pickToken("< <= > >=");
        return left + relation + pickToken("0.3 y-1 -x/2");
    }

    std::mt19937 m_random;
};

} // namespace downhill

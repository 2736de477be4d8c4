#include "core/formula/derivative.h"
#include "core/formula/functions.h"
#include "tests/core/formulahelpers.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <numbers>

using namespace downhill;

namespace {

// Sixth-order central difference. Returns nullopt if the estimates for two step sizes disagree.
std::optional<double> estimatePartialDerivative(const Graph &graph, NodeId node,
                                                const std::vector<double> &point, int axis)
{
    const auto estimateWithStep = [&](double h) {
        const auto computeDifference = [&](int steps) {
            std::vector<double> forwardPoint = point;
            std::vector<double> backwardPoint = point;
            forwardPoint[axis] += steps * h;
            backwardPoint[axis] -= steps * h;
            return evaluateAllNodes(graph, forwardPoint)[node] - evaluateAllNodes(graph, backwardPoint)[node];
        };
        return (45 * computeDifference(1) - 9 * computeDifference(2) + computeDifference(3)) / (60 * h);
    };
    const std::vector<double> values = evaluateAllNodes(graph, point);
    for (const NodeId id : graph.listReachableNodes({&node, 1})) {
        if (std::abs(values[id]) > 1e4)
            return std::nullopt; // rounding error would dominate the differences
    }
    const double fineEstimate = estimateWithStep(1e-4);
    return std::isfinite(values[node]) && isClose(estimateWithStep(2.3e-4), fineEstimate, 1e-8)
               ? std::optional(fineEstimate)
               : std::nullopt;
}

int countGraphOps(const Graph &graph, const std::vector<NodeId> &roots)
{
    return int(std::ranges::count_if(graph.listReachableNodes(roots),
                                     [&](NodeId id) { return arity(graph[id].op) > 0; }));
}

} // namespace

class DerivativeTest : public QObject
{
    Q_OBJECT

private slots:
    void graphSharesNodesAndFoldsConstants()
    {
        Graph graph;
        const NodeId x = graph.addInput(0);
        const NodeId y = graph.addInput(1);
        QCOMPARE(graph.addNode(Op::Multiply, x, y), graph.addNode(Op::Multiply, y, x));
        QCOMPARE(graph.addNode(Op::Multiply, x, graph.addConstant(1)), x);
        QCOMPARE(graph.constantValue(graph.addNode(Op::Sqrt, graph.addConstant(9))), 3.0);
        QCOMPARE(graph[graph.addNode(Op::Multiply, graph.addConstant(0), graph.addNode(Op::Log, x))].op,
                 Op::Multiply);

        const NodeId difference = graph.addNode(Op::Subtract, x, y);
        Graph other;
        const std::vector<NodeId> inputs{other.addConstant(5), other.addConstant(3)};
        QCOMPARE(other.constantValue(other.importNodes(graph, {&difference, 1}, inputs)[0]), 2.0);

        // Reassociating this sum would change its rounded result.
        QCOMPARE(evaluateParsedFormula(parseFormula("x + 1e16 - 1e16").value(), {1}), 0);
    }

    void nanPropagates()
    {
        for (const char *text :
             {"0 ln x", "ln(x)^0", "1^ln x", "min(ln x, 1)", "max(1, ln x)", "sign(ln x)", "ln x < 0 ? 1 : 2",
              "x^(1/2)", "(ln(x+1))^0.5", "x^0.3", "x^pi", "x^2 {x>0}"})
            QVERIFY2(std::isnan(evaluateParsedFormula(parseFormula(text).value(), {-1})), text);
    }

    void derivativesAreAccurateAtEdgeCases_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<double>("x");
        QTest::addColumn<double>("expectedFirst");
        QTest::addColumn<double>("expectedSecond");
        const std::vector<std::tuple<const char *, double, double, double>> cases{
            {"x^3", 0, 0, 0},
            {"x^2", 0, 0, 2},
            {"x^1 + x^0", 0, 1, 0},
            {"(x-1)^2", 1e-10, -2 + 2e-10, 2},
            {"x^(7/3)", 0, 0, 0},
            {"x^(2/3)", -8, -1.0 / 3, -1.0 / 72},
            {"sigmoid(x)", -800, 0, 0},
            {"sigmoid(x)", 800, 0, 0},
            {"sigmoid(x)", 0, 0.25, 0},
            {"sigmoid(x)", 50, std::exp(-50), -std::exp(-50)},
            {"1/(1+e^-x)", -800, 0, 0},
            {"5/(2+3e^x)", 800, 0, 0},
            {"e^x/(1+e^x)", 800, 0, 0},
            {"ln(1+e^x)", 800, 1, 0},
            {"log1p(exp(x))", 800, 1, 0},
            {"softplus(x)", 800, 1, 0},
            {"softplus(x)", -800, 0, 0},
            {"softplus(x)", 0, 0.5, 0.25},
            {"tanh(x)", 800, 0, 0},
            {"1/x", 1e200, 0, 0},
            {"|x|", 0, 0, 0},
            {"relu(x)", 0, 0, 0},
            {"max(x, 3x)", 0, 2, 0},
            {"x>0 ? x^2 : sqrt(-x)", 2, 4, 2},
            {"x>0 ? ln x : 3x", 0, 3, 0},
            {"x==0 ? 1 : sin(x)/x", 0, 0, 0},
            {"(x>1 ? sqrt x : 0) + (x>2 ? sqrt x : 0) + x", -1, 1, 0},
            {"x<0 ? x : x<1 ? ln x : x<2 ? 0 : ln x", -1, 1, 0},
            {"max(1, sqrt x)", 0, 0, 0},
            {"min(x, 1/x^2)", 0, 1, 0},
            {"x>0 && ln x > 1 ? sqrt x : x", -1, 1, 0},
            {"f(x) = x^a", 0, 0, 0},
            {"f(x) = a^x", 2, 0, 0}}; // with a = 0
        for (const auto &[text, x, expectedFirst, expectedSecond] : cases)
            QTest::addRow("%s at %g", text, x) << text << x << expectedFirst << expectedSecond;
    }

    void derivativesAreAccurateAtEdgeCases()
    {
        QFETCH(QString, text);
        QFETCH(double, x);
        QFETCH(double, expectedFirst);
        QFETCH(double, expectedSecond);
        Formula formula = parseFormula(text).value();
        const NodeId derivative = buildGradient(formula.graph, formula.root, 1)[0];
        const NodeId secondDerivative = buildGradient(formula.graph, derivative, 1)[0];
        const std::vector<double> values = evaluateAllNodes(formula.graph, std::vector{x, 0.0});
        COMPARE_CLOSE(values[derivative] / (expectedFirst == 0 ? 1 : expectedFirst),
                      expectedFirst == 0 ? 0 : 1, 1e-14);
        COMPARE_CLOSE(values[secondDerivative] / (expectedSecond == 0 ? 1 : expectedSecond),
                      expectedSecond == 0 ? 0 : 1, 1e-14);
    }

    void everyFunctionMatchesFiniteDifferences()
    {
        for (const Function &function : builtinFunctions()) {
            const QString arguments = QString("x,y,z").left(2 * function.minArity - 1);
            Formula formula = parseFormula("f(x,y,z) = " + function.name() + '(' + arguments + ')').value();
            Graph &graph = formula.graph;
            const NodeId root = formula.root;
            const std::vector<NodeId> gradient = buildGradient(graph, root, 3);
            int comparisonCount = 0;
            for (const std::vector<double> &point :
                 {std::vector{0.4, 1.7, 2.1}, {1.6, 0.7, 0.9}, {-0.6, 1.1, 3}, {-1.3, -2, 1}}) {
                for (int axis = 0; axis < 3; ++axis) {
                    if (const auto expected = estimatePartialDerivative(graph, root, point, axis)) {
                        QVERIFY2(isClose(evaluateAllNodes(graph, point)[gradient[axis]], *expected, 1e-9),
                                 qPrintable(function.name()));
                        ++comparisonCount;
                    }
                }
            }
            QVERIFY2(comparisonCount >= 3, qPrintable(function.name()));
        }
    }

    void randomFormulasMatchFiniteDifferences()
    {
        RandomFormulaGenerator generator(2);
        int comparisonCount = 0;
        for (int i = 0; i < 2000; ++i) {
            const QString text = generator.generateFormula(3);
            Formula formula = parseFormula("f(x,y) = " + text).value();
            const std::vector<double> point{generator.generateCoordinate(), generator.generateCoordinate()};
            const std::vector<NodeId> gradient = buildGradient(formula.graph, formula.root, 2);
            if (!std::isfinite(evaluateParsedFormula(formula, point)))
                continue;
            for (const NodeId node : {formula.root, gradient[0], gradient[1]}) {
                const std::vector<NodeId> partials = buildGradient(formula.graph, node, 2);
                const std::vector<double> values = evaluateAllNodes(formula.graph, point);
                for (int axis = 0; axis < 2; ++axis) {
                    const auto expected = estimatePartialDerivative(formula.graph, node, point, axis);
                    // If u is zero around the point, the derivative of √u evaluates to ∞ × 0.
                    const bool hasInfinity =
                        std::ranges::any_of(values, [](double v) { return std::isinf(v); });
                    if (!expected || (!std::isfinite(values[partials[axis]]) && hasInfinity))
                        continue;
                    QVERIFY2(isClose(values[partials[axis]], *expected, 1e-6), qPrintable(text));
                    ++comparisonCount;
                }
            }
        }
        QVERIFY(comparisonCount > 7000);
    }

    void gradientSizeIsLinearInFormulaSize()
    {
        Formula square = parseFormula("2(3x^2)").value();
        QCOMPARE(countGraphOps(square.graph, buildGradient(square.graph, square.root, 1)), 1); // 12x

        // A product of 64 sums: forward mode would need 64 copies of it.
        QString text;
        for (int i = 1; i <= 64; ++i)
            text += QString("(x%1 + sin x%2)").arg(i).arg(i % 64 + 1);
        Formula product = parseFormula(text).value();
        const int formulaOpCount = countGraphOps(product.graph, {product.root});
        const std::vector<NodeId> gradient = buildGradient(product.graph, product.root, 64);
        QVERIFY(countGraphOps(product.graph, gradient) < 3 * formulaOpCount);
        for (const NodeId partial : gradient)
            buildGradient(product.graph, partial, 64);
        QVERIFY(product.graph.size() < 64 * 5 * formulaOpCount);

        Formula longSum = parseFormula(QString("x+").repeated(1999) + 'x').value();
        QCOMPARE(longSum.graph.constantValue(buildGradient(longSum.graph, longSum.root, 1)[0]), 2000.0);
    }

    void singularityNodesChangeSign()
    {
        const auto kink = &Singularities::kinks;
        const auto discontinuity = &Singularities::discontinuities;
        const auto pole = &Singularities::poles;
        const std::vector<std::tuple<const char *, std::vector<NodeId> Singularities::*, double>> cases{
            {"|x-2|", kink, 2},
            {"sqrt((x-1)^2)", kink, 1},
            {"max(x, 3)", kink, 3},
            {"x^(2/3)", kink, 0},
            {"asin x", kink, -1},
            {"x<4 ? 0 : 1", discontinuity, 4},
            {"floor(x)", discontinuity, 3},
            {"sign(x+1)", discontinuity, -1},
            {"1/(x-5)^2", pole, 5},
            {"ln(x^2)", pole, 0},
            {"x^-2", pole, 0},
            {"tan x", pole, std::numbers::pi / 2}};
        for (const auto &[text, kind, x] : cases) {
            Formula formula = parseFormula(text).value();
            const Singularities singularities = findSingularities(formula.graph, formula.root);
            const auto changesSign = [&](NodeId node) {
                const auto evaluate = [&](double t) {
                    return evaluateAllNodes(formula.graph, {&t, 1})[node];
                };
                return std::abs(evaluate(x)) < 1e-16 && evaluate(x - 1e-9) * evaluate(x + 1e-9) < 0;
            };
            QVERIFY2(std::ranges::any_of(singularities.*kind, changesSign), text);
        }
    }
};

DOWNHILL_TEST(DerivativeTest)
#include "derivativetest.moc"

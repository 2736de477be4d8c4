#include "core/eval/tape.h"
#include "core/eval/hoisting.h"
#include "core/eval/simddispatch.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

#include <numbers>
#include <random>
#include <ranges>

using namespace downhill;

namespace {

std::vector<Op> listAllOps()
{
    std::vector<Op> ops;
    for (int op = int(Op::Add); op <= int(Op::Select); ++op)
        ops.push_back(Op(op));
    return ops;
}

// Builds a DAG with three inputs and returns five outputs, which may be inputs, constants or duplicates.
std::vector<NodeId> buildRandomGraph(Graph &graph, std::mt19937 &random, const std::vector<Op> &ops)
{
    std::vector<NodeId> nodes{graph.addInput(0), graph.addInput(1), graph.addInput(2), graph.addConstant(2),
                              graph.addConstant(-0.75)};
    const auto pickNode = [&] { return nodes[random() % nodes.size()]; };
    for (int i = 0; i < 25; ++i) {
        const std::array operands{pickNode(), pickNode(), pickNode()};
        nodes.push_back(graph.addNode(ops[random() % ops.size()], operands[0], operands[1], operands[2]));
    }
    return {nodes.back(), pickNode(), pickNode(), pickNode(), pickNode()};
}

} // namespace

class TapeTest : public QObject
{
    Q_OBJECT

private slots:
    void instructionSetsMatchPortableAndStandardLibrary()
    {
        const std::vector<double> values{0,      1,       -1,       0.5,       -0.3,   2,     -2.5,
                                         3,      1e-300,  1e-9,     40'000,    -709.5, 710.2, 1e15,
                                         -1e200, 1.5e308, INFINITY, -INFINITY, NAN};
        const int count = int(values.size() * values.size());
        std::vector<double> inputs(size_t(3) * count, 7);
        for (int i = 0; i < count; ++i) {
            inputs[i] = values[i % values.size()];
            inputs[count + i] = values[i / values.size()];
        }
        for (const Op op : listAllOps()) {
            Graph graph;
            const std::array operands{graph.addInput(0), graph.addInput(1), graph.addInput(2)};
            const NodeId root = graph.addNode(op, operands[0], operands[1], operands[2]);
            std::vector<std::vector<double>> results;
            forEachInstructionSet([&] {
                TapeInterpreter(Tape(graph, {&root, 1}, 3))
                    .run(viewBatch(inputs, 3), viewBatch(results.emplace_back(count), 1));
            });
            QVERIFY(!results.empty());
            for (const std::vector<double> &result : results) {
                for (int i = 0; i < count; ++i) {
                    for (const double expected :
                         {results[0][i], evaluateOp(op, inputs[i], inputs[count + i], 7)}) {
                        QVERIFY2(isSameNumber(result[i], expected) ||
                                     std::abs(result[i] - expected) <= 1e-15 * std::abs(expected) + 1e-307,
                                 qPrintable(QString("op %1(%2, %3): actual %4, expected %5")
                                                .arg(int(op))
                                                .arg(inputs[i])
                                                .arg(inputs[count + i])
                                                .arg(result[i])
                                                .arg(expected)));
                    }
                }
            }
        }
    }

    void functionsAreAccurateAtZerosAndSpecialValues()
    {
        forEachInstructionSet([] {
            const auto evaluate = [](const char *formula, double x) {
                return makeTestObjective(formula)->createEvaluator()->evaluateValue(Point{x});
            };
            QVERIFY(evaluate("cos x", 0) == 1 && evaluate("sin x", 0) == 0 && evaluate("exp x", 0) == 1 &&
                    evaluate("ln x", 1) == 0);
            QVERIFY(evaluate("sin x", std::numbers::pi / 2) == 1 &&
                    evaluate("cos x", std::numbers::pi) == -1);
            for (int quadrant = -700; quadrant <= 700; quadrant += 7) {
                for (const double x : {quadrant * std::numbers::pi / 2, quadrant * 1.001}) {
                    QVERIFY(std::abs(evaluate("sin x", x) - std::sin(x)) <=
                            1e-15 * std::abs(std::sin(x)) + 1e-28);
                    QVERIFY(std::abs(evaluate("cos x", x) - std::cos(x)) <=
                            1e-15 * std::abs(std::cos(x)) + 1e-28);
                }
            }
        });
    }

    void inlineFunctionsAreWithinTwoUlps()
    {
        constexpr int count = 20'000;
        std::mt19937 random(3);
        std::vector<double> xs(count);
        std::ranges::generate(xs,
                              [&] { return (random() / 0x1p31 - 1) * std::pow(10.2, 3.0 - random() % 5); });
        for (const Op op : {Op::Exp, Op::Sin, Op::Cos}) {
            Graph graph;
            const NodeId root = graph.addNode(op, graph.addInput(0));
            forEachInstructionSet([&] {
                std::vector<double> actual(count);
                TapeInterpreter(Tape(graph, {&root, 1}, 1)).run(viewBatch(xs, 1), viewBatch(actual, 1));
                for (int i = 0; i < count; ++i) {
                    const double expected = evaluateOp(op, xs[i]);
                    QVERIFY(actual[i] == expected ||
                            std::abs(actual[i] - expected) <= 0x1p-51 * std::abs(expected) + 1e-307);
                    QVERIFY(op == Op::Exp || std::abs(actual[i]) <= 1);
                }
            });
        }
    }

    void instructionFusionIsBitExact()
    {
        forEachInstructionSet([] {
            std::mt19937 random(1);
            for (int trial = 0; trial < 300; ++trial) {
                Graph graph;
                const auto outputs = buildRandomGraph(
                    graph, random,
                    {Op::Add, Op::Subtract, Op::Multiply, Op::Multiply, Op::Divide, Op::Negate});
                constexpr int count = 11;
                std::vector<double> inputs(size_t(2) * count);
                std::ranges::generate(inputs, [&] { return random() / 1e9 - 2; });
                std::vector<double> storage(outputs.size() * count);
                const MutableBatchView results = viewBatch(storage, int(outputs.size()));
                TapeInterpreter interpreter(Tape(graph, outputs, 2, 1));
                interpreter.setUniform(0, 0.3);
                interpreter.run(viewBatch(inputs, 2), results);
                for (int lane = 0; lane < count; ++lane) {
                    const auto expected =
                        evaluateAllNodes(graph, std::array{inputs[lane], inputs[count + lane], 0.3});
                    // Skip non-finite values: simplification may change the sign of a zero divisor.
                    for (const auto [output, result] : std::views::zip(outputs, copyLane(results, lane)))
                        QVERIFY(result == expected[output] || !std::isfinite(expected[output]));
                }
            }
        });
    }

    void scalarAndBatchResultsAreBitIdentical()
    {
        forEachInstructionSet([] {
            std::mt19937 random(2);
            for (int trial = 0; trial < 150; ++trial) {
                Graph graph;
                const auto outputs = buildRandomGraph(graph, random, listAllOps());
                const int count = 1 + int(random() % 300);
                std::vector<double> inputs(size_t(3) * count);
                std::ranges::generate(inputs,
                                      [&] { return (random() / 1e9 - 2) * std::pow(30, random() % 4); });
                std::vector<double> results(outputs.size() * count);
                TapeInterpreter(Tape(graph, outputs, 3))
                    .run(viewBatch(inputs, 3), viewBatch(results, int(outputs.size())));
                for (size_t i = 0; i < outputs.size(); ++i) {
                    TapeInterpreter scalarInterpreter(Tape(graph, {&outputs[i], 1}, 3));
                    for (int lane = 0; lane < count; ++lane) {
                        double result = 0;
                        scalarInterpreter.runScalar(copyLane(viewBatch(inputs, 3), lane).data(), &result);
                        QVERIFY(isSameNumber(result, results[i * count + lane]));
                    }
                }
            }
        });
    }

    void gridMatchesPointwiseEvaluation()
    {
        const std::vector<double> xs{-2, -1, -0.5, 0, 0.1, 0.7, 1, 1.5, 2, 3, 9};
        const std::vector<double> ys{-1, 0, 2.5};
        for (const char *formula :
             {"f(x,y,z)=3", "f(x,y,z)=x", "f(x,y,z)=y", "sin(x)cos(y)+z^3", "ln(x y)+e^z/x", "(x^2+y-z)^2"}) {
            const ObjectivePtr objective = makeTestObjective(formula);
            const auto evaluator = objective->createEvaluator();
            for (const Slice &slice : {Slice{{1, 2, 3}, 0, 1}, Slice{{1, 2, 3}, 2, 0}, Slice{{1, 2, 3}, 1}}) {
                std::vector<double> grid(xs.size() * (slice.isPlane() ? ys.size() : 1));
                evaluator->evaluateGrid(slice, xs, ys, grid.data());
                for (size_t i = 0; i < grid.size(); ++i)
                    QVERIFY(isSameNumber(grid[i], evaluator->evaluateValue(slice.makePoint(
                                                      xs[i % xs.size()], ys[i / xs.size()]))));
            }
        }
    }

    void gradientAtSingularityRequiresEqualLimits_data()
    {
        QTest::addColumn<double>("x");
        QTest::addColumn<double>("expected");
        const std::vector<std::tuple<const char *, double, double>> cases{
            {"abs(x)", 0, NAN},
            {"abs(x)^2", 0, 0},
            {"x abs(x) + 3x", 0, 3},
            {"abs(x)^1.5", 0, 0},
            {"sqrt(x)", 0, NAN},
            {"x^1.5", 0, 0},
            {"x^(2/3)", 0, NAN},
            {"x^(4/3)", 0, 0},
            {"max(0, x)", 0, NAN},
            {"max(0, x)^2", 0, 0},
            {"floor(x)", 2, NAN},
            {"floor(x)", 2.5, 0},
            {"abs(x) <= 1 ? x^2/2 : abs(x) - 1/2", 1, 1},
            {"abs(x) <= 1 ? x^2/2 : abs(x) - 1/2", 0, 0},
            {"x < 0 ? x : x + 1", 0, NAN},
            {"x > 0 ? x^2 : sqrt(-x)", 2, 4},
            {"1e6 + abs(x - 1e6)", 1e6, NAN},
            {"sqrt(x^4)", 0, 0},
            {"sqrt(x^2)", 0, NAN},
            {"x^2 + abs(x)/1000", 0, NAN}};
        for (const auto &[formula, x, expected] : cases)
            QTest::newRow(qPrintable(QString("%1 at %2").arg(formula).arg(x))) << x << expected;
    }

    void gradientAtSingularityRequiresEqualLimits()
    {
        QFETCH(double, x);
        QFETCH(double, expected);
        const ObjectivePtr objective =
            makeTestObjective(QString(QTest::currentDataTag()).section(" at ", 0, 0));
        const double actual = objective->createEvaluator()->evaluateGradient(Point{x})[0];
        QVERIFY2(std::isnan(expected) ? !std::isfinite(actual) : actual == expected,
                 qPrintable(QString::number(actual)));
    }
};

DOWNHILL_TEST(TapeTest)
#include "tapetest.moc"

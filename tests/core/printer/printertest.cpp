#include "core/formula/derivative.h"
#include "core/printer/gradientsyntax.h"
#include "core/printer/layout.h"
#include "core/printer/pythongenerator.h"
#include "tests/core/formulahelpers.h"
#include "tests/support/testing.h"

using namespace downhill;

class PrinterTest : public QObject
{
    Q_OBJECT

private slots:
    void printsNormalizedFormula_data()
    {
        QTest::addColumn<QString>("expected");
        const std::vector<std::pair<const char *, const char *>> cases{
            {"x**2+5*x+6", "x^2 + 5x + 6"},
            {"log x", "ln(x)"},
            {"1/2x", "1/2*x"},
            {"((x))-(y-1)", "x - (y - 1)"},
            {"sigmoid(2x)", "sigmoid(2x)"},
            {"(-x)^2", "(-x)^2"},
            {"x*-y", "x*(-y)"},
            {"(x^2)^3", "(x^2)^3"},
            {"2^3^x", "2^(3^x)"},
            {"2e-x", "2*e - x"},
            {"2 e1", "2*e1"},
            {"sin(x)^2", "sin^2(x)"},
            {"sin(x)^-1", "(sin(x))^(-1)"},
            {"0<x≤1 ? θ₀ : |x|", "(0 < x <= 1 ? theta0 : abs(x))"},
            {"{x>0: 1}", "(x > 0 ? 1 : undefined)"},
            {"log(x, 3)", "log_{3}(x)"},
            {"3e-7x", "3e-7*x"},
            {"x/2/y*3", "x/2/y*3"},
            {"∛x", "root(x, 3)"},
            {"f(e) = e np.e^e + np.e", "e*exp(e) + exp(1)"}};
        for (const auto &[text, expected] : cases)
            QTest::newRow(text) << expected;
    }

    void printsNormalizedFormula()
    {
        QTEST(toPlainText(parseFormula(QTest::currentDataTag()).value().syntax), "expected");
    }

    void printsSimplifiedGradient_data()
    {
        QTest::addColumn<QString>("expected");
        const std::vector<std::pair<const char *, const char *>> cases{
            {"x^2+5x+6", "2x + 5"},
            {"x^2+9y^2", "2x, 18y"},
            {"7", "0"},
            {"x(x-2)", "2x - 2"},
            {"(x-2)(x-5)", "2x - 7"},
            {"(x-1)^2", "2(x - 1)"},
            {"ax^2+bx+c", "2a*x + b"},
            {"x^4-3x^2+x", "4x^3 - 6x + 1"},
            {"x^3/3", "x^2"},
            {"0.1x^2", "0.2x"},
            {"k x^2 + sin(x^2)/2", "2k*x + x*cos(x^2)"},
            {"4x-x ln x", "3 - ln(x)"},
            {"1/x", "-1/x^2"},
            {"√x", "1/(2*sqrt(x))"},
            {"x^(2/3)", "2/(3x^(1/3))"},
            {"x|x|", "2*abs(x)"},
            {"|x|", "sign(x)"},
            {"e^-x^2", "-2x*e^(-x^2)"},
            {"2^x", "2^x*ln(2)"},
            {"log10(x)", "1/(x*ln(10))"},
            {"cos(2πx)", "-2pi*sin(2pi*x)"},
            {"x^x", "(ln(x) + 1)*x^x"},
            {"x/(1+x^2)", "(1 - x^2)/(x^2 + 1)^2"},
            {"sigmoid(x)", "(1 - sigmoid(x))*sigmoid(x)"},
            {"softplus(x)", "sigmoid(x)"},
            {"relu(x)", "(x > 0 ? 1 : 0)"},
            {"x<0 ? -x : x^2", "(x < 0 ? -1 : 2x)"},
            {"x<1 ? x^2+2 : x^2", "2x"},
            {"x<1 ? x^2 : 3x^2", "(x < 1 ? 2x : 6x)"},
            {"ln(1+e^x)", "e^x/(e^x + 1)"},
            {"(x^2cos x-x)/10", "(2x*cos(x) - x^2*sin(x) - 1)/10"},
            {"(1-x)^2+100(y-x^2)^2", "-400x*(y - x^2) - 2(1 - x), 200(y - x^2)"},
            {"(x^2+y-11)^2+(x+y^2-7)^2",
             "4x*(x^2 + y - 11) + 2(x + y^2 - 7), 4y*(x + y^2 - 7) + 2(x^2 + y - 11)"}};
        for (const auto &[text, expected] : cases)
            QTest::newRow(text) << expected;
    }

    void printsSimplifiedGradient()
    {
        QStringList partials;
        for (const SyntaxTree &partial : buildGradientSyntax(parseFormula(QTest::currentDataTag()).value()))
            partials << toPlainText(partial);
        QTEST(partials.join(", "), "expected");
    }

    void printedFormulasRoundTrip()
    {
        RandomFormulaGenerator generator(3);
        for (int i = 0; i < 3000; ++i) {
            const Formula formula = parseFormula("f(x,y) = " + generator.generateFormula(4)).value();
            const QString text = toPlainText(formula.syntax);
            const auto reparsed = parseFormula("f(x,y) = " + text);
            QVERIFY2(reparsed, qPrintable(text));
            const std::vector<double> point{generator.generateCoordinate(), generator.generateCoordinate()};
            const double expected = evaluateParsedFormula(formula, point);
            const double actual = evaluateParsedFormula(*reparsed, point);
            QVERIFY2(std::isnan(expected) ? std::isnan(actual) : isClose(actual, expected, 1e-8),
                     qPrintable(text));
        }
    }

    void printedGradientsMatchAutodiff()
    {
        RandomFormulaGenerator generator(4);
        int comparisonCount = 0;
        for (int i = 0; i < 3000; ++i) {
            // Includes odd roots, for which an invalid simplification loses the sign.
            const QString text = generator.generateFormula(3)
                                     .replace("^1.5", i % 2 == 0 ? "^(5/3)" : "^(2/3)")
                                     .replace("log2", "cbrt");
            Formula formula = parseFormula("f(x,y) = " + text).value();
            const std::vector<SyntaxTree> printed = buildGradientSyntax(formula);
            const std::vector<NodeId> gradient = buildGradient(formula.graph, formula.root, 2);
            const std::vector<double> point{generator.generateCoordinate(), generator.generateCoordinate()};
            const std::vector<double> values = evaluateAllNodes(formula.graph, point);
            const bool isWellScaled =
                std::ranges::none_of(values, [](double value) { return std::abs(value) > 1e6; });
            for (size_t axis = 0;
                 axis < printed.size() && isWellScaled && std::isfinite(values[formula.root]); ++axis) {
                const auto partial = parseFormula("f(x,y) = (" + toPlainText(printed[axis]) + ") + 0");
                VERIFY_OK(partial);
                if (!std::isfinite(values[gradient[axis]]))
                    continue;
                QVERIFY2(isClose(evaluateParsedFormula(*partial, point), values[gradient[axis]], 1e-8),
                         qPrintable(text + " has the printed partial " + toPlainText(printed[axis])));
                ++comparisonCount;
            }
        }
        QVERIFY(comparisonCount > 3500);
    }

    void printsLongFormulas()
    {
        for (const char *fragment : {"x+", "x/", "x", "x<0?1:"}) {
            const Formula formula =
                parseFormula(QString(fragment).repeated(3999 / QString(fragment).size()) + 'x').value();
            QVERIFY(toPlainText(formula.syntax).size() >= 3990);
        }
        QCOMPARE(toPlainText(buildGradientSyntax(parseFormula(QString(4000, 'x')).value())[0]), "4000x^3999");
        QVERIFY(buildGradientSyntax(parseFormula(QString("x^").repeated(200) + 'x').value()).empty());
    }

    void substitutesValues()
    {
        const std::map<QString, double> values{{"x", -2}, {"a", 0.5}, {"g", -1.23456}};
        const LayoutOptions options{
            .substituteName = [&](const QString &name) { return makeNumberBox(values.at(name), 3); },
            .isNumeric = true};
        QCOMPARE(toPlainText(layOutSyntax(parseFormula("x - a g^2 + a g").value().syntax, options)),
                 "−2 - 0.5*(−1.23)^2 + 0.5*(−1.23)");
    }

    void generatesPython()
    {
        const auto generateSource = [](const char *text) {
            const Formula formula = parseFormula(text).value();
            const PythonCode code = generatePython(formula.graph, {&formula.root, 1}, formula.variables);
            return (code.lines + code.results).join("; ");
        };
        QCOMPARE(generateSource("x^2 + 9y^2"), "x**2 + 9 * y**2");
        QCOMPARE(generateSource("(-2)^x - (y - x)"), "(-2)**x - (y - x)");
        QCOMPARE(generateSource("x < 0 ? 1 : ln x"), "np.where(x < 0, 1.0, np.log(x))");
        QCOMPARE(generateSource("(x > 0) - (y > 0)"), "1.0 * (0 < x) - 1.0 * (0 < y)");
        QCOMPARE(generateSource("asinh(x y) / asinh(x y)^2"), "_1 = np.arcsinh(x * y); _1 / _1**2");
    }

    // The parser implements Python's precedence, so a round trip checks the parenthesization.
    void generatedPythonRoundTrips()
    {
        RandomFormulaGenerator generator(5);
        int comparisonCount = 0;
        for (int i = 0; i < 1000; ++i) {
            const Formula formula = parseFormula("f(x,y) = " + generator.generateFormula(3)).value();
            const PythonCode code = generatePython(formula.graph, {&formula.root, 1}, formula.variables);
            QString text = code.results[0];
            for (QStringList lines = code.lines; !lines.isEmpty(); lines.removeLast())
                text.replace(lines.last().section(" = ", 0, 0), '(' + lines.last().section(" = ", 1) + ')');
            const auto reparsed = parseFormula("lambda x, y: " + text);
            QVERIFY2(reparsed, qPrintable(text));
            const std::vector<double> point{generator.generateCoordinate(), generator.generateCoordinate()};
            if (const double expected = evaluateParsedFormula(formula, point); std::isfinite(expected)) {
                QVERIFY2(evaluateParsedFormula(*reparsed, point) == expected, qPrintable(text));
                ++comparisonCount;
            }
        }
        QVERIFY(comparisonCount > 600);
    }

    void sanitizesPythonIdentifiers()
    {
        QCOMPARE(makePythonIdentifiers({"x", "lambda", "np", "g", "g_", "_1", "a b()", "", "θ"}, {"g"}),
                 QStringList({"x", "lambda_", "np_", "g_", "g__", "v_1", "a_b__", "v", "v_"}));
    }
};

DOWNHILL_TEST(PrinterTest)
#include "printertest.moc"

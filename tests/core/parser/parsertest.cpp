#include "core/parser/updaterule.h"
#include "tests/core/formulahelpers.h"
#include "tests/support/testing.h"

#include <muParser.h>

#include <numbers>

using namespace downhill;

// The expected values are C++ expressions, evaluated at x = 0.75 and y = 1.25.
namespace parsercases {
using namespace std;
constexpr double x = 0.75;
constexpr double y = 1.25;
constexpr double pi = numbers::pi;
constexpr double e = numbers::e;
const std::vector<std::pair<const char *, double>> cases{
    // Products and precedence
    {"3xy+y^2", 3 * x * y + y * y},
    {"x(x-2)(y+1)", x * (x - 2) * (y + 1)},
    {"(x+1)2", 2 * (x + 1)},
    {"1/2x", x / 2},
    {"1/2(x+1)", (x + 1) / 2},
    {"x/y/2", x / y / 2},
    {"x/-y*2", -2 * x / y},
    {"-x^2", -x * x},
    {"--x", x},
    {"+x-+-y", x + y},
    {"2^3^x", pow(2, pow(3, x))},
    {"2^-x*y", pow(2, -x) * y},
    {"x^2y^3", x * x * y * y * y},
    {"x^1/2", x / 2},
    {"e^-x^2/2", exp(-x * x) / 2},
    {"xe^x", x * exp(x)},
    {"2e-x", 2 * e - x},
    {"2e-3x", 0.002 * x},
    {"2e^x", 2 * exp(x)},
    {"2ex", 2 * e * x},
    {".5x+2.", x / 2 + 2},
    {"2pix", 2 * pi * x},
    {"[x+1]{y+1}", (x + 1) * (y + 1)},
    {"x.^2.*y./2", x * x * y / 2},
    // Functions
    {"sin 2x", sin(2 * x)},
    {"sin2x", sin(2 * x)},
    {"sin2.5x", sin(2.5 * x)},
    {"sinxcosy", sin(x) * cos(y)},
    {"sin x^2", sin(x * x)},
    {"sin(x)^2", pow(sin(x), 2)},
    {"sin^2x", pow(sin(x), 2)},
    {"sin^2 3x", pow(sin(3 * x), 2)},
    {"sin x/2", sin(x) / 2},
    {"sin -x", -sin(x)},
    {"sin cos x", sin(cos(x))},
    {"sin xy + 1", sin(x * y) + 1},
    {"sin(x)y", sin(x) * y},
    {"e^sin x", exp(sin(x))},
    {"sin^-1 x", asin(x)},
    {"tanh^(-1)(x)", atanh(x)},
    {"cos^-2 x", pow(cos(x), -2)},
    {"xsinhx", x * sinh(x)},
    {"SIN(x)+Ln(y)", sin(x) + log(y)},
    {"sec x + cosec x + cot x", 1 / cos(x) + 1 / sin(x) + 1 / tan(x)},
    {"arccot(-x)", pi / 2 + atan(x)},
    {"arcsec y + arccsc y", pi / 2},
    {"sech x csch x coth x", 1 / pow(sinh(x), 2)},
    {"arcoth y", atanh(1 / y)},
    {"log x", log(x)},
    {"log10(x)", log10(x)},
    {"log2 x", log2(x)},
    {"log_2x", log2(x)},
    {"log_{10}(x)", log10(x)},
    {"log(x, 3)", log(x) / log(3)},
    {"log(x,y)", log(x) / log(y)},
    {"log(x^2,10)", log10(x * x)},
    {"log_y x", log(x) / log(y)},
    {"log1p(x) + expm1(y)", log1p(x) + expm1(y)},
    {"ln|x-2|", log(2 - x)},
    {"atan2(y,-x)", atan2(y, -x)},
    {"min(x,y,0.5)+max(0,1-x)", 0.75},
    {"pow(x,3)+hypot(3,4)", x * x * x + 5},
    {"mod(-x,2)", 2 - x},
    {"floor(-x)+ceil(x)+round(2y)+sgn(-x)", 2},
    {"sigmoid(x)", 1 / (1 + exp(-x))},
    {"σ(x)", 1 / (1 + exp(-x))},
    {"ReLU(-x)+softplus(y)", log(1 + exp(y))},
    {"clip(y, 0, 1)+erf(x)", 1 + erf(x)},
    // Real roots
    {"(x-2)^(2/3)", pow(y, 2.0 / 3)},
    {"(x-2)^(1/3)", -cbrt(y)},
    {"(x-2)^(-3/5)", -pow(y, -0.6)},
    {"(x-2)^0.2", -pow(y, 0.2)},
    {"(x-2)^(2/6)", -cbrt(y)},
    {"(-8)^(1/3)x", -2 * x},
    {"nthroot(-x, 5)", -pow(x, 0.2)},
    // Absolute-value bars
    {"|x-2|+|y|", 2.5},
    {"||x|-1|", 0.25},
    {"|1-|x||", 0.25},
    {"|x||y|", x * y},
    {"|x|-2|y|", x - 2 * y},
    {"|2|x|-3|", 1.5},
    {"|x-2|y||", 1.75},
    {"||x|-|y||", 0.5},
    {"2|x|y", 2 * x * y},
    {"|-x|^2", x * x},
    {"‖x-y‖", 0.5},
    // Decimal commas
    {"0,5x^2", x * x / 2},
    {"x^2,5", pow(x, 2.5)},
    {"sin(0,5x)", sin(x / 2)},
    {"log(0,5x)", log(x / 2)},
    {"max(0,5x)", 5 * x},
    {"max(0,9; x)", 0.9},
    {"0,001x", x / 1000},
    {"1,5e1x", 15 * x},
    // Conditionals
    {"x<0 ? -x : x^2", x * x},
    {"x<0 ? 1 : x<1 ? 2 : 3", 2},
    {"x>0 ? y>2 ? 1 : 2 : 3", 2},
    {"0<y<1 ? 1 : 2", 2},
    {"3>y>1 ? 1 : 2", 1},
    {"0<x<=y<2 ? 1 : 2", 1},
    {"((3>y)>1) + 5", 5},
    {"x<0 || y>1 ? 1 : 2", 1},
    {"|x|>1 || |y|>1 ? 1 : 2", 1},
    {"|x||y|<1 ? 1 : 2", 1},
    {"x>0 && y>2 ? 1 : 2", 2},
    {"(x>0)y", y},
    {"x>0 ? x : sqrt(-x)", x},
    {"(x=0 ? 1 : 2)", 2},
    {"sin x<1 ? 1 : 2", 1},
    {"if(x<0, 1, 2)", 2},
    {"max(x<0 ? 1 : 2, y)", 2},
    {"{x<0: -x, x<1: 5, 7}", 5},
    // Python
    {"x**-2", 1 / (x * x)},
    {"-x**2**y", -pow(x, pow(2, y))},
    {"np.exp(x) + math.pi*np.e", exp(x) + pi * e},
    {"np.where(x > 0, x**2, -x)", x * x},
    {"np.where((x>1) & (y>1), 1, 2)", 2},
    {"np.where((x>1) | (y>1), 1, 2)", 1},
    {"np.maximum(x, y) - np.minimum(x,y)", 0.5},
    {"np.power(x, 2) + np.square(y)", x * x + y * y},
    {"x if x > 1 else y if y > 1 else 0", y},
    {"1 + x if x < 0 or y < 0 else 2 + y", 2 + y},
    {"lambda x, y: x*y", x * y},
    {"f = lambda x: 2*x", 2 * x},
    {"def f(x):\n    return x**2  # a comment", x * x},
    {"torch.nn.functional.relu(x);", x},
    {"(x, y) => Math.abs(x - y)", 0.5},
    {"x -> x^2", x * x},
    // Unicode
    {"x² − 3·x", x * x - 3 * x},
    {"x⁻¹y¹⁰", pow(y, 10) / x},
    {"e⁻ˣ", exp(-x)},
    {"sin²x", pow(sin(x), 2)},
    {"sin⁻¹x", asin(x)},
    {"log₂x", log2(x)},
    {"√x + π×x÷2", sqrt(x) + pi * x / 2},
    {"∛(x–2)", -cbrt(y)},
    {"½x²", x * x / 2},
    {"x^½", sqrt(x)},
    {"𝑥²+𝑦", x * x + y},
    {"（ｘ＋１）", x + 1},
    {"2𝜋𝑒", 2 * pi * e},
    {"x\u00a0+\u2009y\u200b\ufeff", x + y},
    {"sin\u2061(x)\u2062y", sin(x) * y},
    {"⌊y⌋+⌈x⌉", 2},
    {"x≤y ? 1 : 2", 1},
    // LaTeX
    {R"(\frac{x^{2}}{2}+\sin\left(y\right))", x * x / 2 + sin(y)},
    {R"(1/\frac{x}{y})", y / x},
    {R"(\frac12x)", x / 2},
    {R"(\frac{x}{y}^2)", x * x / y / y},
    {R"(e^{-\frac{x^{2}}{2}})", exp(-x * x / 2)},
    {R"(\sqrt{x}y)", sqrt(x) * y},
    {R"(\sqrt[3]{x-2})", -cbrt(y)},
    {R"(\sqrt2x)", numbers::sqrt2 * x},
    {R"(2\cdot x\times\pi y)", 2 * x * pi * y},
    {R"(\left|x-\left|y\right|\right|)", 0.5},
    {R"(\operatorname{abs}\left(x-2\right))", y},
    {R"(\sin^{2}x\cos y)", pow(sin(x), 2) * cos(y)},
    {R"(\tan^{-1}\left(x\right))", atan(x)},
    {R"(\log_{2}\left(x\right))", log2(x)},
    {R"(\ln\frac{x}{y})", log(x / y)},
    {R"(\max\left(0,\ x\right))", x},
    {R"(\left\{x<0:-x,x\ge1:3,x^{2}\right\})", x * x},
    {R"(\left\{x<0:1,2\right\})", 2},
    {R"(0{,}5x)", x / 2},
    {R"(x^{2}\left\{0<x<1\right\})", x * x},
    {R"($f\left(x\right)=\mathrm{e}^{x}$)", exp(x)},
    {R"(\begin{cases} -x, & \text{if } x<0 \\ y & \text{otherwise} \end{cases})", y},
    {R"({\displaystyle f(x,y)=x^{2}+y.\quad })", x * x + y},
    {R"({\displaystyle x}+{y})", x + y},
    {R"(f(x) &= \left.{\rm e}^x\right., \\)", exp(x)},
    {R"(\begin{dcases} 1 & \text{if $x>1$}, \\ y & \mbox{otherwise.} \end{dcases})", y},
    {"sqrt[3]{x}", cbrt(x)},
    // Other programs
    {"Sqrt[3](x)", std::numbers::sqrt3 * x},
    {"Log[2, x] + log[y, 2]", log2(x) + log2(y)},
    {"If[x>0, x, y]", x},
    {"@(x, y) x.*y", x * y},
    {"=POWER(x,2)", x * x},
    {"def f(x: float, y: np.ndarray) -> float:\n  \"\"\"A plane.\"\"\"\n  return x - y", x - y},
    {"e⁻ˣ²", exp(-x * x)},
    // Sums with an exponential, which are rewritten to avoid overflow
    {"5/(2+3e^x)", 5 / (2 + 3 * exp(x))},
    {"y e^x/(2+3e^x)", y * exp(x) / (2 + 3 * exp(x))},
    {"3e^x/(3e^x+2)", 3 * exp(x) / (2 + 3 * exp(x))},
    {"ln(2+3e^x)", log(2 + 3 * exp(x))},
    {"1/(1-e^x) + 1/(e^y-1)", 1 / (1 - exp(x)) + 1 / (exp(y) - 1)},
    {"ln(1+exp(1000x))", 750},
    {"exp(1000x)/(1+exp(1000x))", 1},
    // Signatures
    {"y = x^2", x * x},
    {"z=xy", x * y},
    {"f(x) := x", x},
    {"y = f(x) = 2x", 2 * x},
    {"cost = x", x},
};
} // namespace parsercases

class ParserTest : public QObject
{
    Q_OBJECT

    // Each case is the input, the text in the error's range, and a substring of the message.
    static void addErrorRows(const std::vector<std::array<const char *, 3>> &cases)
    {
        for (const char *column : {"text", "errorText", "expectedMessage"})
            QTest::addColumn<QString>(column);
        for (const auto &[text, errorText, expectedMessage] : cases)
            QTest::addRow("'%s'", text) << text << errorText << expectedMessage;
    }

    template <typename T>
    static void verifyErrorRow(Expected<T> (*parse)(const QString &))
    {
        QFETCH(QString, text);
        QFETCH(QString, expectedMessage);
        const Expected<T> result = parse(text);
        VERIFY_ERROR(result, expectedMessage);
        QTEST(text.mid(result.error().position, result.error().length), "errorText");
    }

private slots:
    void evaluatesToExpectedValue_data()
    {
        QTest::addColumn<double>("expected");
        for (const auto &[text, expected] : parsercases::cases)
            QTest::newRow(text) << expected;
    }

    void evaluatesToExpectedValue()
    {
        QFETCH(double, expected);
        const auto formula = parseFormula(QTest::currentDataTag());
        VERIFY_OK(formula);
        QCOMPARE(formula->parameters, QStringList());
        const std::map<QString, double> values{{"x", parsercases::x}, {"y", parsercases::y}};
        std::vector<double> inputs;
        for (const QString &name : formula->variables)
            inputs.push_back(values.at(name));
        COMPARE_CLOSE(evaluateParsedFormula(*formula, inputs), expected, 1e-14);
    }

    void infersVariablesAndParameters_data()
    {
        QTest::addColumn<QString>("expected"); // "variables;parameters"
        const std::vector<std::pair<const char *, const char *>> cases{
            {"5", "x;"},
            {"y^2", "y;"},
            {"z+x", "x z;"},
            {"ax^2+bx+c", "x;a b c"},
            {"t^2", "t;"},
            {"w^2+b", "b w;"},
            {"X^2 + Sin(X)", "X;"},
            {"X+Y+Z", "X Y Z;"},
            {"J(w,b) = (w-1)^2 + 3b", "w b;"},
            {"f(x,y) = x", "x y;"},
            {"f(t) = xt", "t;x"},
            {"f(x; a) = ax", "x;a"},
            {"x1^2+x_2^2+x₃²+x_{10}", "x1 x2 x3 x10;"},
            {"a x1 + x2", "x1 x2;a"},
            {"w0+w1+w2", "w0 w1 w2;"},
            {"f(x) = x[0]**2 + x[1]**2", "x0 x1;"},
            {"θ₀² + theta1^2 + theta_0", "theta0 theta1;"},
            {R"(J(\theta_{0},\theta_1)=\theta_0\theta_1)", "theta0 theta1;"},
            {"αx + beta", "x;alpha beta"},
            {"L(weight, bias) = 2weight*bias", "weight bias;"},
            {"f(e) = e^2", "e;"},
            {"f(e0) = e e0", "e0;"},
            {"f(x, x1) = x1", "x x1;"},
            {"f(log1) = log(log1)", "log1;"},
            {"x_max x", "x;x_max"},
            {"psin x", "x;p"},
            {"Asin(wx)", "x;A w"},
            {"sint cost", "t;"},
            {"f(learning_rate) = learning_rate^2", "learning_rate;"},
            {"a_1x_1", "a1 x1;"},
        };
        for (const auto &[text, expected] : cases)
            QTest::newRow(text) << expected;
    }

    void infersVariablesAndParameters()
    {
        const auto formula = parseFormula(QTest::currentDataTag());
        VERIFY_OK(formula);
        QTEST(formula->variables.join(' ') + ';' + formula->parameters.join(' '), "expected");
    }

    void rejectsInvalidFormula_data()
    {
        addErrorRows({
            {" ", " ", "missing"},
            {"y =", "=", "missing"},
            {"2(x+1", "(", "never closed"},
            {"x+1)", ")", "bracket"},
            {"x+\u0441", "\u0441", "another alphabet"},
            {"(x]", "]", "does not match"},
            {"x+()", "()", "empty"},
            {"x^", "^", "missing"},
            {"x+*2", "*", "missing"},
            {"|x", "|", "no pair"},
            {"𝑥²+sinn(x)", "sinn", "sinn is not a function. Did you mean sin?"},
            {"sinn x", "sinn", "mean sin?"},
            {"cso(x)", "cso", "mean cos?"},
            {"sqr(x)", "sqr", "mean sqrt?"},
            {"In(x)", "In", "mean ln?"},
            {"In x", "In", "mean ln?"},
            {"epx(x)", "epx", "mean exp?"},
            {"cosine(x)", "cosine", "mean cos"},
            {"sigmod(x)", "sigmod", "mean sigmoid?"},
            {"foo(x)", "foo", "not a function"},
            {"xsinn(x)", "xsinn", "mean sin?"},
            {"np.sum(x)", "np.sum", "not a function"},
            {"hello", "hello", "not a known name"},
            {"sin", "sin", "argument"},
            {"sin*x", "sin", "argument"},
            {"sin(x,y)", "sin", "one argument"},
            {"max(x)", "max", "two or more"},
            {"clip(x)", "clip", "3 comma-separated arguments"},
            {"sin2(x)", "sin2", "ambiguous"},
            {"log2x", "log2", "ambiguous"},
            {"log3(x)", "log3", "log_3"},
            {"ln^-1 x", "ln^-1", "inverse"},
            {"x^2+y^2=1", "=", "equation"},
            {"xy=1", "=", "equation"},
            {"sin(x) = x", "=", "equation"},
            {"y = x + y", "y =", "equation"},
            {"x = 3", "x =", "equation"},
            {"x==1", "x==1", "equation"},
            {"x^2<1", "x^2<1", "inequality"},
            {"x, y", ",", "comma"},
            {"1,000x", "1,000", "thousands"},
            {"log(x+1,2)", "1,2", "one number or two"},
            {"1,2,3x", ",", "comma"},
            {"2 3x", "2 3", "operator"},
            {"x 2", "x 2", "operator"},
            {"1.2.3", "1.2.3", "operator"},
            {"2½x", "½", "mixed"},
            {R"(2\frac{1}{2}x)", R"(2\frac)", "mixed"},
            {"x>0 ? 1", "?", "no :"},
            {"x:2", ":", "no ?"},
            {"x if x>0", "if", "else"},
            {"x!", "!", "factorial"},
            {"x.y", ".", "point"},
            {"x%2", "%", "mod"},
            {"x//2", "//", "floor"},
            {"sin(30°)x", "°", "radians"},
            {"f'(x) = x", "'", "prime"},
            {"x+😀", "😀", "U+1F600"},
            {"x\x01", "\x01", "U+0001"},
            {R"(\int x)", R"(\int)", "LaTeX"},
            {"d/dx x^2", "d/dx", "derivative"},
            {R"(\frac{d}{dx}x)", "d}{dx", "derivative"},
            {"1e999x", "1e999", "too large"},
            {"a+b+c", "a+b+c", "f(a, b, c)"},
            {"f(x,x) = x", "f(x,x) =", "twice"},
        });
    }

    void rejectsInvalidFormula() { verifyErrorRow(parseFormula); }

    void addsNoteForAmbiguousSyntax()
    {
        for (const char *text : {"1/2x", "e^2x", "√2x", "x2+y2", "sin^-1 x", "g(x)", "sin x(1+x)", "mgh+x",
                                 "acos x+bsin x", "dx+e", "E^x", R"(\log x)"})
            QVERIFY2(parseFormula(text).value().notes.size() == 1, text);
        for (const char *text :
             {"x^2y", "(1/2)x", "x1+x2", "x(x-2)", "sin 2x", "e^x sin x", "asin(x)", "x/2+y"})
            QVERIFY2(parseFormula(text).value().notes.isEmpty(), text);
    }

    void parsesModels()
    {
        const auto listVariables = [](const char *text) {
            const auto model = parseModel(text);
            return model ? model->variables.join(' ') : model.error().message;
        };
        QCOMPARE(listVariables("y = wx + b"), "b w");
        QCOMPARE(listVariables("a10 x + a2 + a1"), "a1 a2 a10");
        QCOMPARE(listVariables("a+bx+cx^2+dx^3+ex^4"), "a b c d e");
        QCOMPARE(listVariables("a e^(bx+c) + d"), "a b c d");
        QCOMPARE(listVariables("a+ex"), "a");
        QCOMPARE(listVariables("a tanh(b x + c) + d"), "a b c d");
        QCOMPARE(listVariables("h_θ(x) = θ_0 + θ_1 x"), "theta0 theta1");
        QCOMPARE(listVariables("slope*x + intercept"), "intercept slope");
        QCOMPARE(listVariables("Vmax x/(K+x)"), "K Vmax");
        QCOMPARE(listVariables("c"), "c");
        QVERIFY(parseModel("at + b").value().notes.join(' ').contains("no x"));
        QVERIFY(listVariables("x^2").contains("no parameter"));
        QVERIFY(listVariables("asin(bx)").contains("a*sin"));
        QVERIFY(listVariables("f(t) = at").contains("formula in x"));

        const Formula quartic = parseModel("a+bx+cx^2+dx^3+ex^4").value();
        QCOMPARE(quartic.parameters, QStringList{"x"});
        QCOMPARE(quartic.notes.size(), 1);
        QCOMPARE(evaluateParsedFormula(quartic, {1, 2, 3, 4, 5, 10}), 54321);
    }

    void parsesUnivariateFormulas()
    {
        COMPARE_CLOSE(evaluateParsedFormula(parseUnivariateFormula("1/(1+0.1n)", "n").value(), {10}), 0.5,
                      1e-15);
        COMPARE_CLOSE(
            evaluateParsedFormula(parseUnivariateFormula("min(1,n/4)cos(pin)ln n", "n").value(), {2}),
            std::log(2) / 2, 1e-15);
        QCOMPARE(parseUnivariateFormula("0.5", "n").value().variables, QStringList{"n"});
        QCOMPARE(parseUnivariateFormula("1/(1+k n)", "n").error().position, 5);
    }

    void parsesNumbers()
    {
        VERIFY_ERROR(parseNumber("0.1 Adam"), "not a number");
        const std::vector<std::pair<const char *, double>> validCases{{"0.3", 0.3},
                                                                      {" 0,3 ", 0.3},
                                                                      {"3e-4", 3e-4},
                                                                      {"1/9", 1.0 / 9},
                                                                      {"pi/2", std::numbers::pi / 2},
                                                                      {"−1,5", -1.5},
                                                                      {"2^-3", 0.125},
                                                                      {"e", std::numbers::e},
                                                                      {"10⁻²", std::pow(10, -2)},
                                                                      {"0,125", 0.125},
                                                                      {"5e-324", 5e-324}};
        for (const auto &[text, expected] : validCases)
            QVERIFY2(parseNumber(text) == expected, text);
        for (const char *text :
             {"", "x", "seven", "nan", "inf", "1/0", "1e999", "1 2", "1,000", "1,2,3", "1<2", "0x10", "3e-"})
            QVERIFY2(!parseNumber(text), text);
        VERIFY_ERROR(parseNumber("seven"), "seven is not a number");
    }

    void parsesNumberLists()
    {
        using List = std::vector<double>;
        const std::vector<std::pair<const char *, List>> validCases{
            {"1,2", {1, 2}},        {"-1.5, 1/4", {-1.5, 0.25}}, {"1,5; 2,5", {1.5, 2.5}},
            {"1,5;", {1.5}},        {"(1, 2)", {1, 2}},          {"[1,2,3]", {1, 2, 3}},
            {"max(1,2),3", {2, 3}}, {"(1+2),(3)", {3, 3}},       {"(1+2)/(4)", {0.75}}};
        for (const auto &[text, expected] : validCases)
            QVERIFY2(parseNumberList(text) == expected, text);
        for (const char *text : {"", "1,", "1,,2", "1 2", "(1,2"})
            QVERIFY2(!parseNumberList(text), text);
        QCOMPARE(parseNumberList("1,2,q").error().position, 4);
    }

    void canonicalizesNames()
    {
        for (const char *name : {"θ₀", "theta0", "theta_0", R"(\theta_{0})", " ϑ_0 ", "𝜃0"})
            QCOMPARE(canonicalizeName(name), "theta0");
        for (const char *name : {"ε", "ϵ", "epsilon", "eps"})
            QCOMPARE(canonicalizeName(name), "eps");
        QCOMPARE(canonicalizeName("x_max"), "x_max");
        QCOMPARE(formatName("beta12"), "β₁₂");
        QCOMPARE(formatName("Delta"), "Δ");
        QCOMPARE(formatName("sigma"), "σ");
        QCOMPARE(formatName("mhat"), "mhat");
    }

    void enforcesInputLimits()
    {
        const auto parseNested = [](const QString &prefix, int depth, const QString &suffix) {
            return parseFormula(prefix.repeated(depth) + 'x' + suffix.repeated(depth));
        };
        const std::vector<std::pair<QString, QString>> nestingForms{{"(", ")"},   {"sin(", ")"}, {"x^", ""},
                                                                    {"x^(", ")"}, {"sin ", ""},  {"√", ""},
                                                                    {"|", "|"},   {"x<1?", ":1"}};
        for (const auto &[prefix, suffix] : nestingForms) {
            VERIFY_OK(parseNested(prefix, 200, suffix));
            for (const int depth : {201, 500})
                QVERIFY2(parseNested(prefix, depth, suffix).error_or({}).message.contains("200"),
                         qPrintable(prefix));
        }
        QCOMPARE(evaluateParsedFormula(parseFormula(QString("x+").repeated(1999) + "x ").value(), {1}), 2000);
        for (const char *fragment : {"x", "x²", "-", "|x|", "x/", "x<0?1:"})
            VERIFY_OK(parseFormula(QString(fragment).repeated(3999 / QString(fragment).size()) + 'x'));
        VERIFY_ERROR(parseFormula(QString(4001, 'x')), "4,000");

        QStringList names;
        for (int i = 1; i <= 64; ++i)
            names << 'x' + QString::number(i);
        QCOMPARE(parseFormula(names.join('+')).value().variables, names);
        VERIFY_ERROR(parseFormula(names.join('+') + "+x65"), "64");
        QVERIFY(!parseFormula(QString("x+1") + QChar(0) + "+1"));
    }

    void matchesMuparser()
    {
        RandomFormulaGenerator generator(1);
        double x = 0;
        double y = 0;
        mu::Parser oracle;
        oracle.EnableOptimizer(false);
        oracle.DefineVar("x", &x);
        oracle.DefineVar("y", &y);
        int comparisonCount = 0;
        for (int i = 0; i < 3000; ++i) {
            const QString text = generator.generateFormula(4);
            const auto formula = parseFormula("f(x,y) = " + text);
            VERIFY_OK(formula);
            x = generator.generateCoordinate();
            y = generator.generateCoordinate();
            oracle.SetExpr(text.toStdString());
            const double expected = oracle.Eval();
            const double actual = evaluateParsedFormula(*formula, {x, y});
            if (!std::isfinite(actual) &&
                (text.contains("sign") || text.contains("min") || text.contains("max")))
                continue; // muparser's versions do not propagate NaN
            if (std::isnan(actual) && text.contains("^0.5") &&
                std::ranges::contains(evaluateAllNodes(formula->graph, std::vector{x, y}), -INFINITY))
                continue; // muparser has pow(−∞, ½) = +∞; see DerivativeTest::nanPropagates
            QVERIFY2(std::isfinite(expected) ? isClose(actual, expected, 1e-7) : !std::isfinite(actual),
                     qPrintable(text));
            comparisonCount += std::isfinite(expected);
        }
        QVERIFY(comparisonCount > 1500);
    }

    void parsesUpdateRules()
    {
        const auto rule = parseUpdateRule("init v = 2x   # a comment; not a statement\n"
                                          "at = x - alpha*beta*v\n"
                                          "v = beta*v + g; vhat = v/(1 + eps)\n"
                                          "x = x - alpha vhat;");
        VERIFY_OK(rule);
        QCOMPARE(rule->states, QStringList{"v"});
        QCOMPARE(rule->hyperparameters, QStringList({"beta", "eps"}));
        QCOMPARE(rule->statements.size(), 3);
        // x, g, gnorm, f, alpha, n, v, beta, eps
        const std::vector<double> values =
            evaluateAllNodes(rule->graph, std::vector<double>{10, 4, 0, 0, 0.25, 0, 8, 0.5, 1});
        QCOMPARE(values[rule->initialStates[0]], 20);
        QCOMPARE(values[*rule->gradientPoint], 9);
        QCOMPARE(values[rule->nextStates[0]], 8);
        QCOMPARE(values[rule->nextX], 9);
    }

    void parsesUpdateRuleNotations()
    {
        const std::vector<std::pair<const char *, double>> cases{{"x = x - α sign(g)/(n+1)", 9.875},
                                                                 {"x ← x − αg", 8},
                                                                 {"x <- x - alpha*g", 8},
                                                                 {"x -= alpha*g + 1", 7},
                                                                 {"x := x − α∇f(x)", 8},
                                                                 {"x = x - alpha g/‖g‖", 9.6},
                                                                 {"x = x - alpha*g/||g||", 9.6},
                                                                 {"x = x - alpha*g/|g|", 9.5},
                                                                 {"g = g + x; x = x - alpha*g", 3},
                                                                 {"e = 2; x = e x", 20},
                                                                 {"x = x - alpha(g + f)", 4.5},
                                                                 {"s = g > 0; x += s", 11},
                                                                 {"x = max(x,\n 11)", 11},
                                                                 {"x = x - 0,5g", 8},
                                                                 {"m̂ = g; x = mhat", 4},
                                                                 {"clip = 2; x = clip*x", 20}};
        for (const auto &[text, expected] : cases) {
            const auto rule = parseUpdateRule(text);
            VERIFY_OK(rule);
            QVERIFY2(rule->inputCount() == UpdateRule::FirstState, text);
            COMPARE_CLOSE(
                evaluateAllNodes(rule->graph, std::vector<double>{10, 4, 5, 7, 0.5, 3})[rule->nextX],
                expected, 1e-15);
        }
        QCOMPARE(parseUpdateRule("x = β₁x + beta_2 + ε + lr").value().hyperparameters,
                 QStringList({"beta1", "beta2", "eps", "lr"}));
    }

    void rejectsInvalidUpdateRule_data()
    {
        addErrorRows({{"", "", "never moves x"},
                      {"v = g", "v = g", "never moves x"},
                      {"v = g; x - v", "x - v", "must be an assignment"},
                      {"v = (g\nx = x - v", "(", "never closed"},
                      {"x = x - sing(g)", "sing", "not a function"},
                      {"x = x - whatever(g)", "whatever", "not a function"},
                      {"init v = g; x = v", "g", "init can use only"},
                      {"init x = 1; x = g", "x", "init"},
                      {"v = g; at = v; x = g", "at", "cannot depend"},
                      {"at = x; x = at", "at", "cannot be read"},
                      {"init v = 1; init v = 2; x = v", "v", "twice"},
                      {"x = x - ‖v‖", "‖", "norm"},
                      {"x = f(x)", "f", "not a function"},
                      {"x = ; v = 1", "= ", "missing"},
                      {"x = x = 1", "=", "equation"}});
    }

    void rejectsInvalidUpdateRule() { verifyErrorRow(parseUpdateRule); }
};

DOWNHILL_TEST(ParserTest)
#include "parsertest.moc"

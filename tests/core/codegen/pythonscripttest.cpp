#include "core/codegen/pythonscript.h"
#include "core/codegen/pythonsource.h"
#include "core/optimizer/method.h"
#include "core/serialization/examples.h"
#include "tests/support/files.h"
#include "tests/support/python.h"
#include "tests/support/testing.h"

#include <QBuffer>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace downhill;

namespace {

QByteArray generateScriptText(const CompiledScene &compiledScene)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    writePythonScript(buffer, compiledScene, computeRuns(compiledScene)).value();
    return buffer.data();
}

Scene makeScriptScene(const QString &formula, const Point &start, std::vector<RunOptions> runs,
                      int maxSteps = 25)
{
    Scene scene{.formula = formula, .start = start, .runs = std::move(runs), .criteria = {maxSteps}};
    for (int i = 0; i < scene.runs.size(); ++i)
        scene.runs[i].styleIndex = i;
    return scene;
}

Scene makeScriptFitScene(const QString &model, const Point &start, Loss loss, std::vector<RunOptions> runs)
{
    DataSet data{"\"\"\"\nraise SystemExit(3)", "y\rraise SystemExit(4)\n"};
    for (int i = 0; i < 23; ++i) {
        data.x.push_back(0.2 * i - 1);
        data.y.push_back(loss == Loss::Logistic ? i % 5 + i / 6 > 3 : std::sin(i) + 0.3 * i);
    }
    Scene scene = makeScriptScene(model, start, std::move(runs));
    scene.fit = FitOptions{.data = std::make_shared<DataSet>(data), .loss = loss};
    return scene;
}

std::map<QString, Scene> makeScriptScenes()
{
    std::map<QString, Scene> scenes;
    for (const Method &method : methods()) {
        const auto makeOptions = [&](RunOptions options) {
            options.method = method.id;
            options.learningRate = 0.05;
            return options;
        };
        const QString formula = "x^2 + 3(y - x^2)^2 + 0.2sin(3x) + cosh(z - y)";
        scenes[method.id] = makeScriptScene(
            formula, {-1, 0.7, 0.3},
            {makeOptions({}), makeOptions({.schedule = "1/(1 + n/5)", .start = Point{1, 1, 1}}),
             makeOptions({.differenceStep = 0.05})},
            8);
        scenes[method.id + " ascent"] =
            makeScriptScene("-(" + formula + ')', {-1, 0.7, 0.3}, {makeOptions({.maximize = true})}, 8);
        if (isDerivativeFree(makeOptions({})))
            continue;
        scenes[method.id + " clipping and noise"] = makeScriptScene(
            formula, {-1, 0.7, 0.3},
            {makeOptions({.clipNorm = 0.8}), makeOptions({.noiseDeviation = 0.1, .seed = 4'000'000'000})}, 6);
        scenes[method.id + " mini-batches"] =
            makeScriptFitScene("a x + b", {0, 0}, Loss::Squared, {makeOptions({.seed = 7, .batchSize = 5})});
        scenes[method.id + " mini-batches"].criteria.maxSteps = 7;
    }
    scenes["hyperparameters"] = makeScriptScene(
        "x^2 + 9y^2", {-5, 2.5},
        {{.method = "adam", .hyperparameters = {{"beta1", 0.5}}},
         {.method = "adam"},
         {.learningRate = 1, .method = "backtracking", .hyperparameters = {{"shrink", 0.8}, {"c", 0.3}}}});
    scenes["custom rules"] = makeScriptScene(
        "x^2 + 4y^2", {-2, 1},
        {{.customRule = "x = x - alpha*g/gnorm"},
         {.customRule = "x -= alpha*f*g/(1 + gnorm^2)", .noiseDeviation = 0.1, .maximize = true},
         {.customRule = "init v = alpha*x; u = beta*v; at = x - u; v = u + alpha*g; x = x - v",
          .hyperparameters = {{"beta", 0.7}},
          .schedule = "0.9^n"},
         {.customRule = "alpha = alpha/2; g = sign(g); n = n + 1; x = x - alpha*g/n"},
         {.customRule = "x = 1/(n + 1)"},
         {.customRule = "c = 0; x = x - alpha*g*exp(-1/c) - (g > 0 ? 0.1 : -0.1)"},
         {.customRule =
              "lambda = g; gradient = lambda + range; steps = gradient; np = steps; x = x - alpha*np",
          .hyperparameters = {{"range", 0.5}}}});
    scenes["sliders"] = makeScriptScene("a x^2 + f erf(x) + |x - g|^b + x^(2/3)", {2},
                                        {{.learningRate = 0.01}, {.method = "newton"}});
    scenes["sliders"].sliders = {{"a", {2}}, {"f", {-0.5}}, {"g", {-3}}, {"b", {1.5}}};
    scenes["erf in a schedule"] = makeScriptScene("x^2", {2}, {{.schedule = "erf(n + 1)"}});
    scenes["constant"] = makeScriptScene("3", {2}, {{}});
    scenes["domain error"] = makeScriptScene("ln(x)", {1}, {{.learningRate = 0.3}});
    scenes["overflow"] = makeScriptScene("x^4", {3}, {{.learningRate = 1}}, 200);
    scenes["absolute"] = makeScriptFitScene("y x + b", {0, 0}, Loss::Absolute, {{}, {.batchSize = 1}});
    scenes["logistic"] =
        makeScriptFitScene("w x + b", {0, 0}, Loss::Logistic, {{.batchSize = 10}, {.method = "newton"}});
    scenes["standardized"] =
        makeScriptFitScene("a exp(b x)", {1, 0.1}, Loss::Squared, {{.learningRate = 0.01}});
    scenes["standardized"].fit->standardize = true;
    scenes["target"] =
        makeScriptScene("a + b sin(c x)", {0, 1, 1}, {{.learningRate = 0.05}, {.method = "bfgs"}}, 6);
    scenes["target"].fit = FitOptions{.target = "|x|", .targetInterval = {-1, 2}, .standardize = true};
    for (const Example &example : builtInExamples()) {
        Scene &scene = scenes["example " + example.id] = example.scene;
        scene.criteria.maxSteps = std::min(scene.criteria.maxSteps, 15);
    }
    return scenes;
}

} // namespace

class PythonScriptTest : public QObject
{
    Q_OBJECT

private slots:
    // All scripts share one interpreter, because importing NumPy is slow.
    void initTestCase()
    {
        QVERIFY2(!findPythonWithNumPy().isEmpty(), "These tests need a Python with NumPy.");
        const QTemporaryDir directory;
        QStringList arguments{"-c", "import runpy, sys, traceback\n"
                                    "for path in sys.argv[1:]:\n"
                                    "    try: runpy.run_path(path)\n"
                                    "    except BaseException: traceback.print_exc(file=sys.stdout)\n"
                                    "    print('=====')"};
        for (const auto &[name, scene] : m_scenes) {
            const auto compiledScene = compileScene(scene);
            QVERIFY2(compiledScene,
                     compiledScene ? "" : qPrintable(name + ": " + compiledScene.error().message));
            const QByteArray script = generateScriptText(*compiledScene);
            QVERIFY(!script.isEmpty());
            arguments << directory.filePath(name + ".py");
            writeFile(arguments.last(), script);
        }
        QProcess python;
        python.start(findPythonWithNumPy(), arguments);
        QVERIFY(python.waitForFinished());
        QCOMPARE(python.readAllStandardError(), "");
        m_outputs = QString::fromUtf8(python.readAllStandardOutput()).split("=====");
        QCOMPARE(m_outputs.size(), m_scenes.size() + 1);
    }

    void annotatesEveryFunction()
    {
        static const QRegularExpression signature(R"(^def \w+\(((?:[^()]|\(\w+\))*)\)( -> )?)",
                                                  QRegularExpression::MultilineOption);
        static const QRegularExpression unannotatedParameter(R"((?:^|,)\s*\w+\s*(?:[,=]|$))");
        for (const char *name : {"bfgs mini-batches", "custom rules", "newton clipping and noise"}) {
            const QString script = generateScriptText(compileScene(m_scenes.at(name)).value());
            QVERIFY(script.contains(signature));
            for (const auto &match : signature.globalMatch(script))
                QVERIFY2(match.hasCaptured(2) && !match.captured(1).contains(unannotatedParameter),
                         qPrintable(match.captured()));
        }
    }

    // Python's own symbol tables list the global names that the snippets define or use.
    void reservesEveryGlobalNameOfSnippets()
    {
        QString source;
        for (const QFileInfo &entry : QDir(":/python").entryInfoList())
            source += python::loadSnippet(entry.baseName()) + '\n';
        QProcess interpreter;
        interpreter.start(findPythonWithNumPy(),
                          {"-c",
                           "import symtable, sys\n"
                           "tables = [symtable.symtable(sys.argv[1], 'snippets', 'exec')]\n"
                           "for table in tables:\n"
                           "    tables += table.get_children()\n"
                           "    print(*(symbol.get_name() for symbol in table.get_symbols()\n"
                           "            if table is tables[0] or symbol.is_global()))",
                           source});
        QVERIFY(interpreter.waitForFinished());
        const QStringList names = QString(interpreter.readAllStandardOutput()).simplified().split(' ');
        QVERIFY(names.contains("bfgs_step") && names.contains("len"));
        for (const QString &name : names)
            QCOMPARE_NE(python::makeIdentifiers({name}).first(), name);
    }

    void finalIterateMatchesOptimizer_data()
    {
        QTest::addColumn<int>("index");
        for (int index = 0; const auto &[name, scene] : m_scenes)
            QTest::newRow(qPrintable(name)) << index++;
    }

    void finalIterateMatchesOptimizer()
    {
        QFETCH(int, index);
        const std::vector<RunPtr> runs =
            computeRuns(compileScene(std::next(m_scenes.begin(), index)->second).value());
        const QStringList lines = m_outputs[index].trimmed().split('\n');
        QVERIFY2(lines.size() == runs.size(), qPrintable(m_outputs[index]));
        for (int i = 0; i < runs.size(); ++i) {
            const auto match =
                QRegularExpression(R"(^Run (\d+) ends at \[(.*)\], where f = (\S+))").match(lines[i]);
            QVERIFY2(match.captured(1).toInt() == i + 1, qPrintable(m_outputs[index]));
            const QStringList fields = match.captured(2).split(',') << match.captured(3);
            const PointView finalIterate = runs[i]->point(runs[i]->lastStep());
            QCOMPARE(fields.size(), finalIterate.size() + 1);
            for (int d = 0; d <= finalIterate.size(); ++d) {
                const double expected =
                    d < finalIterate.size() ? finalIterate[d] : runs[i]->value(runs[i]->lastStep());
                // Rounding error propagates between coordinates, so the tolerance scales with the norm.
                const double tolerance =
                    1e-7 * std::max(1.0, d < finalIterate.size() ? norm(finalIterate) : std::abs(expected));
                const double actual = fields[d].toDouble(); // also accepts inf and nan
                QVERIFY2(isSameNumber(actual, expected) || std::abs(actual - expected) <= tolerance,
                         qPrintable(QString("%1; expected %2").arg(lines[i]).arg(expected, 0, 'g', 17)));
            }
        }
    }

    void omitsUnusedCode()
    {
        const QByteArray script = generateScriptText(
            compileScene(makeScriptScene("x^2 + 9y^2", {-5, 2.5}, {{0.01}, {0.08}, {0.112}})).value());
        QVERIFY(script.count('\n') < 45);
        QCOMPARE(script.count("def "), 4);
        QVERIFY(script.contains("x = x - alpha * g\n"));
    }

private:
    std::map<QString, Scene> m_scenes = makeScriptScenes();
    QStringList m_outputs;
};

DOWNHILL_TEST(PythonScriptTest)
#include "pythonscripttest.moc"

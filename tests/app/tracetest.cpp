#include "core/diagnostics/outcometext.h"
#include "core/scene/viewport.h"
#include "core/serialization/scenefile.h"
#include "tests/app/processhelpers.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

using namespace downhill;

class TraceTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_directory;

    ProcessResult runCommand(const QString &command) const
    {
        return runDownhill(command, m_directory.path());
    }
    QJsonValue traceFirstRun(const QString &options) const
    {
        return runCommand("trace --format json " + options).parseJson().value("runs")[0];
    }
    // The scene that `options` describe, for comparing the printed explanation with Run::evidence.
    CompiledScene compileOptions(const QString &options) const
    {
        if (runCommand("export -o options.downhill " + options).exitCode != 0)
            qFatal("Cannot export %s", qUtf8Printable(options));
        return compileScene(firstScene(loadSceneFile(m_directory.filePath("options.downhill")).value()))
            .value();
    }

    static QJsonValue getLastStep(const QJsonValue &run)
    {
        return run["steps"][run["steps"].toArray().size() - 1];
    }

private slots:
    void initTestCase()
    {
        writeFile(m_directory.filePath("größe.csv"),
                  "year,size,id\n2001,3,1\n2003,7,2\n2005,11,3\n2011,23,4\n");
        writeFile(m_directory.filePath("manylists.downhill"),
                  '[' + QByteArray("[],").repeated(1'000'000) + "[]]");
        writeFile(m_directory.filePath("text.csv"), "x,y\n1,2\nseven,3\n");
        writeFile(m_directory.filePath("truncated.downhill"), R"({"downhill": 1, "scene": {"formula": "x")");
        writeFile(m_directory.filePath("quadratic.downhill"),
                  R"({"downhill": 1, "scene": {"formula": "a x^2", "sliders": {"a": {"value": 2}},
                                   "start": [8], "runs": [{"rate": 0.125}, {"rate": 0.25}]}})");
        QVERIFY(QFile::copy("tests/core/files/version1.downhill", m_directory.filePath("lesson.downhill")));
    }

    // The expected points follow from the update formulas.
    void firstStepMatchesExpected_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<double>("x");
        const auto addRow = [](const char *options, double x) { QTest::newRow(options) << options << x; };
        addRow("--formula -x^2 --start -1 --rate 1/4", -1.5);
        addRow("--formula=-x^2 --start=-1 --rate 0.25 --maximize", -0.5);
        addRow("--formula x²+πy --start -1,2 --rate 0.25", -0.5);
        addRow("--formula θx --set theta=3 --start 0 --rate 1", -3);
        addRow("--formula -h --start 0 --rate 1", 1);
        addRow("--formula x^2 --start 8 --rate 1 --clip 2 --schedule 0.5", 7);
        addRow("--formula x^3 --start 1 --rate 1 --difference 0.5", -2.25);
        addRow("--formula x^2 --start 8 --rate 1 --rule \"x = x - k*sign(g)\" --with k=3", 5);
        addRow("quadratic.downhill", 4);
        addRow("quadratic.downhill --set a=1 --start 4", 3);
        addRow("quadratic.downhill --formula x^4 --rate 1/1024", 6);
        addRow("lesson.downhill", 0.8);
        addRow("--formula x --start 0 --rate 2 --method GD --maximise", 2);
        addRow("--model a --target x --over 0,2 --start 0 --rate 0.1", 0.4);
        addRow("--model a --data größe.csv --columns ID,Size --start 0 --rate 0.5", 11);
        addRow("--model a --data größe.csv --columns 3,2 --loss absolute --start 0 --rate 0.5", 0.5);
    }

    void firstStepMatchesExpected()
    {
        QFETCH(QString, options);
        QFETCH(double, x);
        COMPARE_CLOSE(traceFirstRun(options + " --steps 1")["steps"][1]["point"][0].toDouble(NAN), x, 1e-13);
    }

    void rejectsInvalidInput_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("expectedMessage");
        const auto addRow = [](const char *command, const char *expectedMessage) {
            QTest::newRow(command) << command << expectedMessage;
        };
        addRow("trace", "--formula, --model or a file");
        addRow("tarce", "neither a command nor a file");
        addRow("trace --formula x --colour red", "colour");
        addRow("trace --formula x^2 + y^2", "quotes");
        addRow("trace --formula π+sinn(x)", "\n  π+sinn(x)\n    ^^^^");
        addRow("--formula (x", "bracket");
        addRow("trace --formula kx", "--set");
        addRow("trace --formula x --set k=1", "no parameter k");
        addRow("trace --formula x+y --start 1", "--start");
        addRow("trace --formula x --rate 0,3", "above 0");
        addRow("trace --formula x --rate 1,2,3,4,5,6,7,8,9,10,11,12,13", "limit is 12");
        addRow("trace --formula x --steps 1e10", "at most 1,000,000");
        addRow("trace --formula x --steps 1,000", "1,000 without thousands");
        addRow("trace --formula x --steps 1.000", "1.000 without thousands");
        addRow("trace --formula x --start 0,5", "decimals with a point");
        addRow("trace --formula ax+b", "No value is set for the parameters a, b");
        addRow("trace --formula ax+b --set a=1,b=2", "its own --set");
        addRow("trace --formula x2+5x", "x^2");
        addRow("trace manylists.downhill", "limit of 1,000,000 lists");
        addRow("trace --formula x --steps 2.5", "an integer of at least 0");
        addRow("trace --formula x --view 2,1", "increasing");
        addRow("trace --formula x --format xml", "table, csv, json");
        addRow("trace --formula x --batch 2", "--model");
        addRow("trace --model ax --target x", "--over");
        addRow("trace --model ax --target x --over 0,1 --loss absolute", "squared");
        addRow("trace --model ax --data text.csv", "text.csv: Row 3, x: “seven”");
        addRow("trace --model ax --data größe.csv", "--columns");
        addRow("trace --model ax --data none.csv", "none.csv");
        addRow("trace --model a+bx+cx^2+dx^3+fx^4+gx^5+hx^6 --target x --over 0,1 --steps 1e6 --method adam "
               "--rate 1,2,3,4,5,6,7,8,9,10,11,12",
               "memory");
        addRow("trace truncated.downhill", "truncated.downhill: The file is truncated");
        addRow("trace lesson.downhill --page 4", "at most 3, not 4");
    }

    void rejectsInvalidInput()
    {
        QFETCH(QString, command);
        QFETCH(QString, expectedMessage);
        const ProcessResult result = runCommand(command);
        QCOMPARE(result.exitCode, 2);
        QCOMPARE(result.out, "");
        VERIFY_CONTAINS(result.err, expectedMessage);
    }

    void printsEachFormat()
    {
        const QString command = "trace --formula x^2+5x+6 --start -6.5 --rate 0.5,1 --steps 20";
        const ProcessResult table = runCommand(command);
        QCOMPARE(table.err, "");
        QVERIFY(table.out.simplified().contains("0 -6.5 15.75 -8 1 -2.5 -0.25 0 4 Minimum"));

        const QByteArrayList csv = runCommand(command + " --format csv").out.split('\n');
        QCOMPARE(csv[0], "run,method,rate,options,verdict,step,x,value,gradient_x,step_length");
        QCOMPARE(csv[2], "1,gd,0.5,,minimum,1,-2.5,-0.25,0,4");
        QCOMPARE(csv.size(), 1 + 2 + 21 + 1);

        const QJsonValue oscillatingRun = runCommand(command + " --format json").parseJson().value("runs")[1];
        QCOMPARE(oscillatingRun["verdict"], "oscillating");
        QCOMPARE(oscillatingRun["period"], 2);
        QCOMPARE(getLastStep(oscillatingRun)["n"], 20);
    }

    void warnsOfAmbiguousSyntax()
    {
        const ProcessResult result = runCommand("trace --formula e^2x --schedule 1/2n --format json");
        QCOMPARE(result.parseJson().value("variables")[0], "x");
        QVERIFY(result.err.contains("--formula: In e^2x, x is not part of the exponent"));
        QVERIFY(result.err.contains("--schedule: In 1/2n the division comes first"));
    }

    // The Hessian of (Σ k·x_k)² + Σ x_k² is dense, and Newton's method minimizes a quadratic in one step.
    void computesDenseHessianOfManyVariables()
    {
        QStringList weighted;
        QStringList squares;
        for (int k = 1; k <= 20; ++k) {
            weighted << QString("%1x%1").arg(k);
            squares << QString("x%1^2").arg(k);
        }
        const QJsonValue run = traceFirstRun(QString("--formula (%1)^2+%2 --method newton --rate 1")
                                                 .arg(weighted.join('+'), squares.join('+')));
        QCOMPARE(run["verdict"], "minimum");
        QVERIFY(run["steps"][0]["value"].toDouble() > 1);
        QVERIFY(run["steps"][1]["value"].toDouble(NAN) < 1e-15);
    }

    void printsNumbersExactlyOrAsNull()
    {
        QVERIFY(traceFirstRun("--formula x --start 0.1 --rate 1/3 --steps 1")["steps"][1]["point"][0]
                    .toDouble() == 0.1 - 1.0 / 3);
        QVERIFY(traceFirstRun("--formula ln(x) --start -1 --rate 1")["steps"][0]["value"].isNull());
    }

    void choosesDefaultStartAndRate()
    {
        for (const char *options : {"--formula x^2-4x", "--formula x^2-ln(-x)", "--formula 1000x^2+900y^2"})
            QVERIFY2(traceFirstRun(options)["verdict"] == "minimum" &&
                         getLastStep(traceFirstRun(options))["n"] != 0,
                     options);
    }

    void explanationIncludesBetterOptimum()
    {
        for (const auto &[start, hasBetterOptimum] : {std::pair("1.5", true), {"-1.5", false}}) {
            const QString options = QString("--formula x^4-2x^2+x/2 --rate 0.05 --start ") + start;
            const CompiledScene compiledScene = compileOptions(options);
            const RunPtr run = computeRuns(compiledScene).front();
            const QString note = BetterOptimumFinder().describeBetterOptimum(compiledScene, 0, *run);
            QCOMPARE(!note.isEmpty(), hasBetterOptimum);
            QCOMPARE(traceFirstRun(options)["explanation"].toString(),
                     (formatExplanation(*run) + ' ' + note).trimmed());
        }
    }

    void explanationIncludesFitEvidence()
    {
        std::vector<FitEvidence> evidence;
        for (QString options :
             {"--model ax+b --start 0,0 --rate 1e-7",
              "--model ax+b --start 2,-3999 --rate 1e-7 --loss absolute", "--model \"a ln(x-2002)\""}) {
            options += " --data größe.csv --columns year,size";
            const RunPtr run = computeRuns(compileOptions(options)).front();
            QCOMPARE(traceFirstRun(options)["explanation"].toString(), formatExplanation(*run));
            evidence.push_back(run->evidence.fit);
        }
        QVERIFY(evidence[0].isIllConditioned);
        QCOMPARE(evidence[1].kinkStep, 0);
        QCOMPARE(evidence[2].undefinedInput, 2001.0);
    }

    void printsStandardizedModelInDataUnits()
    {
        const QJsonValue run =
            traceFirstRun("--model ax+b --data größe.csv --columns 1,2 --start 0,0 --rate 0.5 --standardise");
        QCOMPARE(run["verdict"], "minimum");
        QCOMPARE(run["model"], "2x - 3999");
        COMPARE_CLOSE(run["parameters"][1].toDouble(), -3999, 1e-10);
    }

    void printsHelpAndVersion()
    {
        QVERIFY(runCommand("--help").out.contains("trace"));
        QVERIFY(runCommand("trace --help").out.contains("--format"));
        QVERIFY(runCommand("--version").out.startsWith("Downhill "));
        QCOMPARE(runCommand("--version").exitCode, 0);
    }
};

DOWNHILL_TEST(TraceTest)
#include "tracetest.moc"

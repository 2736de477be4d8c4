#include "core/serialization/examples.h"
#include "core/scene/compiledscene.h"
#include "tests/support/testing.h"

using namespace downhill;

class ExamplesTest : public QObject
{
    Q_OBJECT

private slots:
    void everyExampleHasMetadataAndCompiles()
    {
        for (const Example &example : builtInExamples()) {
            QVERIFY2(!example.title.isEmpty() && !example.description.isEmpty(), qPrintable(example.id));
            QCOMPARE(findExample(example.id), &example);
            VERIFY_OK(compileScene(example.scene));
        }
    }

    // `expectedFinalXs` has one entry per converged run, from the function's known stationary points.
    void runsHaveExpectedOutcomes_data()
    {
        QTest::addColumn<QString>("expectedOutcomes");
        QTest::addColumn<Point>("expectedFinalXs");
        QTest::newRow("parabola") << "unfinished minimum minimum" << Point{2, 2};
        QTest::newRow("three-rates") << "unfinished minimum oscillating" << Point{-2.5};
        QTest::newRow("double-well") << "minimum minimum minimum" << Point{0.9304, 0.9304, -1.0575};
        QTest::newRow("cubic") << "unfinished unfinished unbounded" << Point{};
        QTest::newRow("stretched-bowl") << "unfinished minimum diverged" << Point{0};
        QTest::newRow("saddle") << "saddle unbounded unbounded" << Point{0};
        QTest::newRow("rosenbrock") << "unfinished unfinished minimum" << Point{1};
        QTest::newRow("himmelblau") << "minimum minimum minimum minimum"
                                    << Point{3, -2.8051, -3.7793, 3.5844};
        QTest::newRow("beale") << "unfinished minimum diverged" << Point{3};
        QTest::newRow("camel") << "minimum minimum minimum" << Point{1.6071, 1.7036, 0.0898};
    }

    void runsHaveExpectedOutcomes()
    {
        QFETCH(QString, expectedOutcomes);
        QFETCH(Point, expectedFinalXs);
        QStringList outcomeIds;
        Point finalXs;
        for (const RunPtr &run :
             computeRuns(compileScene(findExample(QTest::currentDataTag())->scene).value())) {
            outcomeIds << outcomeId(run->outcome.kind);
            if (isConverged(run->outcome.kind))
                finalXs.push_back(run->point(run->lastStep())[0]);
        }
        QCOMPARE(outcomeIds.join(' '), expectedOutcomes);
        COMPARE_CLOSE(distance(finalXs, expectedFinalXs), 0, 2e-4);
    }
};

DOWNHILL_TEST(ExamplesTest)
#include "examplestest.moc"

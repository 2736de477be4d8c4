#include "tests/app/processhelpers.h"
#include "tests/support/testing.h"

using namespace downhill;

class AnalysisCommandsTest : public QObject
{
    Q_OBJECT

private slots:
    // On x², a rate of 1/2 converges in one step, 1 oscillates and 2 diverges.
    void sweepPrintsEachRate()
    {
        const QString command = "sweep --formula x^2 --start 1 --rates 0.25:2:4 --format ";
        const QJsonObject json = runDownhill(command + "json").parseJson();
        COMPARE_CLOSE(json["best_rate"].toDouble(), 0.5, 1e-15);
        COMPARE_CLOSE(json["stable_below"].toDouble(), 0.5, 1e-15);
        QCOMPARE(json["rates"][1]["steps"].toInt(), 1);
        QCOMPARE(json["rates"][2]["verdict"].toString(), "oscillating");
        const QByteArray csv = runDownhill(command + "csv").out;
        QVERIFY(csv.startsWith("rate,verdict,steps\n0.25,minimum,21\n") && csv.endsWith("2,diverged,200\n"));
        QVERIFY(runDownhill(command + "table").out.contains("best learning rate is 0.5."));
        QVERIFY(runDownhill("sweep --formula x --start 1 --rates 1:2:2 --format json")
                    .parseJson()["best_rate"]
                    .isNull());
    }

    // On x³ − 3x, starts to the right of the maximum at −1 converge to 1; the others are unbounded.
    void basinsPrintsAttractorsAndFractions()
    {
        const QString command = "basins --formula x^3-3x --view -2,2 --size 100 --rate 0.05 --format ";
        const QJsonObject json = runDownhill(command + "json").parseJson();
        QCOMPARE(json["attractors"].toArray().size(), 1);
        COMPARE_CLOSE(json["attractors"][0]["point"][0].toDouble(), 1, 1e-12);
        QCOMPARE(json["shares"].toObject(), QJsonObject({{"minimum", 0.75}, {"unbounded", 0.25}}));
        QCOMPARE(runDownhill(command + "csv").out,
                 "verdict,share,value,x\nminimum,0.75,-2,1\nunbounded,0.25,,\n");
        QVERIFY(runDownhill(command + "table").out.contains("75.00%  minimum at 1,"));
    }

    void rejectsInvalidOptions()
    {
        const std::vector<std::pair<const char *, const char *>> cases{
            {"sweep", "LOW:HIGH:COUNT"},
            {"sweep --rates 0:1:5", "positive"},
            {"sweep --rates 2:1:5", "HIGH (1)"},
            {"sweep --rates 1:2:1e9", "100,000"},
            {"sweep --rates 1:2:2.5", "integer"},
            {"basins --size 5000", "4,096"},
            {"basins --rate 0.1,0.2", "one learning rate"}};
        for (const auto &[command, expectedMessage] : cases) {
            const ProcessResult result = runDownhill(QString(command) + " --formula x^2+y^2");
            QVERIFY2(result.exitCode == 2 && result.out.isEmpty() && result.err.contains(expectedMessage),
                     qPrintable(result.err));
        }
    }
};

DOWNHILL_TEST(AnalysisCommandsTest)
#include "analysiscommandstest.moc"

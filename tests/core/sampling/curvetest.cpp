#include "core/sampling/curve.h"
#include "tests/core/optimizerhelpers.h"
#include "tests/support/testing.h"

#include <numbers>

using namespace downhill;

namespace {

Curve sampleFormulaCurve(const QString &formula, Bounds2D bounds = {{-5, 5}, {-5, 5}},
                         bool isDerivative = false)
{
    return sampleCurve(*makeTestObjective(formula), {{{0}}, bounds, 800, 500, isDerivative});
}

bool isConnectedAcross(const Curve &curve, double x)
{
    return std::ranges::any_of(curve.segments, [x](const std::vector<PlotPoint> &segment) {
        return segment.front().x < x - 1e-6 && segment.back().x > x + 1e-6;
    });
}

} // namespace

class CurveTest : public QObject
{
    Q_OBJECT

private slots:
    void splitsAtPolesAndJumps_data()
    {
        using List = std::vector<double>;
        constexpr double pi = std::numbers::pi;
        QTest::addColumn<List>("poles");
        QTest::addColumn<List>("jumps");
        QTest::newRow("1/x") << List{0} << List{};
        QTest::newRow("1/(x - 0.3)^2") << List{0.3} << List{};
        QTest::newRow("x + 0.000001/(x - 1.2345)") << List{1.2345} << List{};
        QTest::newRow("tan x") << List{-1.5 * pi, -pi / 2, pi / 2, 1.5 * pi} << List{};
        QTest::newRow("ln(abs(x - 1.01))") << List{1.01} << List{};
        QTest::newRow("floor(x/3)") << List{} << List{-3, 0, 3};
        QTest::newRow("x < 1.1 ? x : x + 0.1") << List{} << List{1.1};
        QTest::newRow("atan(1/(x - 0.7))") << List{} << List{0.7};
        QTest::newRow("x < 1.1 ? x : 2.2 - x") << List{} << List{};
        QTest::newRow("abs(x - 0.1)") << List{} << List{};
        QTest::newRow("cbrt(x - 0.1)") << List{} << List{};
        QTest::newRow("3tanh(100000(x - 0.1))") << List{} << List{};
        QTest::newRow("exp(x^2)") << List{} << List{};
    }

    void splitsAtPolesAndJumps()
    {
        QFETCH(std::vector<double>, poles);
        QFETCH(std::vector<double>, jumps);
        const Curve curve = sampleFormulaCurve(QTest::currentDataTag());
        QCOMPARE(curve.poles.size(), poles.size());
        QCOMPARE(curve.jumps.size(), jumps.size());
        for (size_t i = 0; i < poles.size(); ++i) {
            COMPARE_CLOSE(curve.poles[i], poles[i], 1e-9);
            QVERIFY(!isConnectedAcross(curve, poles[i]));
        }
        for (size_t i = 0; i < jumps.size(); ++i) {
            COMPARE_CLOSE(curve.jumps[i].x, jumps[i], 1e-9);
            QVERIFY(!isConnectedAcross(curve, jumps[i]));
        }
        QCOMPARE(curve.segments.size(), 1 + poles.size() + jumps.size());
        QVERIFY(curve.gaps.empty());
    }

    void removableSingularityIsNotPole()
    {
        const Curve curve = sampleFormulaCurve("sin(x)/x");
        QVERIFY(curve.poles.empty() && curve.jumps.empty() && curve.gaps.empty());
    }

    void extendsToDomainBoundary()
    {
        const Curve curve = sampleFormulaCurve("sqrt(2 - x^2)");
        QCOMPARE(curve.segments.size(), 1);
        QCOMPARE(curve.gaps.size(), 2);
        COMPARE_CLOSE(curve.gaps[0].high, -std::numbers::sqrt2, 1e-9);
        COMPARE_CLOSE(curve.gaps[1].low, std::numbers::sqrt2, 1e-9);
        COMPARE_CLOSE(curve.segments[0].back().y, 0, 1e-6);
    }

    void interpolationErrorIsBelowHalfPixel()
    {
        const Curve curve = sampleFormulaCurve("4sin(8x^2)");
        QCOMPARE(curve.segments.size(), 1);
        const std::vector<PlotPoint> &points = curve.segments[0];
        for (size_t i = 1; i < points.size(); ++i) {
            const double x = std::lerp(points[i - 1].x, points[i].x, 0.3);
            const double verticalErrorPixels =
                50 * (std::lerp(points[i - 1].y, points[i].y, 0.3) - 4 * std::sin(8 * x * x));
            const double screenSlope = 64 * x * std::cos(8 * x * x) * 50 / 80;
            QVERIFY(std::abs(verticalErrorPixels) / std::hypot(1, screenSlope) < 0.5);
        }
    }

    void refinementRespectsPointBudget()
    {
        size_t pointCount = 0;
        for (const auto &segment :
             sampleCurve(*makeTestObjective("sin(1/x)"), {{{0}}, {{-1, 1}, {-1, 1}}}, 5000).segments)
            pointCount += segment.size();
        QVERIFY(pointCount > 1000 && pointCount <= 5000);
    }

    void avoidsAliasingAtPixelFrequency()
    {
        // Pixels are 4 apart, so f is 1 at every pixel and every midpoint.
        const Curve curve = sampleFormulaCurve("cos(pi x)", {{-1600, 1600}, {-2, 2}});
        QVERIFY(std::ranges::min(curve.segments.front(), {}, &PlotPoint::y).y < -0.99);
    }

    void derivativeSplitsAtKinkAndRespectsDomain()
    {
        const Curve derivative = sampleFormulaCurve("abs(x - 0.1)", {{-5, 5}, {-5, 5}}, true);
        QVERIFY(!isConnectedAcross(derivative, 0.1));
        QCOMPARE(derivative.segments.front().front().y, -1);
        QCOMPARE(derivative.segments.back().back().y, 1);
        QVERIFY(sampleFormulaCurve("ln x", {{-5, 5}, {-5, 5}}, true).segments.front().front().x > 0);
    }

    void narrowViewportYieldsOneSegment()
    {
        QCOMPARE(sampleFormulaCurve("x^2", {{1 - 5e-10, 1 + 5e-10}, {1 - 1e-9, 1 + 1e-9}}).segments.size(),
                 1);
    }
};

DOWNHILL_TEST(CurveTest)
#include "curvetest.moc"

#include "core/parser/formula.h"
#include "tests/support/testing.h"
#include "ui/plots/charts/lossscale.h"

using namespace downhill;

namespace {

const PlotTransform squareTransform{{0, 0, 100, 100}, {{0, 10}, {0, 10}}};

} // namespace

class PlotTransformTest : public QObject
{
    Q_OBJECT

private slots:
    void clippingPreservesSlopeForDistantEndpoints()
    {
        for (const double offset : {20.0, 1e15, 1e20, 1e300}) {
            QCOMPARE(*squareTransform.clip({2, 2}, {2 + 2 * offset, 2 + offset}), QLineF(20, 80, 100, 40));
            QCOMPARE(*squareTransform.clip({2 + 2 * offset, 2 + offset}, {2, 2}), QLineF(100, 40, 20, 80));
            QCOMPARE(*squareTransform.clip({-offset, 3}, {offset, 3}), QLineF(0, 70, 100, 70));
        }
        QCOMPARE(*squareTransform.clip({2, 2}, {2, HUGE_VAL}), QLineF(20, 80, 20, 0));
    }

    void clippingOmitsOutsideSegments()
    {
        QVERIFY(!squareTransform.clip({-1, 9.5}, {1, 12}));
        QVERIFY(!squareTransform.clip({2, 2}, {3, NAN}));
        const std::vector<PlotPoint> reenteringPath{{1, 5}, {2, 50}, {8, 50}, {9, 5}};
        QCOMPARE(squareTransform.clip(reenteringPath).size(), 2);
    }

    void zoomStopsAtFloatingPointLimits()
    {
        for (const double factor : {2.0, 0.5}) {
            PlotTransform transform = squareTransform;
            for (int notch = 0; notch < 2000; ++notch)
                transform.region = transform.zoomViewport(transform.region, {30, 30}, factor, factor);
            QVERIFY(std::isfinite(transform.region.x.length()));
            QVERIFY(transform.mapFromPixel({30, 0}).x < transform.mapFromPixel({31, 0}).x);
        }
    }

    void tickLabelsMatchTickPositions()
    {
        for (const Interval range :
             {Interval{1 - 5e-10, 1 + 5e-10}, {-5e8, 5e8}, {-0.3, 0.7}, {1e6, 1e6 + 3}}) {
            const Ticks ticks = computeLinearTicks(range, 600, Qt::Horizontal, Theme());
            QVERIFY(ticks.size() >= 3);
            for (const Tick &tick : ticks)
                QVERIFY(std::abs(parseNumber(tick.label).value() - tick.position) < 1e-4 * range.length());
        }
    }

    void logScaleIsMonotoneForAnySign_data()
    {
        QTest::addColumn<Point>("sortedValues");
        QTest::newRow("positive") << Point{1e-12, 1e-3, 80};
        QTest::newRow("nonnegative") << Point{0, 1e-9, 1, 42};
        QTest::newRow("mixed signs") << Point{-0.25, -0.1, 0, 0.1, 15.75};
        QTest::newRow("negative") << Point{-1e30, -1e5, -2};
        QTest::newRow("constant") << Point{3};
        QTest::newRow("all zero") << Point{0};
    }

    void logScaleIsMonotoneForAnySign()
    {
        QFETCH(Point, sortedValues);
        double minMagnitude = 1;
        for (const double value : sortedValues)
            minMagnitude = value != 0 ? std::min(minMagnitude, std::abs(value)) : minMagnitude;
        const LossScale scale(true, {sortedValues.front(), sortedValues.back()}, minMagnitude);
        double previousHeight = scale.range().low;
        for (const double value : sortedValues) {
            QVERIFY(scale.mapValue(value) > previousHeight + 0.02 * scale.range().length());
            previousHeight = scale.mapValue(value);
        }
        QVERIFY(previousHeight < scale.range().high);
        const Ticks ticks = scale.computeTicks(200, Theme());
        QVERIFY(ticks.size() >= 3);
        for (const Tick &tick : ticks)
            COMPARE_CLOSE(scale.mapValue(parseNumber(tick.label).value()), tick.position, 1e-9);
    }
};

DOWNHILL_TEST(PlotTransformTest)
#include "plottransformtest.moc"

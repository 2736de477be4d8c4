#include "ui/theme/theme.h"
#include "core/base/limits.h"
#include "tests/support/testing.h"

#include <QIcon>

using namespace downhill;

class ThemeTest : public QObject
{
    Q_OBJECT

private slots:
    void themesHaveSufficientContrastAndDistinctMarkers()
    {
        for (const auto kind : {Theme::Kind::Light, Theme::Kind::Dark, Theme::Kind::HighContrast}) {
            const Theme theme(kind);
            for (const QColor &foreground : {theme.text, theme.muted, theme.error, theme.accent}) {
                QVERIFY(computeContrastRatio(foreground, theme.card) >= 4.5);
                QVERIFY(computeContrastRatio(foreground, theme.window) >= 4.5);
            }
            QList<QImage> shapes;
            for (int styleIndex = 0; styleIndex < limit::maxRunCount; ++styleIndex) {
                QVERIFY(computeContrastRatio(theme.runColor(styleIndex), theme.card) >= 3);
                const QImage shape = theme.markerIcon(styleIndex).pixmap(32).toImage().createAlphaMask();
                QVERIFY(!shapes.contains(shape));
                shapes << shape;
            }
        }
        COMPARE_CLOSE(computeContrastRatio(Qt::black, Qt::white), 21, 1e-9);
    }
};

DOWNHILL_TEST(ThemeTest)
#include "themetest.moc"

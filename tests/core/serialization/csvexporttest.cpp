#include "core/serialization/csvexport.h"
#include "tests/support/testing.h"

using namespace downhill;

class CsvExportTest : public QObject
{
    Q_OBJECT

private slots:
    void escapesSpreadsheetFormulas()
    {
        QCOMPARE(escapeCsvCell("θ"), "θ");
        QCOMPARE(escapeCsvCell(" =1+1"), "' =1+1");
        QCOMPARE(escapeCsvCell("-a;\"b\""), "\"'-a;\"\"b\"\"\"");
    }
};

DOWNHILL_TEST(CsvExportTest)
#include "csvexporttest.moc"

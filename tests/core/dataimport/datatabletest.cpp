#include "core/dataimport/datatable.h"
#include "core/base/limits.h"
#include "tests/support/testing.h"

#include <QStringEncoder>

using namespace downhill;

class DataTableTest : public QObject
{
    Q_OBJECT

    static Expected<DataSet> parseDataSet(const QByteArray &bytes, const QString &selector = {},
                                          std::optional<DecimalSeparator> separator = {})
    {
        return DataTable::parse(bytes).and_then([&](const DataTable &table) {
            return table.findColumns(selector).and_then(
                [&](ColumnPair columns) { return table.extractDataSet(columns, separator); });
        });
    }

private slots:
    void parsesEquivalentFormats_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("columns");
        const auto addRow = [](const char *name, const QByteArray &bytes, const QString &columns = {}) {
            QTest::newRow(name) << bytes << columns;
        };
        addRow("comma-separated", "t,h\n1,2.5\n4.5,-3\n6,1200\n");
        addRow("no header or trailing newline", "1,2.5\n4.5,-3\n6,1200");
        addRow("semicolons", "t;h\n1;2,5\n4,5;-3\n6;1.200\n");
        addRow("tabs", "t\th\n1\t2,5\n4,5\t−3\n6\t1\u00a0200\n");
        addRow("pipe-separated", "t | h\n1 | 2.5\n4.5 | -3\n6 | 1'200\n");
        addRow("aligned with spaces", "  time taken   height\n  1    2.5\n  4.5 -3\n  6    1.2e3\n");
        addRow("spaces and decimal commas", "1,0 2,5\n4,5 -3,0\n6,0 1200,0\n");
        addRow("spaces after commas", "t, h\n1, 2.5\n4.5, -3\n+6, 1200\n");
        addRow("quotes", "\"t, s\",\"h\"\n\"1\",\"2.5\"\n\"4.5\",\"-3\"\n\"6\",\"1,200.0\"\n", "t, s,h");
        addRow("quoted decimal commas", "t,h\n1,\"2,5\"\n\"4,5\",-3\n6,1200\n");
        addRow("byte order mark and CRLF", "\xef\xbb\xbft,h\r\n1,2.5\r\n4.5,-3\r\n6,1200\r\n", "T,H");
        addRow("CR", "t,h\r1,2.5\r4.5,-3\r6,1200\r");
        addRow("UTF-16",
               QStringEncoder(QStringEncoder::Utf16LE,
                              QStringEncoder::Flag::WriteBom)(u"t\th\r\n1\t2.5\r\n4.5\t-3\r\n6\t1200\r\n"),
               "t,h");
        addRow("titles and empty rows", "Report 2024,\nPage,1\n\nt,h\n1,2.5\n\n4.5,-3\n,\n6,1200\n,,\n",
               "t,h");
        addRow("title without header", "Heights\n1,2.5\n4.5,-3\n6,1200\n");
        addRow("text columns", "who,t,note,h,\nAnn,1,\"a\nb; c\",2.5\nBo 2,4.5,,-3,\nCy,6,5\" tall,1200\n");
        addRow("numbers in the title", "Run,3,2024\nRange,0,10\n\nt,h\n1,2.5\n4.5,-3\n6,1200\n");
        addRow("numbers in a title without a header", "Class 7 of 2024\n\n1 2.5\n4.5 -3\n6 1200\n");
        addRow("commas in the title", "Test 1, 2, 3\nt;h\n1,0;2,5\n4,5;-3,0\n6,0;1200,0\n");
        addRow("NumPy header", "# made 2024 01 02\n# t h\n1 2.5\n4.5 -3\n6 1200\n", "t,h");
        addRow("NumPy header with commas", "# t,h\n1,2.5\n4.5,-3\n6,1200\n", "t,h");
        addRow("pandas index column", ",t,h\n0,1,2.5\n1,4.5,-3\n2,6,1200\n");
        addRow("units in brackets", "t,h\n(s),[m]\n1,2.5\n4.5,-3\n6,1200\n", "t,h");
        addRow("units row", "t,h\ns,m\n1,2.5\n4.5,-3\n6,1200\n", "t,h");
        addRow("Markdown", "```\n| t | h |\n|---|--:|\n| 1 | 2.5 |\n| 4.5 | -3 |\n| 6 | 1200 |\n```\n",
               "t,h");
        addRow("footer", "t,h\n1,2.5\n4.5,-3\n6,1200\n\nSource: the class\n");
        addRow("lists in a text column", "t,h,tags\n1,2.5,a;1;2\n4.5,-3,b;3;4\n6,1200,c;5;6\n");
        addRow("numbers in a text column", "t,h,where\n1,2.5,room 1 2\n4.5,-3,room 3 4\n6,1200,room 5 6\n");
        addRow("list in a multi-line cell",
               "t,h,note\n1,2.5,\"runs 1, 2, 3\nof the day\"\n4.5,-3,\n6,1200,\n");
        addRow("numbers in multi-line cells", "t,h,note\n1,2.5,\"Cost\n1,200\"\n4.5,-3,\"Site A\n51.5, "
                                              "-0.12\"\n6,1200,\"Again:\nruns 1, 2, 3\"\n");
        addRow("multi-line cell before the data columns",
               "a,b,note,t,h\nAnn,Lee,\"x\ny\",1,2.5\n,,,4.5,-3\n,,,6,1200\n");
        addRow("currency symbols", "t,h\n１,$2.5\n4.5,-£3\n6,\"1,200.00 €\"\n");
        addRow("columns named Y and X", "Y,id,X\n2.5,1,1\n-3,2,4.5\n1200,3,6\n");
        addRow("columns selected by number", "h,id,t\n2.5,1,1\n-3,2,4.5\n1200,3,6\n", "3, 1");
    }

    void parsesEquivalentFormats()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, columns);
        const auto data = parseDataSet(bytes, columns);
        VERIFY_OK(data);
        QCOMPARE(data->x, (Point{1, 4.5, 6}));
        QCOMPARE(data->y, (Point{2.5, -3, 1200}));
    }

    void reportsParseError_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("expectedMessage");
        const auto addRow = [](const char *expectedMessage, const QByteArray &bytes) {
            QTest::newRow(expectedMessage) << bytes << expectedMessage;
        };
        addRow("Row 5, t: “seven” is not a number", "t,h\r\n1,2\r\n\r\n3,4\r\nseven,5\r\n");
        addRow("Row 2, t: “one”", "t,h\none,2\n3,4\n5,6\n");
        addRow("Row 1, column 1: “one”", "one,2\n3,4\n5,6\n");
        addRow("Row 2, t: “NA”", "t,h\nNA,NA\n3,4\n5,6\n");
        addRow("Row 3, h: the cell is empty", "t,h\n1,2\n3,\n5,6\n");
        addRow("Row 4, t: “end”", "t,h\n1,2\n3,4\nend\n");
        addRow("Row 5, t: “t”", "t,h\n1,2\n3,4\n\nt,h\n5,6\n");
        addRow("“2,5,5”", "t;h\n1,5;2,5,5\n2,5;3,5\n3,5;4,5\n");
        addRow("“nan”", "t,h\n1,2\n3,nan\n");
        addRow("“1e999”", "t,h\n1,2\n3,1e999\n");
        addRow("“1.2.3”", "t,h\n1,2\n3,1.2.3\n");
        addRow("“5 kg”", "t,h\n1,5 kg\n2,6 kg\n");
        addRow("“1,234” could be", "t\th\n1\t1,234\n2\t5\n");
        addRow("“1.234” could be", "t;h\n1;1.234\n2;5\n");
        addRow("Row 3 has 3 cells", "t,h\n1,2\n3,4,5\n");
        addRow("row 2 is never closed", "t,h,note\n1,2,\"oh\n3,4,\n");
        addRow("quote in row 3 merges", "t,h,note\n1,2,ok\n2,4,\"big\" one\n3,6,ok\n5,9,\"small\"\n");
        addRow("quote in row 2 merges", "note,t,h\n\"big\" one,2,4\n\"small\",5,9\nok,6,7\n");
        addRow("quote in row 4 merges", "t\th\tnote\n0\t0\t\n1\t2\tok\n2\t4\t\"\n3\t6\t\"\n");
        addRow("quote in row 5 merges", "note\tt\th\na\t0\t0\nb\t1\t1\nc\t1\t2\n\"\t2\t4\n\"\t3\t6\n");
        addRow("row 4 merges", "t,note,h\n0,a,0\n1,ok,2\n2,\",4\n3,\",6\n4,ok,9\n");
        addRow("row 3 merges", "t,h,note\r1,2,ok\r2,4,\"big, red\" one\r3,6,ok\r5,9,\"small\"\r");
        addRow("row 1 merges", "t,h,\"note\" 1\n1,2,\"a\"\n2,4,\n3,6,\n");
        addRow("not in UTF-8", "t,h\n1,2\n2,3\n3,\xa3"
                               "4\n");
        addRow("a, b, c. Choose two", "a,b,c\n1,2,3\n");
        addRow("“Total”, looks like a summary", "who,t,h\nAnn,1,2\nBo,3,4\nTotal,4,6\n");
        addRow("only one column", "t\n1\n2\n");
        addRow("no rows of numbers", "t,h\n");
        addRow("not a text file", QByteArray("PK\3\4\0\0", 6));
        addRow("limit of 1,000,000", QByteArray("1,2\n").repeated(limit::maxDataRowCount + 1));
    }

    void reportsParseError()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, expectedMessage);
        VERIFY_ERROR(parseDataSet(bytes), expectedMessage);
    }

    void usesExplicitOrDetectedDecimalSeparator()
    {
        QCOMPARE(parseDataSet("1;1,234\n", {}, DecimalSeparator::Dot).value().y, Point{1234});
        QCOMPARE(parseDataSet("1;1,234\n", {}, DecimalSeparator::Comma).value().y, Point{1.234});
        QCOMPARE(parseDataSet("1,1.234\n").value().y, Point{1.234});
        QCOMPARE(parseDataSet("0,5;1,234\n").value().y, Point{1.234});
        QCOMPARE(parseDataSet("1;1,234\n").value().y, Point{1.234});
    }

    void reportsSkippedRowsAndAvailableColumns()
    {
        QVERIFY(DataTable::parse("t,h\n1,2\n").value().describeSkippedRows().isEmpty());
        QVERIFY(DataTable::parse("t,h\nnone,unknown\n1,2\n").value().describeSkippedRows().contains("Row 1"));
        QCOMPARE(DataTable::parse("t,h\n-,-\n1,2\n\nThe end\n").value().describeSkippedRows(),
                 "Row 2 is read as part of the header, not as data. Row 5 is read as a note, not as data.");
        VERIFY_ERROR(parseDataSet("t,h\n1,2\n", "t,height"), "The columns are: t, h");
    }
};

DOWNHILL_TEST(DataTableTest)
#include "datatabletest.moc"

#include "tests/app/processhelpers.h"
#include "tests/support/testing.h"

#include <QDir>
#include <QTemporaryDir>
#include <QtEndian>

using namespace downhill;

class ExportCommandTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { m_directory = std::make_unique<QTemporaryDir>(); }

    void infersFormatFromSuffix_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("expectedPrefix");
        for (const auto &[name, expectedPrefix] : {std::pair("a.PNG", "\x89PNG"),
                                                   {"a.svg", "<?xml"},
                                                   {"a.pdf", "%PDF"},
                                                   {"a.gif", "GIF89a"},
                                                   {"a.csv", "run,method"},
                                                   {"a.py", "\"\"\"Runs"},
                                                   {"a.downhill", "{"}})
            QTest::newRow(name) << name << QByteArray(expectedPrefix);
    }

    void infersFormatFromSuffix()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, expectedPrefix);
        const ProcessResult result = runExport("-o " + name);
        QCOMPARE(result.err, "");
        QCOMPARE(result.exitCode, 0);
        QVERIFY(result.out.isEmpty() && readOutput(name).startsWith(expectedPrefix));
    }

    void appliesImageOptions()
    {
        runExport("--size 641x403 -o a.png");
        QCOMPARE(qFromBigEndian<int>(readOutput("a.png").constData() + 16), 641);
        QCOMPARE(qFromBigEndian<int>(readOutput("a.png").constData() + 20), 403);

        runExport("--step 2 --without verdicts,loss -o a.svg");
        QVERIFY(readOutput("a.svg").contains("Step 2 of 5"));
        QVERIFY(!readOutput("a.svg").contains("Unfinished") && !readOutput("a.svg").contains("Loss by"));

        runExport("--chart steps-needed --without landscape -o a.svg");
        QVERIFY(readOutput("a.svg").contains("Steps needed") && !readOutput("a.svg").contains(">Start<"));

        runExport("--layout overlay --landscape basins --swarm 40 --draw kinks,chord -o a.downhill");
        const QJsonValue view = QJsonDocument::fromJson(readOutput("a.downhill"))["scene"]["view"];
        QCOMPARE(view["layout"].toString(), "overlay");
        QCOMPARE(view["landscape"].toString(), "basins");
        QCOMPARE(view["swarm"]["count"].toInt(), 40);
        QCOMPARE(view["overlays"].toArray(), QJsonArray({"chord", "kinks"}));
    }

    void csvMatchesTraceOutput()
    {
        runExport("-o a.csv");
        QCOMPARE(readOutput("a.csv"), runDownhill("trace --format csv " + m_sceneOptions).out);
        QCOMPARE(readOutput("a.csv").count('\n'), 1 + 2 * 6);
    }

    void exportsAllLessonPagesOrSelectedPage()
    {
        const QByteArray page =
            R"({"title": "T", "scene": {"formula": "x^2", "start": [1], "runs": [{"rate": 0.1}]}})";
        writeFile(m_directory->filePath("l.downhill"),
                  R"({"downhill": 1, "title": "L", "pages": [)" + page + ',' + page + "]}");
        QCOMPARE(runDownhill("export l.downhill -o a.pdf", m_directory->path()).err, "");
        QCOMPARE(readOutput("a.pdf").count("/Type /Page\n"), 2);
        runDownhill("export l.downhill --page 2 -o a.pdf", m_directory->path());
        QCOMPARE(readOutput("a.pdf").count("/Type /Page\n"), 1);
    }

    void invalidOptionsWriteNoFile_data()
    {
        QTest::addColumn<int>("expectedExitCode");
        QTest::addColumn<QString>("expectedMessage");
        QTest::newRow("") << 2 << "-o figure.png";
        QTest::newRow("-o a.jpg") << 2 << ".png .svg";
        QTest::newRow("-o a.png --size 100000x500") << 2 << "8192";
        QTest::newRow("-o a.png --size 800") << 2 << "1920x1080";
        QTest::newRow("-o a.png --speed 3") << 2 << "does not apply";
        QTest::newRow("-o a.csv --theme dark") << 2 << "does not apply";
        QTest::newRow("-o a.png --theme pink") << 2 << "high-contrast";
        QTest::newRow("-o a.png --without axes") << 2 << "axes";
        QTest::newRow("-o a.png --without landscape,loss") << 2 << "nothing to draw";
        QTest::newRow("-o a.png --chart momentum") << 2 << "beta";
        QTest::newRow("-o a.png --landscape surface") << 2 << "two variables";
        QTest::newRow("-o a.gif --speed 0") << 2 << "0.1";
        QTest::newRow("-o a.gif --speed 1 --steps 1000 --tol 0") << 2 << "10 minutes";
        QTest::newRow("-o missing/a.png") << 1 << "Cannot save missing";
    }

    void invalidOptionsWriteNoFile()
    {
        QFETCH(int, expectedExitCode);
        QFETCH(QString, expectedMessage);
        const ProcessResult result = runExport(QTest::currentDataTag());
        QCOMPARE(result.exitCode, expectedExitCode);
        VERIFY_CONTAINS(result.err, expectedMessage);
        QVERIFY(QDir(m_directory->path()).isEmpty());
    }

private:
    ProcessResult runExport(const QString &options)
    {
        return runDownhill("export " + m_sceneOptions + ' ' + options, m_directory->path());
    }

    QByteArray readOutput(const QString &name) const { return readFile(m_directory->filePath(name)); }

    const QString m_sceneOptions = "--formula x^2 --start 3 --rate 0.1,0.2 --steps 5";
    std::unique_ptr<QTemporaryDir> m_directory;
};

DOWNHILL_TEST(ExportCommandTest)
#include "exportcommandtest.moc"

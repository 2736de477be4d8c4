// Runs the executable with limits on memory, CPU time, file size and write permission.
#include "tests/app/processhelpers.h"
#include "tests/support/testing.h"

#include <QDir>
#include <QTemporaryDir>

#ifdef Q_OS_LINUX
#include <csignal>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#endif

using namespace downhill;

namespace {

enum class ResourceLimit { MemoryAndCpu, FullDisk, KilledWhileWriting, ReadOnlyDirectory };

#ifdef Q_OS_LINUX
// Called in the child process, before exec.
void applyResourceLimit(ResourceLimit resourceLimit)
{
    const auto setLimit = [](auto resource, rlim_t maxValue) {
        const rlimit softAndHard{maxValue, maxValue};
        setrlimit(resource, &softAndHard);
    };
    setLimit(RLIMIT_CORE, 0);
    if (resourceLimit == ResourceLimit::MemoryAndCpu) {
        setLimit(RLIMIT_DATA, 400'000'000);
        setLimit(RLIMIT_CPU, 5);
    } else if (resourceLimit == ResourceLimit::ReadOnlyDirectory) {
        prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); // otherwise root bypasses permissions
    } else {
        // A write beyond this size fails if SIGXFSZ is ignored, and otherwise kills the process.
        setLimit(RLIMIT_FSIZE, 100);
        std::signal(SIGXFSZ, resourceLimit == ResourceLimit::FullDisk ? SIG_IGN : SIG_DFL);
    }
}
#endif

} // namespace

class ResourceLimitTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
#ifndef Q_OS_LINUX
        QSKIP("Setting the limits requires Linux");
#endif
        writeFile(m_directory.filePath("rows.csv"), QByteArray("1,2\n").repeated(1'000'001));
        writeFile(m_directory.filePath("samples.csv"), QByteArray("1.5,2.25\n3.5,4.25\n").repeated(1900));
        for (const char *name : {"large.csv", "large.downhill"}) {
            writeFile(m_directory.filePath(name), {});
            QVERIFY(QFile::resize(m_directory.filePath(name), 100'000'001));
        }
    }

    void doesNotReplaceFifo()
    {
#ifdef Q_OS_LINUX
        const QString fifoPath = m_directory.filePath("pipe.csv");
        QCOMPARE(mkfifo(qPrintable(fifoPath), 0600), 0);
        QVERIFY(runDownhill("export --formula x^2 -o pipe.csv", m_directory.path()).err.contains("regular"));
        QVERIFY(!QFileInfo(fifoPath).isFile());
#endif
    }

    void oversizedInputReportsLimit_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("expectedLimit");
        const auto addRow = [](const char *name, const QString &command, const char *expectedLimit) {
            QTest::newRow(name) << command << expectedLimit;
        };
        const auto repeatText = [](const char *text, int count) { return QString(text).repeated(count); };
        const auto makeVariableNames = [](int count) {
            QStringList names;
            for (int i = 1; i <= count; ++i)
                names << "x" + QString::number(i);
            return names;
        };
        const auto makeSumFormula = [&](int count) {
            return "f(" + makeVariableNames(count).join(',') + ")=" + makeVariableNames(count).join('+');
        };
        const QString trace = "trace --formula ";
        addRow("formula", trace + 'x' + repeatText("+x", 2000), "4,000");
        addRow("rule", trace + "x --rule x=x" + repeatText("-g", 2000), "4,000");
        addRow("schedule", trace + "x --schedule 1" + repeatText("+n", 2000), "4,000");
        addRow("target", "trace --model ax --over 0,1 --target x" + repeatText("+x", 2000), "4,000");
        addRow("nested brackets", trace + repeatText("(", 201) + 'x' + repeatText(")", 201), "200");
        addRow("nested powers", trace + 'x' + repeatText("^x", 202), "200");
        addRow("brackets in a rule",
               trace + "x --rule x=" + repeatText("(", 201) + 'g' + repeatText(")", 201), "200");
        addRow("variables", trace + makeSumFormula(65), "64");
        addRow("parameters",
               "trace --target x --over 0,1 --model " + makeVariableNames(65).join('+').replace('x', 'a'),
               "64");
        addRow("runs", trace + "x --rate 1" + repeatText(",1", 12), "12");
        addRow("steps", trace + "x --steps 1000001", "1,000,000");
        addRow("total record size",
               trace + makeSumFormula(64) + " --steps 1000000 --rate 1" + repeatText(",1", 11), "memory");
        addRow("basins", "basins --formula x^2+y^2 --view -1,1,-1,1 --size 4097", "4,096");
        addRow("sweep", "sweep --formula x^2 --rates 0.1:1:100001", "100,000");
        addRow("multi-start count", "export --formula x^2 --swarm 10001 -o a.png", "10,000");
        addRow("rows", "trace --model ax --data rows.csv", "1,000,000");
        addRow("data file", "trace --model ax --data large.csv", "100 MB");
        addRow("scene file", "trace large.downhill", "100 MB");
    }

    void oversizedInputReportsLimit()
    {
        QFETCH(QString, command);
        QFETCH(QString, expectedLimit);
        const ProcessResult result = runWithLimit(command, ResourceLimit::MemoryAndCpu);
        QCOMPARE(result.exitCode, 2);
        QCOMPARE(result.out, "");
        QVERIFY2(result.err.section('\n', 0, 0).contains(expectedLimit), qPrintable(result.err));
    }

    void failedExportPreservesExistingFile_data()
    {
        QTest::addColumn<ResourceLimit>("resourceLimit");
        QTest::addColumn<QString>("suffix");
        QTest::addColumn<QString>("expectedMessage");
        for (const char *suffix : {"downhill", "csv", "py", "png", "svg", "pdf", "gif"})
            QTest::addRow("full disk, %s", suffix) << ResourceLimit::FullDisk << suffix << "File too large.";
        QTest::newRow("killed") << ResourceLimit::KilledWhileWriting << "downhill" << "";
        QTest::newRow("read-only directory")
            << ResourceLimit::ReadOnlyDirectory << "downhill" << "Permission denied";
    }

    void failedExportPreservesExistingFile()
    {
        QFETCH(ResourceLimit, resourceLimit);
        QFETCH(QString, suffix);
        QFETCH(QString, expectedMessage);
        const QTemporaryDir directory(m_directory.filePath("work"));
        const QString name = "old." + suffix;
        const QString path = directory.filePath(name);
        writeFile(path, "old content");
        const QFile::Permissions originalPermissions = QFile::permissions(directory.path());
        if (resourceLimit == ResourceLimit::ReadOnlyDirectory)
            QVERIFY(QFile::setPermissions(directory.path(), QFile::ReadOwner | QFile::ExeOwner));
        // With these samples, the .py and .downhill files overflow the write buffer; the .csv file does not.
        const ProcessResult result = runWithLimit(
            QString("export --model ax --data samples.csv --steps 3 -o \"%1\"").arg(path), resourceLimit);
        QVERIFY(QFile::setPermissions(directory.path(), originalPermissions));

        QCOMPARE(readFile(path), "old content");
        QCOMPARE(result.exitCode, resourceLimit == ResourceLimit::KilledWhileWriting ? -1 : 1);
        if (resourceLimit != ResourceLimit::KilledWhileWriting) {
            QVERIFY2(result.err.contains(name) && result.err.contains(expectedMessage),
                     qPrintable(result.err));
            QCOMPARE(QDir(directory.path()).entryList(QDir::Files | QDir::Hidden), QStringList(name));
        }
    }

private:
    ProcessResult runWithLimit(const QString &command, [[maybe_unused]] ResourceLimit resourceLimit) const
    {
        return runDownhill(command, m_directory.path(), [&]([[maybe_unused]] QProcess &process) {
#ifdef Q_OS_LINUX
            process.setChildProcessModifier([resourceLimit] { applyResourceLimit(resourceLimit); });
#endif
        });
    }

    QTemporaryDir m_directory;
};

DOWNHILL_TEST(ResourceLimitTest)
#include "resourcelimittest.moc"

#include "tests/app/processhelpers.h"
#include "tests/support/testing.h"

#include <QRegularExpression>

using namespace downhill;

namespace {

QStringList findSortedCaptures(const QString &pattern, const QString &text)
{
    QStringList captures;
    for (const auto &match :
         QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        captures << match.captured(1);
    captures.sort();
    return captures;
}

} // namespace

class ManPageTest : public QObject
{
    Q_OBJECT

private slots:
    void commandsAndOptionsMatchHelp()
    {
        const QString page = readFile("resources/desktop/downhill.1");
        const auto extractSection = [&](const QString &heading, const QString &endPattern) {
            return page.section('\n' + heading + '\n', 1).section(QRegularExpression(endPattern), 0, 0);
        };

        const QString generalHelp = runDownhill("--help").out;
        const QStringList commands = findSortedCaptures("^  ([a-z]+)  ", generalHelp);
        QVERIFY(commands.contains("export"));
        QCOMPARE(findSortedCaptures(R"(^\.SS (.+))", extractSection(".SH COMMANDS", R"(\.SH)")), commands);
        for (const QString &command : commands + QStringList{""}) {
            const QString commandSection =
                extractSection(command.isEmpty() ? ".SH DESCRIPTION" : ".SS " + command, R"(\.S[SH])");
            QCOMPARE(findSortedCaptures(R"(^\.Op (\S+))",
                                        commandSection + extractSection(".SH OPTIONS", R"(\.SH)")),
                     findSortedCaptures(R"(^  (?:-\w, )?--(\S+))", runDownhill(command + " --help").out));
        }
    }
};

DOWNHILL_TEST(ManPageTest)
#include "manpagetest.moc"

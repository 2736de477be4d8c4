#include "core/base/tr.h"
#include "tests/bench/bench.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>
#include <QRegularExpression>
#include <QStandardPaths>

#include <cstdio>
#include <map>
#include <ranges>

namespace downhill::bench {

static std::map<QString, std::function<void(Report &)>> &benchmarks()
{
    static std::map<QString, std::function<void(Report &)>> registry;
    return registry;
}

bool registerBenchmark(const QString &name, std::function<void(Report &)> run)
{
    return benchmarks().emplace(name, std::move(run)).second;
}

} // namespace downhill::bench

int main(int argc, char **argv)
{
    using namespace downhill::bench;
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen:configfile=" DOWNHILL_BENCH_DIRECTORY "/screen.json");
    const QApplication application(argc, argv);
    downhill::installTranslator();
    QStandardPaths::setTestModeEnabled(true);
    QLoggingCategory::setFilterRules("default.warning=false"); // the offscreen platform warns of size hints

    const auto names = benchmarks() | std::views::keys | std::ranges::to<QStringList>();
    QCommandLineParser parser;
    parser.setApplicationDescription("Measures Downhill against baselines that are timed in the same run.");
    parser.addHelpOption();
    parser.addOption({"quick", "Use smaller inputs and fewer repeats."});
    parser.addOption({"check", "Exit with status 1 if a target is missed."});
    parser.addOption({"cpu-time", "Measure GUI thread stalls in CPU time, for a loaded machine."});
    parser.addPositionalArgument("names", "Prefixes that select among: " + names.join(", "), "[names...]");
    parser.process(application);
    QStringList selectedNames = parser.positionalArguments().isEmpty() ? names : QStringList();
    for (const QString &prefix : parser.positionalArguments()) {
        const QStringList matches =
            names.filter(QRegularExpression('^' + QRegularExpression::escape(prefix)));
        if (matches.isEmpty())
            parser.showHelp(2);
        selectedNames += matches;
    }

    Report report(parser.isSet("quick"), parser.isSet("cpu-time"));
    for (const QString &name : std::as_const(selectedNames)) {
        std::puts(qUtf8Printable(name));
        benchmarks().at(name)(report);
    }
    std::puts(qPrintable(QString("Missed targets: %1").arg(report.missedTargetCount())));
    return parser.isSet("check") && report.missedTargetCount() > 0 ? 1 : 0;
}

#include "tests/support/testing.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace {

// From lowest to highest. A source may include headers of its own layer and of those before it. A layer has
// its subdirectories, unless they are listed themselves.
const QStringList layers{"core/base/",          "core/formula/",    "core/parser/",      "core/printer/",
                         "core/eval/",          "core/objective/",  "core/numerics/",    "core/fit/",
                         "core/termination/",   "core/optimizer/",  "core/diagnostics/", "core/sampling/",
                         "core/analysis/",      "core/dataimport/", "core/scene/",       "core/lessons/",
                         "core/serialization/", "core/codegen/",    "ui/theme/",         "ui/jobs/",
                         "ui/model/",           "ui/widgets/",      "ui/typesetting/",   "ui/plots/",
                         "ui/panels/",          "ui/fit/",          "ui/lessons/",       "ui/export/",
                         "ui/shell/",           "app/options/",     "app/commands/",     "app/"};

// -1 for a path in no layer, such as a library's header.
qsizetype findLayerIndex(const QString &path)
{
    const auto layer =
        std::ranges::find_if(layers, [&](const QString &prefix) { return path.startsWith(prefix); });
    return layer == layers.end() ? -1 : layer - layers.begin();
}

} // namespace

// Reads the sources, so the working directory must be the project's root.
class LayeringTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const QRegularExpression include("#include [\"<]([^\">]+)");
        for (const char *directory : {"core", "ui", "app"}) {
            for (QDirIterator sources(directory, {"*.cpp", "*.h"}, QDir::Files, QDirIterator::Subdirectories);
                 sources.hasNext();) {
                QFile file(sources.next());
                QVERIFY(file.open(QFile::ReadOnly));
                QVERIFY2(findLayerIndex(file.fileName()) >= 0,
                         qPrintable(file.fileName() + " is in no layer"));
                for (const QRegularExpressionMatch &match : include.globalMatch(QString(file.readAll())))
                    m_includes.emplace_back(file.fileName(), match.captured(1));
            }
        }
        QVERIFY(m_includes.size() > 100);
    }

    void includesPointToLowerLayers()
    {
        verifyNoInclude([](const QString &source, const QString &header) {
            return findLayerIndex(header) > findLayerIndex(source) || header.startsWith("tests/");
        });
    }

    void onlyPlotsUseQCustomPlot()
    {
        verifyNoInclude([](const QString &source, const QString &header) {
            return header == "qcustomplot.h" && !source.startsWith("ui/plots/");
        });
    }

    void modelAndJobsUseNoWidgets()
    {
        verifyNoInclude([](const QString &source, const QString &header) {
            return (source.startsWith("ui/model/") || source.startsWith("ui/jobs/")) &&
                   header.contains("Widget");
        });
    }

private:
    void verifyNoInclude(bool (*isViolation)(const QString &source, const QString &header)) const
    {
        QStringList violations;
        for (const auto &[source, header] : m_includes) {
            if (isViolation(source, header))
                violations << source + " includes " + header;
        }
        for (const QString &violation : violations)
            qWarning().noquote() << violation;
        QCOMPARE(violations.size(), 0);
    }

    std::vector<std::pair<QString, QString>> m_includes; // source path, included header
};

DOWNHILL_TEST(LayeringTest)
#include "layeringtest.moc"

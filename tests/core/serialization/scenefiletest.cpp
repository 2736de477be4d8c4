#include "core/serialization/scenefile.h"
#include "core/base/limits.h"
#include "core/base/random.h"
#include "core/serialization/fileio.h"
#include "tests/support/testing.h"

#include <QTemporaryDir>

#include <bit>

using namespace downhill;

class SceneFileTest : public QObject
{
    Q_OBJECT

    static constexpr auto version1Path = "tests/core/files/version1.downhill";
    static SceneDocument makeDocument()
    {
        return {"Quadratic", {}, {.formula = "x^2", .start = {1}, .runs = {{}}}};
    }

private slots:
    void loadsEveryVersion1Key()
    {
        const auto file = loadSceneFile(version1Path);
        VERIFY_OK(file);
        const auto &lesson = std::get<Lesson>(*file);
        QCOMPARE(lesson.title, "Every key of version 1");
        QCOMPARE(lesson.pages.size(), 3);

        const LessonPage &page = lesson.pages[1];
        QCOMPARE(page.text, "The walls are **steep**.\n\nWhere does α = 0.05 end?");
        const std::vector choices{OutcomeKind::Minimum, OutcomeKind::Diverged};
        QVERIFY((page.question == Question{Question::Kind::Outcome, "Well?", 1, choices, "So."}));
        QVERIFY((page.challenge == Challenge{"Get there.", 5, OutcomeKind::Minimum, Point{0, 0}, 0.01, 0.5,
                                             true, true, "Slower.", "Done."}));
        QVERIFY((page.scene.sliders.at("a") == Slider{9, {1, 20}}));
        QVERIFY((page.scene.runs[1] == RunOptions{0.05,
                                                  "momentum",
                                                  "v = beta*v + g\nx = x - alpha*v",
                                                  {{"beta", 0.8}},
                                                  "1/(1+n)",
                                                  2,
                                                  0.25,
                                                  4294967295,
                                                  true,
                                                  0.001,
                                                  0,
                                                  Point{1, 2},
                                                  7}));
        QVERIFY((page.scene.criteria == StoppingCriteria{50, 0}));
        using enum Overlay;
        const ViewOptions view{
            Interval{-6, 2},
            Interval{-4, 4},
            1,
            0,
            false,
            PlotLayout::Overlay,
            PlotKind::Basins,
            {StationaryPoints, GradientField, Convexity, Chord, Derivative, Kinks, StepArrows},
            std::pair{Point{-1, 0}, Point{1, 2}},
            {100, true, 5},
            {10, 20, 1.5},
            false,
            LossAxis::FunctionEvaluations,
            true};
        QVERIFY(page.scene.view == view);

        const auto data = std::make_shared<DataSet>(DataSet{"hours", "passed", {1, 2.5, 4}, {0, 1, 1}});
        QVERIFY((lesson.pages[2].scene.fit == FitOptions{"sin x", {-3, 3}, data, Loss::Logistic, true}));
        QCOMPARE(lesson.pages[2].scene.runs[0].batchSize, 2);
        QVERIFY(parseSceneFile(serializeSceneFile(*file)).value() == *file);
    }

    // Files omit default values, so changing a default would change the meaning of existing files.
    void preservesVersion1Defaults()
    {
        const auto lesson = std::get<Lesson>(loadSceneFile(version1Path).value());
        const Scene &scene = lesson.pages[0].scene;
        QVERIFY((scene.runs[1] == RunOptions{0.5, "gd", "", {}, "", 0, 0, 1, false, 0, 0, {}, 1}));
        QVERIFY((scene.criteria == StoppingCriteria{200, 1e-6}));
        QVERIFY((scene.view == ViewOptions{{},
                                           {},
                                           0,
                                           1,
                                           true,
                                           PlotLayout::SideBySide,
                                           PlotKind::Contours,
                                           {},
                                           {},
                                           {0, false, 1},
                                           {-35, 35, 1},
                                           true,
                                           LossAxis::Steps,
                                           false}));
        QVERIFY((lesson.pages[2].challenge == Challenge{"", 0, {}, {}, 0.1, {}, false, false, "", ""}));
        QVERIFY((FitOptions() == FitOptions{"", {-1, 1}, nullptr, Loss::Squared, false}));
        QVERIFY((Slider().range == Interval{-5, 5}));
    }

    void numbersAndStringsRoundTrip()
    {
        DataSet data{"\"a\"\\\t<b>",
                     "ü\n\n",
                     {5e-324, 1.7976931348623157e308, 0x1p63, -0x1p63, 0x1p64, 0x1p53 + 2, 0.1}};
        for (int i = 0; i < 20'000; ++i) {
            for (const double number :
                 {std::bit_cast<double>(randomBits(1, i, 0)), double(randomBits(2, i, 0) >> i % 64)}) {
                if (std::isfinite(number))
                    data.x.push_back(number);
            }
        }
        data.y = data.x;
        SceneDocument saved = makeDocument();
        saved.scene.fit = FitOptions{.data = std::make_shared<DataSet>(data)};
        const auto loaded = parseSceneFile(serializeSceneFile(saved));
        VERIFY_OK(loaded);
        QVERIFY(std::get<SceneDocument>(*loaded) == saved);
    }

    // After a formula edit, the goal may have the wrong dimension. The lesson must still be savable.
    void goalWithMismatchedDimensionRoundTrips()
    {
        Lesson lesson = std::get<Lesson>(loadSceneFile(version1Path).value());
        lesson.pages[0].challenge = Challenge{.goal = Point(lesson.pages[0].scene.start.size() + 1)};
        const Expected<SceneFile> reopened = parseSceneFile(serializeSceneFile(lesson));
        VERIFY_OK(reopened);
        QVERIFY(*reopened == SceneFile(lesson));
    }

    void rejectsInvalidFile_data()
    {
        QTest::addColumn<QByteArray>("json");
        QTest::addColumn<QString>("expectedMessage");
        const auto addRow = [](const char *expectedMessage, const QByteArray &json) {
            QTest::newRow(expectedMessage) << json << expectedMessage;
        };
        const auto replaceInFixture = [](const char *from, const char *to) {
            return readFileContents(version1Path).value().replace(from, to);
        };
        addRow("empty", " \n");
        addRow("not a Downhill", "x,y\n1,2\n");
        addRow("a positive integer", R"({"downhill": "1"})");
        addRow("Invalid JSON near line 1", "// mine\n{\"downhill\": 1}");
        addRow("not a Downhill scene", R"({"name": "other"})");
        addRow("version 2", replaceInFixture("\"downhill\": 1", "\"downhill\": 2, \"new\": 0"));
        addRow("Invalid JSON near line 26", replaceInFixture("[-5, 2.5]", "[-5 2.5]"));
        addRow("Invalid JSON near line 1", R"({"downhill": 1,})");
        addRow("pages[0].scene.runs[1].rate must be a number",
               replaceInFixture("\"rate\": 0.5", "\"rate\": \"fast\""));
        addRow("pages[1].scene.start[1] must be a number", replaceInFixture("[-5, 2.5]", "[-5, null]"));
        addRow("limits.steps must be an integer", replaceInFixture("\"steps\": 50", "\"steps\": 2.5"));
        addRow("runs[1].nose is unknown", replaceInFixture("\"noise\"", "\"nose\""));
        addRow("pages[0].scene.formula is missing", replaceInFixture("\"formula\": \"x^2\",", ""));
        addRow("one of: squared, absolute, logistic", replaceInFixture("logistic", "hinge"));
        addRow("data.y must have the same length", replaceInFixture("[0, 1, 1]", "[0, 1]"));
        addRow("question.run must be the index of a run", replaceInFixture("\"run\": 1", "\"run\": 2"));
        addRow("no pages", R"({"downhill": 1, "pages": []})");
    }

    void rejectsInvalidFile()
    {
        QFETCH(QByteArray, json);
        QFETCH(QString, expectedMessage);
        VERIFY_ERROR(parseSceneFile(json), expectedMessage);
    }

    void detectsTruncationAtEveryOffset()
    {
        const QByteArray content = readFileContents(version1Path).value().trimmed();
        for (int size = 1; size < content.size(); ++size) {
            const auto file = parseSceneFile(content.left(size));
            QVERIFY2(!file && file.error().message.contains("truncated"), content.left(size).right(40));
        }
    }

    void failedSavePreservesExistingFile()
    {
        const QTemporaryDir directory;
        const QString path = directory.filePath("scene.downhill");
        VERIFY_OK(saveSceneFile(path, makeDocument()));
        SceneDocument invalidDocument = makeDocument();
        invalidDocument.scene.start = {NAN};
        VERIFY_ERROR(saveSceneFile(path, invalidDocument), "scene.downhill");
        QVERIFY(loadSceneFile(path).value() == SceneFile(makeDocument()));
        QCOMPARE(QDir(directory.path()).entryList(QDir::Files), QStringList{"scene.downhill"});
        QVERIFY(!saveSceneFile(directory.filePath("missing/scene.downhill"), makeDocument()));
    }

    void rejectsOversizedFile()
    {
        const QTemporaryDir directory;
        QFile file(directory.filePath("large.downhill"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.resize(limit::maxFileBytes + 1));
        VERIFY_ERROR(loadSceneFile(file.fileName()), "limit of 100 MB");
    }
};

DOWNHILL_TEST(SceneFileTest)
#include "scenefiletest.moc"

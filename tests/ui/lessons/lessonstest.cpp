#include "core/serialization/builtinlessons.h"
#include "tests/support/messageboxresponder.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/lessons/lessoneditor.h"
#include "ui/lessons/lessonmarkup.h"
#include "ui/lessons/pageview.h"
#include "ui/model/runcommands.h"

#include <QSignalSpy>
#include <QTabWidget>
#include <QTemporaryDir>
#include <QTextList>

namespace downhill {
namespace {

struct LessonFixture : WindowFixture
{
    explicit LessonFixture(const Lesson &lesson, QSize size = {1440, 880})
        : WindowFixture(defaultScene(), size)
    {
        window.lessonActions().open(lesson);
        waitUntilIdle();
    }

    // Searches the accessible names, descriptions and texts of all visible widgets.
    template <typename Pattern>
    bool showsText(const Pattern &pattern)
    {
        waitUntilIdle();
        QStringList texts;
        for (const QWidget *widget : findVisibleChildren(window))
            texts << widget->accessibleName() << widget->accessibleDescription()
                  << widget->property("text").toString();
        return texts.join('\n').contains(pattern);
    }

    LessonPlayer &player = window.lessonActions().player();
};

const Lesson &getRateLesson()
{
    return builtInLessons()[2];
}

std::unique_ptr<QTextDocument> renderMarkup(const QString &text)
{
    auto document = std::make_unique<QTextDocument>();
    QTextCursor cursor(document.get());
    appendLessonMarkup(cursor, text, Theme(), 14);
    return document;
}

} // namespace

class LessonsTest : public QObject
{
    Q_OBJECT

private slots:
    void mathIsLeftToRightInHebrewText()
    {
        const auto document = renderMarkup("Predict: שלום $5 - 3 = 2$ עולם");
        document->setTextWidth(600);
        QVERIFY(document->size().height() > 0);
        const QTextBlock block = document->begin();
        const auto findX = [&](QChar c) {
            return block.layout()->lineAt(0).cursorToX(int(block.text().indexOf(c)));
        };
        QVERIFY(findX(u'−') < findX('3') && findX('3') < findX('='));
        QVERIFY(findX(u'ם') > findX('3') && findX('3') > findX(u'ע'));
    }

    void nonMarkupIsLiteral_data()
    {
        QTest::addColumn<QString>("text");
        for (const char *text : {"<img src=\"a.png\"> <a href=\"b.html\">c</a> &amp;",
                                 "![a](a.png) [b](b.html) %1", "$5 or $6", "2 * x * y and a*b*c", "**open"})
            QTest::newRow(text) << text;
    }

    void nonMarkupIsLiteral()
    {
        QFETCH(QString, text);
        const auto document = renderMarkup(text);
        QCOMPARE(document->toPlainText(), text);
        for (const QTextFormat &format : document->allFormats())
            QVERIFY(!format.isImageFormat() && !format.toCharFormat().isAnchor());
    }

    void rendersMarkup()
    {
        const auto document = renderMarkup("**a** *b* $x^2-y$\nc\n\n- d\n- e");
        QCOMPARE(document->toPlainText(), "a b x2−y c\nd\ne");
        const auto getFormat = [&](int position) {
            QTextCursor cursor(document.get());
            cursor.setPosition(position + 1);
            return cursor.charFormat();
        };
        QVERIFY(getFormat(0).fontWeight() > QFont::Normal && getFormat(2).fontItalic() &&
                !getFormat(9).fontItalic());
        QCOMPARE(getFormat(5).verticalAlignment(), QTextCharFormat::AlignSuperScript);
        QCOMPARE(document->lastBlock().textList()->count(), 2);
        QCOMPARE(renderMarkup(R"($\alpha\nabla\sin(x)\le\foo$)")->toPlainText(), R"(α∇sin(x)≤\foo)");
        const QString delimiters = R"(- *a* $b$ `c` \*)";
        QCOMPARE(renderMarkup(escapeLessonMarkup(delimiters))->toPlainText(), delimiters);
    }

    // Two pages that differ only in their runs' outcomes must render identically until the answer is
    // revealed.
    void outcomeIsMaskedUntilRevealed()
    {
        LessonPage convergingPage = getRateLesson().pages[3];
        convergingPage.scene.view.plotKind = PlotKind::Basins;
        convergingPage.scene.view.multiStart.startCount = 20;
        convergingPage.scene.runs[0].schedule = "0.9^n";
        LessonPage unfinishedPage = convergingPage;
        convergingPage.scene.criteria.maxSteps = 60;
        unfinishedPage.scene.criteria.maxSteps = 10;
        std::vector<QImage> images;
        for (const LessonPage &page : {convergingPage, unfinishedPage}) {
            LessonFixture fixture(Lesson{.pages = {page}});
            QWidget *plots = fixture.window.plotGrid().parentWidget()->parentWidget();
            fixture.pressKey(Qt::Key_End, Qt::ControlModifier);
            fixture.pressKey(Qt::Key_Period);
            for (const Qt::Key tab : {Qt::Key_1, Qt::Key_2, Qt::Key_3}) {
                fixture.pressKey(tab, Qt::ControlModifier);
                QVERIFY(!fixture.showsText(QRegularExpression("Minimum|Unfinished|Step 0 of")));
                images.push_back(grabImage(plots));
            }
            QVERIFY(fixture.session.scene().view.plotKind == PlotKind::Contours);
            QCOMPARE(fixture.session.scene().view.multiStart.startCount, 0);
            fixture.pressKey(Qt::Key_PageDown);
            QVERIFY(fixture.showsText(QRegularExpression("Minimum|Unfinished")));
            QVERIFY(fixture.session.scene().view.plotKind == PlotKind::Basins);
        }
        for (int tab = 0; tab < 3; ++tab)
            QVERIFY(images[tab] == images[tab + 3]);
    }

    void predictsByMouseAndKeyboard()
    {
        LessonFixture fixture(getRateLesson());
        fixture.clickPlot(-4, 10);
        fixture.click("Reveal");
        QVERIFY(fixture.showsText("Right. Only to −3.96"));
        QCOMPARE(fixture.scene().start, Point{-6.5});

        fixture.click("Reset the page");
        fixture.pressKey(Qt::Key_Right);
        fixture.pressKey(Qt::Key_Return);
        QVERIFY(fixture.showsText("Not quite."));

        fixture.player.setPageIndex(3);
        fixture.pressKey(Qt::Key_3);
        fixture.pressKey(Qt::Key_Return);
        QVERIFY(fixture.showsText("Right. It keeps bouncing. Both places"));
        QVERIFY(fixture.firstPlot()->hasFocus());

        replaceText(fixture.findWidget<QLineEdit>("Rate of run 1"), "0.5");
        QVERIFY(fixture.showsText("It settles at a minimum."));
        QVERIFY(!fixture.showsText("Both places"));
    }

    void evaluatesChallengeOnEachEdit()
    {
        LessonFixture fixture(getRateLesson());
        fixture.player.setPageIndex(6);
        QVERIFY(fixture.showsText("Not yet.") && !fixture.showsText("Hint:"));
        fixture.pressKey(Qt::Key_F3);
        QVERIFY(fixture.showsText("Hint:"));
        replaceText(fixture.findWidget<QLineEdit>("Rate of run 1"), "0.5");
        QVERIFY(fixture.showsText("Done. It takes 1 step."));
        QVERIFY(!fixture.window.fileActions().file().isModified());

        fixture.player.setPageIndex(7);
        fixture.undoStack().undo();
        QCOMPARE(fixture.player.pageIndex(), 6);
        QVERIFY(fixture.showsText("Done."));
        fixture.click("Reset the page");
        QVERIFY(fixture.showsText("Not yet."));
    }

    void pageKeysNavigateEntireLesson()
    {
        LessonFixture fixture(getRateLesson());
        fixture.window.appearance().setPresenting(true);
        fixture.pressKey(Qt::Key_PageDown);
        QVERIFY(fixture.session.playback().isPlaying() && !fixture.showsText("Only to"));
        fixture.pressKey(Qt::Key_PageDown);
        QVERIFY(fixture.showsText("Only to"));
        for (int i = 0; i < 3 * 7; ++i) // next page, play, skip
            fixture.pressKey(Qt::Key_PageDown);
        QCOMPARE(fixture.player.nextAction(), LessonPlayer::Action::None);
        fixture.pressKey(Qt::Key_PageUp);
        fixture.pressKey(Qt::Key_PageUp);
        QCOMPARE(fixture.player.pageIndex(), 6);
    }

    void everyPageFitsSmallWindow()
    {
        LessonFixture fixture(getRateLesson(), {1024, 700});
        for (const Lesson &lesson : builtInLessons()) {
            fixture.window.lessonActions().open(lesson);
            for (int page = 0; page < std::ssize(lesson.pages); ++page) {
                fixture.player.setPageIndex(page);
                for (int i = 0; i < 1 + lesson.pages[page].question.has_value(); ++i) {
                    if (i > 0)
                        fixture.player.advance();
                    QCoreApplication::processEvents();
                    const auto *view = fixture.window.findChild<PageView *>();
                    QVERIFY2(view->widget()->heightForWidth(view->width()) <= view->height(),
                             qPrintable(lesson.pages[page].title));
                    QVERIFY(fixture.window.minimumSizeHint().width() <= 1024);
                }
            }
        }
    }

    void challengeIsEditableInPresentationMode()
    {
        LessonFixture fixture(builtInLessons()[6]);
        fixture.window.appearance().setPresenting(true);
        fixture.activate();
        fixture.player.setPageIndex(3);
        QVERIFY(!fixture.tryFindWidget("beta of run 2"));
        fixture.player.setPageIndex(4);
        replaceText(fixture.findWidget<QLineEdit>("beta of run 1"), "0.75");
        QCOMPARE(fixture.scene().runs[0].hyperparameters.at("beta"), 0.75);

        QVERIFY(!fixture.tryFindWidget("Method of run 1") && !fixture.tryFindWidget("Basins"));
        fixture.pressKey(Qt::Key_B, Qt::ControlModifier);
        QVERIFY(fixture.tryFindWidget("Method of run 1") && fixture.tryFindWidget("Basins") &&
                fixture.session.isPresenting());
    }

    void pageSpeedIsSavedAndApplied()
    {
        Lesson lesson{.pages = {{.scene = defaultScene()}, {.scene = defaultScene(), .stepsPerSecond = 200}}};
        LessonFixture fixture(std::get<Lesson>(parseSceneFile(serializeSceneFile(lesson)).value()));
        Playback &playback = fixture.session.playback();
        fixture.player.setPageIndex(1);
        fixture.player.advance();
        QTRY_VERIFY(playback.step() > 0);
        QCOMPARE(playback.speed(), 200);
        fixture.player.setPageIndex(0);
        QCOMPARE(playback.speed(), 2);
        lesson.pages[1].stepsPerSecond = -1;
        VERIFY_ERROR(validateLesson(lesson), "speed");
    }

    void introductoryLessonHidesGradient()
    {
        LessonFixture fixture(builtInLessons()[0]);
        QVERIFY(!fixture.tryFindWidget("Its gradient"));
        fixture.window.lessonActions().open(builtInLessons()[1]);
        QVERIFY(fixture.tryFindWidget("Its gradient"));
    }

    void editorPreservesPlotGridWidth()
    {
        LessonFixture fixture(getRateLesson(), {1024, 700});
        const int width = fixture.window.plotGrid().width();
        fixture.pressKey(Qt::Key_F2);
        QVERIFY(fixture.tryFindWidget("Page text") && !fixture.tryFindWidget("Rate of run 1"));
        QCOMPARE(fixture.window.plotGrid().width(), width);
        fixture.click("Start and runs");
        QVERIFY(!fixture.tryFindWidget("Page text") && fixture.tryFindWidget("Rate of run 1"));
        fixture.window.resize(1440, 880);
        QTRY_VERIFY(fixture.tryFindWidget("Page text") && fixture.tryFindWidget("Rate of run 1"));

        fixture.pressKey(Qt::Key_F5);
        QVERIFY(!fixture.player.isEditing() && !fixture.tryFindWidget("Page text"));
        fixture.window.lessonActions().startEditing();
        QVERIFY(fixture.player.isEditing() && !fixture.session.isPresenting());
        fixture.window.fileActions().loadContent(getRateLesson()).value();
        QVERIFY(!fixture.player.isEditing());
    }

    void pageAndSceneEditsUndoTogether()
    {
        LessonFixture fixture(
            Lesson{.pages = {{.scene = defaultScene(), .question = Question{.runIndex = 1}}}});
        fixture.pressKey(Qt::Key_F2);
        fixture.findWidget("Page text")->setFocus();
        fixture.typeText("Words");
        removeRun(fixture.session, 0);
        QCOMPARE(fixture.player.page().question->runIndex, 0);
        fixture.session.document().setViewport([](ViewOptions &view) { view.x = {-9, 9}; }).value();
        fixture.findWidget("Page text")->setFocus();
        fixture.pressUndo();
        QCOMPARE(fixture.player.page().question->runIndex, 1);
        QCOMPARE(fixture.player.page().text, "Words");
        QCOMPARE(fixture.player.page().scene, fixture.scene());
        fixture.pressUndo();
        QCOMPARE(fixture.player.page().text, "");
    }

    void rejectedPageUpdateReportsError()
    {
        Lesson lesson{.pages = {{.scene = defaultScene()}}};
        LessonFixture fixture(lesson);
        lesson.title.fill('a', limit::maxLessonTextLength + 1);
        fixture.session.document().setLesson("edit", std::make_shared<Lesson>(lesson));
        fixture.setFirstLearningRate(0.02);
        const QSignalSpy statusSpy(&fixture.session, &Session::statusMessageRequested);
        fixture.window.lessonActions().storeSceneInPage();
        QCOMPARE(statusSpy.last()[0].toString(), validateLessonSize(lesson).error().message);

        MessageBoxResponder update("Update the page");
        fixture.window.lessonActions().startEditing();
        QVERIFY(!fixture.player.isEditing() && fixture.player.isSceneModified());
    }

    void authoredLessonRoundTripsThroughFile()
    {
        WindowFixture fixture;
        const auto typeInto = [&](const QString &name, const QString &text) {
            QTest::keyClicks(fixture.findWidget(name), text);
        };
        const auto click = [&](const QString &name) { fixture.findWidget<QAbstractButton>(name)->click(); };
        fixture.window.lessonActions().createLesson();
        auto *tabs = fixture.window.findChild<LessonEditor *>()->findChild<QTabWidget *>()->tabBar();
        typeInto("Page title", "First");
        typeInto("Page text", "Some **words**");
        click("&Add page");
        typeInto("Page title", "Second");
        fixture.setFirstLearningRate(0.05);
        selectTab(*tabs, "Question");
        click("Ask for a prediction first");
        typeInto("Text after the answer", "There.");
        selectTab(*tabs, "Challenge");
        click("Set a challenge");
        typeInto("Most steps allowed", "12");
        typeInto("Point to reach", "1, -2");
        click("Move the page up");
        click("&Add page");
        click("Delete the page");
        fixture.undoStack().undo();
        fixture.undoStack().undo();
        click("&Done");
        fixture.setFirstLearningRate(0.07); // outside edit mode, so not stored in the lesson

        const QTemporaryDir directory;
        DocumentFile &file = fixture.window.fileActions().file();
        QVERIFY(file.isModified());
        VERIFY_OK(file.save(directory.filePath("own.downhill")));
        fixture.window.lessonActions().close();
        QVERIFY(!fixture.tryFindWidget("Lesson page") && !fixture.session.isQuizActive());
        MessageBoxResponder discard(QMessageBox::Discard);
        fixture.window.fileActions().open(directory.filePath("own.downhill"));
        QVERIFY(!discard.messageText.isEmpty());

        LessonPage second{.title = "Second",
                          .scene = defaultScene(),
                          .question = Question{.explanation = "There."},
                          .challenge = Challenge{.maxSteps = 12, .goal = Point{1, -2}}};
        second.scene.runs[0].learningRate = 0.05;
        const LessonPage first{.title = "First", .text = "Some **words**", .scene = defaultScene()};
        QCOMPARE(serializeSceneFile(file.content()),
                 serializeSceneFile(Lesson{"My lesson", {}, {second, first}}));
        QVERIFY(fixture.session.isQuizActive());
    }
};

DOWNHILL_TEST(LessonsTest)

} // namespace downhill

#include "lessonstest.moc"

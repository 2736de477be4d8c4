// On x², each step multiplies x by 1 − 2α, so from 8 with α = 0.25 the iterates are 8, 4, 2, 1, …
#include "core/lessons/challenge.h"
#include "core/lessons/question.h"
#include "tests/core/lessons/lessontextchecker.h"
#include "tests/support/testing.h"

namespace downhill {
namespace {

LessonPage makeHalvingPage(const Challenge &challenge = {})
{
    return {.scene = {.formula = "x^2",
                      .start = {8},
                      .runs = {{.learningRate = 0.25}},
                      .view = {.x = Interval{-10, 10}}},
            .question = Question(),
            .challenge = challenge};
}

ChallengeResult
evaluateOnHalvingPage(const Challenge &challenge, const SceneMetrics::Edit &edit = [](Scene &) {})
{
    const LessonPage page = makeHalvingPage(challenge);
    const SceneMetrics metrics = SceneMetrics(page.scene).withEdit(edit);
    return evaluateChallenge(page, metrics.scene(), metrics.runs());
}

} // namespace

class ChallengeTest : public QObject
{
    Q_OBJECT

    using Status = ChallengeResult::Status;

private slots:
    void reportsFirstStepSatisfyingAllConditions()
    {
        QCOMPARE(evaluateOnHalvingPage({.goal = Point{0}, .goalRadius = 1}).step, 3);
        QCOMPARE(evaluateOnHalvingPage({.valueThreshold = 1}).step, 4);
        QCOMPARE(evaluateOnHalvingPage({.goal = Point{0}, .goalRadius = 4, .valueThreshold = 5}).step, 2);
        QCOMPARE(evaluateOnHalvingPage({.maxSteps = 4, .valueThreshold = 1}).status, Status::Met);
        QCOMPARE(evaluateOnHalvingPage({.maxSteps = 3, .valueThreshold = 1}).status,
                 Status::StepLimitExceeded);
        QCOMPARE(evaluateOnHalvingPage({.valueThreshold = -1}).status, Status::NotMet);
        QCOMPARE(evaluateOnHalvingPage({.goal = Point{0, 0}}).status, Status::NotMet);
        QCOMPARE(evaluateOnHalvingPage({}).step, 24); // converges when 16/2ⁿ < 1e-6
    }

    void outcomeConditionRequiresGoalAtFinalIterate()
    {
        QCOMPARE(evaluateOnHalvingPage({.goal = Point{4}}).status, Status::Met);
        QCOMPARE(evaluateOnHalvingPage({.outcome = OutcomeKind::Minimum, .goal = Point{4}}).status,
                 Status::NotMet);
    }

    void selectsBestRun()
    {
        const ChallengeResult result = evaluateOnHalvingPage({.maxSteps = 1}, [](Scene &scene) {
            scene.runs.push_back({.learningRate = 0.5, .styleIndex = 1});
        });
        QCOMPARE(result.status, Status::Met);
        QCOMPARE(result.runIndex, 1);
    }

    void rejectsForbiddenSceneEdits()
    {
        const std::vector<SceneMetrics::Edit> forbiddenEdits{
            [](Scene &scene) { scene.formula = "2x^2"; },
            [](Scene &scene) { scene.criteria.tolerance = 10; },
            [](Scene &scene) { scene.start = {0}; },
            [](Scene &scene) { scene.runs[0].start = Point{0}; },
            [](Scene &scene) { scene.runs[0].method = "line-search"; },
            [](Scene &scene) { scene.runs[0].customRule = "x = 0*g"; }};
        for (const SceneMetrics::Edit &edit : forbiddenEdits)
            QCOMPARE(evaluateOnHalvingPage({.maxSteps = 3, .isStartFixed = true, .isMethodFixed = true}, edit)
                         .status,
                     Status::ConstraintViolated);
        QCOMPARE(evaluateOnHalvingPage({.maxSteps = 3}, forbiddenEdits[4]).status, Status::Met);
    }

    void comparesSlidersByName()
    {
        LessonPage page = makeHalvingPage();
        page.scene.formula = "b x^2";
        page.scene.sliders = {{"a", {1}}, {"b", {2}}};
        Scene scene = page.scene;
        scene.sliders = {{"b", {1}}, {"c", {2}}};
        QCOMPARE(evaluateChallenge(page, scene, {}).status, Status::ConstraintViolated);
    }

    void formatsConditions()
    {
        QCOMPARE(
            formatChallenge({.maxSteps = 5, .goal = Point{1, -2}, .valueThreshold = 3, .isStartFixed = true}),
            "Come within 0.1 of (1, −2). Get f below 3. Take at most 5 steps. Keep the start.");
    }

    void evaluatesPredictions()
    {
        const SceneMetrics metrics(makeHalvingPage().scene);
        const Run &run = *metrics.runs()[0];
        QVERIFY(isPredictionCorrect(Point{-0.9}, run, metrics.compiledScene()));
        QVERIFY(!isPredictionCorrect(Point{1.1}, run, metrics.compiledScene()));
        QCOMPARE(formatAnswer({}, run), "It ends at 0.");
        QVERIFY(isChoiceCorrect({}, OutcomeKind::Minimum, run));
        QVERIFY(!isChoiceCorrect({}, std::nullopt, run));
        QVERIFY(isChoiceCorrect({}, std::nullopt, *metrics.withMaximize().runs()[0]));
    }

    void questionTracksRunAfterRemoval()
    {
        LessonPage page = makeHalvingPage();
        page.scene.runs.push_back({.styleIndex = 1});
        Scene editedScene = page.scene;
        editedScene.runs.erase(editedScene.runs.begin());
        page.question->runIndex = 1;
        QCOMPARE(findQuestionRunIndex(page, page.scene), 1);
        QCOMPARE(findQuestionRunIndex(page, editedScene), 0);
        page.question->runIndex = 99;
        QCOMPARE(findQuestionRunIndex(page, page.scene), 1);
    }

    void validationErrorNamesPageOrLimit()
    {
        Lesson lesson{.pages = {makeHalvingPage(), makeHalvingPage()}};
        VERIFY_OK(validateLesson(lesson));
        lesson.pages[1].scene.formula = "x^";
        QVERIFY(validateLesson(lesson).error_or({}).message.startsWith("Page 2: "));
        lesson.pages[0].challenge->hint.fill('a', limit::maxLessonTextLength + 1);
        VERIFY_ERROR(validateLesson(lesson), "10,000");
        lesson.pages.resize(limit::maxPageCount + 1);
        VERIFY_ERROR(validateLesson(lesson), "500 pages");
    }
};

DOWNHILL_TEST(ChallengeTest)

} // namespace downhill

#include "challengetest.moc"

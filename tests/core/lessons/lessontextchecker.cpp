#include "tests/core/lessons/lessontextchecker.h"

#include "core/lessons/challenge.h"
#include "core/lessons/question.h"
#include "core/scene/viewport.h"

#include <QRegularExpression>

#include <algorithm>

namespace downhill {
namespace {

const QStringList numberWords{"zero", "one",   "two",   "three", "four", "five",
                              "six",  "seven", "eight", "nine",  "ten"};

// Includes an adjacent minus sign. Excludes "one", which is usually a pronoun.
const QRegularExpression numberPattern(
    R"((?:[-−](?=\d))?\d+(?:,\d{3})*(?:\.\d+)?)"
    R"(|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|fifty|dozen|hundred|thousand|million|half|twice)\b)",
    QRegularExpression::CaseInsensitiveOption);

bool isNumberTextEqual(QString text, double value, bool isApproximate)
{
    if (text.front().isLetter())
        return value >= 0 && numberWords.indexOf(text.toLower()) == value;
    text.remove(',').replace(u'−', '-');
    const qsizetype pointIndex = text.indexOf('.');
    const qsizetype digitCount = QString(text).remove('.').remove(QRegularExpression("^[-0]*")).size();
    const qsizetype trailingZeroCount =
        text.size() - QString(text).remove(QRegularExpression("(?<=\\d)0+$")).size();
    const double lastDigitUnit =
        std::pow(10.0, double(pointIndex < 0 ? trailingZeroCount : pointIndex + 1 - text.size()));
    const bool isRounded = isApproximate || (pointIndex >= 0 && digitCount >= 3);
    // An exact number still allows for a run's stopping tolerance.
    const double exactTolerance = pointIndex < 0 ? 1e-5 : 1e-4 * lastDigitUnit;
    return std::abs(text.toDouble() - value) <= (isRounded ? lastDigitUnit / 2 : exactTolerance);
}

} // namespace

LessonTextChecker::LessonTextChecker(const Lesson &lesson)
    : SceneMetrics(lesson.pages.front().scene), m_lesson(lesson)
{
}

void LessonTextChecker::beginPage(const QString &title)
{
    endPage();
    if (++m_pageIndex == std::ssize(m_lesson.pages))
        qFatal("There is no page %s", qUtf8Printable(title));
    expect(page().title == title, "does not have the title " + title);
    SceneMetrics::operator=(SceneMetrics(page().scene));
    QStringList texts{page().title, page().text};
    if (page().question)
        texts << page().question->text << page().question->explanation;
    if (page().challenge)
        texts << challenge().text << challenge().hint << challenge().explanation;
    m_uncheckedText = m_pageText = texts.join('\n');
    m_isAnswerChecked = false;
    m_solution.reset();
    checkFormulas();
}

void LessonTextChecker::expectNumbers(const QString &phrase, std::initializer_list<Value> values)
{
    const qsizetype beginIndex = m_uncheckedText.indexOf(phrase);
    if (beginIndex < 0)
        return expect(false, "does not contain: " + phrase);
    // Reject a phrase that ends in the middle of a number.
    const qsizetype endIndex = beginIndex + phrase.size();
    if (phrase.back().isDigit() &&
        m_uncheckedText.mid(endIndex, 2).contains(QRegularExpression(R"(^[.,]?\d)")))
        return expect(false, "has more digits after: " + phrase);
    m_uncheckedText.replace(beginIndex, phrase.size(), u'…');

    const Value *value = values.begin();
    for (const QRegularExpressionMatch &number : numberPattern.globalMatch(phrase)) {
        if (value == values.end())
            return expect(false, "has more numbers than values in: " + phrase);
        expect(isNumberTextEqual(number.captured(), value->number, phrase.contains("about")),
               QString("states %1, but the computed value is %2, in: %3")
                   .arg(number.captured(), QString::number(value->number, 'g', 9), phrase));
        ++value;
    }
    expect(value == values.end(), "has fewer numbers than values in: " + phrase);
}

void LessonTextChecker::expectTrue(const QString &phrase, bool condition)
{
    expect(m_pageText.contains(phrase), "does not contain: " + phrase);
    expect(condition, "has a false statement: " + phrase);
}

void LessonTextChecker::expectAnswer(OutcomeKind kind)
{
    m_isAnswerChecked = true;
    const OutcomeKind actual = outcome(findQuestionRunIndex(page(), scene()));
    expect(actual == kind, "has the outcome " + outcomeId(actual));
    expect(std::ranges::count(listChoices(*page().question), kind) == 1, "lacks the correct choice");
}

void LessonTextChecker::expectSolution(const Edit &edit)
{
    constexpr auto metStatus = ChallengeResult::Status::Met;
    expect(evaluateChallenge(page(), scene(), runs()).status != metStatus,
           "meets its challenge without an edit");
    m_solution = withEdit(edit);
    const ChallengeResult result = evaluateChallenge(page(), m_solution->scene(), m_solution->runs());
    expect(result.status == metStatus, "is not solved: " + result.message);
}

QStringList LessonTextChecker::finish()
{
    endPage();
    expect(m_pageIndex + 1 == std::ssize(m_lesson.pages), "is followed by pages without checks");
    return m_failures;
}

void LessonTextChecker::endPage()
{
    if (m_pageIndex < 0)
        return;
    for (const QRegularExpressionMatch &number : numberPattern.globalMatch(m_uncheckedText))
        expect(false, "has an unchecked number: " + m_uncheckedText.mid(number.capturedStart(), 30));
    expect(!page().challenge || m_solution, "has no solution to its challenge");
    if (page().question && page().question->kind == Question::Kind::Outcome) {
        expect(m_isAnswerChecked, "has no answer to its question");
    } else if (page().question) {
        const Bounds2D viewport = computeViewport(compiledScene());
        const int run = findQuestionRunIndex(page(), scene());
        expect(viewport.x.contains(finalCoordinate(run)) &&
                   viewport.y.contains(dimension() == 1 ? finalValue(run) : finalCoordinate(run, 1)),
               "has its final iterate outside the viewport");
        expect(!isPredictionCorrect(scene().start, *runs()[run], compiledScene()),
               "accepts the start as a correct prediction");
    }
}

void LessonTextChecker::checkFormulas()
{
    static const QRegularExpression definition(R"(\$\w(?<prime>')?\(x(?:, y)?\) = (?<formula>[^$]+)\$)");
    for (const QRegularExpressionMatch &match : definition.globalMatch(m_pageText)) {
        m_uncheckedText.remove(match.captured());
        const SceneMetrics quoted = withEdit([&](Scene &copy) {
            copy.formula = match.captured("formula").replace('{', '(').replace('}', ')');
        });
        for (const double coordinate : {-1.7, 0.3, 2.9}) {
            Point point(dimension(), coordinate);
            point.back() += 0.1;
            const double actual =
                match.hasCaptured("prime")
                    ? compiledScene().objective->createEvaluator()->evaluateGradient(point)[0]
                    : evaluate(point);
            expect(std::abs(quoted.evaluate(point) - actual) < 1e-9,
                   "has a false statement: " + match.captured());
        }
    }
}

void LessonTextChecker::expect(bool condition, const QString &message)
{
    if (!condition)
        m_failures << QString("Page %1 %2").arg(m_pageIndex + 1).arg(message);
}

} // namespace downhill

#include "ui/export/handout.h"

#include "core/base/tr.h"
#include "core/lessons/challenge.h"
#include "core/lessons/question.h"
#include "core/scene/captions.h"
#include "core/serialization/fileio.h"
#include "ui/export/vectorexport.h"
#include "ui/lessons/lessonmarkup.h"
#include "ui/widgets/labels.h"

#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextCursor>

namespace downhill {
namespace {

QPageSize getLocalePageSize()
{
    return QPageSize(QLocale().measurementSystem() == QLocale::ImperialUSSystem ? QPageSize::Letter
                                                                                : QPageSize::A4);
}

// Each lesson page starts a new PDF page, and may span several.
class HandoutPainter
{
public:
    HandoutPainter(QPainter &painter, std::function<void()> newPdfPage, const Lesson &lesson,
                   const FigureOptions &options)
        : m_painter(painter), m_newPdfPage(std::move(newPdfPage)), m_lesson(lesson), m_options(options),
          m_theme(options.theme), m_pageRect(getLocalePageSize().rectPixels(dotsPerInch)),
          m_bodyRect(m_pageRect.adjusted(56, 52, -56, -68))
    {
    }

    Expected<> paintLessonPage(int index, const TaskContext &task)
    {
        const LessonPage &page = m_lesson.pages[index];
        const Expected<CompiledScene> compiledScene = compileScene(page.scene);
        if (!compiledScene)
            return makeError(Tr::tr("Page %1: %2").arg(index + 1).arg(compiledScene.error().message));
        const RunSnapshotPtr results = computeRunSnapshot(*compiledScene, task.makeSubtask({0, 0.5}));
        if (!results)
            return makeCanceledError();

        beginPdfPage();
        if (index == 0) {
            addTitle(m_lesson.title, 26);
            addText(m_lesson.description);
        }
        addTitle(QString("%1. %2").arg(QString::number(index + 1), page.title), 18);
        addText(page.text);
        addText(formatExercise(page));
        addFigure(page, results, task.makeSubtask({0.5, 1}));
        if (m_options.showOutcomes)
            addText(formatSolution(page, *results));
        return task.isCanceled() ? makeCanceledError() : Expected<>();
    }

private:
    static QString formatLabeledParagraph(const QString &label, const QString &text)
    {
        return text.isEmpty() ? QString() : "**" + label + "** " + text + "\n\n";
    }

    static QString formatExercise(const LessonPage &page)
    {
        QString text;
        if (page.question)
            text += formatLabeledParagraph(Tr::tr("Predict."), formatQuestion(page));
        if (page.question && page.question->kind == Question::Kind::Outcome) {
            for (const OutcomeChoice choice : listChoices(*page.question))
                text += "- " + escapeLessonMarkup(formatChoice(choice)) + "\n\n";
        }
        if (page.challenge)
            text += formatLabeledParagraph(Tr::tr("Challenge."), formatChallenge(*page.challenge)) +
                    formatLabeledParagraph(Tr::tr("Hint."), page.challenge->hint);
        return text;
    }

    static QString formatSolution(const LessonPage &page, const RunSnapshot &results)
    {
        QStringList parts;
        if (const auto &question = page.question) {
            const Run &run = *results.runs[findQuestionRunIndex(page, page.scene)];
            parts << escapeLessonMarkup(formatAnswer(*question, run)) << question->explanation;
        }
        if (page.challenge)
            parts << page.challenge->explanation;
        return formatLabeledParagraph(Tr::tr("Answer."), parts.join(' ').trimmed());
    }

    void beginPdfPage()
    {
        if (m_pdfPageCount++ > 0)
            m_newPdfPage();
        m_cursorY = m_bodyRect.top();
        m_painter.fillRect(m_pageRect, m_theme.card);
        const QFontMetricsF metrics(m_theme.font(11));
        const QString pageNumber = QString::number(m_pdfPageCount);
        const double baseline = m_bodyRect.bottom() + 32;
        m_painter.setFont(m_theme.font(11));
        m_painter.setPen(m_theme.muted);
        const QString title =
            metrics.elidedText(sanitizeLine(m_lesson.title), Qt::ElideRight, m_bodyRect.width() - 60);
        m_painter.drawText(QPointF(m_bodyRect.left(), baseline), title);
        m_painter.drawText(QPointF(m_bodyRect.right() - metrics.horizontalAdvance(pageNumber), baseline),
                           pageNumber);
    }

    void addTitle(const QString &title, double pixelSize)
    {
        const QFont font = m_theme.font(pixelSize, QFont::DemiBold);
        for (const QString &line : wrapLines(sanitizeLine(title), font, int(m_bodyRect.width()), 4)) {
            if (m_cursorY + 4 * pixelSize > m_bodyRect.bottom()) // keep a title with the text below it
                beginPdfPage();
            m_painter.setFont(font);
            m_painter.setPen(m_theme.text);
            const double left = title.isRightToLeft()
                                    ? m_bodyRect.right() - QFontMetricsF(font).horizontalAdvance(line)
                                    : m_bodyRect.left();
            m_painter.drawText(QPointF(left, m_cursorY + pixelSize), line);
            m_cursorY += 1.3 * pixelSize;
        }
        m_cursorY += 8;
    }

    void addText(const QString &text)
    {
        QTextDocument document;
        document.setDocumentMargin(0);
        document.setUseDesignMetrics(true);
        document.setTextWidth(m_bodyRect.width());
        QTextCursor cursor(&document);
        appendLessonMarkup(cursor, text, m_theme, 14);
        if (document.isEmpty())
            return;

        // Page breaks fall between lines.
        const double height = document.size().height();
        double paintedHeight = 0;
        const auto paintUpTo = [&](double end) {
            m_painter.save();
            m_painter.translate(m_bodyRect.left(), m_cursorY - paintedHeight);
            const QRectF clipRect(0, paintedHeight, m_bodyRect.width(), end - paintedHeight);
            // A line that touches the clip is emitted invisibly, and a PDF search would find it twice.
            document.drawContents(&m_painter, clipRect.adjusted(0, 0.1, 0, -0.1));
            m_painter.restore();
            m_cursorY += end - std::exchange(paintedHeight, end);
        };
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            for (int i = 0; i < block.layout()->lineCount(); ++i) {
                const QRectF line = block.layout()->lineAt(i).rect().translated(block.layout()->position());
                if (m_cursorY + line.bottom() - paintedHeight > m_bodyRect.bottom()) {
                    if (line.top() > paintedHeight)
                        paintUpTo(line.top());
                    beginPdfPage();
                }
            }
        }
        paintUpTo(height + 4);
        m_cursorY += 8;
    }

    void addFigure(const LessonPage &page, const RunSnapshotPtr &results, const TaskContext &task)
    {
        FigureOptions options = m_options;
        options.size = {880, page.scene.runs.size() > 1 ? 760 : 640};
        options.step.reset();
        options.rateChart.reset();
        options.showObjectivePlot = true;
        options.isQuizActive = page.question && !options.showOutcomes;
        options.selectedRunIndex = page.question ? findQuestionRunIndex(page, page.scene) : 0;
        Figure figure(results, options, task);

        const double scale = m_bodyRect.width() / (options.size.width() - 2 * Figure::margin);
        if (m_cursorY + scale * (options.size.height() - Figure::margin) > m_bodyRect.bottom())
            beginPdfPage();
        m_painter.save();
        m_painter.translate(m_bodyRect.left() - scale * Figure::margin, m_cursorY);
        m_painter.scale(scale, scale);
        figure.paint(m_painter, figure.finalStep());
        m_painter.restore();
        m_cursorY += scale * options.size.height() + 6;
    }

    QPainter &m_painter;
    std::function<void()> m_newPdfPage;
    const Lesson &m_lesson;
    const FigureOptions &m_options;
    Theme m_theme;
    QRectF m_pageRect;
    QRectF m_bodyRect;
    double m_cursorY = 0;
    int m_pdfPageCount = 0;
};

} // namespace

Expected<> writeHandout(QIODevice &out, const Lesson &lesson, const FigureOptions &options,
                        const TaskContext &task)
{
    return writePdfDocument(out, getLocalePageSize(), lesson.title, [&](QPdfWriter &pdf) -> Expected<> {
        QPainter painter(&pdf);
        HandoutPainter handout(painter, [&] { pdf.newPage(); }, lesson, options);
        const auto pageCount = double(lesson.pages.size());
        for (int i = 0; i < pageCount; ++i) {
            const Interval progressRange{i / pageCount, (i + 1) / pageCount};
            if (auto result = handout.paintLessonPage(i, task.makeSubtask(progressRange)); !result)
                return result;
            task.reportProgress(progressRange.high);
        }
        return {};
    });
}

QImage renderFirstPage(const Lesson &lesson, const FigureOptions &options, const TaskContext &task)
{
    QImage image(getLocalePageSize().sizePixels(dotsPerInch), QImage::Format_ARGB32_Premultiplied);
    QPainter painter(&image);
    const auto skipLaterPages = [&] { painter.translate(0, image.height()); };
    const auto result = HandoutPainter(painter, skipLaterPages, lesson, options).paintLessonPage(0, task);
    painter.end();
    return result ? image : QImage();
}

} // namespace downhill

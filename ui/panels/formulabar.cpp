#include "ui/panels/formulabar.h"

#include "core/optimizer/method.h"
#include "core/printer/gradientsyntax.h"
#include "core/printer/layout.h"
#include "core/scene/slider.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/slidergrid.h"
#include "ui/typesetting/mathlabel.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QtMath>

#include <algorithm>

namespace downhill {
namespace {

MathBox makeEquation(MathBox left, MathBox right)
{
    return joinBoxes(std::move(left), makeTextBox(MathBox::Kind::Relation, "="), std::move(right));
}

MathBox makeGradientEquation(const Formula &formula)
{
    std::vector<MathBox> partials;
    for (const SyntaxTree &partial : buildGradientSyntax(formula))
        partials.push_back(layOutSyntax(partial, {.digits = 6}));
    const bool isUnivariate = formula.variables.size() == 1;
    using enum MathBox::Kind;
    const MathBox name = isUnivariate ? makeBox(Row, makeNameBox(formula.name), makeTextBox(Upright, "′"))
                                      : makeBox(Row, makeTextBox(Upright, "∇"), makeNameBox(formula.name));
    if (partials.empty()) {
        //: %1 is the gradient's typeset symbol, such as ∇f.
        const QString sentence = FormulaBar::tr("%1 is exact, but too long to show");
        return makeBox(Row, makeBox(Row, makeTextBox(Upright, sentence.section("%1", 0, 0)), name),
                       makeTextBox(Upright, sentence.section("%1", 1)));
    }
    return makeEquation(name, isUnivariate ? partials[0] : addDelimiters(makeCommaList(partials)));
}

// Whether `text` starts with a signature such as "C(x) =", which the prefix label must not repeat.
bool hasExplicitSignature(const QString &text, const Formula &formula)
{
    const QString compactText = QString(text).remove(' ');
    return compactText.startsWith(formula.name + '(') && compactText.contains(")=");
}

void setSceneSlider(Scene &scene, const QString &name, double value)
{
    if (scene.sliders.contains(name))
        setSliderValue(scene.sliders[name], value);
}

} // namespace

FormulaBar::FormulaBar(Session &session, QWidget *parent)
    : QWidget(parent), m_session(session), m_grid(new QGridLayout(this)), m_prefix(new MathLabel),
      m_edit(new FormulaEdit(tr("Formula"))), m_formulaPreview(new MathLabel),
      m_gradientPreview(new MathLabel), m_notes(createNoteLabel()),
      m_sliders(new SliderGrid(session, setSceneSlider, 2, this))
{
    m_prefix->setAccessibleName(tr("The function and its variables"));
    m_prefix->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_notes->setFont(makeUnshapedFont());
    m_notes->setIndent(12);
    m_grid->setContentsMargins({});
    m_grid->setVerticalSpacing(2);
    m_grid->setColumnStretch(1, 1);
    m_grid->addWidget(m_prefix, 0, 0);
    m_grid->addWidget(m_edit, 0, 1);
    m_grid->addWidget(m_previewRow = createPreviewRow(), 1, 1, 1, 2);
    m_grid->addWidget(m_notes, 2, 1, 1, 2);
    m_grid->addWidget(m_sliders, 3, 1, 1, 2);
    setFocusProxy(m_edit);
    m_debounceTimer.setSingleShot(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);

    connect(m_edit, &FormulaEdit::edited, this, [this](const QString &text) {
        constexpr int debounceDelayMs = 450; // longer than the interval between keystrokes
        m_debounceTimer.start(debounceDelayMs);
        m_session.document().editText(
            tr("edit formula"), [text](Scene &scene) { scene.formula = text; }, "formula");
    });
    connect(m_edit, &FormulaEdit::editFinished, this, [this] {
        m_session.document().endMerge();
        m_debounceTimer.stop();
        updateNotesAndSliders();
    });
    connect(&m_debounceTimer, &QTimer::timeout, this, &FormulaBar::updateNotesAndSliders);
    bindToSession(session, *this, Change::Scene | Change::Theme,
                  [this](Changes changes) { refresh(changes.testFlag(Change::Theme)); });
}

// The error message replaces the preview in a fixed-height row, so the plots do not move during typing.
QWidget *FormulaBar::createPreviewRow()
{
    QLayout *row =
        createRow({m_formulaPreview, {m_gradientPreview, 1}, {&m_edit->errorLabel(), 1}, Stretch()});
    QWidget *previewRow = wrapLayout(row);
    scaleWithTheme(m_session, *row, {12, 0, 0, 0}, 44);
    m_formulaPreview->setAccessibleName(tr("The formula as it was read"));
    m_gradientPreview->setAccessibleName(tr("Its gradient"));
    m_formulaPreview->setForegroundRole(QPalette::PlaceholderText);
    m_gradientPreview->setForegroundRole(QPalette::PlaceholderText);
    m_gradientPreview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    previewRow->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    return previewRow;
}

void FormulaBar::refresh(bool themeChanged)
{
    const Document &document = m_session.document();
    if (themeChanged)
        m_edit->setTextFont(m_session.theme().font(20));
    m_edit->setText(document.scene().formula);
    const auto &error = document.error();
    const bool hasFormulaError =
        error && (error->inputId == InputId::Formula || error->inputId == InputId::Slider);
    m_edit->setError(hasFormulaError ? error : std::nullopt);

    const auto &formula = document.compiledScene().formula;
    if (std::exchange(m_formula, formula) != formula || themeChanged)
        updatePreview();
    m_formulaPreview->setVisible(!hasFormulaError);
    const bool usesGradient = !std::ranges::all_of(m_session.scene().runs, isDerivativeFree);
    m_gradientPreview->setVisible(!hasFormulaError && !m_session.scene().fit && usesGradient);
    if (!m_debounceTimer.isActive())
        updateNotesAndSliders();
}

void FormulaBar::updatePreview()
{
    const Theme &theme = m_session.theme();
    const Scene &scene = m_session.document().compiledScene().scene;
    const bool isModel = scene.fit.has_value();
    const Formula &formula = *m_formula;
    const QString name = isModel && formula.name == "f" ? "yhat" : formula.name; // in a fit, f is the loss
    const MathBox signature = makeSignatureBox(name, isModel ? formula.parameters : formula.variables);
    const MathBox title = makeTextBox(MathBox::Kind::Upright, isModel ? tr("Model") : tr("Function"));
    m_prefix->setMath(hasExplicitSignature(scene.formula, formula) ? title : makeEquation(signature, {}),
                      theme.mathFont(24));
    m_formulaPreview->setMath(makeEquation(makeNameBox(name), layOutSyntax(formula.syntax)),
                              theme.mathFont(19));
    m_gradientPreview->setMath(isModel ? MathBox() : makeGradientEquation(formula), theme.mathFont(19));

    layOutPreview();
    m_edit->setPlaceholderText(isModel ? tr("Type a model, such as a x + b")
                                       : tr("Type a function, such as x^2 + 5x + 6"));
}

// Scales both previews equally, down to 75%, then elides the gradient. The row grows only for a tall formula.
void FormulaBar::layOutPreview()
{
    const QSize formulaSize = m_formulaPreview->sizeHint();
    const QSize gradientSize = m_gradientPreview->sizeHint();
    const double availableWidth = m_previewRow->width() - m_previewRow->layout()->spacing() -
                                  m_previewRow->layout()->contentsMargins().left();
    const double scale = std::clamp(availableWidth / (formulaSize.width() + gradientSize.width()), 0.75, 1.0);
    m_formulaPreview->setMaximumWidth(qCeil(scale * formulaSize.width()));

    const Theme &theme = m_session.theme();
    const bool isTall = scale * std::max(formulaSize.height(), gradientSize.height()) > theme.px(54);
    m_previewRow->setFixedHeight(theme.px(isTall ? 64 : 42));
}

// Debounced, because these rows move the plots: while "sqrt" is typed, s and q are briefly parameters.
void FormulaBar::updateNotesAndSliders()
{
    m_notes->setText(m_formula->notes.join(' '));
    m_notes->setVisible(!m_formula->notes.isEmpty());

    const Scene &scene = m_session.document().compiledScene().scene;
    std::vector<SliderGrid::Entry> entries;
    for (const QString &name : m_formula->parameters) {
        if (const auto slider = scene.sliders.find(name); slider != scene.sliders.end())
            entries.push_back({name, slider->second.value, slider->second.range});
    }
    m_sliders->setEntries(entries);
}

} // namespace downhill

// The formula editor, with a typeset preview of the formula and its gradient, and the parameter sliders.
#pragma once

#include <QGridLayout>
#include <QTimer>
#include <QWidget>

#include <memory>

class QLabel;

namespace downhill {

class FormulaEdit;
class MathLabel;
class Session;
class SliderGrid;
struct Formula;

class FormulaBar : public QWidget
{
    Q_OBJECT

public:
    explicit FormulaBar(Session &session, QWidget *parent = nullptr);

    FormulaEdit &formulaEdit() const { return *m_edit; }
    void setCornerWidget(QWidget *widget) { m_grid->addWidget(widget, 0, 2); } // right of the editor

protected:
    void resizeEvent(QResizeEvent *) override { layOutPreview(); }

private:
    QWidget *createPreviewRow();
    void refresh(bool themeChanged);
    void updatePreview();
    void layOutPreview();
    void updateNotesAndSliders();

    Session &m_session;
    QGridLayout *m_grid;
    MathLabel *m_prefix;
    FormulaEdit *m_edit;
    MathLabel *m_formulaPreview;
    MathLabel *m_gradientPreview;
    QLabel *m_notes;
    QWidget *m_previewRow = nullptr;
    SliderGrid *m_sliders;
    QTimer m_debounceTimer;
    std::shared_ptr<const Formula> m_formula;
};

} // namespace downhill

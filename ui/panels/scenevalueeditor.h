// Edits one number of the scene with a label, a slider and a field. A drag or typed edit is one undo command.
#pragma once

#include "ui/widgets/numberfield.h"

class QLabel;

namespace downhill {

class Document;
class ValueSlider;
struct Scene;

using SceneValueSetter = std::function<void(Scene &, double)>;

// Creates the field alone. `undoText` is the undo command's text.
NumberField *createSceneField(Document &document, const QString &accessibleName, const QString &undoText,
                              const SceneValueSetter &setter);

class SceneValueEditor : public QWidget
{
    Q_OBJECT

public:
    SceneValueEditor(Document &document, const QString &label, const QString &accessibleName,
                     const QString &undoText, const SceneValueSetter &setter, QWidget *parent = nullptr);

    void setValue(double value);
    QLabel &label() const { return *m_label; }
    ValueSlider &slider() const { return *m_slider; } // call its setScale() before setValue()

private:
    QLabel *m_label;
    ValueSlider *m_slider;
    NumberField *m_field;
};

} // namespace downhill

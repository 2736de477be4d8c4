#include "ui/panels/scenevalueeditor.h"

#include "ui/model/document.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/valueslider.h"

namespace downhill {

static auto makeApplyFunction(Document &document, const QString &undoText, const QString &mergeKey,
                              const SceneValueSetter &setter)
{
    return [&document, undoText, mergeKey, setter](double number) {
        return document.edit(undoText, [&](Scene &scene) { setter(scene, number); }, mergeKey);
    };
}

NumberField *createSceneField(Document &document, const QString &accessibleName, const QString &undoText,
                              const SceneValueSetter &setter)
{
    auto *field = new NumberField(accessibleName,
                                  makeApplyFunction(document, undoText, "field " + accessibleName, setter));
    QObject::connect(field, &NumberField::editFinished, &document, &Document::endMerge);
    // Replacing the scene can end the edit, and the old value must not be restored into the new scene.
    const auto editedScene = std::make_shared<Scene>();
    QObject::connect(field, &QLineEdit::textEdited, field,
                     [&document, editedScene] { *editedScene = document.scene(); });
    field->setRestoreCondition([&document, editedScene] { return document.scene() == *editedScene; });
    return field;
}

SceneValueEditor::SceneValueEditor(Document &document, const QString &label, const QString &accessibleName,
                                   const QString &undoText, const SceneValueSetter &setter, QWidget *parent)
    : QWidget(parent), m_label(createPlainLabel(label)), m_slider(new ValueSlider(accessibleName)),
      m_field(createSceneField(document, accessibleName, undoText, setter))
{
    setLayout(createRow({m_label, {m_slider, 1}, m_field}, noMargins, 4));
    m_slider->setMinimumWidth(50);
    m_field->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    connect(m_slider, &ValueSlider::valueEdited, this,
            makeApplyFunction(document, undoText, "slider " + accessibleName, setter));
    connect(m_slider, &ValueSlider::editFinished, &document, &Document::endMerge);
}

void SceneValueEditor::setValue(double value)
{
    m_slider->setNumber(value);
    m_field->setValue(value);
}

} // namespace downhill

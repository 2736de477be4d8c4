// Updates the fields of a scene that depend on its formula or update rules after one of those is edited.
#pragma once

#include "core/scene/compiledscene.h"

namespace downhill {

class SceneReconciler
{
public:
    // Records start coordinates and sliders by name, so that a name that disappears temporarily during typing
    // regains its value.
    void recordValues(const CompiledScene &compiledScene);

    // Ignores text that does not parse, and preserves fields that the same edit changed explicitly.
    void reconcile(Scene &scene, const CompiledScene &previous) const;

private:
    void reconcileFormula(Scene &scene, const CompiledScene &previous) const;
    void reconcileVariables(Scene &scene, const CompiledScene &previous, const QStringList &variables) const;

    static constexpr int sharedStartKey = -1;
    std::map<std::pair<int, QString>, double> m_starts; // keyed by styleIndex or sharedStartKey, and variable
    std::map<QString, Slider> m_sliders;
};

} // namespace downhill

// Generates scenes and data of any size, with functions that appear in neither the examples nor the lessons.
#pragma once

#include "core/scene/scene.h"

namespace downhill::bench {

// Three runs on a function of x and y with several minima.
Scene makeTypicalScene();

// With gradient noise and a tolerance of 0, no run terminates early and all iterates are distinct.
Scene withGradientNoise(Scene scene, int stepCount, double deviation);

Scene makeSceneWithSteps(int stepCount);
Scene makeSceneWithMethods(int runCount);
Scene makeSceneWithFormulaLength(int maxLength);
Scene makeSceneWithVariables(int variableCount);
Scene makeSceneWithRows(const QString &model, int rowCount);

QByteArray formatDataAsCsv(const DataSet &data);

// These return a path in a temporary directory that is removed at exit.
QString makeTemporaryPath(const QString &name);
QString writeTemporaryFile(const QString &name, const QByteArray &bytes);
QString writeTemporaryScene(const Scene &scene);

} // namespace downhill::bench

#include "ui/plots/layers/layers.h"

namespace downhill {

Layers createLayers(LayerContext &layerContext)
{
    Layers layers;
    for (const LayerFactory factory :
         {createNavigationLayer, createContourLayer, createBasinLayer, createCurveLayer, createConvexityLayer,
          createGradientFieldLayer, createAxesLayer, createCriticalPointLayer, createMultiStartLayer,
          createTrajectoryLayer, createStartLayer, createStepLayer, createChordLayer, createPredictionLayer,
          createSurfaceLayer})
        layers.push_back(factory(layerContext));
    return layers;
}

} // namespace downhill

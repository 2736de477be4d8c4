// The schema of .downhill files, shared by the reader and the writer.
//
// Saved files depend on every name below and on each member's default value, which files omit: neither may
// change. Extend the format only with optional keys.
#pragma once

#include "core/serialization/scenefile.h"

#include <array>
#include <tuple>

namespace downhill::fileformat {

enum class Presence { UnlessDefault, AlwaysWritten, Required };

template <typename Owner, typename Member>
struct Field
{
    const char *name;
    Member Owner::*member;
    Presence presence = Presence::UnlessDefault;
};

// A struct's fields in output order, or an enum's names in value order.
template <typename T>
inline constexpr std::nullptr_t schema = nullptr;

// clang-format off
template <> inline constexpr auto schema<Loss> = std::array{"squared", "absolute", "logistic"};
template <> inline constexpr auto schema<PlotLayout> = std::array{"side-by-side", "overlay"};
template <> inline constexpr auto schema<PlotKind> = std::array{"contours", "surface", "basins"};
template <> inline constexpr auto schema<Question::Kind> = std::array{"end-point", "verdict"};
template <> inline constexpr auto schema<LossAxis> = std::array{
    "steps", "gradient-evaluations", "function-evaluations", "epochs"};
template <> inline constexpr auto schema<Overlay> = std::array{
    "stationary-points", "gradient-field", "convexity", "chord", "derivative", "kinks", "step-arrows"};
template <> inline constexpr auto schema<OutcomeKind> = outcomeKindIds;

template <> inline constexpr auto schema<DataSet> = std::tuple{
    Field{"x_name", &DataSet::xName},
    Field{"y_name", &DataSet::yName},
    Field{"x", &DataSet::x, Presence::Required},
    Field{"y", &DataSet::y, Presence::Required}};

template <> inline constexpr auto schema<FitOptions> = std::tuple{
    Field{"target", &FitOptions::target},
    Field{"over", &FitOptions::targetInterval},
    Field{"loss", &FitOptions::loss},
    Field{"standardise", &FitOptions::standardize},
    Field{"data", &FitOptions::data}};

template <> inline constexpr auto schema<Slider> = std::tuple{
    Field{"value", &Slider::value, Presence::Required},
    Field{"range", &Slider::range}};

template <> inline constexpr auto schema<RunOptions> = std::tuple{
    Field{"method", &RunOptions::method},
    Field{"rate", &RunOptions::learningRate, Presence::Required},
    Field{"rule", &RunOptions::customRule},
    Field{"settings", &RunOptions::hyperparameters},
    Field{"schedule", &RunOptions::schedule},
    Field{"clip", &RunOptions::clipNorm},
    Field{"noise", &RunOptions::noiseDeviation},
    Field{"seed", &RunOptions::seed},
    Field{"maximize", &RunOptions::maximize},
    Field{"difference", &RunOptions::differenceStep},
    Field{"batch", &RunOptions::batchSize},
    Field{"start", &RunOptions::start},
    Field{"style", &RunOptions::styleIndex, Presence::AlwaysWritten}}; // defaults to the run's index

template <> inline constexpr auto schema<StoppingCriteria> = std::tuple{
    Field{"steps", &StoppingCriteria::maxSteps},
    Field{"tolerance", &StoppingCriteria::tolerance}};

template <> inline constexpr auto schema<MultiStartOptions> = std::tuple{
    Field{"count", &MultiStartOptions::startCount},
    Field{"random", &MultiStartOptions::isRandom},
    Field{"seed", &MultiStartOptions::seed}};

template <> inline constexpr auto schema<Camera> = std::tuple{
    Field{"azimuth", &Camera::azimuth},
    Field{"elevation", &Camera::elevation},
    Field{"zoom", &Camera::zoom}};

template <> inline constexpr auto schema<ViewOptions> = std::tuple{
    Field{"x", &ViewOptions::x},
    Field{"y", &ViewOptions::y},
    Field{"horizontal", &ViewOptions::horizontal},
    Field{"vertical", &ViewOptions::vertical},
    Field{"equal_axes", &ViewOptions::equalAxes},
    Field{"layout", &ViewOptions::layout},
    Field{"landscape", &ViewOptions::plotKind},
    Field{"overlays", &ViewOptions::overlays},
    Field{"chord", &ViewOptions::chord},
    Field{"swarm", &ViewOptions::multiStart},
    Field{"camera", &ViewOptions::camera},
    Field{"log_loss", &ViewOptions::logLoss},
    Field{"loss_axis", &ViewOptions::lossAxis},
    Field{"hide_endings", &ViewOptions::hideOutcomes}};

template <> inline constexpr auto schema<Scene> = std::tuple{
    Field{"formula", &Scene::formula, Presence::Required},
    Field{"sliders", &Scene::sliders},
    Field{"start", &Scene::start, Presence::Required},
    Field{"runs", &Scene::runs, Presence::Required},
    Field{"limits", &Scene::criteria},
    Field{"view", &Scene::view},
    Field{"fit", &Scene::fit}};

template <> inline constexpr auto schema<Question> = std::tuple{
    Field{"kind", &Question::kind, Presence::Required},
    Field{"text", &Question::text},
    Field{"run", &Question::runIndex},
    Field{"choices", &Question::choices},
    Field{"reveal", &Question::explanation}};

template <> inline constexpr auto schema<Challenge> = std::tuple{
    Field{"text", &Challenge::text},
    Field{"steps", &Challenge::maxSteps},
    Field{"verdict", &Challenge::outcome},
    Field{"goal", &Challenge::goal},
    Field{"within", &Challenge::goalRadius},
    Field{"below", &Challenge::valueThreshold},
    Field{"keep_start", &Challenge::isStartFixed},
    Field{"keep_method", &Challenge::isMethodFixed},
    Field{"hint", &Challenge::hint},
    Field{"reveal", &Challenge::explanation}};

template <> inline constexpr auto schema<LessonPage> = std::tuple{
    Field{"title", &LessonPage::title},
    Field{"text", &LessonPage::text},
    Field{"question", &LessonPage::question},
    Field{"challenge", &LessonPage::challenge},
    Field{"speed", &LessonPage::stepsPerSecond},
    Field{"scene", &LessonPage::scene, Presence::Required}};

template <> inline constexpr auto schema<Lesson> = std::tuple{
    Field{"title", &Lesson::title},
    Field{"description", &Lesson::description},
    Field{"pages", &Lesson::pages, Presence::Required}};

template <> inline constexpr auto schema<SceneDocument> = std::tuple{
    Field{"title", &SceneDocument::title},
    Field{"description", &SceneDocument::description},
    Field{"scene", &SceneDocument::scene, Presence::Required}};
// clang-format on

template <typename T>
concept SerializableStruct = std::is_class_v<T> && !std::is_null_pointer_v<decltype(schema<T>)>;

template <typename T>
concept SerializableEnum = std::is_enum_v<T>;

} // namespace downhill::fileformat

#include "ui/model/documentfile.h"

#include "core/serialization/fileio.h"
#include "ui/jobs/blockingtask.h"
#include "ui/model/document.h"

#include <QFileInfo>

#include <algorithm>

namespace downhill {
namespace {

Expected<CompiledScene> compileFirstScene(const SceneFile &content)
{
    const auto *lesson = std::get_if<Lesson>(&content);
    return lesson ? compileLesson(*lesson)
                  : compileScene(firstScene(content), nullptr, ReductionPolicy::DeferIfSlow);
}

} // namespace

DocumentFile::DocumentFile(Document &document) : m_document(document)
{
    markSaved();
    connect(&document, &Document::changed, this, [this] {
        const bool differs = differsFromSaved();
        if (std::exchange(m_isModified, differs) != differs)
            emit changed();
    });
}

QString DocumentFile::path() const
{
    return bool(m_document.lesson()) == bool(m_savedLesson) ? m_path : QString();
}

SceneFile DocumentFile::content() const
{
    if (m_document.lesson())
        return *m_document.lesson();
    return SceneDocument{m_title, m_description, m_document.compiledScene().scene};
}

SceneFile DocumentFile::contentForAutosave() const
{
    SceneFile result = content();
    auto *lesson = std::get_if<Lesson>(&result);
    if (lesson && hasUnsavedPageEdits() && std::ssize(lesson->pages) < limit::maxPageCount)
        lesson->pages.insert(lesson->pages.begin() + m_document.pageIndex() + 1,
                             {.scene = m_document.compiledScene().scene});
    return result;
}

bool DocumentFile::hasChangedOnDisk() const
{
    const QFileInfo file(path());
    return file.exists() && file.lastModified() != m_lastModified;
}

Expected<> DocumentFile::open(const QString &path)
{
    Expected<SceneFile> content;
    Expected<CompiledScene> compiledScene;
    runBlockingTask([&] {
        content = loadSceneFile(path);
        compiledScene = content.and_then([&](const SceneFile &loaded) {
            return compileFirstScene(loaded).transform_error(std::bind_front(prependFileName, path));
        });
    });
    return compiledScene.transform([&](const CompiledScene &scene) { resetDocument(*content, scene, path); });
}

Expected<> DocumentFile::save(const QString &path)
{
    // A background job may edit the document during the save, and that edit is not in the file.
    const Scene scene = m_document.compiledScene().scene;
    const std::shared_ptr<const Lesson> lesson = m_document.lesson();
    Expected<> result;
    runBlockingTask([&, saved = content()] { result = saveSceneFile(path, saved); });
    return result.transform([&] {
        setPath(path);
        markSavedAs(scene, lesson);
    });
}

Expected<> DocumentFile::loadContent(const SceneFile &content, const QString &path, bool isUnsaved)
{
    return compileFirstScene(content).transform([&](CompiledScene compiledScene) {
        resetDocument(content, std::move(compiledScene), path);
        if (isUnsaved) {
            m_isUnsaved = m_isModified = true;
            emit changed();
        }
    });
}

void DocumentFile::resetDocument(const SceneFile &content, CompiledScene compiledScene, const QString &path)
{
    const auto *lesson = std::get_if<Lesson>(&content);
    m_document.reset(std::move(compiledScene), lesson ? std::make_shared<const Lesson>(*lesson) : nullptr);
    const auto *scene = std::get_if<SceneDocument>(&content);
    m_title = scene ? scene->title : QString();
    m_description = scene ? scene->description : QString();
    setPath(path);
    markSaved();
}

void DocumentFile::markSaved()
{
    markSavedAs(m_document.compiledScene().scene, m_document.lesson());
}

void DocumentFile::markSavedAs(const Scene &scene, std::shared_ptr<const Lesson> lesson)
{
    m_savedScene = scene;
    m_savedLesson = std::move(lesson);
    m_isUnsaved = false;
    m_isModified = differsFromSaved();
    emit changed();
}

void DocumentFile::setPath(const QString &path)
{
    const QFileInfo file(path);
    m_path = path.isEmpty() ? path : file.absoluteFilePath();
    m_lastModified = file.lastModified();
}

bool DocumentFile::hasUnsavedPageEdits() const
{
    const Scene &pageScene = m_document.lesson()->pages[m_document.pageIndex()].scene;
    const Scene &currentScene = m_document.compiledScene().scene;
    const auto getData = [](const Scene &scene) { return scene.fit ? scene.fit->data : nullptr; };
    const auto hasNewRule = [&pageScene](const RunOptions &run) {
        return !run.customRule.isEmpty() &&
               !std::ranges::contains(pageScene.runs, run.customRule, &RunOptions::customRule);
    };
    return currentScene.formula != pageScene.formula ||
           (getData(currentScene) != getData(pageScene) && currentScene.fit != pageScene.fit) ||
           std::ranges::any_of(currentScene.runs, hasNewRule);
}

bool DocumentFile::differsFromSaved() const
{
    const std::shared_ptr<const Lesson> &lesson = m_document.lesson();
    if (m_isUnsaved || bool(lesson) != bool(m_savedLesson))
        return true;
    if (lesson)
        return hasUnsavedPageEdits() || (lesson != m_savedLesson && *lesson != *m_savedLesson);
    Scene scene = m_document.scene();
    copyViewport(m_savedScene.view, scene.view);
    return scene != m_savedScene;
}

} // namespace downhill

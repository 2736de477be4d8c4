#include "tests/support/files.h"
#include "tests/support/messageboxresponder.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/jobs/blockingtask.h"
#include "ui/shell/preferences.h"
#include "ui/widgets/savepath.h"

#include <QTemporaryDir>

#include <future>

using namespace downhill;

namespace {

void saveWithLaterTimestamp(const QString &path, const SceneFile &content)
{
    VERIFY_OK(saveSceneFile(path, content));
    QFile file(path);
    QVERIFY(file.open(QIODevice::ReadWrite));
    QVERIFY(file.setFileTime(QDateTime::currentDateTime().addSecs(60), QFile::FileModificationTime));
}

QFileInfoList listAutosaveFiles()
{
    return QDir(AutosaveManager::defaultDirectory()).entryInfoList({"*.downhill"});
}

// Simulates a killed process: leaves an autosave file whose lock is not held.
void createRecoveryFile(const SceneFile &content, const QString &originalPath)
{
    const QTemporaryDir directory;
    Document document(compileScene(defaultScene()).value());
    DocumentFile file(document);
    AutosaveManager autosave(document, file, directory.path());
    file.loadContent(content, originalPath, true).value();
    VERIFY_OK(autosave.flush());
    QVERIFY(!AutosaveManager(document, file, directory.path()).claimRecoveryFile());
    QDir().mkpath(AutosaveManager::defaultDirectory());
    for (const QFileInfo &entry : QDir(directory.path()).entryInfoList({"*.downhill", "*.origin"}))
        QFile::copy(entry.filePath(), AutosaveManager::defaultDirectory() + '/' + entry.fileName());
}

} // namespace

class FileActionsTest : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        QDir(AutosaveManager::defaultDirectory()).removeRecursively();
        preferences::clearRecentFiles();
    }

    void savedFileReopensByDrop()
    {
        WindowFixture fixture;
        fixture.session.document().setViewport([](ViewOptions &view) { view.x = {-9, 9}; }).value();
        QVERIFY(!fixture.window.isWindowModified());
        fixture.setFirstLearningRate(0.02);
        QVERIFY(fixture.window.isWindowModified());

        QTimer::singleShot(0, this, [this] {
            acceptFileDialog(*qobject_cast<QDialog *>(QApplication::activeModalWidget()),
                             m_directory.filePath("scene"));
        });
        QVERIFY(fixture.window.fileActions().save());
        const QString path = m_directory.filePath("scene.downhill");
        QVERIFY(!fixture.window.isWindowModified());
        QVERIFY(fixture.window.windowTitle().startsWith("scene.downhill"));
        QCOMPARE(preferences::loadRecentFiles(), QStringList(path));

        WindowFixture other(builtInExamples()[0].scene);
        QVERIFY(dropFile(other.window, path));
        QTRY_COMPARE(other.scene(), fixture.scene());

        other.window.fileActions().openExample(builtInExamples()[0]);
        QCOMPARE(other.window.fileActions().file().path(), QString());
    }

    // QFileDialog sees the name without the appended suffix, so its overwrite check is insufficient.
    void appendsSuffixAndConfirmsOverwrite()
    {
        WindowFixture fixture;
        const QString typedPath = m_directory.filePath("rate 0.1");
        const auto resolvePath = [&](const QString &name) {
            return confirmSavePath(fixture.window, name, "png", {"png", "svg"});
        };
        QCOMPARE(resolvePath(typedPath), typedPath + ".png");
        QCOMPARE(resolvePath(typedPath + ".SVG"), typedPath + ".SVG");
        writeFile(typedPath + ".png", {});
        MessageBoxResponder no(QMessageBox::No);
        QVERIFY(!resolvePath(typedPath));
        QVERIFY(no.messageText.contains("rate 0.1.png"));
        MessageBoxResponder yes(QMessageBox::Yes);
        QCOMPARE(resolvePath(typedPath), typedPath + ".png");
    }

    void childWidgetsRejectDrops()
    {
        WindowFixture fixture;
        fixture.window.fileActions().loadContent(Lesson{.pages = {{.scene = defaultScene()}}}).value();
        fixture.pressKey(Qt::Key_F2);
        fixture.waitUntilIdle();
        for (const QWidget *widget : fixture.window.findChildren<QWidget *>())
            QVERIFY2(!widget->acceptDrops() || !widget->isVisible(), widget->metaObject()->className());
    }

    void rejectsDropsDuringBlockingTask()
    {
        WindowFixture fixture;
        const auto isDropAccepted = [&] {
            return dropFile(fixture.window, m_directory.filePath("a.downhill"));
        };
        std::promise<bool> acceptedDuringTask;
        QTimer::singleShot(0, this, [&] { acceptedDuringTask.set_value(isDropAccepted()); });
        std::future<bool> future = acceptedDuringTask.get_future();
        runBlockingTask([&] { future.wait(); });
        QVERIFY(!future.get());
        MessageBoxResponder missingFile(QMessageBox::Ok);
        QVERIFY(isDropAccepted());
        QTRY_VERIFY(missingFile.messageText.contains("a.downhill"));
    }

    void recoversAutosaveLockedByOtherHost()
    {
        createRecoveryFile(SceneDocument{.scene = builtInExamples()[0].scene}, {});
        const QFileInfo autosaveFile = listAutosaveFiles().first();
        writeFile(autosaveFile.dir().filePath(autosaveFile.baseName() + ".lock"),
                  "1\ndownhill\nlab-7\nabc\ndef\n");
        Document document(compileScene(defaultScene()).value());
        DocumentFile file(document);
        QVERIFY(AutosaveManager(document, file).claimRecoveryFile());
    }

    void closePromptsForUnsavedChanges()
    {
        WindowFixture fixture;
        fixture.setFirstLearningRate(0.02);
        MessageBoxResponder cancel(QMessageBox::Cancel);
        QVERIFY(!fixture.window.close());
        MessageBoxResponder discard(QMessageBox::Discard);
        QVERIFY(fixture.window.close());
    }

    void undoClearsModifiedFlag()
    {
        WindowFixture fixture;
        fixture.setFirstLearningRate(0.02);
        fixture.pressUndo();
        QVERIFY(!fixture.window.isWindowModified());
    }

    void invalidFilePreservesScene()
    {
        Scene invalidScene = defaultScene();
        invalidScene.formula = "x^";
        const QString path = m_directory.filePath("invalid.downhill");
        VERIFY_OK(saveSceneFile(path, SceneDocument{.scene = invalidScene}));
        WindowFixture fixture;
        MessageBoxResponder responder(QMessageBox::Ok);
        fixture.window.fileActions().open(path);
        QVERIFY(responder.messageText.contains("invalid.downhill"));
        QCOMPARE(fixture.scene(), defaultScene());
        QVERIFY(preferences::loadRecentFiles().isEmpty());
    }

    void failedSaveKeepsModifiedFlag()
    {
        WindowFixture fixture;
        fixture.window.fileActions()
            .loadContent(SceneDocument{.scene = defaultScene()}, m_directory.filePath("missing/a.downhill"),
                         true)
            .value();
        MessageBoxResponder responder(QMessageBox::Cancel);
        QVERIFY(!fixture.window.fileActions().save());
        QVERIFY(responder.messageText.contains("a.downhill"));
        QVERIFY(fixture.window.isWindowModified());
    }

    void savesEntireLesson()
    {
        Lesson lesson{"Rates", {}, {{.scene = defaultScene()}, {.scene = builtInExamples()[0].scene}}};
        const QString path = m_directory.filePath("lesson.downhill");
        WindowFixture fixture;
        fixture.window.fileActions().loadContent(lesson, path).value();
        fixture.setFirstLearningRate(0.02);
        QVERIFY(!fixture.window.isWindowModified());
        lesson.pages[1].text = "Guess.";
        fixture.session.document().setLesson("text", std::make_shared<Lesson>(lesson));
        QVERIFY(fixture.window.isWindowModified());
        MessageBoxResponder leave("Leave it out");
        fixture.pressKey(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(loadSceneFile(path).value() == SceneFile(lesson));
        MessageBoxResponder update("Update the page");
        QVERIFY(fixture.window.fileActions().save());
        lesson.pages[0].scene.runs[0].learningRate = 0.02;
        QVERIFY(loadSceneFile(path).value() == SceneFile(lesson));

        fixture.session.document().setLesson("close", nullptr);
        QCOMPARE(fixture.window.fileActions().file().path(), QString());
    }

    void formulaEditInLessonCountsAsUnsaved()
    {
        WindowFixture fixture;
        fixture.window.fileActions().loadContent(Lesson{.pages = {{.scene = defaultScene()}}}).value();
        replaceText(fixture.findWidget("Formula"), "x^4+y^2");
        MessageBoxResponder cancel(QMessageBox::Cancel);
        QVERIFY(!fixture.window.close());
        const auto autosaved = std::get<Lesson>(fixture.window.fileActions().file().contentForAutosave());
        QCOMPARE(autosaved.pages.size(), 2U);
        QCOMPARE(autosaved.pages[1].scene.formula, "x^4+y^2");
    }

    void confirmsOverwriteOfExternallyModifiedFile()
    {
        const QString path = m_directory.filePath("shared.downhill");
        const SceneDocument externalContent{.scene = builtInExamples()[0].scene};
        WindowFixture fixture;
        VERIFY_OK(fixture.window.fileActions().file().save(path));
        fixture.setFirstLearningRate(0.02);
        QVERIFY(fixture.window.fileActions().save());

        saveWithLaterTimestamp(path, externalContent);
        MessageBoxResponder cancel(QMessageBox::Cancel);
        QVERIFY(!fixture.window.fileActions().save());
        QVERIFY(loadSceneFile(path).value() == SceneFile(externalContent));
        MessageBoxResponder replace("Replace it");
        QVERIFY(fixture.window.fileActions().save());
        QCOMPARE(firstScene(loadSceneFile(path).value()), fixture.scene());
    }

    void recoveryClearsPathIfOriginalIsNewer()
    {
        const QString originalPath = m_directory.filePath("newer.downhill");
        createRecoveryFile(SceneDocument{.scene = builtInExamples()[0].scene}, originalPath);
        saveWithLaterTimestamp(originalPath, SceneDocument{.scene = defaultScene()});
        WindowFixture fixture;
        fixture.window.offerRecovery();
        fixture.click("Restore");
        QCOMPARE(fixture.scene(), builtInExamples()[0].scene);
        QCOMPARE(fixture.window.fileActions().file().path(), QString());
    }

    void autosaveSurvivesException()
    {
        const auto throwAfterAutosave = [] {
            Document document(compileScene(defaultScene()).value());
            DocumentFile file(document);
            AutosaveManager autosave(document, file);
            file.loadContent(SceneDocument{.scene = defaultScene()}, {}, true).value();
            autosave.flush().value();
            throw std::bad_alloc();
        };
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, throwAfterAutosave());
        WindowFixture fixture;
        fixture.window.offerRecovery();
        QVERIFY(fixture.tryFindWidget("Restore"));
    }

    void recoveryIsOfferedUntilRestored()
    {
        const Lesson lesson{"Rates", {}, {{.scene = builtInExamples()[0].scene}}};
        const QString originalPath = m_directory.filePath("origin.downhill");
        createRecoveryFile(lesson, originalPath);
        {
            WindowFixture firstFixture;
            firstFixture.window.offerRecovery();
            QVERIFY(firstFixture.tryFindWidget("Restore"));
        }
        {
            WindowFixture fixture;
            fixture.window.offerRecovery();
            fixture.click("Restore");
            QVERIFY(*fixture.session.document().lesson() == lesson);
            QCOMPARE(fixture.window.fileActions().file().path(), originalPath);
            QVERIFY(fixture.window.isWindowModified());
        }
        QVERIFY(QDir(AutosaveManager::defaultDirectory()).isEmpty());
    }

    void autosaveExistsOnlyWhileModified()
    {
        WindowFixture fixture;
        fixture.setFirstLearningRate(0.02);
        QTRY_COMPARE(listAutosaveFiles().size(), 1);
        QCOMPARE(firstScene(loadSceneFile(listAutosaveFiles().constFirst().filePath()).value()),
                 fixture.scene());
        VERIFY_OK(fixture.window.fileActions().file().save(m_directory.filePath("saved.downhill")));
        QTRY_COMPARE(listAutosaveFiles().size(), 0);
    }

private:
    QTemporaryDir m_directory;
};

DOWNHILL_TEST(FileActionsTest)
#include "fileactionstest.moc"

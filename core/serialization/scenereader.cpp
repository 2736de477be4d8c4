#include "core/base/elidetext.h"
#include "core/base/limits.h"
#include "core/base/numberformat.h"
#include "core/base/tr.h"
#include "core/serialization/schema.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace downhill {
namespace {

using namespace fileformat;

// Qt allocates about 200 bytes per array or object, and aborts when out of memory. The largest valid lesson
// has far fewer.
constexpr int maxContainerCount = 1'000'000;

Error makeUnknownFormatError()
{
    return {Tr::tr("This is not a Downhill scene or lesson.")};
}

Error makeSyntaxError(const QByteArray &json, const QJsonParseError &error)
{
    const QByteArray text = json.trimmed();
    if (text.isEmpty())
        return {Tr::tr("The file is empty.")};
    if (!text.left(8).contains('{') && !text.contains("\"downhill\"")) // allows for a byte order mark
        return makeUnknownFormatError();
    const bool isAtEnd =
        error.offset > json.lastIndexOf('}') || error.error == QJsonParseError::UnterminatedString;
    if (error.error != QJsonParseError::GarbageAtEnd && error.offset >= json.indexOf('{') &&
        (!text.endsWith('}') || (isAtEnd && text.count('{') > text.count('}'))))
        return {Tr::tr("The file is truncated: its JSON is incomplete.")};
    const qsizetype lineNumber = json.left(error.offset).count('\n') + 1;
    return {Tr::tr("Invalid JSON near line %1: %2.").arg(lineNumber).arg(error.errorString())};
}

// Deserializes JSON. An error names the path of the value, such as "scene.runs[1].rate".
class SceneReader
{
public:
    template <typename T>
    static Expected<SceneFile> readDocument(const QJsonObject &json)
    {
        try {
            T content;
            SceneReader().read(json, content);
            return content;
        } catch (const Error &error) {
            return std::unexpected(error);
        }
    }

private:
    // In `message`, %1 is the current path, and `arguments` start at %2.
    void expect(bool condition, const QString &message, const auto &...arguments) const
    {
        if (!condition)
            throw Error{message.arg(m_path.join('.').replace(".[", "["), arguments...)};
    }

    // The default limit exceeds any valid file's needs, and bounds the parsing time.
    void checkItemCount(qsizetype count, int maxCount = 100'000) const
    {
        if (count > maxCount)
            expect(false, Tr::tr("The item count of %1 exceeds the limit of %2."), formatCount(maxCount));
    }

    QJsonObject expectObject(const QJsonValue &json) const
    {
        expect(json.isObject(), Tr::tr("%1 must be a JSON object."));
        return json.toObject();
    }

    void readChild(const QString &pathComponent, const QJsonValue &json, auto &value)
    {
        m_path << pathComponent;
        expect(!json.isUndefined(), Tr::tr("%1 is missing."));
        read(json, value);
        m_path.removeLast();
    }

    void read(const QJsonValue &json, bool &value)
    {
        expect(json.isBool(), Tr::tr("%1 must be true or false."));
        value = json.toBool();
    }

    void read(const QJsonValue &json, double &value)
    {
        value = json.toDouble(NAN);
        expect(std::isfinite(value), Tr::tr("%1 must be a number."));
    }

    template <std::integral T>
    void read(const QJsonValue &json, T &value)
    {
        const qint64 number = json.toInteger(-1);
        expect(number >= 0 && std::in_range<T>(number), Tr::tr("%1 must be an integer from 0 to %2."),
               formatCount(std::numeric_limits<T>::max()));
        value = T(number);
    }

    // Multi-line text is stored as an array of lines.
    void read(const QJsonValue &json, QString &text)
    {
        QStringList lines;
        checkItemCount(json.toArray().size());
        for (const QJsonValue line : json.isArray() ? json.toArray() : QJsonArray{json}) {
            expect(line.isString(), Tr::tr("%1 must be a string."));
            lines << line.toString();
        }
        text = lines.join('\n');
    }

    // Builds an item's path only on an error, as a data set can be large.
    void read(const QJsonValue &json, std::vector<double> &numbers)
    {
        const QJsonArray items = json.toArray();
        expect(json.isArray(), Tr::tr("%1 must be an array of numbers."));
        checkItemCount(items.size(), limit::maxDataRowCount);
        for (qsizetype i = 0; i < items.size(); ++i) {
            numbers.push_back(items[i].toDouble(NAN));
            if (!std::isfinite(numbers.back()))
                readChild(QString("[%1]").arg(i), items[i], numbers.back());
        }
    }

    void read(const QJsonValue &json, Interval &range)
    {
        Point endpoints;
        read(json, endpoints);
        expect(endpoints.size() == 2, Tr::tr("%1 must be two numbers."));
        range = {endpoints[0], endpoints[1]};
    }

    void read(const QJsonValue &json, std::pair<Point, Point> &endpoints)
    {
        std::vector<Point> points;
        read(json, points);
        expect(points.size() == 2, Tr::tr("%1 must be two points."));
        endpoints = {points[0], points[1]};
    }

    void read(const QJsonValue &json, std::shared_ptr<const DataSet> &shared)
    {
        DataSet data;
        read(json, data);
        expect(data.x.size() == data.y.size(), Tr::tr("%1.x and %1.y must have the same length."));
        shared = std::make_shared<const DataSet>(std::move(data));
    }

    template <typename T>
    void read(const QJsonValue &json, std::vector<T> &values)
    {
        const QJsonArray items = json.toArray();
        expect(json.isArray(), Tr::tr("%1 must be an array."));
        checkItemCount(items.size());
        for (int i = 0; i < items.size(); ++i) {
            T &value = values.emplace_back();
            if constexpr (std::is_same_v<T, RunOptions>)
                value.styleIndex = i % limit::maxRunCount;
            readChild(QString("[%1]").arg(i), items[i], value);
        }
    }

    template <typename T>
    void read(const QJsonValue &json, std::set<T> &values)
    {
        std::vector<T> items;
        read(json, items);
        values = {items.begin(), items.end()};
    }

    template <typename T>
    void read(const QJsonValue &json, std::optional<T> &value)
    {
        read(json, value.emplace());
    }

    template <typename T>
    void read(const QJsonValue &json, std::map<QString, T> &entries)
    {
        const QJsonObject object = expectObject(json);
        checkItemCount(object.size());
        for (auto item = object.begin(); item != object.end(); ++item)
            readChild(item.key(), item.value(), entries[item.key()]);
    }

    template <SerializableEnum T>
    void read(const QJsonValue &json, T &enumerator)
    {
        const QStringList names(schema<T>.begin(), schema<T>.end());
        expect(names.contains(json.toString()), Tr::tr("%1 must be one of: %2."), names.join(", "));
        enumerator = T(names.indexOf(json.toString()));
    }

    template <SerializableStruct T>
    void read(const QJsonValue &json, T &record)
    {
        QJsonObject object = expectObject(json);
        const auto readField = [&](const auto &field) {
            if (object.contains(field.name) || field.presence == Presence::Required)
                readChild(field.name, object.take(field.name), record.*field.member);
        };
        std::apply([&](const auto &...fields) { (readField(fields), ...); }, schema<T>);
        // An ignored key would be lost at the next save.
        if (!object.isEmpty()) {
            m_path << elideText(object.begin().key(), 60);
            expect(false, Tr::tr("The key %1 is unknown. It is misspelled or needs a newer Downhill."));
        }
        validate(record);
    }

    void validate(const auto & /*record*/) {}
    void validate(const Lesson &lesson)
    {
        if (lesson.pages.empty())
            throw Error{Tr::tr("The lesson has no pages.")};
    }
    void validate(const LessonPage &page)
    {
        expect(!page.question || page.question->runIndex < page.scene.runs.size(),
               Tr::tr("%1.question.run must be the index of a run in the page's scene."));
    }

    QStringList m_path;
};

} // namespace

Expected<SceneFile> parseSceneFile(const QByteArray &json)
{
    if (json.count('[') + json.count('{') > maxContainerCount)
        return makeError(Tr::tr("The file exceeds the limit of %1 lists and objects.")
                             .arg(formatCount(maxContainerCount)));
    QJsonParseError error;
    QJsonObject object = QJsonDocument::fromJson(json, &error).object();
    if (error.error != QJsonParseError::NoError)
        return std::unexpected(makeSyntaxError(json, error));
    if (!object.contains("downhill"))
        return std::unexpected(makeUnknownFormatError());
    const int version = object.take("downhill").toInt();
    if (version < 1)
        return makeError(Tr::tr("“downhill” must be the format version, a positive integer such as 1."));
    if (version > fileVersion)
        return makeError(Tr::tr("The file has format version %1, but this Downhill reads up to version %2. "
                                "Update Downhill to open it.")
                             .arg(version)
                             .arg(fileVersion));
    return object.contains("pages") ? SceneReader::readDocument<Lesson>(object)
                                    : SceneReader::readDocument<SceneDocument>(object);
}

} // namespace downhill

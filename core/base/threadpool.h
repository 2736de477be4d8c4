// The process's thread pool. It grows on demand, so a task never waits for another to finish: tasks may block
// on each other without deadlock, and a canceled task that is slow to stop delays nothing.
#pragma once

#include <functional>
#include <future>

namespace downhill {

// Low priority keeps background work from preempting the GUI thread. A task never runs at a higher priority
// than the thread that started it.
enum class TaskPriority { Normal, Low };

// An uncaught exception in `task` terminates the program. The application waits for all tasks when it exits.
void startTask(std::move_only_function<void()> task, TaskPriority priority = TaskPriority::Normal);

// Like startTask(), with a future that rethrows the exception. The future's destructor does not block.
std::future<void> runAsync(std::move_only_function<void()> function);

} // namespace downhill

package dev.crossfade.patch.extras.diagnostics;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.Task;
import org.apache.hadoop.mapreduce.v2.app.job.TaskAttempt;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A failed MapReduce job's diagnostics name the task that failed it, but not why. And a task that
 * dies of an Error without a cause reports only its message, such as the name of a missing method.
 * The task now reports the Error, and the job adds what that task's last attempt reported.
 */
final class TaskFailurePatch extends Patch {
  TaskFailurePatch() {
    super(
        Declaration.extra("task-failure"),
        wholeErrorIn("mapred.YarnChild"),
        wholeErrorIn("mapred.LocalContainerLauncher$EventHandler"),
        FailedJobs.beforeFinish(AddLastAttempt.class));
  }

  private static Change wholeErrorIn(String taskRunner) {
    return Reroute.of(taskRunner, "java/lang/Throwable.getMessage(", WholeError.class)
        .in(ProcessType.CONTAINER);
  }

  static final class WholeError {
    private WholeError() {}

    static String getMessage(Throwable error) {
      return StringUtils.stringifyException(error);
    }
  }

  static final class AddLastAttempt {
    private static final int FRAMES = 3;
    private static final int LINE_LENGTH = 500;
    private static final int LINES_AT_EACH_END = 25;

    /** A job may allow some tasks to fail. The one that was too many comes just before this. */
    private static final String TOO_MANY = "Job failed as tasks failed";

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Job job, @Advice.FieldValue("diagnostics") List<String> diagnostics) {
      for (int i = 1; i < diagnostics.size(); i++) {
        if (String.valueOf(diagnostics.get(i)).startsWith(TOO_MANY)) {
          TaskAttempt attempt = lastFailedAttempt(job, diagnostics.get(i - 1));
          if (attempt != null) {
            String reported = String.join("\n", attempt.getDiagnostics());
            diagnostics.add(i, attempt.getID() + ": " + shortened(reported));
          }
          break;
        }
      }
    }

    static @Nullable TaskAttempt lastFailedAttempt(Job job, String lineNamingTask) {
      TaskAttempt last = null;
      for (Task task : job.getTasks().values()) {
        if (lineNamingTask.endsWith(task.getID().toString())) {
          for (TaskAttempt attempt : task.getAttempts().values()) {
            if (attempt.getState() == TaskAttemptState.FAILED
                && (last == null || attempt.getFinishTime() >= last.getFinishTime())) {
              last = attempt;
            }
          }
        }
      }
      return last;
    }

    /** A 2.7 ResourceManager stores diagnostics of any size. The root cause is near their end. */
    static String shortened(String text) {
      List<String> lines = new ArrayList<>();
      int frames = 0;
      for (String line : text.split("\n", -1)) {
        frames = line.startsWith("\tat ") ? frames + 1 : 0;
        if (frames <= FRAMES && !line.trim().isEmpty()) {
          lines.add(line.length() > LINE_LENGTH ? line.substring(0, LINE_LENGTH) + "..." : line);
        }
      }
      if (lines.size() > 2 * LINES_AT_EACH_END) {
        lines.subList(LINES_AT_EACH_END, lines.size() - LINES_AT_EACH_END).clear();
        lines.add(LINES_AT_EACH_END, "\t...");
      }
      return String.join("\n", lines);
    }
  }
}

package dev.crossfade.roll.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/**
 * Finds the line that says why an application failed. Its diagnostics often hold only an exit code.
 */
final class LoggedFailure {
  private static final Pattern FATAL =
      Pattern.compile(
          "(?:running child : |Error starting MRAppMaster\\R|Exception in thread \"main\" )(.*)");
  private static final Pattern WRAPPERS = Pattern.compile("^([\\w.]+Exception(\\(\\S+\\))?: )+");

  private LoggedFailure() {}

  static String of(ApplicationReport report, Sandbox sandbox) throws IOException {
    for (Daemon node : sandbox.all(Role.NODE_MANAGER)) {
      for (Path container : node.containerLogs(report.getApplicationId().toString())) {
        for (Path log : Arrays.asList(container.resolve("syslog"), container.resolve("stderr"))) {
          Matcher fatal =
              FATAL.matcher(Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "");
          // Once a job has failed, its other tasks are interrupted.
          if (fatal.find() && !fatal.group(1).contains("Interrupted")) {
            return WRAPPERS.matcher(fatal.group(1)).replaceFirst("");
          }
        }
      }
    }
    return report.getFinalApplicationStatus()
        + ": "
        + report.getDiagnostics().trim().replaceAll("\\s+", " ");
  }
}

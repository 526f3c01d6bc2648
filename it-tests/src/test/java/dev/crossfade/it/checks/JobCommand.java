package dev.crossfade.it.checks;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Jvms;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.runtime.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stands in for {@code hadoop jar}, as the Hadoops under test have no scripts. */
public final class JobCommand {
  private JobCommand() {}

  /** A command that runs the class on a stock client, with the directory in HADOOP_CONF_DIR. */
  public static String of(Class<?> job, Distribution client, Sandbox sandbox) throws IOException {
    Path script =
        Files.writeString(
            sandbox.directory().resolve(job.getSimpleName() + ".sh"),
            """
            exec %s/bin/java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC %s \\
              --add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED -Djava.security.krb5.conf=%s \\
              -cp "$HADOOP_CONF_DIR:%s:%s" %s "$@"
            """
                .formatted(
                    System.getProperty("java.home"),
                    Jdk.ADD_OPENS,
                    sandbox.directory().resolve(Jvms.KERBEROS_SETTINGS),
                    String.join(":", client.classPath()),
                    SubmittedJob.jarOfPackage(job, sandbox),
                    job.getName()));
    return "sh " + script;
  }
}

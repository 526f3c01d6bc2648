package dev.crossfade.yarn.launch;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.util.Shell;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A program that does for a command what Bash cannot: it sets variables of any name, and stops
 * ignoring SIGPIPE. Each {@code NAME=VALUE} comes in a carrier variable, and not as an argument,
 * because every user of the host can read arguments.
 */
enum ExecHelper {
  /** GNU coreutils 8.31 and later. */
  ENV {
    @Override
    String before(List<String> carriers, boolean resetSigpipe) {
      String removals = carriers.stream().map(name -> "-u " + name + " ").collect(joining());
      String settings = carriers.stream().map(name -> " ${" + name + "}").collect(joining());
      return "/usr/bin/env "
          + (resetSigpipe ? "--default-signal=PIPE " : "")
          + ("-S '" + removals + "--" + settings + "' ");
    }
  },

  PERL {
    @Override
    String before(List<String> carriers, boolean resetSigpipe) {
      return "/usr/bin/perl -e '"
          + (resetSigpipe ? "$SIG{PIPE} = \"DEFAULT\"; " : "")
          + ("for (qw(" + String.join(" ", carriers) + ")) ")
          + "{ ($n, $v) = split /=/, delete $ENV{$_}, 2; $ENV{$n} = $v } exec @ARGV' ";
    }
  };

  private static final Logger LOG = LoggerFactory.getLogger(ExecHelper.class);

  /** The shell text to put before the command. */
  abstract String before(List<String> carriers, boolean resetSigpipe);

  /** The first that works on this host. */
  static Optional<ExecHelper> find() {
    Optional<ExecHelper> found = Stream.of(values()).filter(ExecHelper::works).findFirst();
    if (!found.isPresent()) {
      LOG.warn(
          "Hadoop 2 jobs may lack variables whose names Bash does not accept, because this host has"
              + " neither /usr/bin/perl nor the /usr/bin/env of GNU coreutils 8.31 or later");
    }
    return found;
  }

  boolean works() {
    String trial = "C=a.b=c " + before(Collections.singletonList("C"), true) + "printenv a.b";
    try {
      return Shell.execCommand("/bin/bash", "-c", trial).trim().equals("c");
    } catch (IOException missingOrTooOld) {
      return false;
    }
  }
}

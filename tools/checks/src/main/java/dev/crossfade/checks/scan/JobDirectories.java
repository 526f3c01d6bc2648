package dev.crossfade.checks.scan;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.JobXml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the jobs in directories. A jar directly in a given directory is a job. Further down, a
 * directory with jars is one, and so is an Oozie workflow at any depth.
 */
public final class JobDirectories {
  private static final String WORKFLOW = "workflow.xml";
  private static final Pattern LIBRARIES = Pattern.compile("libs?");
  private static final Pattern ARCHIVE = Pattern.compile("(?is).*\\.(zip|war|tar|tgz|tar\\.\\w+)");

  private final ClassOrder order;
  private final boolean borrows;
  private final List<Job> jobs = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();

  private enum Level {
    GIVEN,
    BELOW,
    /** A job's other files are no jobs, unless they are a sub-workflow or have jars. */
    INSIDE_A_JOB
  }

  private JobDirectories(ClassOrder order, boolean borrows) {
    this.order = order;
    this.borrows = borrows;
  }

  /**
   * What cannot be read is a job with no jars, so that it is reported.
   *
   * @param places directories, or jars that are a job each
   * @param common jars or directories of jars that follow each job's own
   */
  public static List<Job> find(
      List<Path> places, List<Path> common, ClassOrder order, boolean borrows) throws IOException {
    List<Path> commonJars = new JobJars(common).files;
    JobDirectories found = new JobDirectories(order, borrows);
    for (Path place : places) {
      if (!Files.exists(place)) {
        throw new CrossfadeException(
            Printable.quote(place.toString()) + " is not a file or a directory");
      }
      if (!Files.isDirectory(place)) {
        found.add(place).jars.add(place);
      } else if (!found.addDirectory(place, Level.GIVEN)) {
        found.add(place);
      }
    }
    found.jobs.stream()
        .filter(job -> !job.jars.isEmpty())
        .forEach(job -> job.jars.addAll(commonJars));
    return found.jobs;
  }

  /** Returns whether it or anything below it is listed, or was before. */
  private boolean addDirectory(Path path, Level level) {
    Directory directory;
    try {
      if (!seen.add(path.toRealPath())) {
        return true;
      }
      directory = new Directory(path);
    } catch (IOException e) {
      add(path).missing.add(describe(e));
      return true;
    }
    int before = jobs.size();
    boolean isJob =
        directory.hasWorkflow
            || (directory.hasJars() && (level != Level.GIVEN || directory.jars.isEmpty()));
    Level next = isJob || level == Level.INSIDE_A_JOB ? Level.INSIDE_A_JOB : Level.BELOW;
    if (isJob) {
      addJob(path, directory.jars, directory);
    } else if (level != Level.INSIDE_A_JOB) {
      directory.jars.forEach(jar -> addJob(jar, Arrays.asList(jar), directory));
      directory.unopened.forEach(file -> add(file).missing.add(whyUnopened(file)));
    }
    List<Path> withoutJars = new ArrayList<>(directory.subdirectories);
    withoutJars.removeIf(child -> addDirectory(child, next));
    boolean listed = jobs.size() > before || withoutJars.size() < directory.subdirectories.size();
    // They may be jobs of scripts. A tree with no jar at all gets one line, from its parent.
    if (listed && next == Level.BELOW) {
      withoutJars.forEach(this::add);
    }
    return listed;
  }

  private void addJob(Path place, List<Path> jars, Directory directory) {
    Job job = add(place);
    job.jars.addAll(jars);
    job.jars.addAll(directory.libraries);
    job.leftOut.addAll(directory.leftOut);
    if (Files.isDirectory(place)) {
      directory.unopened.forEach(file -> job.leftOut.add(file + ": " + whyUnopened(file)));
    }
    if (directory.hasWorkflow) {
      readWorkflow(place.resolve(WORKFLOW), job);
    }
  }

  private static void readWorkflow(Path file, Job job) {
    List<String> first = withLauncher(ClassOrder.JOB_FIRST_KEY);
    List<String> loader = withLauncher(ClassOrder.JOB_CLASSLOADER_KEY);
    Set<String> keys = new HashSet<>(first);
    keys.addAll(loader);
    try (InputStream in = Files.newInputStream(file)) {
      JobXml workflow = JobXml.read(in, Files.size(file), keys);
      if (loader.stream().anyMatch(workflow::isTrue)) {
        job.order = ClassOrder.JOB_CLASSLOADER;
      } else if (first.stream().anyMatch(workflow::isTrue)) {
        job.order = ClassOrder.JOB_FIRST;
      }
    } catch (IOException e) {
      job.missing.add(describe(e));
    } catch (CrossfadeException e) {
      job.missing.add(String.valueOf(e.getMessage()).replaceFirst("^job\\.xml", WORKFLOW));
    }
  }

  private static List<String> withLauncher(String key) {
    return Arrays.asList(key, "oozie.launcher." + key);
  }

  private Job add(Path place) {
    Job job = new Job(place.toString(), order, borrows);
    jobs.add(job);
    return job;
  }

  private static String whyUnopened(Path file) {
    return Files.exists(file) ? "an archive. Unpack it to have it checked" : "a broken link";
  }

  private static String describe(IOException failure) {
    return failure instanceof AccessDeniedException
        ? "this user may not read " + ((AccessDeniedException) failure).getFile()
        : Printable.withoutTrace(failure);
  }

  /** What one directory and its {@code lib} hold. */
  private static final class Directory {
    final List<Path> jars = new ArrayList<>();
    final List<Path> libraries = new ArrayList<>();
    final List<Path> subdirectories = new ArrayList<>();

    /** Archives and broken links, either of which may stand for a job. */
    final List<Path> unopened = new ArrayList<>();

    final List<String> leftOut = new ArrayList<>();
    final boolean hasWorkflow;

    Directory(Path path) throws IOException {
      hasWorkflow = Files.isRegularFile(path.resolve(WORKFLOW));
      for (Path child : JobJars.childrenOf(path)) {
        String name = String.valueOf(child.getFileName());
        if (name.startsWith(".") || name.equals("lost+found")) {
          continue;
        }
        if (Files.isDirectory(child) && LIBRARIES.matcher(name).matches()) {
          addLibraries(child);
        } else if (Files.isDirectory(child)) {
          subdirectories.add(child);
        } else if (JobJars.isJar(child)) {
          jars.add(child);
        } else if (ARCHIVE.matcher(name).matches() || !Files.exists(child)) {
          unopened.add(child);
        }
      }
    }

    private void addLibraries(Path directory) throws IOException {
      for (Path child : JobJars.childrenOf(directory)) {
        if (Files.isDirectory(child)) {
          leftOut.add(child + ": a subdirectory, which is on no class path with its parent's jars");
        } else if (JobJars.isJar(child)) {
          libraries.add(child);
        }
      }
    }

    boolean hasJars() {
      return !jars.isEmpty() || !libraries.isEmpty();
    }
  }
}

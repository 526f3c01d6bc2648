package dev.crossfade.compare;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Turns each spelling of one output's path into the shadow's. Where it cannot be sure that it has
 * found them all, it refuses.
 */
final class Redirect {
  /** What ends a path in an argument or a line of shell. */
  private static final String DELIMITERS = "\\s\"'`,;|&<>()";

  private static final String START = "(?<![^" + DELIMITERS + "=])";
  private static final String END = "(?![^" + DELIMITERS + "/])";
  private static final Pattern PLAIN = Pattern.compile("[\\w./:@=+-]+");

  final Path output;
  final Path scratch;

  private final Configuration conf;
  private final String replacement;
  private final Pattern absolute;
  private final Pattern leftOver;
  private final @Nullable Pattern relative;

  /** Both paths are qualified. */
  Redirect(Path output, Path scratch, Configuration conf) throws IOException {
    if (isWithin(scratch, output) || isWithin(output, scratch)) {
      throw new CrossfadeException(
          "the scratch directory "
              + scratch
              + " overlaps the output "
              + output
              + ". Choose another with --scratch");
    }
    FileSystem usual = FileSystem.get(conf);
    this.output = output;
    this.scratch = scratch;
    this.conf = conf;
    this.replacement = isOn(usual, scratch) ? scratch.toUri().getPath() : scratch.toString();
    if (!PLAIN.matcher(replacement).matches()) {
      throw new CrossfadeException(
          Printable.quote(replacement)
              + " could be misread in a command. Choose a plain path with --scratch");
    }
    String path = output.toUri().getPath();
    this.absolute =
        Pattern.compile(
            START + "([a-zA-Z][\\w+.-]*:(?://[^/" + DELIMITERS + "]*)?)?" + spelling(path) + END);
    // As in $ROOT/out or ${ROOT}/out, or as the start of a glob.
    this.leftOver =
        Pattern.compile(
            "(?:(?<![\\w.-])|\\$\\w+)" + spelling(path) + END + "|" + spelling(path) + "[*?\\[{$]");
    String home = usual.getWorkingDirectory().toUri().getPath() + "/";
    this.relative =
        isOn(usual, output) && path.startsWith(home)
            ? Pattern.compile(
                START
                    + "(?<!/[^\\s/]{0,255}=)(?:\\./+)?"
                    + spelling(path.substring(home.length()))
                    + END)
            : null;
  }

  private static String spelling(String path) {
    return Stream.of(path.split("/", -1)).map(Pattern::quote).collect(joining("/+(?:\\./+)*"));
  }

  private static boolean isOn(FileSystem files, Path path) {
    URI uri = files.getUri();
    return uri.getScheme().equals(path.toUri().getScheme())
        && Objects.equals(uri.getAuthority(), path.toUri().getAuthority());
  }

  static boolean isWithin(Path path, Path directory) {
    return path.equals(directory)
        || (path.getParent() != null && isWithin(path.getParent(), directory));
  }

  /** Asks the file systems, and refuses to put a plain copy of encrypted data on disk. */
  void requireEqualEncryption() throws IOException {
    if (isInZone(output) && !isInZone(scratch)) {
      throw new CrossfadeException(
          output + " is encrypted. Give --scratch a directory in an encryption zone");
    }
  }

  private boolean isInZone(Path path) throws IOException {
    try {
      return path.getFileSystem(conf).getFileStatus(path).isEncrypted();
    } catch (FileNotFoundException notYetWritten) {
      return !path.isRoot() && isInZone(path.getParent());
    }
  }

  /** The shadow's command. */
  List<String> inCommand(List<String> command) {
    List<String> changed = new ArrayList<>(command.subList(0, 1));
    for (String argument : command.subList(1, command.size())) {
      String text = inText(argument);
      changed.add(
          relative == null
              ? text
              : relative.matcher(text).replaceAll(Matcher.quoteReplacement(replacement)));
    }
    if (changed.equals(command)) {
      throw new CrossfadeException(
          "the command does not name the output "
              + output
              + ", so the shadow would write there too. Pass that path as an argument");
    }
    return changed;
  }

  /** Replaces the absolute spellings, as in a variable's value. */
  String inText(String text) {
    Matcher found = absolute.matcher(text);
    StringBuffer changed = new StringBuffer();
    while (found.find()) {
      if (found.group(1) != null && !isOutput(found.group())) {
        throw unclear(found.group());
      }
      found.appendReplacement(changed, Matcher.quoteReplacement(replacement));
    }
    Matcher left = leftOver.matcher(absolute.matcher(text).replaceAll(" "));
    if (left.find()) {
      throw unclear(text);
    }
    return found.appendTail(changed).toString();
  }

  /** Two names may be one NameNode's, so only the same spelling counts. */
  private boolean isOutput(String spelled) {
    return new Path(spelled)
        .makeQualified(FileSystem.getDefaultUri(conf), new Path("/"))
        .equals(output);
  }

  private CrossfadeException unclear(String text) {
    return new CrossfadeException(
        Printable.quote(text)
            + " may or may not mean the output "
            + output
            + ", so the shadow could overwrite it. Write that path in full, and in the same way"
            + " everywhere");
  }
}

package dev.crossfade.cli.compare;

import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * Gives the job every word from its command's first one on. Where no {@code --} marks that place, a
 * word that is also an option of {@code compare} could be meant for either, and is refused: a wrong
 * guess would change the real run.
 */
final class JobCommandConsumer implements IParameterConsumer {
  private static final String END_OF_OPTIONS = "--";

  @Override
  public void consumeParameters(Stack<String> rest, ArgSpec parameter, CommandSpec compare) {
    List<String> words = new ArrayList<>(rest);
    Collections.reverse(words);
    rest.clear();
    List<String> all = compare.commandLine().getParseResult().originalArgs();
    if (!all.subList(0, all.size() - words.size()).contains(END_OF_OPTIONS)) {
      for (String word : words) {
        if (isAlsoOurs(word, compare)) {
          throw new ParameterException(
              compare.commandLine(),
              Printable.quote(word)
                  + " could be meant for the job or for compare, so nothing was run. Give"
                  + " compare's options first, then --, then the job's command");
        }
      }
    }
    parameter.setValue(words);
  }

  private static boolean isAlsoOurs(String word, CommandSpec compare) {
    return word.equals(END_OF_OPTIONS)
        || word.startsWith("-D")
        || compare.optionsMap().containsKey(word.split("=", -1)[0]);
  }
}

package engines;

import org.apache.commons.logging.LogFactory;

/** Prints the kind of log that Commons Logging chooses. */
public class FirstLog {
  public static void main(String[] arguments) {
    System.out.println(LogFactory.getLog(FirstLog.class).getClass().getSimpleName());
  }
}

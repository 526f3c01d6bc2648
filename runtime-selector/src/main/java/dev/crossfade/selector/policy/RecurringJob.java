package dev.crossfade.selector.policy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What makes applications runs of one job: the same user, and the same name apart from its digits
 * and UUIDs. A job's <em>key</em> is a hash of the two.
 */
public final class RecurringJob {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int HEX = 16;
  private static final int BUCKETS = 10_000;

  private RecurringJob() {}

  public static long keyOf(String user, String name) {
    return ByteBuffer.wrap(DigestUtils.sha256(user + "\n" + replaceVarying(name, ""))).getLong();
  }

  /** Whether {@code percent=N} matches the job. Raising the number only adds jobs. */
  public static boolean isWithin(long key, double percent) {
    return bucketOf(key) < Math.round(percent * BUCKETS / 100);
  }

  /** The lowest percentage that includes the job. */
  static BigDecimal firstPercentOf(long key) {
    return BigDecimal.valueOf(bucketOf(key) + 1L, 2);
  }

  private static int bucketOf(long key) {
    return Math.floorMod((int) (key >>> Integer.SIZE), BUCKETS);
  }

  /** The name that stands for all runs, such as {@code report #-#-#}. */
  public static String nameOf(String name) {
    return replaceVarying(name, "#");
  }

  private static String replaceVarying(String name, String by) {
    return DIGITS.matcher(UUID.matcher(name).replaceAll(by)).replaceAll(by);
  }

  /** A key as it is stored and shown. */
  public static String format(long key) {
    return Long.toHexString(key);
  }

  public static long parse(String key) {
    return Long.parseUnsignedLong(key, HEX);
  }
}

package dev.crossfade.patch.interop.shell;

import dev.crossfade.patch.common.JobClientLine;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.io.PrintStream;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.viewfs.ViewFileSystemUtil;

/** Hadoop 2's rows and columns. The plain methods stand in for calls of the same name. */
final class ShellListings {
  private ShellListings() {}

  /** Hadoop 2 sorts each directory, and aligns all of its entries and not each hundred. */
  static final class Sorted {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) boolean sorted) {
      sorted |= JobClientLine.isHadoop2();
    }
  }

  /** Only Hadoop 3 knows {@code -du -v}, so whoever asks for that header expects its columns. */
  static final class TablePerArgument {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object du,
        @Advice.Origin Class<?> type,
        @Advice.FieldValue("showHeaderLine") boolean header,
        @Advice.FieldValue("out") PrintStream out)
        throws IOException {
      if (!header && JobClientLine.isHadoop2()) {
        Object table = PrivateMembers.get(type.getSuperclass(), du, "getUsagesTable");
        PrivateMembers.call(table.getClass(), table, "printToStream", out);
      }
    }
  }

  /** Prints the rows of {@code -du} without the space that replicas take, and leaves none. */
  static final class TwoColumns {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) PrintStream out,
        @Advice.FieldValue("hasHeader") boolean header,
        @Advice.FieldValue("rows") List<String[]> rows,
        @Advice.FieldValue("widths") int[] widths) {
      if (!header && widths.length == 3 && JobClientLine.isHadoop2()) {
        for (String[] row : rows) {
          out.println(String.format("%-" + widths[0] + "s  %s", row[0], row[2]));
        }
        rows.clear();
        Arrays.fill(widths, 0);
      }
    }
  }

  /** Hadoop 3.5 uses the local time zone, though its help still says UTC. */
  static final class TimesInUtc {
    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue("timeFmt") SimpleDateFormat times) {
      if (JobClientLine.isHadoop2()) {
        times.setTimeZone(TimeZone.getTimeZone("UTC"));
      }
    }
  }

  /** {@code -df} had one row for a view, and not one for each of its mount points. */
  static boolean isViewFileSystem(FileSystem files) {
    return !JobClientLine.isHadoop2() && ViewFileSystemUtil.isViewFileSystem(files);
  }

  /** That row showed no limit. */
  static FsStatus getStatus(FileSystem files, Path path) throws IOException {
    return JobClientLine.isHadoop2() && ViewFileSystemUtil.isViewFileSystem(files)
        ? new FsStatus(Long.MAX_VALUE, 0, Long.MAX_VALUE)
        : files.getStatus(path);
  }

  /** {@code -count -t} has two columns for each. */
  static List<StorageType> getTypesSupportingQuota() {
    return JobClientLine.isHadoop2()
        ? Arrays.asList(StorageType.SSD, StorageType.DISK, StorageType.ARCHIVE)
        : StorageType.getTypesSupportingQuota();
  }

  static String toString(QuotaUsage usage, boolean human, boolean byType, List<StorageType> types) {
    String columns = usage.toString(human, byType, types);
    return byType ? narrowed(columns) : columns;
  }

  static String getStorageTypeHeader(List<StorageType> types) {
    return narrowed(QuotaUsage.getStorageTypeHeader(types));
  }

  /** Hadoop 3.4 has widened those columns by one. */
  private static String narrowed(String columns) {
    return JobClientLine.isHadoop2()
        ? columns.replaceAll("\\G (.{13} ) (.{17} )", "$1$2")
        : columns;
  }

  /** A file without a checksum had an empty third column. */
  static PrintStream printf(PrintStream out, String format, Object[] columns) {
    boolean none = columns.length == 2 && "NONE".equals(columns[1]);
    return out.printf(none && JobClientLine.isHadoop2() ? "%s\t%s\t%n" : format, columns);
  }
}

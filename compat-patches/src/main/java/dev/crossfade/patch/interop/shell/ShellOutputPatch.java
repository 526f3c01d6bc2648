package dev.crossfade.patch.interop.shell;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import dev.crossfade.selector.runtime.ReleaseLine;

/**
 * A script that parses the output of {@code hadoop fs} silently reads wrong values on Hadoop 3,
 * where {@code -du} has gained a column. In a job of a Hadoop 2 client, each command now prints
 * what it did on that client's release line. Everyone else sees no change.
 */
final class ShellOutputPatch extends Patch {
  private static final String FS = "org/apache/hadoop/fs/";
  private static final String QUALIFY = FS + "PathNotFoundException.withFullyQualifiedPath(";
  private static final String WIDER = "%14s %18s ";

  ShellOutputPatch() {
    super(
        Declaration.interop("shell-output").since(ReleaseLine.V3_3),
        advice("Command", "isSorted()", ShellListings.Sorted.class),
        advice("Ls", "isSorted()", ShellListings.Sorted.class),
        advice("FsUsage$Du", "processPathArgument(PathData)", ShellListings.TablePerArgument.class)
            .assuming("fs.shell.FsUsage", "getUsagesTable"),
        advice(
            "FsUsage$TableBuilder", "printToStream(PrintStream)", ShellListings.TwoColumns.class),
        call("FsUsage$Df", FS + "viewfs/ViewFileSystemUtil.isViewFileSystem(", ShellListings.class),
        call("FsUsage$Df", FS + "FileSystem.getStatus(", ShellListings.class),
        call("Count", FS + "StorageType.getTypesSupportingQuota(", ShellListings.class),
        call("Count", FS + "QuotaUsage.toString(ZZ", ShellListings.class)
            .when("fs.QuotaUsage", WIDER),
        call("Count", FS + "QuotaUsage.getStorageTypeHeader(", ShellListings.class)
            .when("fs.QuotaUsage", WIDER),
        call("Display$Checksum", "java/io/PrintStream.printf(", ShellListings.class),
        advice("Stat", "processOptions(LinkedList)", ShellListings.TimesInUtc.class)
            .unless("fs.shell.Stat", "setTimeZone"),
        call("Delete$Rm", FS + "Trash.moveToAppropriateTrash(", ShellMessages.class),
        call(
            "SnapshotCommands$DeleteSnapshot", "java/io/PrintStream.println(", ShellMessages.class),
        call(
            "SnapshotCommands$RenameSnapshot", "java/io/PrintStream.println(", ShellMessages.class),
        call("CommandWithDestination", QUALIFY, ShellMessages.class),
        call("TouchCommands$Touchz", QUALIFY, ShellMessages.class),
        call(
            "CopyCommands$AppendToFile",
            "java/nio/file/Files.newInputStream(",
            ShellMessages.class),
        advice("Mkdir", "processNonexistentPath(PathData)", ShellMessages.NameTheChild.class),
        advice("Delete$Rmr", "getReplacementCommand()", ShellMessages.NoDash.class),
        advice("Command", "displayError(Exception)", ShellMessages.OrdinaryTimeout.class));
  }

  private static Change advice(String command, String method, Class<?> advice) {
    return onHadoop3(new Change("fs.shell." + command, method, advice));
  }

  private static Change call(String command, String callee, Class<?> standIns) {
    return onHadoop3(Reroute.of("fs.shell." + command, callee, standIns));
  }

  private static Change onHadoop3(Change change) {
    return change.in(ProcessType.CONTAINER).when("fs.shell.Head");
  }
}

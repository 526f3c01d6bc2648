package dev.crossfade.it.schedulers;

import java.util.List;
import java.util.Map;

/** Allocation files, in the whole grammar that Hadoop 2's loader had. */
final class FairFiles extends FileGenerator {
  private final Map<String, String> settings;

  /** The same in each revision: in 2.7, a parent that turns to fifo keeps its earlier policy. */
  private final String defaultPolicy;

  private int revisions;

  FairFiles(long seed, String oldVersion) {
    super(seed, oldVersion);
    settings =
        Map.of(
            "yarn.scheduler.fair.allow-undeclared-pools", "" + !oneIn(3),
            "yarn.scheduler.fair.user-as-default-queue", "" + !oneIn(3));
    defaultPolicy = oneIn(3) ? anyOf("drf", "fair", isFor27 ? "FIFO" : "DRF") : "";
  }

  @Override
  SchedulerFile nextFile() {
    queues.clear();
    revisions++;
    String body =
        oneIn(2)
            ? queue("root", "root", 0, "drf")
            : children("root", 1, defaultPolicy.isEmpty() ? "fair" : defaultPolicy);
    if (!defaultPolicy.isEmpty()) {
      body +=
          element(
              anyOf("defaultQueueSchedulingPolicy", "defaultQueueSchedulingMode"), defaultPolicy);
    }
    if (!oneIn(5)) {
      body += element("queuePlacementPolicy", "\n" + rules());
    }
    String text =
        oneIn(15)
            ? "<!DOCTYPE allocations [<!ENTITY all \"%s\">]><allocations>&all;</allocations>"
                .formatted(body)
            : element("allocations", "\n" + body);
    return new SchedulerFile(true, text, settings, List.copyOf(queues));
  }

  private String children(String path, int depth, String policy) {
    StringBuilder text = new StringBuilder();
    for (String name : someNames(4)) {
      text.append(queue(path + "." + name, name, depth, policy));
    }
    return text + (isFor27 && oneIn(40) ? "<queue/>" : "");
  }

  private String queue(String path, String name, int depth, String parentPolicy) {
    queues.add(path);
    boolean hasChildren = depth == 0 || (depth < 3 && !name.equals("default") && oneIn(3));
    boolean isParent = hasChildren || oneIn(5);
    String policy = policyBelow(parentPolicy, isParent);
    String body = policy.isEmpty() ? "" : element("schedulingPolicy", policy);
    body += limitsAndAcls(depth);
    if (hasChildren) {
      body += maybeReservation(depth);
      String own = policy.isEmpty() ? defaultPolicy : policy;
      body += "\n" + children(path, depth + 1, own.isEmpty() ? "fair" : own);
    }
    String type = isParent && !hasChildren ? " type='parent'" : "";
    return "<%s name='%s'%s>%s</%1$s>\n"
        .formatted(anyOf("queue", "queue", "pool"), name, type, body);
  }

  private String limitsAndAcls(int depth) {
    String body = "";
    if (oneIn(5)) {
      body += element("minResources", resources(1024, 1));
    }
    if (oneIn(5)) {
      body += element("maxResources", resources(4096, 4));
    }
    if (oneIn(12)) {
      body += element("maxAMShare", "0.4");
    }
    // 2.10 keeps the ACLs of a queue that a later revision lacks, until it is restarted.
    if (oneIn(3) && (isFor27 || revisions == REVISIONS)) {
      body += element(anyOf("aclSubmitApps", "aclAdministerApps"), someAcl());
    }
    if (depth == 0 && oneIn(3)) {
      body += element("aclSubmitApps", " ") + element("aclAdministerApps", " ");
    }
    return body;
  }

  private String maybeReservation(int depth) {
    return isFor27 && depth > 0 && oneIn(15) ? "<reservation/>" : "";
  }

  /** 2.10 leaves out the same queues as Hadoop 3, so its files have none of them. */
  private String policyBelow(String parentPolicy, boolean isParent) {
    if (!oneIn(4)) {
      return "";
    }
    if (isFor27) {
      return anyOf("drf", "fair", "fifo");
    }
    if (isParent) {
      return parentPolicy.equalsIgnoreCase("drf") ? "drf" : "fair";
    }
    return anyOf("fair", "fifo");
  }

  private String resources(int memory, int cores) {
    String form =
        oneIn(4)
            ? anyOf(
                "%1$d mb; %2$d vcores",
                "%2$d vcores %1$d MB",
                "memory=%1$d mb, cpu=%2$d vcores",
                "%1$d mb, %2$d vcores, 2 disks",
                "-%1$dmb,-%2$dvcores")
            : anyOf("%d mb,%dvcores", "%d mb, %d vcores");
    return form.formatted(memory, cores);
  }

  private String rules() {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(4); i > 0; i--) {
      text.append(
          switch (random.nextInt(6)) {
            case 0, 1 -> rule("specified", anyCreate());
            case 2 -> rule(anyOf("user", "primaryGroup"), anyOf(" create='false'", " create=''"));
            case 3 -> rule("secondaryGroupExistingQueue", anyCreate());
            default -> nestedRule();
          });
    }
    // An undeclared default queue that may not be created would stop 2.7.
    String declared = " create='false' queue='" + anyOf(queues) + "'";
    String last =
        switch (random.nextInt(6)) {
          case 0 -> rule("reject", "");
          case 1 -> rule(anyOf("user", "primaryGroup"), "");
          case 2 -> rule("default", declared.endsWith("'root'") ? "" : declared);
          default -> rule("default", anyQueue());
        };
    return text + (oneIn(20) ? last.replace("rule", "placement") : last);
  }

  private String nestedRule() {
    return "<rule name='nestedUserQueue'%s>%s%s</rule>\n"
        .formatted(anyCreate(), innerRule(), oneIn(10) ? innerRule() : "");
  }

  private String innerRule() {
    return switch (random.nextInt(12)) {
      case 0 -> nestedRule();
      case 1 -> rule(anyOf("user", "reject"), anyCreate());
      case 2, 3 -> rule(anyOf("specified", "secondaryGroupExistingQueue"), anyCreate());
      case 4, 5, 6, 7 -> rule("primaryGroup", anyCreate());
      default -> rule("default", anyQueue() + anyCreate());
    };
  }

  /** Hadoop 2 passed over a rule inside any other than {@code nestedUserQueue}. */
  private String rule(String name, String attributes) {
    return "<rule name='%s'%s>%s</rule>\n"
        .formatted(name, attributes, oneIn(30) ? "<rule name='primaryGroup'/>" : "");
  }

  private String anyCreate() {
    return anyOf("", "", " create='true'", " create='false'");
  }

  private String anyQueue() {
    return oneIn(3)
        ? ""
        : " queue='" + anyOf(spellingsOf(oneIn(3) ? "root.adhoc" : anyOf(queues))) + "'";
  }

  private static String element(String tag, String content) {
    return "<" + tag + ">" + content + "</" + tag + ">\n";
  }

  @Override
  List<String> spellingsOf(String path) {
    return List.of(path, path.replaceFirst("^root\\.", ""));
  }
}

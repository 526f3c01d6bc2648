package dev.crossfade.selector.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries out a plan on single jars. */
final class JarEditor {
  private static final Pattern FOR_A_LATER_JAVA = Pattern.compile("META-INF/versions/\\d+/");
  private static final String JOB_DEFAULTS = "mapred-default.xml";
  private static final String END_OF_DEFAULTS = "</configuration>";

  private final LibraryPlan plan;
  private final DroppedDefaults defaults;

  /** Each as {@code SERVICE PROVIDER}. */
  private final Set<String> oldProviders = new HashSet<>();

  JarEditor(LibraryPlan plan) throws IOException {
    defaults = DroppedDefaults.of(plan.libraries.defaults(), plan.runtime);
    this.plan = plan;
    plan.old.jars.stream()
        .flatMap(jar -> ServiceFile.in(jar).stream())
        .forEach(
            file ->
                file.providers().forEach(name -> oldProviders.add(file.service() + " " + name)));
  }

  /** A jar of Hadoop 3's, which takes the libraries that move from their new place. */
  JarCopy ofRuntime(JarIndex jar) {
    JarCopy copy = new JarCopy(jar);
    boolean planned = plan.runtime.jars.contains(jar);
    for (String file : jar.files()) {
      Matcher release = FOR_A_LATER_JAVA.matcher(file);
      String directory = release.lookingAt() ? release.group() : "";
      String path = file.substring(directory.length());
      if (plan.relocation.moves(path)) {
        copy.rename(file, directory + Relocation.PREFIX + path);
      }
      if (path.endsWith(JarIndex.CLASS)) {
        String name = path.substring(0, path.length() - JarIndex.CLASS.length());
        Relocation relocation = plan.relocationIn(name);
        if ((planned && directory.isEmpty())
            ? plan.rewrites(name)
            : !Arrays.equals(jar.read(file), relocated(jar.read(file), relocation))) {
          copy.replace(file, () -> relocated(jar.read(file), relocation));
        }
      } else if (ServiceFile.isOne(file)) {
        editRuntimeService(file, new ServiceFile(file, jar.read(file)), copy);
      } else if (DroppedDefaults.FILES.contains(file)) {
        editDefaults(jar, file, copy);
      }
    }
    return copy;
  }

  private static byte[] relocated(byte[] classFile, Relocation relocation) {
    return ClassFile.of(classFile).map(type -> type.withTexts(relocation::apply)).orElse(classFile);
  }

  /** The JDK takes the first provider on the class path, so one that is new must not be there. */
  private void editRuntimeService(String file, ServiceFile declared, JarCopy copy) {
    List<String> providers =
        declared.providers().stream()
            .filter(
                name ->
                    !declared.isOfTheJdk()
                        || name.startsWith(Packages.HADOOP)
                        || (oldProviders.contains(declared.service() + " " + name)
                            && !plan.hides(name)))
            .map(plan.relocation::apply)
            .collect(toList());
    copy.setProviders(file, declared, providers);
    copy.rename(file, ServiceFile.nameFor(plan.relocation.apply(declared.service())));
  }

  private void editDefaults(JarIndex jar, String file, JarCopy copy) {
    StringBuilder xml = new StringBuilder(new String(jar.read(file), UTF_8));
    String added = defaults.xmlFor(file) + (file.equals(JOB_DEFAULTS) ? oldClient() : "");
    int end = xml.lastIndexOf(END_OF_DEFAULTS);
    if (!added.isEmpty() && end >= 0) {
      byte[] content = xml.insert(end, added).toString().getBytes(UTF_8);
      copy.replace(file, () -> content);
    }
  }

  /** A job that an old program submits is an old job, though a Hadoop 3 client submits it. */
  private String oldClient() {
    boolean since28 = plan.libraries.version().compareTo(HadoopVersion.of("2.8")) >= 0;
    return String.format(
        "<property><name>%s</name><value>%s</value></property>\n",
        Names.JOB_CLIENT, since28 ? Names.HADOOP_2_10_CLIENT : Names.HADOOP_2_CLIENT);
  }

  /** A jar of Hadoop 2's, without the packages that a job takes from Hadoop 3. */
  JarCopy ofOld(JarIndex jar) {
    JarCopy copy = new JarCopy(jar);
    for (String file : jar.files()) {
      if (ServiceFile.isOne(file)) {
        ServiceFile declared = new ServiceFile(file, jar.read(file));
        copy.setProviders(
            file,
            declared,
            declared.providers().stream()
                .filter(name -> plan.lends(name) && plan.keepsProvidersOf(declared))
                .collect(toList()));
      } else if (file.endsWith(JarIndex.CLASS) && !plan.lendsPackageOf(file)) {
        copy.remove(file);
      }
    }
    return copy;
  }
}

package dev.crossfade.cluster.home;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.settings.building.DefaultSettingsBuilderFactory;
import org.apache.maven.settings.building.DefaultSettingsBuildingRequest;
import org.apache.maven.settings.building.SettingsBuildingException;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.graph.Exclusion;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.util.filter.DependencyFilterUtils;

/** Maven Resolver, under the user's {@code settings.xml} and local repository. */
public final class MavenRepository {
  private static final String JDK_TOOLS = "jdk.tools";

  private MavenRepository() {}

  /** Returns the one jar at {@code group:artifact:version}. */
  public static Path jar(String coordinates) {
    return jars(Collections.singletonList(coordinates), Collections.singletonList("*")).get(0);
  }

  /**
   * Returns these jars and all that they need at run time, in class path order. The versions that
   * the first one's build pins apply to all.
   *
   * @param excluded dependencies to leave out, each {@code group} or {@code group:artifact}
   */
  public static List<Path> jars(List<String> coordinates, List<String> excluded) {
    return resolve(coordinates, excluded).stream()
        .filter(artifact -> artifact.getExtension().equals("jar"))
        .map(artifact -> artifact.getFile().toPath())
        .collect(toList());
  }

  static List<Artifact> withDependencies(List<String> coordinates) {
    return resolve(coordinates, Collections.emptyList());
  }

  private static List<Artifact> resolve(List<String> coordinates, List<String> excluded) {
    List<Exclusion> exclusions =
        Stream.concat(Stream.of(JDK_TOOLS), excluded.stream())
            .map(name -> (name + ":*").split(":", -1))
            .map(parts -> new Exclusion(parts[0], parts[1], "*", "*"))
            .collect(toList());
    ContextOverrides overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            // Old POMs name repositories that are gone or that someone else now owns.
            .ignoreArtifactDescriptorRepositories(true)
            .build();
    try (Context maven = Runtimes.INSTANCE.getRuntime().create(overrides)) {
      RepositorySystemSession session =
          new DefaultRepositorySystemSession(maven.repositorySystemSession())
              .setOffline(isOffline(maven));
      CollectRequest roots = new CollectRequest().setRepositories(maven.remoteRepositories());
      for (String root : coordinates) {
        roots.addDependency(
            new Dependency(new DefaultArtifact(root), "runtime", false, exclusions));
      }
      // Without the versions that Hadoop's build pins, the nearest of two wins, which may be too
      // old.
      ArtifactDescriptorRequest first =
          new ArtifactDescriptorRequest(
              new DefaultArtifact(coordinates.get(0)), maven.remoteRepositories(), null);
      for (Dependency pinned :
          maven
              .repositorySystem()
              .readArtifactDescriptor(session, first)
              .getManagedDependencies()) {
        roots.addManagedDependency(pinned.setScope(""));
      }
      DependencyRequest request =
          new DependencyRequest(roots, DependencyFilterUtils.classpathFilter("runtime"));
      return maven
          .repositorySystem()
          .resolveDependencies(session, request)
          .getArtifactResults()
          .stream()
          .map(ArtifactResult::getArtifact)
          .collect(toList());
    } catch (RepositoryException | SettingsBuildingException e) {
      throw new CrossfadeException(
          "Maven cannot fetch "
              + coordinates.get(0)
              + ": "
              + e.getMessage()
              + (e.getCause() == null ? "" : ": " + e.getCause().getMessage()),
          e);
    }
  }

  /** MIMA applies the mirrors, proxies and local repository of settings.xml, but not this. */
  private static boolean isOffline(Context maven) throws SettingsBuildingException {
    return new DefaultSettingsBuilderFactory()
        .newInstance()
        .build(
            new DefaultSettingsBuildingRequest()
                .setUserSettingsFile(maven.mavenUserHome().settingsXml().toFile()))
        .getEffectiveSettings()
        .isOffline();
  }
}

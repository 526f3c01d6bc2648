package dev.crossfade.roll.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;

/** One daemon, or one host of another service, as it was when the plan was made. */
public final class RollMember {
  /** What a roll can restart. A ZooKeeper is one of the other services. */
  public static final Set<Role> ROLES =
      Collections.unmodifiableSet(EnumSet.complementOf(EnumSet.of(Role.ZOOKEEPER)));

  public final Role role;

  /**
   * The nameservice of a NameNode or ZKFC, or the name of another service. With commas between
   * them, the nameservices under which clients know a Router, and those of a DataNode that does not
   * serve all. Else empty.
   */
  public final String group;

  public final String host;

  /** With a port, unless it is another service's. */
  public final String address;

  /** What stays the same across restarts. A DataNode's default ports do not. */
  public final String id;

  /** A worker's upgrade domain, or else its rack. */
  public final String domain;

  /** Empty if it was down, or is another service's. */
  public final String version;

  /** Whether it is a NameNode that was an Observer, and is to be one after each start. */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  public final boolean observer;

  public RollMember(
      Role role,
      String group,
      String host,
      String address,
      String id,
      String domain,
      String version) {
    this(role, group, host, address, id, domain, version, false);
  }

  @JsonCreator
  private RollMember(
      @JsonProperty(value = "role", required = true) Role role,
      @JsonProperty(value = "group", required = true) String group,
      @JsonProperty(value = "host", required = true) String host,
      @JsonProperty(value = "address", required = true) String address,
      @JsonProperty(value = "id", required = true) String id,
      @JsonProperty(value = "domain", required = true) String domain,
      @JsonProperty(value = "version", required = true) String version,
      @JsonProperty("observer") boolean observer) {
    this.role = role;
    this.group = group;
    this.host = host;
    this.address = address;
    this.id = id;
    this.domain = domain;
    this.version = version;
    this.observer = observer;
  }

  /** The role that an operator's word means. */
  public static Role roleNamed(String word) {
    return ROLES.stream()
        .filter(role -> role.toString().equalsIgnoreCase(word))
        .findAny()
        .orElseThrow(
            () ->
                new CrossfadeException(
                    Printable.quote(word) + " is not a role. The roles are " + ROLES));
  }

  /** One that its address identifies, with no version yet. */
  public static RollMember at(Role role, String group, String address) {
    return new RollMember(role, group, Addresses.hostOf(address), address, address, "", "");
  }

  /** A ZKFC is on its NameNode's host, and a JournalNode may serve several nameservices. */
  public static RollMember of(Master master) {
    String group = master.role == Role.JOURNAL_NODE ? "" : master.nameService;
    return new RollMember(
        master.role, group, Addresses.hostOf(master.id), master.address, master.id, "", "");
  }

  public RollMember running(String release) {
    return new RollMember(role, group, host, address, id, domain, release, observer);
  }

  public RollMember in(String place) {
    return new RollMember(role, group, host, address, id, place, version, observer);
  }

  public RollMember asObserver() {
    return new RollMember(role, group, host, address, id, domain, version, true);
  }

  /** 2 or 3, or 0 if that is unknown. */
  public int line() {
    return HadoopVersion.tryParse(version).map(HadoopVersion::line).orElse(0);
  }

  /** Whether a DataNode stores blocks of this nameservice. */
  public boolean serves(String nameService) {
    return group.isEmpty() || nameServices().contains(nameService);
  }

  /** Whether each client of this Router knows one of these others. */
  public boolean isReplacedBy(Collection<RollMember> routers) {
    Set<String> served = new HashSet<>();
    routers.forEach(other -> served.addAll(other.nameServices()));
    return !routers.isEmpty() && served.containsAll(nameServices());
  }

  /** Those in its {@link #group}. */
  public Collection<String> nameServices() {
    return StringUtils.getStringCollection(group);
  }

  /** Whether an operator's word, a host or an address, means this one. */
  public boolean isCalled(String word) {
    return host.equalsIgnoreCase(word) || address.equalsIgnoreCase(word);
  }

  /** Its name in the journal. */
  public String key() {
    return label() + " " + id;
  }

  public String label() {
    return role == Role.SERVICE ? group : role.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RollMember && key().equals(((RollMember) other).key());
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return label() + " " + address;
  }
}

package dev.crossfade.it.groups;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.security.GroupMappingServiceProvider;

/** A group mapping that a test fills. */
public final class Memberships implements GroupMappingServiceProvider {
  static final Map<String, List<String>> OF_USER = new ConcurrentHashMap<>();

  /** Fresh strings, as from a directory server: comparing them is never a test of identity. */
  @Override
  public List<String> getGroups(String user) {
    return OF_USER.getOrDefault(user, List.of()).stream()
        .map(group -> new String(group.toCharArray()))
        .toList();
  }

  @Override
  public void cacheGroupsRefresh() {}

  @Override
  public void cacheGroupsAdd(List<String> groups) {}
}

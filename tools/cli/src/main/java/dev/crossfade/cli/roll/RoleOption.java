package dev.crossfade.cli.roll;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.selector.CrossfadeException;
import java.util.Iterator;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The values of {@code --role}, which are only the roles that a roll restarts. */
final class RoleOption implements ITypeConverter<Role>, Iterable<String> {
  @Override
  public Role convert(String word) {
    try {
      return RollMember.roleNamed(word);
    } catch (CrossfadeException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  @Override
  public Iterator<String> iterator() {
    return RollMember.ROLES.stream().map(Role::toString).iterator();
  }
}

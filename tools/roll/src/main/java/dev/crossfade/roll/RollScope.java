package dev.crossfade.roll;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.OwnNameServices;
import dev.crossfade.cluster.live.OwnRouters;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * What a roll may touch, of all that the site files name. The last roll's plan still counts, as its
 * daemons may be down because of that roll.
 */
final class RollScope {
  /** The site files, with this cluster's own nameservices settled. */
  final Configuration conf;

  final List<Master> routers = new ArrayList<>();

  /** What is left out, for the plan. */
  final List<String> notes = new ArrayList<>();

  RollScope(ClusterFile file, Configuration site, Optional<RollState> last) {
    List<RollMember> earlier =
        last.map(state -> state.plan.members()).orElse(Collections.emptyList());
    try (Web web = new Web(site)) {
      List<String> own =
          file.nameServices.isEmpty()
              ? OwnNameServices.find(site, web, name -> hasNameNodeOf(earlier, name))
              : file.nameServices;
      conf = NameService.owning(own, site);
      for (String name : file.nameServices) {
        Roll.require(
            NameService.listedIn(site).contains(name)
                && new Addresses(conf).nameNodes().containsKey(name),
            "the cluster file lists the nameservice "
                + Printable.quote(name)
                + ", but the site files have only "
                + NameService.listedIn(site));
      }
      if (file.hasRouters()) {
        addRouters(
            new OwnRouters(conf, web, file.routerWebs),
            last.filter(state -> !state.isFinished()).isPresent()
                ? earlier
                : Collections.emptyList());
      }
      noteOthers(own, file);
    }
  }

  private static boolean hasNameNodeOf(List<RollMember> members, String nameService) {
    return members.stream()
        .anyMatch(member -> member.role == Role.NAME_NODE && member.group.equals(nameService));
  }

  private void addRouters(OwnRouters found, List<RollMember> earlier) {
    routers.addAll(found.all());
    for (RollMember member : earlier) {
      if (member.role == Role.ROUTER
          && routers.stream().noneMatch(router -> router.id.equals(member.id))) {
        routers.add(Master.atWeb(Role.ROUTER, member.group, member.address));
      }
    }
    String remedy = " under `web` in the role " + Role.ROUTER + ".";
    for (String others : found.leftOut()) {
      notes.add(
          "Routers that stay as they are: "
              + others
              + ". To restart them, list their web addresses"
              + remedy);
    }
    if (routers.isEmpty() && notes.isEmpty()) {
      notes.add("No Router was found. List the web address of one" + remedy);
    }
  }

  private void noteOthers(List<String> own, ClusterFile file) {
    List<String> others = NameService.listedIn(conf);
    others.removeAll(own);
    routers.forEach(router -> others.removeAll(RollMember.of(router).nameServices()));
    if (!others.isEmpty()) {
      notes.add(
          "Nameservices that stay as they are: "
              + String.join(", ", others)
              + (file.hasRouters()
                  ? "."
                  : ". To restart Routers, add " + Role.ROUTER + " to `roles`."));
    }
  }

  /** The client hosts that a roll has begun to refresh, and no downgrade has taken back since. */
  static List<Service> clientsToTakeBack(ClusterFile file, List<RollState> history) {
    Set<String> moved = new HashSet<>();
    for (RollState roll : history) {
      for (RollMember member : roll.plan.members()) {
        if (roll.plan.goal == Goal.CLIENTS && roll.hasBegun(member)) {
          moved.add(member.address);
        } else if (member.label().equals(ClusterFile.CLIENTS) && roll.is(member, Event.Mark.DONE)) {
          moved.remove(member.address);
        }
      }
    }
    return file.clients.stream().map(clients -> clients.on(moved)).collect(toList());
  }
}

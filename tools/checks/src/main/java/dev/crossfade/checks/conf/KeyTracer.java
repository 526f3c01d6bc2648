package dev.crossfade.checks.conf;

import dev.crossfade.checks.conf.DataFlow.Use;
import dev.crossfade.checks.conf.HadoopClasses.Load;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Follows a key from where the code names it, through Hadoop's own methods, to the getters of
 * {@code Configuration}. It does not follow a key into a field or an abstract method.
 */
final class KeyTracer {
  private static final String CONFIGURATION = "org/apache/hadoop/conf/Configuration";

  private final HadoopClasses classes;
  private final Map<MethodNode, DataFlow> flows = new HashMap<>();

  /** By the parameter that receives the key. */
  private final Map<AbstractInsnNode, Trail> trails = new HashMap<>();

  /** What becomes of a key in one method and in those that it calls. */
  private static final class Trail {
    final Set<Getter> getters = new HashSet<>();
    final Set<AbstractInsnNode> followed = new HashSet<>();
    boolean isReturned;
  }

  KeyTracer(HadoopClasses classes) {
    this.classes = classes;
  }

  /** The getters that receive the constant, or the text that it is the format of. */
  Set<Getter> gettersOf(Load load) {
    Trail trail = new Trail();
    if (load.instruction.getOpcode() == Opcodes.LDC && !onlyPrints(load)) {
      follow(flowOf(load.type, load.method), load.instruction, trail);
    }
    return trail.getters;
  }

  /** These take a value's text only to show it to the operator. */
  private static boolean onlyPrints(Load load) {
    return load.type.name.endsWith("/KDiag") || load.method.name.equals("reconfigurePropertyImpl");
  }

  private DataFlow flowOf(ClassNode type, MethodNode method) {
    return flows.computeIfAbsent(method, same -> new DataFlow(type.name, method));
  }

  /** The value is the key, or an array that holds it. */
  private void follow(DataFlow flow, AbstractInsnNode value, Trail trail) {
    if (!trail.followed.add(value)) {
      return;
    }
    for (Use use : flow.usesOf(value)) {
      int opcode = use.instruction.getOpcode();
      if (use.instruction instanceof MethodInsnNode) {
        followCall(flow, (MethodInsnNode) use.instruction, use.operand, trail);
      } else if (opcode == Opcodes.AASTORE) {
        flow.sourcesOf(use.instruction, 0).forEach(array -> follow(flow, array, trail));
      } else if (opcode == Opcodes.AALOAD) {
        follow(flow, use.instruction, trail);
      } else if (opcode == Opcodes.ARETURN) {
        trail.isReturned = true;
      }
    }
  }

  private void followCall(DataFlow flow, MethodInsnNode call, int operand, Trail trail) {
    if (operand == 0 && isStringMethod(call, "format")) {
      follow(flow, call, trail);
      return;
    }
    Optional<ClassNode> declarer = classes.declarerOf(call);
    // Other libraries only log, compare or list a key, and those two classes only keep its name.
    if (!declarer.isPresent() || call.owner.matches(".*(Exception|DeprecationDelta)")) {
      return;
    }
    if (declarer.get().name.equals(CONFIGURATION)) {
      if (!call.name.startsWith("get") || operand != 1) {
        return;
      }
      if (Getter.NAMES.contains(call.name)) {
        getterOf(flow, call).ifPresent(trail.getters::add);
        return;
      }
    }
    MethodNode callee = HadoopClasses.methodOf(declarer.get(), call).get();
    if (callee.instructions.size() == 0) {
      return;
    }
    Trail inside = trailIn(flowOf(declarer.get(), callee), operand);
    trail.getters.addAll(inside.getters);
    if (inside.isReturned) {
      follow(flow, call, trail);
    }
  }

  private Trail trailIn(DataFlow callee, int operand) {
    AbstractInsnNode parameter = callee.parameter(operand);
    Trail trail = trails.computeIfAbsent(parameter, same -> new Trail());
    follow(callee, parameter, trail);
    return trail;
  }

  /** Empty where the code only asks whether the key is set. */
  private static Optional<Getter> getterOf(DataFlow flow, MethodInsnNode call) {
    if (call.name.equals(Getter.TEXT.name) || call.name.equals(Getter.TRIMMED.name)) {
      return textGetterOf(flow, call);
    }
    List<String> units = new ArrayList<>();
    Type[] parameters = Type.getArgumentTypes(call.desc);
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i].getClassName().endsWith("Unit")) {
        Set<AbstractInsnNode> sources = flow.sourcesOf(call, i + 1);
        AbstractInsnNode unit = sources.size() == 1 ? sources.iterator().next() : call;
        if (!isConstantOf(parameters[i], unit)) {
          return Optional.of(Getter.TRIMMED);
        }
        units.add(((FieldInsnNode) unit).name);
      }
    }
    return Optional.of(new Getter(call.name, call.desc, units));
  }

  private static boolean isConstantOf(Type type, AbstractInsnNode value) {
    return value.getOpcode() == Opcodes.GETSTATIC
        && ((FieldInsnNode) value).owner.equals(type.getInternalName());
  }

  private static Optional<Getter> textGetterOf(DataFlow flow, MethodInsnNode call) {
    List<Use> uses = new ArrayList<>(flow.usesOf(call));
    uses.removeIf(use -> isNullCheck(use.instruction.getOpcode()));
    if (uses.isEmpty()) {
      return Optional.empty();
    }
    boolean isTrimmed =
        call.name.equals(Getter.TRIMMED.name)
            || uses.stream().allMatch(use -> isStringMethod(use.instruction, "trim"));
    return Optional.of(isTrimmed ? Getter.TRIMMED : Getter.TEXT);
  }

  private static boolean isNullCheck(int opcode) {
    return opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL;
  }

  private static boolean isStringMethod(AbstractInsnNode instruction, String name) {
    return instruction instanceof MethodInsnNode
        && ((MethodInsnNode) instruction).owner.equals("java/lang/String")
        && ((MethodInsnNode) instruction).name.equals(name);
  }
}

package dev.crossfade.checks.conf;

import dev.crossfade.selector.CrossfadeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Where the values of one method go. A value is known by the instruction that makes it. */
final class DataFlow {
  /** One operand of an instruction. A call's first operand is its receiver, if it has one. */
  static final class Use {
    final AbstractInsnNode instruction;
    final int operand;

    private Use(AbstractInsnNode instruction, int operand) {
      this.instruction = instruction;
      this.operand = operand;
    }
  }

  private final List<AbstractInsnNode> parameters = new ArrayList<>();
  private final Map<AbstractInsnNode, List<? extends SourceValue>> operands = new HashMap<>();
  private final Map<AbstractInsnNode, List<Use>> uses = new HashMap<>();

  DataFlow(String owner, MethodNode method) {
    try {
      new Analyzer<>(new Recorder()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new CrossfadeException("cannot read " + owner + "." + method.name + ": " + e, e);
    }
    operands.forEach(
        (instruction, values) -> {
          for (int operand = 0; operand < values.size(); operand++) {
            Use use = new Use(instruction, operand);
            for (AbstractInsnNode source : values.get(operand).insns) {
              uses.computeIfAbsent(source, same -> new ArrayList<>()).add(use);
            }
          }
        });
  }

  /** Stands for the value that a caller passes as that operand. */
  AbstractInsnNode parameter(int operand) {
    return parameters.get(operand);
  }

  List<Use> usesOf(AbstractInsnNode value) {
    return uses.getOrDefault(value, Collections.emptyList());
  }

  /** The values that the operand can have. */
  Set<AbstractInsnNode> sourcesOf(AbstractInsnNode instruction, int operand) {
    List<? extends SourceValue> values = operands.get(instruction);
    return values == null ? Collections.emptySet() : values.get(operand).insns;
  }

  /** Looks through local variables and casts. The analyzer's last visit has all the sources. */
  private final class Recorder extends SourceInterpreter {
    Recorder() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
      AbstractInsnNode parameter = new InsnNode(Opcodes.NOP);
      parameters.add(parameter);
      return new SourceValue(type.getSize(), parameter);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      return value;
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      if (instruction.getOpcode() == Opcodes.CHECKCAST) {
        return value;
      }
      operands.put(instruction, Collections.singletonList(value));
      return super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue binaryOperation(AbstractInsnNode instruction, SourceValue a, SourceValue b) {
      operands.put(instruction, Arrays.asList(a, b));
      return super.binaryOperation(instruction, a, b);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue a, SourceValue b, SourceValue c) {
      operands.put(instruction, Arrays.asList(a, b, c));
      return super.ternaryOperation(instruction, a, b, c);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      operands.put(instruction, values);
      return super.naryOperation(instruction, values);
    }
  }
}

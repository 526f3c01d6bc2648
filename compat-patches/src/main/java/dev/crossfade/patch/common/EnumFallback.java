package dev.crossfade.patch.common;

import dev.crossfade.agent.Change;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.thirdparty.protobuf.CodedOutputStream;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.EnumValueDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Descriptors.FieldDescriptor;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.jspecify.annotations.Nullable;

/**
 * Sends a value that Hadoop 2.7 knows ahead of each enum value that it does not. A protobuf reader
 * keeps the last value that it knows, so each client gets the best that it can understand.
 */
public final class EnumFallback {
  /** It came in 3.3, with the relocated Protobuf that the advice is compiled against. */
  private static final String SHADED_PROTOBUF = "ipc.ProtobufRpcEngine2";

  private EnumFallback() {}

  /** One half of the change to a generated message class. */
  public static Change writing(String message) {
    return new Change(message, "writeTo(CodedOutputStream)", Write.class).when(SHADED_PROTOBUF);
  }

  /** The other half. */
  public static Change sizing(String message) {
    return new Change(message, "getSerializedSize()", Size.class).when(SHADED_PROTOBUF);
  }

  static final class Write {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Message message, @Advice.Argument(0) CodedOutputStream out)
        throws IOException {
      for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
        EnumValueDescriptor fallback = Values.fallbackOf(message, field);
        if (fallback != null) {
          out.writeEnum(field.getNumber(), fallback.getNumber());
        }
      }
    }
  }

  static final class Size {
    @Advice.OnMethodExit
    static void exit(@Advice.This Message message, @Advice.Return(readOnly = false) int size) {
      for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
        EnumValueDescriptor fallback = Values.fallbackOf(message, field);
        if (fallback != null) {
          size += CodedOutputStream.computeEnumSize(field.getNumber(), fallback.getNumber());
        }
      }
    }
  }

  static final class Values {
    static @Nullable EnumValueDescriptor fallbackOf(Message message, FieldDescriptor field) {
      if (field.getType() != FieldDescriptor.Type.ENUM
          || field.isRepeated()
          || !message.hasField(field)) {
        return null;
      }
      String older = olderName(((EnumValueDescriptor) message.getField(field)).getName());
      return older == null ? null : field.getEnumType().findValueByName(older);
    }

    private static @Nullable String olderName(String name) {
      switch (name) {
        case "PROVIDED":
        case "NVDIMM":
          return "DISK";
        case "NS_DECOMMISSIONING":
          return "NS_RUNNING";
        case "NS_SHUTDOWN":
          return "NS_LOST";
        case "Q_DRAINING":
          return "Q_STOPPED";
        case "APP_ENDED":
          return "APP_SUCCEEDED";
        case "EVENT_TRUNCATE":
          return "EVENT_CLOSE";
        case "OBSERVER":
          return "STANDBY";
        default:
          return null;
      }
    }
  }
}

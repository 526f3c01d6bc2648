package dev.crossfade.patch.interop.hive;

import static dev.crossfade.patch.interop.hive.OldHive.call;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Iterator;
import net.bytebuddy.asm.Advice;
import org.codehaus.jackson.JsonNode;
import org.codehaus.jackson.node.IntNode;
import org.codehaus.jackson.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * Hive and Hadoop 3 bring different releases of the same libraries. In a MapReduce task Hadoop's
 * come first, and Hive misses methods of Guava and Avro. Hive 2's script puts its own first, and
 * Hadoop misses methods of Jackson, for WebHDFS and the KMS, and of Commons CLI, for its tools.
 */
final class HiveLibrariesPatch extends Patch {
  private static final String COLLECT = "com/google/common/collect/";
  private static final String EMPTY_ITERATOR = COLLECT + "Iterators.emptyIterator(";
  private static final String MAPPER = "com.fasterxml.jackson.databind.ObjectMapper";
  private static final String OPTION = "org.apache.commons.cli.Option";
  private static final String LOG4J = "org.apache.logging.log4j.spi.";
  private static final String SERDE = "hive.serde2.avro.";
  private static final String JSON_PROPERTY = "org/apache/avro/Schema.getJsonProp(";

  HiveLibrariesPatch() {
    super(
        Declaration.interop("hive-libraries").since(ReleaseLine.V3_3),
        call("hive.ql.exec.FetchOperator", EMPTY_ITERATOR, Guava.class),
        call(
            "hive.ql.optimizer.calcite.stats.HiveRelMdPredicates"
                + "$JoinConditionBasedPredicateInference$2",
            EMPTY_ITERATOR,
            Guava.class),
        call(
            "hive.ql.security.authorization.plugin.HiveRoleGrant",
            COLLECT + "ComparisonChain.compare(ZZ)",
            Guava.class),
        call(SERDE + "AvroDeserializer", JSON_PROPERTY, Avro.class),
        call(SERDE + "SchemaToTypeInfo", JSON_PROPERTY, Avro.class),
        call(
            SERDE + "TypeInfoToSchema",
            "org/apache/avro/Schema$Field.<init>(Ljava/lang/String;Lorg/apache/avro/Schema;"
                + "Ljava/lang/String;Lorg/codehaus/jackson/JsonNode;)",
            Avro.class),
        withOldJackson("util.JsonSerialization"),
        withOldJackson("hdfs.web.JsonUtilClient"),
        withOldCli(".builder(Ljava/lang/String;)"),
        withOldCli("$Builder.argName("),
        withOldCli("$Builder.hasArg()"),
        withOldCli("$Builder.desc("),
        withOldCli("$Builder.build("),
        new Change(LOG4J + "AbstractLoggerAdapter", "<init>()", OldLog4j.class)
            .when(OldHive.HADOOP_3)
            .when(LOG4J + "AbstractLoggerAdapter")
            .unless(LOG4J + "LoggerContextFactory", "isClassLoaderDependent"));
  }

  private static Change withOldCli(String method) {
    return call("util.GenericOptionsParser", OPTION.replace('.', '/') + method, Cli.class)
        .when(OPTION)
        .unless(OPTION, "$Builder");
  }

  private static Change withOldJackson(String caller) {
    return call(caller, MAPPER.replace('.', '/') + ".readerFor(Ljava/lang/Class;)", Jackson.class)
        .when(MAPPER)
        // In a class file a name follows its length, which tells it from readerForUpdating.
        .unless(MAPPER, "\treaderFor");
  }

  /**
   * Does on Hive's side what {@code log4j-api} does on Hadoop's, which patched jars do not reach.
   * Commons Logging answers the exception by logging as it does on Hadoop 2.
   */
  static final class OldLog4j {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object adapter) {
      if (adapter.getClass().getName().startsWith("org.apache.commons.logging.impl.Log4jApi")) {
        throw new UnsupportedOperationException("This Log4j is too old for Commons Logging");
      }
    }
  }

  /** The option stands for its own builder. It goes as a Cloneable, so that nothing casts it. */
  static final class Cli {
    static Cloneable builder(String name) throws ReflectiveOperationException {
      return Class.forName(OPTION)
          .asSubclass(Cloneable.class)
          .getConstructor(String.class, String.class)
          .newInstance(name, "");
    }

    static Cloneable argName(Object option, String name) throws ReflectiveOperationException {
      return set(option, "setArgName", String.class, name);
    }

    static Cloneable hasArg(Object option) throws ReflectiveOperationException {
      return set(option, "setArgs", int.class, 1);
    }

    static Cloneable desc(Object option, String text) throws ReflectiveOperationException {
      return set(option, "setDescription", String.class, text);
    }

    static Object build(Object option) {
      return option;
    }

    private static Cloneable set(Object option, String setter, Class<?> type, Object value)
        throws ReflectiveOperationException {
      option.getClass().getMethod(setter, type).invoke(option, value);
      return (Cloneable) option;
    }
  }

  /** Jackson 2.6 renamed it. */
  static final class Jackson {
    static Object readerFor(Object mapper, Class<?> type) throws ReflectiveOperationException {
      return mapper.getClass().getMethod("reader", Class.class).invoke(mapper, type);
    }
  }

  static final class Guava {
    static Iterator<?> emptyIterator() {
      return Collections.emptyIterator();
    }

    static Object compare(Object chain, boolean left, boolean right)
        throws ReflectiveOperationException {
      return Class.forName("com.google.common.collect.ComparisonChain")
          .getMethod("compare", int.class, int.class)
          .invoke(chain, left ? 1 : 0, right ? 1 : 0);
    }
  }

  /**
   * Avro 1.8 gave each method with a type of Jackson 1 a plain equivalent, and 1.9 kept only those.
   */
  static final class Avro {
    private static @Nullable Method readProperty;

    /** Hive asks for lengths, precisions and scales, some of them for each row. */
    static @Nullable JsonNode getJsonProp(Object schema, String name)
        throws ReflectiveOperationException {
      Method read = readProperty;
      if (read == null) {
        Class<?> type = Class.forName("org.apache.avro.Schema");
        read = ReflectiveCalls.find(type, "getJsonProp", String.class);
        read = read == null ? type.getMethod("getObjectProp", String.class) : read;
        readProperty = read;
      }
      Object value = read.invoke(schema, name);
      if (value == null || value instanceof JsonNode) {
        return (JsonNode) value;
      }
      return value instanceof Integer
          ? IntNode.valueOf((Integer) value)
          : TextNode.valueOf(value.toString());
    }

    /** Hive gives a field no default, or JSON's null. */
    static Object create(String name, Object schema, String doc, @Nullable JsonNode fallback)
        throws ReflectiveOperationException {
      Class<?> field = Class.forName("org.apache.avro.Schema$Field");
      Class<?> schemaType = field.getEnclosingClass();
      if (ReflectiveCalls.find(schemaType, "getJsonProp", String.class) != null) {
        return field
            .getConstructor(String.class, schemaType, String.class, JsonNode.class)
            .newInstance(name, schema, doc, fallback);
      }
      if (fallback != null && !fallback.isNull()) {
        throw new IllegalArgumentException("Crossfade cannot give Avro the default " + fallback);
      }
      Object plain = fallback == null ? null : field.getField("NULL_VALUE").get(null);
      return field
          .getConstructor(String.class, schemaType, String.class, Object.class)
          .newInstance(name, schema, doc, plain);
    }
  }
}

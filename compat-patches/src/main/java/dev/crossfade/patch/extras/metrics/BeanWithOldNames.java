package dev.crossfade.patch.extras.metrics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.InvalidAttributeValueException;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanException;
import javax.management.MBeanInfo;
import javax.management.MBeanRegistration;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import javax.management.StandardMBean;
import org.slf4j.LoggerFactory;

/** One of Hadoop's beans, with the attributes and under the names that {@link OldName} lists. */
public final class BeanWithOldNames implements DynamicMBean, MBeanRegistration {
  private final DynamicMBean bean;
  private final MBeanServer server;
  private final ObjectName name;
  private final Map<String, OldName> oldAttributes = new LinkedHashMap<>();
  private final List<ObjectName> oldNames = new CopyOnWriteArrayList<>();

  private BeanWithOldNames(DynamicMBean bean, MBeanServer server, ObjectName name) {
    this.bean = bean;
    this.server = server;
    this.name = name;
    for (OldName attribute : OldName.attributesOf(name.getKeyProperty("name"))) {
      oldAttributes.put(attribute.name, attribute);
    }
    // A vendor's build may have kept one.
    for (MBeanAttributeInfo present : bean.getMBeanInfo().getAttributes()) {
      oldAttributes.remove(present.getName());
    }
  }

  /** What to register in place of the bean. It is the bean itself, unless that had other names. */
  public static Object of(Object bean, MBeanServer server, ObjectName name) {
    String own = name.getKeyProperty("name");
    if (own == null || (OldName.attributesOf(own).isEmpty() && OldName.ofBean(own).isEmpty())) {
      return bean;
    }
    try {
      return new BeanWithOldNames(dynamic(bean), server, name);
    } catch (RuntimeException e) {
      warn(name, e);
      return bean;
    }
  }

  private static DynamicMBean dynamic(Object bean) {
    if (bean instanceof DynamicMBean) {
      return (DynamicMBean) bean;
    }
    boolean isMx =
        Stream.of(bean.getClass().getInterfaces()).anyMatch(type -> JMX.isMXBeanInterface(type));
    return new StandardMBean(bean, null, isMx);
  }

  private static void warn(ObjectName name, Exception cause) {
    LoggerFactory.getLogger(BeanWithOldNames.class).warn(name + " lacks its old names", cause);
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanInfo own = bean.getMBeanInfo();
    List<MBeanAttributeInfo> all = new ArrayList<>(Arrays.asList(own.getAttributes()));
    for (OldName old : oldAttributes.values()) {
      all.add(new MBeanAttributeInfo(old.name, old.type.getName(), old.name, true, false, false));
    }
    return new MBeanInfo(
        own.getClassName(),
        own.getDescription(),
        all.toArray(new MBeanAttributeInfo[0]),
        own.getConstructors(),
        own.getOperations(),
        own.getNotifications(),
        own.getDescriptor());
  }

  @Override
  public Object getAttribute(String attribute)
      throws AttributeNotFoundException, MBeanException, ReflectionException {
    OldName old = oldAttributes.get(attribute);
    if (old == null) {
      return bean.getAttribute(attribute);
    }
    try {
      return old.conversion.apply(server.getAttribute(sibling(old.source), old.newName.pattern()));
    } catch (JMException e) {
      throw new MBeanException(e);
    }
  }

  @Override
  public AttributeList getAttributes(String[] attributes) {
    AttributeList values = new AttributeList();
    for (String attribute : attributes) {
      try {
        values.add(new Attribute(attribute, getAttribute(attribute)));
      } catch (JMException | RuntimeException unreadable) {
        // JMX leaves out an attribute that cannot be read.
      }
    }
    return values;
  }

  @Override
  public void setAttribute(Attribute attribute)
      throws AttributeNotFoundException,
          InvalidAttributeValueException,
          MBeanException,
          ReflectionException {
    bean.setAttribute(attribute);
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return bean.setAttributes(attributes);
  }

  @Override
  public Object invoke(String action, Object[] arguments, String[] signature)
      throws MBeanException, ReflectionException {
    return bean.invoke(action, arguments, signature);
  }

  @Override
  public ObjectName preRegister(MBeanServer ignored, ObjectName asked) {
    return asked;
  }

  @Override
  public void postRegister(Boolean succeeded) {
    if (!succeeded) {
      return;
    }
    for (String old : OldName.ofBean(name.getKeyProperty("name"))) {
      try {
        oldNames.add(server.registerMBean(bean, sibling(old)).getObjectName());
      } catch (JMException | RuntimeException e) {
        warn(name, e);
      }
    }
  }

  @Override
  public void preDeregister() {}

  @Override
  public void postDeregister() {
    for (ObjectName old : oldNames) {
      try {
        server.unregisterMBean(old);
      } catch (JMException e) {
        warn(name, e);
      }
    }
  }

  /** The bean of the same daemon that has this name. */
  private ObjectName sibling(String other) throws JMException {
    return new ObjectName(
        name.getDomain() + ":service=" + name.getKeyProperty("service") + ",name=" + other);
  }
}

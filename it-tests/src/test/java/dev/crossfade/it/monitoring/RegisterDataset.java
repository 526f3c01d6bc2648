package dev.crossfade.it.monitoring;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.apache.hadoop.metrics2.util.MBeans;

/** Registers a bean as a DataNode does its dataset's, and prints what a JMX client then sees. */
public final class RegisterDataset {
  private RegisterDataset() {}

  /** A part of what the real bean has. */
  public interface Dataset {
    long getCapacity();
  }

  public static void main(String[] arguments) throws JMException {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName old = new ObjectName("Hadoop:service=DataNode,name=FSDatasetState-null");
    Dataset dataset = () -> 42;
    ObjectName name =
        MBeans.register(
            "DataNode", "FSDatasetState-1234", new StandardMBean(dataset, Dataset.class));
    System.out.println("new " + server.getAttribute(name, "Capacity"));
    System.out.println("old " + server.getAttribute(old, "Capacity"));
    MBeans.unregister(name);
    System.out.println("left " + server.queryNames(new ObjectName("Hadoop:*"), null));
  }
}

package engines;

import java.io.File;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HColumnDescriptor;
import org.apache.hadoop.hbase.HTableDescriptor;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.util.VersionInfo;

/**
 * A master, a region server and their client. It prints the table's rows, adds more until the named
 * file exists, and then crashes, so that the last of them are in the write-ahead log alone.
 */
public class HBaseRows {
  static final TableName NAME = TableName.valueOf("rows");
  static final byte[] COLUMN = {'c'};
  static final int ROWS_PER_FLUSH = 100;
  static final int PAUSE_MS = 20;

  public static void main(String[] arguments) {
    try {
      System.out.println("hadoop " + VersionInfo.getVersion());
      run(start(arguments[0], new File(arguments[1] + ".zookeeper")), new File(arguments[1]));
      Runtime.getRuntime().halt(0);
    } catch (Throwable e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  static Connection start(String root, File zooKeeper) throws Exception {
    Configuration conf = HBaseConfiguration.create();
    conf.set("hbase.rootdir", root);
    conf.set("hbase.regionserver.hostname", "localhost");
    conf.set("hbase.master.hostname", "localhost");
    conf.setInt("hbase.master.info.port", -1);
    conf.setInt("hbase.regionserver.info.port", -1);
    conf.setInt("hbase.master.wait.on.regionservers.maxtostart", 1);
    conf.setInt("hbase.regionserver.handler.count", 4);
    conf.setInt(
        "hbase.zookeeper.property.clientPort", new MiniZooKeeperCluster(conf).startup(zooKeeper));
    new LocalHBaseCluster(conf, 1, 1).startup();
    return ConnectionFactory.createConnection(conf);
  }

  static void run(Connection hbase, File stop) throws Exception {
    Admin admin = hbase.getAdmin();
    if (!admin.tableExists(NAME)) {
      admin.createTable(new HTableDescriptor(NAME).addFamily(new HColumnDescriptor(COLUMN)));
      // The crash takes ZooKeeper with it, and without that HBase does not replay its catalog's log.
      admin.flush(TableName.NAMESPACE_TABLE_NAME);
      admin.flush(TableName.META_TABLE_NAME);
    }
    Table table = hbase.getTable(NAME);
    int count = 0;
    for (Result row : table.getScanner(new Scan())) {
      System.out.println("read " + Bytes.toInt(row.getRow()) + " " + Bytes.toString(row.value()));
      count++;
    }
    for (; !stop.exists(); count++) {
      if (count % ROWS_PER_FLUSH == 0) {
        admin.flush(NAME);
      }
      String value = Long.toHexString(count * 0x9E3779B97F4A7C15L);
      table.put(new Put(Bytes.toBytes(count)).addColumn(COLUMN, COLUMN, Bytes.toBytes(value)));
      System.out.println("wrote " + count + " " + value);
      // A steady load, which leaves the daemons some processor time.
      TimeUnit.MILLISECONDS.sleep(PAUSE_MS);
    }
  }
}

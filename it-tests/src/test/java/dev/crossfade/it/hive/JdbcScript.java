package dev.crossfade.it.hive;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Objects;
import java.util.StringJoiner;

/** Runs a script through HiveServer2, and prints its rows as the CLI does. */
public final class JdbcScript {
  private JdbcScript() {}

  public static void main(String[] arguments) throws Exception {
    Class.forName("org.apache.hive.jdbc.HiveDriver");
    try (Connection hive =
            DriverManager.getConnection(arguments[0], System.getProperty("user.name"), "");
        Statement statement = hive.createStatement()) {
      for (String command : Files.readString(Path.of(arguments[1])).split(";\n")) {
        if (statement.execute(command.strip()) && !command.startsWith("set ")) {
          print(statement.getResultSet());
        }
      }
    }
    // An embedded server leaves threads behind.
    System.exit(0);
  }

  private static void print(ResultSet rows) throws Exception {
    while (rows.next()) {
      StringJoiner row = new StringJoiner("\t");
      for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
        row.add(Objects.toString(rows.getString(column), "NULL"));
      }
      System.out.println(row);
    }
  }
}

package dev.crossfade.cli.jobs;

import java.io.IOException;

/** Prints rows in one format. */
interface RowPrinter {
  void add(Row row);

  void finish(Summary summary) throws IOException;
}

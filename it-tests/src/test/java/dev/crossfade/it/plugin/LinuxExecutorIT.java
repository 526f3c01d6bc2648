package dev.crossfade.it.plugin;

import dev.crossfade.it.support.LinuxExecutorContract;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The Linux launcher in each supported NodeManager. */
class LinuxExecutorIT {
  @Nested
  @Tag("extended")
  class On27 extends LinuxExecutorContract {
    @Override
    protected String nodeVersion() {
      return "2.7.3";
    }
  }

  @Nested
  @Tag("extended")
  class On210 extends LinuxExecutorContract {
    @Override
    protected String nodeVersion() {
      return "2.10.2";
    }
  }

  @Nested
  class On33 extends LinuxExecutorContract {
    @Override
    protected String nodeVersion() {
      return "3.3.6";
    }
  }

  @Nested
  @Tag("extended")
  class On34 extends LinuxExecutorContract {
    @Override
    protected String nodeVersion() {
      return "3.4.1";
    }
  }

  @Nested
  @Tag("extended")
  class On35 extends LinuxExecutorContract {
    @Override
    protected String nodeVersion() {
      return "3.5.0";
    }
  }
}

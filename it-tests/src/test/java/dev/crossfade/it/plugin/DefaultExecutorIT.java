package dev.crossfade.it.plugin;

import dev.crossfade.it.support.NodeProcessContract;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The default launcher in the NodeManagers that the mini cluster tests do not cover. */
@Tag("extended")
class DefaultExecutorIT {
  @Nested
  class OnLast27 extends NodeProcessContract {
    @Override
    protected String nodeVersion() {
      return "2.7.7";
    }
  }

  @Nested
  class OnHdp26 extends NodeProcessContract {
    @Override
    protected String nodeVersion() {
      return "2.7.3";
    }

    @Override
    protected void prepare(Daemon daemon) throws IOException {
      daemon.addJar(Hdp26Executor.jarIn(directory));
    }
  }

  /** Its executor has a signature that no other Apache release has. */
  @Nested
  class OnFirst210 extends NodeProcessContract {
    @Override
    protected String nodeVersion() {
      return "2.10.0";
    }
  }

  @Nested
  class On210 extends NodeProcessContract {
    @Override
    protected String nodeVersion() {
      return "2.10.2";
    }
  }

  @Nested
  class On34 extends NodeProcessContract {
    @Override
    protected String nodeVersion() {
      return "3.4.1";
    }
  }

  @Nested
  class On35 extends NodeProcessContract {
    @Override
    protected String nodeVersion() {
      return "3.5.0";
    }
  }
}

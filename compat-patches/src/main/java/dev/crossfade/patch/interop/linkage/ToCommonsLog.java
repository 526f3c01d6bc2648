package dev.crossfade.patch.interop.linkage;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.commons.logging.Log;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Passes the two calls that a {@code LoggingStateChangeListener} makes to an old caller's log. */
final class ToCommonsLog implements InvocationHandler {
  private final Log log;

  private ToCommonsLog(Log log) {
    this.log = log;
  }

  static Logger loggerOf(Log log) {
    Class<?>[] type = {Logger.class};
    return (Logger)
        Proxy.newProxyInstance(Logger.class.getClassLoader(), type, new ToCommonsLog(log));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
    if (method.getName().equals("isDebugEnabled")) {
      return log.isDebugEnabled();
    }
    log.info(arguments[0]);
    return null;
  }
}

package dev.crossfade.patch.interop.hftp;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a read of HFTP into one of WebHDFS, on one connection to a DataNode. So WebHDFS does all
 * the authentication, and sends no faster than the client reads.
 */
final class HftpTranslator extends ChannelDuplexHandler {
  private static final String PREFIX = "/streamFile";

  /** The only form that the client uses. HTTP lets a server ignore any other. */
  private static final Pattern FROM_OFFSET = Pattern.compile("bytes=(\\d{1,18})-");

  private boolean partial;

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpRequest) {
      HttpRequest request = (HttpRequest) message;
      if (request.method().equals(HttpMethod.GET) && request.uri().startsWith(PREFIX + "/")) {
        translate(request);
      }
    }
    context.fireChannelRead(message);
  }

  private void translate(HttpRequest request) {
    QueryStringDecoder old = new QueryStringDecoder(request.uri());
    QueryStringEncoder open =
        new QueryStringEncoder("/webhdfs/v1" + old.rawPath().substring(PREFIX.length()));
    open.addParam("op", "OPEN");
    copy(old, "ugi", open, "user.name");
    copy(old, "nnaddr", open, "namenoderpcaddress");
    copy(old, HftpCallers.TOKEN, open, HftpCallers.TOKEN);
    Matcher range = FROM_OFFSET.matcher(request.headers().get("Range", ""));
    partial = range.matches();
    if (partial) {
      open.addParam("offset", range.group(1));
    }
    request.setUri(open.toString());
  }

  private static void copy(QueryStringDecoder from, String name, QueryStringEncoder to, String as) {
    List<String> values = from.parameters().get(name);
    if (values != null) {
      // A user's name may be followed by groups.
      to.addParam(as, values.get(0).split(",", 2)[0]);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It is the caller's own promise.
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    if (partial && message instanceof HttpResponse) {
      HttpResponse response = (HttpResponse) message;
      if (response.status().equals(HttpResponseStatus.OK)) {
        response.setStatus(HttpResponseStatus.PARTIAL_CONTENT);
      }
    }
    context.write(message, promise);
  }
}

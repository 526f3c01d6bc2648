package dev.crossfade.patch.interop.hftp;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.runtime.ReleaseLine;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpResponseEncoder;
import java.io.IOException;
import javax.servlet.FilterChain;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.http.HttpServer2;

/**
 * A Hadoop 3 NameNode answers each HFTP request with 404, so an old client says that no file
 * exists. Now the NameNode serves HFTP again, and a DataNode serves its reads as WebHDFS requests.
 */
final class HftpPatch extends Patch {
  private static final String NAME_NODE = "hdfs.server.namenode.";
  private static final String WEB = "hdfs.server.datanode.web.";

  HftpPatch() {
    super(
        Declaration.interop("hftp").since(ReleaseLine.V3_3).upstream("HDFS-5570"),
        inNameNode(Change.adding(NAME_NODE + "HftpServlet", "interop.hftp.HftpServlet")),
        inNameNode(Change.adding(NAME_NODE + "HftpReply", "interop.hftp.HftpReply")),
        inNameNode(Change.adding(NAME_NODE + "HftpTokenServlet", "interop.hftp.HftpTokenServlet")),
        inNameNode(
            Reroute.of(
                NAME_NODE + "NameNodeHttpServer",
                "org/apache/hadoop/http/HttpServer2.start(",
                Servlets.class)),
        inNameNode(
            new Change(
                "hdfs.web.AuthFilter",
                "doFilter(ServletRequest,ServletResponse,FilterChain)",
                AdmitTokens.class)),
        inDataNode(Change.adding(WEB + "HftpTranslator", "interop.hftp.HftpTranslator")),
        inDataNode(Change.restoring(WEB + "URLDispatcher", OfDispatcher.class)));
  }

  private static Change inNameNode(Change change) {
    return change
        .in(ProcessType.NAME_NODE)
        .when(NAME_NODE + "ErasureCodingPolicyManager")
        .when(NAME_NODE + "NameNodeHttpServer");
  }

  private static Change inDataNode(Change change) {
    return change
        .in(ProcessType.DATA_NODE)
        .when("hdfs.server.datanode.erasurecode.ErasureCodingWorker")
        .when(WEB + "URLDispatcher");
  }

  static final class Servlets {
    static void start(HttpServer2 server) throws IOException {
      for (String call : HftpServlet.CALLS) {
        add(server, call + "/*", HftpServlet.class);
      }
      for (String call : HftpTokenServlet.CALLS) {
        add(server, call, HftpTokenServlet.class);
      }
      server.start();
    }

    /** The jar that we compile against has this method with a relocated type. */
    private static void add(HttpServer2 server, String path, Class<?> servlet) throws IOException {
      PrivateMembers.call(HttpServer2.class, server, "addInternalServlet", path, path, servlet);
    }
  }

  /** As for WebHDFS, a delegation token takes the place of SPNEGO. The servlet verifies it. */
  static final class AdmitTokens {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(0) ServletRequest request,
        @Advice.Argument(1) ServletResponse response,
        @Advice.Argument(2) FilterChain chain)
        throws IOException, ServletException {
      HttpServletRequest http = (HttpServletRequest) request;
      if (HftpServlet.CALLS.contains(http.getServletPath()) && HftpCallers.showsToken(http)) {
        chain.doFilter(request, response);
        return true;
      }
      return false;
    }
  }

  static final class OfDispatcher {
    /** Ahead of the operator's filters, which so judge a read as they would any WebHDFS read. */
    @Restored.Instance
    static void handlerAdded(Object dispatcher, ChannelHandlerContext context) {
      ChannelPipeline pipeline = context.pipeline();
      String encoder = pipeline.context(HttpResponseEncoder.class).name();
      pipeline.addAfter(encoder, null, new HftpTranslator());
    }
  }
}

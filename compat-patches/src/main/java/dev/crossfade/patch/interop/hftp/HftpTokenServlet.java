package dev.crossfade.patch.interop.hftp;

import java.io.DataOutputStream;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.List;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.server.namenode.NameNodeHttpServer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;

/** Issues, renews and cancels delegation tokens for HFTP and {@code hdfs fetchdt --webservice}. */
public final class HftpTokenServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final String ISSUE = "/getDelegationToken";
  private static final String RENEW = "/renewDelegationToken";
  static final List<String> CALLS = Arrays.asList(ISSUE, RENEW, "/cancelDelegationToken");

  @Override
  @SuppressWarnings("deprecation") // The client reads the reason only from the status line.
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      PrivilegedExceptionAction<?> answer =
          () -> {
            answer(request, response);
            return response;
          };
      HftpCallers.of(request, getServletContext()).doAs(answer);
    } catch (IOException e) {
      String reason = e.getClass().getName() + ";" + e.getMessage();
      response.setStatus(HttpServletResponse.SC_FORBIDDEN, reason.replaceAll("[^ -~]", " "));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
    NameNode nameNode = NameNodeHttpServer.getNameNodeFromContext(getServletContext());
    ClientProtocol names = nameNode.getRpcServer();
    if (names == null) {
      throw new IOException("The NameNode is still starting");
    } else if (request.getServletPath().equals(ISSUE)) {
      issue(nameNode, request).write(new DataOutputStream(response.getOutputStream()));
    } else if (request.getServletPath().equals(RENEW)) {
      response.getWriter().println(names.renewDelegationToken(tokenIn(request)));
    } else {
      names.cancelDelegationToken(tokenIn(request));
    }
  }

  private static Credentials issue(NameNode nameNode, HttpServletRequest request)
      throws IOException {
    UserGroupInformation caller = UserGroupInformation.getCurrentUser();
    UserGroupInformation login = caller.getRealUser() == null ? caller : caller.getRealUser();
    String renewer = request.getParameter("renewer");
    Credentials issued =
        DelegationTokenSecretManager.createCredentials(
            nameNode, caller, renewer == null ? login.getUserName() : renewer);
    return issued == null ? new Credentials() : issued;
  }

  private static Token<DelegationTokenIdentifier> tokenIn(HttpServletRequest request)
      throws IOException {
    String text = request.getParameter("token");
    if (text == null) {
      throw new IOException("The request names no token");
    }
    Token<DelegationTokenIdentifier> token = new Token<>();
    token.decodeFromUrlString(text);
    return token;
  }
}

package dev.crossfade.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.crossfade.selector.policy.JobXml;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.impl.pb.ApplicationSubmissionContextPBImpl;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RuntimeRequestTest {
  private static final RuntimeRequest REQUEST = RuntimeRequest.of(" hadoop3\n");

  @Test
  void aJobCarriesItInTheFileThatTheNodeReads() throws Exception {
    Job job = Job.getInstance(new Configuration(false));
    REQUEST.setOnJob(job);

    ByteArrayOutputStream file = new ByteArrayOutputStream();
    job.getConfiguration().writeXml(file);
    assertThat(JobXml.read(new ByteArrayInputStream(file.toByteArray()), file.size()).request())
        .contains("hadoop3");
  }

  @Test
  void aSubmittedJobIsRefused() throws Exception {
    Job job = Job.getInstance(new Configuration(false));
    job.setJobID(new JobID("1", 2));

    assertThatIllegalStateException()
        .isThrownBy(() -> REQUEST.setOnJob(job))
        .withMessageStartingWith("job_1_0002 has been submitted");
  }

  @Test
  void anApplicationKeepsItsOtherVariablesOnTheWire() {
    ApplicationSubmissionContextPBImpl built = new ApplicationSubmissionContextPBImpl();
    built.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    built.getAMContainerSpec().setEnvironment(Map.of("A", "b", "CROSSFADE_RUNTIME", "hadoop2"));

    for (var application :
        List.of(new ApplicationSubmissionContextPBImpl(built.getProto()), built)) {
      REQUEST.setOnApplication(application);
      var received = new ApplicationSubmissionContextPBImpl(application.getProto());
      assertThat(received.getAMContainerSpec().getEnvironment())
          .isEqualTo(Map.of("A", "b", "CROSSFADE_RUNTIME", "hadoop3"));
    }
  }

  @Test
  void anApplicationWithNoMasterToLaunchIsRefused() {
    ApplicationSubmissionContextPBImpl application = new ApplicationSubmissionContextPBImpl();
    assertThatIllegalStateException()
        .isThrownBy(() -> REQUEST.setOnApplication(application))
        .withMessageContaining("setAMContainerSpec");

    application.setUnmanagedAM(true);
    assertThatIllegalStateException()
        .isThrownBy(() -> REQUEST.setOnApplication(application))
        .withMessageContaining("unmanaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/opt/hadoop", "two words", "${user.name}", "fail"})
  void whatCannotNameARuntimeIsRefused(String name) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RuntimeRequest.of(name))
        .withMessageContaining("cannot name a runtime");
  }
}

package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Runs ahead of the cluster's tests, which have no network to install anything from. */
class SeaweedInstallIT {
  @Test
  void installsTheS3Server() throws Exception {
    assertThat(S3Server.program()).isExecutable();
  }
}

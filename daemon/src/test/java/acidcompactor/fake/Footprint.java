package acidcompactor.fake;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** What this JVM holds on to. */
public record Footprint(long heap, long threads, long files) {
  public static Footprint now() {
    System.gc();
    return new Footprint(
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount());
  }

  public void assertNoGrowthSince(Footprint before) {
    assertThat(heap).as("heap").isLessThan(before.heap + (8 << 20));
    assertThat(threads).as("threads").isLessThan(before.threads + 8);
    assertThat(files).as("open files").isLessThan(before.files + 8);
  }
}

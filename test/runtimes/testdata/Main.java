import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** Prints the one size that the JVM keeps exactly as it was given. It needs little heap unless that size is set. */
public class Main {
  public static void main(String[] args) {
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      if (option.contains("MaxDirectMemorySize")) {
        System.out.println(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("MaxDirectMemorySize").getValue());
        return;
      }
    }
  }
}

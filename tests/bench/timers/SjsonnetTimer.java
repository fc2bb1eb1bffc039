// usage: java SjsonnetTimer.java ARGUMENT...
// A timer (see timer.h) for the sjsonnet command in a warm JVM. Each round reads and parses its files anew.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import scala.Option;
import sjsonnet.DefaultParseCache;
import sjsonnet.SjsonnetMain;

final class SjsonnetTimer {
  private static final long NANOSECONDS = 10_000_000_000L;

  public static void main(String[] arguments) throws IOException {
    var folder = new os.Path(Path.of("").toAbsolutePath());
    var output = new ByteArrayOutputStream();
    long best = Long.MAX_VALUE;
    for (long end = System.nanoTime() + NANOSECONDS; System.nanoTime() < end;) {
      output.reset();
      long start = System.nanoTime();
      // The last argument is `std`, by the name under which Java reaches Scala's default.
      int status = SjsonnetMain.main0(arguments, new DefaultParseCache(), System.in,
          new PrintStream(output, false, UTF_8), System.err, folder, Option.empty(), Option.empty(),
          SjsonnetMain.main0$default$9());
      if (status != 0) {
        System.exit(status);
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    output.writeTo(System.out);
    System.out.flush();
    System.err.println(best / 1e9);
  }
}

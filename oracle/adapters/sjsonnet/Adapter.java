// Lockstep's protocol in front of sjsonnet; see docs/third-party.md.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.json.JSONException;
import org.json.JSONObject;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.mutable.HashMap;
import sjsonnet.DefaultParseCache;
import sjsonnet.Importer;
import sjsonnet.Interpreter;
import sjsonnet.Path;
import sjsonnet.Renderer;
import sjsonnet.ResolvedFile;
import sjsonnet.StaticResolvedFile;

final class Adapter {
  private static final Set<String> OPTIONS = Set.of("ext_str", "ext_code", "tla_str", "tla_code");
  private static final Pattern ID = Pattern.compile("\"id\": *(\\d+)");

  /** The name of one of a request's files. */
  private record Name(String last) implements Path {
    public String relativeToString(Path other) {
      return last;
    }

    public Path parent() {
      return new Name("");
    }

    public int segmentCount() {
      return 1;
    }

    public Path $div(String child) {
      return new Name(child);
    }

    public String renderOffsetStr(int offset, HashMap<Path, int[]> lineStarts) {
      return last + " offset " + offset;
    }
  }

  private static final class Files extends Importer {
    private final JSONObject texts;

    Files(JSONObject texts) {
      this.texts = texts;
    }

    public Option<Path> resolve(Path from, String name) {
      return Option.apply(texts.has(name) ? new Name(name) : null);
    }

    public Option<ResolvedFile> read(Path path) {
      // To word an error, sjsonnet also asks for files that nothing imported, such as "(materialize)".
      String name = path.last();
      return Option.apply(texts.has(name) ? new StaticResolvedFile(texts.getString(name)) : null);
    }
  }

  public static void main(String[] arguments) throws IOException {
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var out = new PrintStream(System.out, true, UTF_8);
    // Loading the classes takes a second or more, which would count against the first case's timeout.
    for (String code : List.of("{a: ['%d' % x for x in std.range(0, 1)]}", "error ''", "(")) {
      evaluate(code, new JSONObject(), new JSONObject());
    }
    out.println(new JSONObject()
            .put("protocol", 1)
            .put("name", "sjsonnet")
            .put("version", "0.4.9")
            .put("languages", List.of("jsonnet", "yaml"))
            .put("ops", List.of("eval"))
            .put("lacks", List.of("bad_utf8", "option:output", "option:string"))
            .put("runtime", "Java " + Runtime.version()));
    System.setErr(new PrintStream(OutputStream.nullOutputStream())); // std.trace writes there.
    for (String line; (line = in.readLine()) != null;) {
      try {
        var request = line.isBlank() ? null : new JSONObject(line);
        if (request != null && !request.has("setup")) {
          out.println(guarded(request).put("id", request.get("id")));
        }
      } catch (JSONException unread) {
        // org.json refuses a repeated key, which a case's options may hold. That is no fault of sjsonnet.
        var id = ID.matcher(line).results().findFirst().orElseThrow(() -> unread);
        out.println(saying("unsupported", unread.getMessage()).put("id", Long.parseLong(id.group(1))));
      }
    }
  }

  private static JSONObject saying(String status, String message) {
    return new JSONObject().put("status", status).put("message", message);
  }

  private static JSONObject guarded(JSONObject request) {
    try {
      return answer(request);
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // sjsonnet has no limits of its own but the JVM's.
      return saying("limit", exhausted.toString());
    } catch (Throwable fault) {
      return saying("crash", fault.toString());
    }
  }

  private static JSONObject answer(JSONObject request) {
    var options = member(request, "options");
    if (request.has("op") || request.has("input_base64") || request.has("files_base64")
        || !OPTIONS.containsAll(options.keySet())) {
      return saying("unsupported", "only evaluation to JSON, with text files and variables");
    }
    String input = request.getString("input");
    if (request.getString("lang").equals("jsonnet")) {
      return evaluate(input, member(request, "files"), options);
    }
    if (request.getString("lang").equals("yaml")) {
      options.put("ext_str", new JSONObject().put("input", input));
      return evaluate("std.parseYaml(std.extVar('input'))", new JSONObject(), options);
    }
    return saying("unsupported", "no such language");
  }

  private static JSONObject member(JSONObject object, String name) {
    return object.optJSONObject(name, new JSONObject());
  }

  // sjsonnet takes every variable as code.
  private static Map<String, String> variables(JSONObject options, String kind) {
    var all = new HashMap<String, String>();
    var strings = member(options, kind + "_str");
    for (String name : strings.keySet()) {
      all.put(name, JSONObject.quote(strings.getString(name)));
    }
    var code = member(options, kind + "_code");
    for (String name : code.keySet()) {
      all.put(name, code.getString(name));
    }
    return Map.from(all);
  }

  private static JSONObject evaluate(String code, JSONObject files, JSONObject options) {
    // Java reaches Scala's default arguments (settings, two hooks and `std`) by these names.
    var interpreter = new Interpreter(variables(options, "ext"), variables(options, "tla"), new Name(""),
        new Files(files), new DefaultParseCache(), Interpreter.$lessinit$greater$default$6(),
        Interpreter.$lessinit$greater$default$7(), Interpreter.$lessinit$greater$default$8(),
        Interpreter.$lessinit$greater$default$9());
    var text = new StringWriter();
    var outcome = interpreter.interpret0(code, new Name("main.jsonnet"), new Renderer(text, 3));
    return outcome.fold(
        Adapter::failure, done -> new JSONObject().put("status", "ok").put("text", text + "\n"));
  }

  // A report has the message, Jsonnet's stack, and then any exception that caused it.
  private static JSONObject failure(String report) {
    String first = report.lines().findFirst().orElse("");
    if (first.startsWith("sjsonnet.Error: Stackoverflow")) {
      return saying("limit", first);
    }
    if (first.startsWith("sjsonnet.Error: Internal Error")) {
      return saying(
          "crash", report.lines().filter(line -> line.startsWith("Caused by")).findFirst().orElse(first));
    }
    return saying("error", first).put("stage", first.startsWith("sjsonnet.Error") ? "eval" : "parse");
  }
}

// Lockstep's protocol on stdin and stdout; see docs/oracles.md.
using System.Diagnostics;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Unicode;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Lockstep;

internal static class Program
{
    private const int BufferSize = 1 << 16;

    // This encoding writes half of a surrogate pair as U+FFFD, as the protocol asks.
    private static readonly StreamWriter Output = new(Console.OpenStandardOutput(), new UTF8Encoding(false), BufferSize);
    private static Context defaultContext = new([]);

    public static JObject Unsupported(string reason) => new() { ["status"] = "unsupported", ["message"] = reason };

    public static JObject ReadObject(string json)
    {
        using var reader = new JsonTextReader(new StringReader(json))
        {
            DateParseHandling = DateParseHandling.None,
            MaxDepth = null,
        };
        return JObject.Load(reader);
    }

    private static int Main(string[] arguments)
    {
        if (arguments is ["--time", string expressions, string context])
        {
            Timer.Run(expressions, context);
            return 0;
        }
#if !NEXT
        if (arguments is ["--time-workflows", string workflows])
        {
            Timer.LoadWorkflows(workflows);
            return 0;
        }
#endif
        Send(Hello());
        try
        {
            foreach (string line in ReadLines().Where(line => !string.IsNullOrWhiteSpace(line)))
            {
                Handle(line);
            }
            return 0;
        }
        catch (JsonReaderException error)
        {
            Console.Error.WriteLine($"{Engine.Name}: a request is not a JSON object: {error.Message}");
            return 2;
        }
        finally
        {
            Output.Flush();
        }
    }

    private static JObject Hello()
    {
        // Case folding comes from ICU, whose version shows only in the name of the loaded library.
        _ = CultureInfo.InvariantCulture.CompareInfo.Version; // Loads it.
        const string IcuLibrary = "libicuuc.so.";
        string icu = Process.GetCurrentProcess().Modules.Cast<ProcessModule>()
            .FirstOrDefault(module => module.ModuleName.StartsWith(IcuLibrary, StringComparison.Ordinal))
            ?.ModuleName[IcuLibrary.Length..] ?? "unknown";
        var jsonNet = FileVersionInfo.GetVersionInfo(typeof(JToken).Assembly.Location);
        return new JObject
        {
            ["protocol"] = 1,
            ["name"] = Engine.Name,
            ["version"] = Engine.Version?.ToString(3),
            ["languages"] = new JArray(Engine.Languages),
            ["lacks"] = new JArray("bad_utf8"),
            ["runtime"] = $"{RuntimeInformation.FrameworkDescription}, ICU {icu}, " +
                $"Json.NET {jsonNet.FileMajorPart}.{jsonNet.FileMinorPart}.{jsonNet.FileBuildPart}",
        };
    }

    // Replies are flushed only before a read, so a batch of requests costs one write.
    private static IEnumerable<string> ReadLines()
    {
        using var input = Console.OpenStandardInput();
        using var line = new MemoryStream();
        byte[] chunk = new byte[BufferSize];
        Output.Flush();
        for (int size; (size = input.Read(chunk)) > 0; Output.Flush())
        {
            int start = 0;
            for (int end; (end = Array.IndexOf(chunk, (byte)'\n', start, size - start)) >= 0; start = end + 1)
            {
                line.Write(chunk, start, end - start);
                yield return Encoding.UTF8.GetString(line.GetBuffer(), 0, (int)line.Length);
                line.SetLength(0);
            }
            line.Write(chunk, start, size - start);
        }
        yield return Encoding.UTF8.GetString(line.ToArray());
    }

    private static void Handle(string line)
    {
        var request = ReadObject(line);
        if (request["setup"] is JObject setup)
        {
            defaultContext = setup["context"] is JObject values ? new Context(values) : defaultContext;
            return;
        }
        JObject reply;
        try
        {
            reply = Answer(request);
        }
        catch (Exception error)
        {
            reply = new JObject { ["status"] = "crash", ["message"] = $"{error.GetType().Name}: {error.Message}" };
        }
        reply.AddFirst(new JProperty("id", request["id"]));
        Send(reply);
    }

    private static JObject Answer(JObject request)
    {
        if (InputOf(request) is not string input)
        {
            return Unsupported("the input is not UTF-8 text");
        }
        var options = request["options"] as JObject;
        var context = request["context"] is JObject values ? new(values) : defaultContext;
        return ((string?)request["lang"], (string?)request["op"]) switch
        {
            ("expr", null) => Engine.Expression(input, context, options, parseOnly: false),
            ("expr", "parse") => Engine.Expression(input, context, options, parseOnly: true),
            ("fromjson", null) => Engine.FromJson(input, options),
#if !NEXT
            ("workflow", null or "parse" or "matrix") => Workflow.Answer(input, (string?)request["op"], context, request),
#endif
            (var language, null) => Unsupported($"no language '{language}'"),
            (_, var op) => Unsupported($"no op '{op}'"),
        };
    }

    private static string? InputOf(JObject request)
    {
        if ((string?)request["input_base64"] is not string encoded)
        {
            return (string?)request["input"];
        }
        byte[] bytes = Convert.FromBase64String(encoded);
        return Utf8.IsValid(bytes) ? Encoding.UTF8.GetString(bytes) : null;
    }

    private static void Send(JObject message)
    {
        using var writer = new JsonTextWriter(Output) { CloseOutput = false };
        message.WriteTo(writer);
        Output.Write('\n');
    }
}

// The runner's expression engine, through its public API. The two engines in Sdk.dll have the same
// shape in different namespaces, so NEXT chooses between them.
#if NEXT
using GitHub.Actions.Expressions;
using GitHub.Actions.Expressions.Data;
using GitHub.Actions.Expressions.Sdk;
#else
using GitHub.DistributedTask.Expressions2;
using GitHub.DistributedTask.Expressions2.Sdk;
using GitHub.DistributedTask.Pipelines.ContextData;
using Server = GitHub.Actions.Expressions.Data;
#endif
using Newtonsoft.Json.Linq;

namespace Lockstep;

/// <summary>The named values that an expression may use.</summary>
internal sealed class Context(JObject values)
{
    public INamedValueInfo[] Names { get; } =
        values.Properties().Select(named => new Variable(named.Name, Convert(named.Value))).ToArray();

#if NEXT
    private static ExpressionData Convert(JToken value) => value.ToExpressionData(1, int.MaxValue);
#else
    private readonly Lazy<DictionaryContextData> jobValues = new(() => (DictionaryContextData)Convert(values));
    private readonly Lazy<Server.DictionaryExpressionData> serverValues =
        new(() => (Server.DictionaryExpressionData)Server.JTokenExtensions.ToExpressionData(values, 1, int.MaxValue));

    /// <summary>For a workflow's steps.</summary>
    public DictionaryContextData Values => jobValues.Value;

    /// <summary>For what is evaluated before a job starts.</summary>
    public Server.DictionaryExpressionData ServerValues => serverValues.Value;

    private static PipelineContextData Convert(JToken value) => value.ToPipelineContextData(1, int.MaxValue);
#endif

    private sealed class Variable(string name, object value) : INamedValueInfo
    {
        public string Name => name;

        public NamedValue CreateNode() => new Node(value);
    }

    private sealed class Node(object value) : NamedValue
    {
        protected override object EvaluateCore(EvaluationContext context, out ResultMemory? memory)
        {
            memory = null;
            return value;
        }
    }
}

internal static class Engine
{
#if NEXT
    public const string Name = "runner-next";
    public static readonly string[] Languages = ["expr", "fromjson"];
#else
    public const string Name = "runner";
    public static readonly string[] Languages = ["expr", "fromjson", "workflow"];
#endif

    private static readonly IFunctionInfo[] AfterSuccess = Functions("success");
    private static readonly IExpressionNode FromJsonCall = ParseCall("fromJSON(input)");
    private static readonly IExpressionNode ToJsonCall = ParseCall("toJSON(input)");
    private static readonly EvaluationOptions NoMemoryLimit = new() { MaxMemory = int.MaxValue };

    public static Version? Version => typeof(ExpressionParser).Assembly.GetName().Version;

    /// <summary>The functions that a job in this status adds to the language's own.</summary>
    public static IFunctionInfo[] Functions(string status) =>
    [
        new Extension("success", 0, 0, status == "success"),
        new Extension("always", 0, 0, true),
        new Extension("failure", 0, 0, status == "failure"),
        new Extension("cancelled", 0, 0, status == "cancelled"),
        new Extension("hashFiles", 1, 255, ""),
    ];

    /// <summary>Null for an expression without tokens.</summary>
    public static IExpressionNode? Parse(string input, Context context) =>
        new ExpressionParser().CreateTree(input, null, context.Names, AfterSuccess);

    public static JObject Expression(string input, Context context, JObject? options, bool parseOnly)
    {
        IExpressionNode? tree;
        try
        {
            tree = Parse(input, context);
        }
        catch (ParseException error)
        {
            return Rejection("parse", error);
        }
        if (parseOnly)
        {
            return new JObject { ["status"] = "ok" };
        }
        return tree is null ? new JObject { ["status"] = "ok", ["kind"] = "Empty" } : Evaluate(tree, null, options);
    }

    public static JObject FromJson(string input, JObject? options) => Evaluate(FromJsonCall, input, options);

    private static JObject Evaluate(IExpressionNode tree, string? input, JObject? options)
    {
        var settings = new EvaluationOptions { MaxMemory = (int?)options?["max_memory"] ?? 0 };
        bool strictJson = (bool?)options?["strict_json"] ?? false;
#if NEXT
        settings.StrictJsonParsing = strictJson;
#else
        if (strictJson)
        {
            return Program.Unsupported("only runner-next has strict_json");
        }
#endif
        EvaluationResult result;
        try
        {
            result = tree.Evaluate(null!, null, input!, settings);
        }
        catch (Exception error) when (IsDeliberate(error))
        {
            return Rejection("eval", error);
        }
        return new JObject
        {
            ["status"] = "ok",
            ["kind"] = result.Kind.ToString(),
            ["text"] = result.ConvertToString(),
            ["json"] = ToJsonCall.Evaluate(null!, null, result.Value, NoMemoryLimit).ConvertToString(),
        };
    }

    // The engine rejects input with general-purpose exception types. Any other type is a fault in it.
    public static bool IsDeliberate(Exception error) =>
        error is ExpressionException or InvalidOperationException or FormatException
            or Newtonsoft.Json.JsonException or System.Text.Json.JsonException
        || error.GetType() == typeof(ArgumentException);

    private static JObject Rejection(string stage, Exception error) =>
        new() { ["status"] = "error", ["stage"] = stage, ["message"] = error.Message };

    private static IExpressionNode ParseCall(string call) =>
        new ExpressionParser().CreateTree(call, null, [new NamedValueInfo<Input>("input")], null);

    /// <summary>The argument of a prepared call, which travels as the evaluation's state.</summary>
    private sealed class Input : NamedValue
    {
        protected override object EvaluateCore(EvaluationContext context, out ResultMemory? memory)
        {
            memory = null;
            return context.State;
        }
    }

    /// <summary>A function that evaluates its arguments in order and returns a constant.</summary>
    private sealed record Extension(string Name, int MinParameters, int MaxParameters, object Result) : IFunctionInfo
    {
        public Function CreateNode() => new ExtensionCall(Result);
    }

    private sealed class ExtensionCall(object result) : Function
    {
        protected override object EvaluateCore(EvaluationContext context, out ResultMemory? memory)
        {
            memory = null;
            foreach (var argument in Parameters)
            {
                argument.Evaluate(context);
            }
            return result;
        }
    }
}

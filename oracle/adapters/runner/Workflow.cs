// The language `workflow`: loading, conditions and matrices, by the runner's copy of the parser that
// GitHub's servers use. What happens inside a job is in Steps.cs.
using System.Text.RegularExpressions;
using GitHub.Actions.Expressions;
using GitHub.Actions.Expressions.Data;
using GitHub.Actions.Expressions.Sdk;
using GitHub.Actions.WorkflowParser;
using GitHub.Actions.WorkflowParser.ObjectTemplating;
using GitHub.Actions.WorkflowParser.ObjectTemplating.Tokens;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Lockstep;

internal sealed partial class Workflow(WorkflowTemplate template, Context context, string status)
{
    private const string MainFile = "main.yml";
    private const int RunsWithSteps = 4;
    private const int MaxCallDepth = 9; // GitHub documents ten levels, the first caller among them.

    private static readonly WorkflowFeatures Features = new()
    {
        IdToken = true,
        ShortMatrixIds = true,
        Snapshot = true,
        AllowModelsPermission = true,
        AllowVulnerabilityAlertsPermission = true,
        AllowServiceContainerCommand = true,
    };

    private readonly WorkflowTemplateEvaluator evaluator = new(null, template.FileTable, Features);
    private readonly Steps steps = new(template, context, status);
    private readonly IFunctionInfo[] functions =
    [
        new Status("always", true),
        new Status("success", status == "success"),
        new Status("failure", status == "failure"),
        new Status("cancelled", status == "cancelled"),
    ];

    public static WorkflowTemplate Load(string input, JObject? files)
    {
        var options = new ParseOptions
        {
            AllowAnchors = true,
            SkipReusableWorkflows = files is not { Count: > 0 },
            MaxNestedReusableWorkflowsDepth = MaxCallDepth,
        };
        var repository = new Repository(input, files ?? []);
        return new WorkflowTemplateParser(null, null, options, Features)
            .LoadWorkflow(repository, MainFile, "Write", repository.Callers(), CancellationToken.None);
    }

    public static JObject Answer(string input, string? op, Context context, JObject request)
    {
        var status = request["options"]?["status"] ?? "success";
        if (status is not JValue { Value: "success" or "failure" or "cancelled" })
        {
            return Program.Unsupported("status is success, failure or cancelled");
        }
        if (request["files_base64"] is not null)
        {
            return Program.Unsupported("a file is not UTF-8 text");
        }
        var template = Load(input, request["files"] as JObject);
        if (template.Errors is [var first, ..])
        {
            return new JObject { ["status"] = "error", ["stage"] = "parse", ["message"] = first.Message };
        }
        if (op == "parse")
        {
            return new JObject { ["status"] = "ok" };
        }
        var workflow = new Workflow(template, context, (string)status!);
        Func<IJob, JToken> describe = op == "matrix" ? workflow.Matrices : workflow.Plan;
        var jobs = new JObject(template.Jobs.Select(job => new JProperty(job.Id!.Value, describe(job))));
        return new JObject { ["status"] = "ok", ["text"] = jobs.ToString(Formatting.None) };
    }

    /// <summary>A part's value, or its first error without the place.</summary>
    public static JToken Part(Func<JToken> evaluate)
    {
        string message;
        try
        {
            return evaluate();
        }
        catch (TemplateValidationException error)
        {
            message = error.Errors[0].Message;
        }
        catch (GitHub.DistributedTask.ObjectTemplating.TemplateValidationException error)
        {
            message = error.Errors[0].Message;
        }
        return new JObject { ["error"] = Place().Replace(message, "") };
    }

    [GeneratedRegex(@"^main\.yml( \(Line: \d+, Col: \d+\))?: ")]
    private static partial Regex Place();

    [GeneratedRegex(@"^([^/]+/[^/]+)/.*@([^@]*)\z", RegexOptions.Singleline)]
    private static partial Regex RemoteName();

    private static (BasicExpressionToken? If, ScalarToken? Name, TemplateToken? Strategy) Header(IJob job) => job switch
    {
        Job plain => (plain.If, plain.Name, plain.Strategy),
        ReusableWorkflowJob call => (call.If, call.Name, call.Strategy),
        _ => throw new NotSupportedException(job.GetType().Name),
    };

    // The runner's own conversion to JSON loses the sign of zero, and overflows at 2^63.
    private static JToken Json(ExpressionData? data) => data switch
    {
        ArrayExpressionData items => new JArray(items.Select(Json)),
        DictionaryExpressionData members => new JObject(members.Select(pair => new JProperty(pair.Key, Json(pair.Value)))),
        NumberExpressionData { Value: var number } when (number == 0 && double.IsNegative(number)) || Math.Abs(number) > int.MaxValue
            => number,
        _ => data?.ToJToken() ?? JValue.CreateNull(),
    };

    private List<StrategyConfiguration> Runs(IJob job)
    {
        var (_, name, strategy) = Header(job);
        string stem = (name as StringToken ?? job.Id!).Value;
        return evaluator.EvaluateStrategy(job.Id!.Value, strategy, context.ServerValues, functions, stem).Configurations;
    }

    private JToken Matrices(IJob job) => Part(() => new JArray(Runs(job).Select(run => Json(run.ExpressionData["matrix"]))));

    private JObject Plan(IJob job) => new()
    {
        ["if"] = Part(() => evaluator.EvaluateJobIf(job.Id!.Value, Header(job).If, context.ServerValues, functions, null)),
        ["runs"] = Part(() => new JArray(Runs(job).Select((run, index) => Run(job, run, index)))),
    };

    private JObject Run(IJob job, StrategyConfiguration run, int index)
    {
        var result = new JObject { ["name"] = Part(() => Name(job, run)), ["matrix"] = Json(run.ExpressionData["matrix"]) };
        if (job is Job plain && index < RunsWithSteps)
        {
            (result["env"], result["steps"]) = steps.Evaluate(plain, result["matrix"]!, Json(run.ExpressionData["strategy"]));
        }
        return result;
    }

    // A name that is plain text gets the matrix's values appended. One with an expression stands as it comes out.
    private string Name(IJob job, StrategyConfiguration run)
    {
        if (Header(job).Name is not ExpressionToken name)
        {
            return run.Name;
        }
        var values = new DictionaryExpressionData();
        foreach (var (key, value) in context.ServerValues.Concat(run.ExpressionData))
        {
            values[key] = value;
        }
        return evaluator.EvaluateJobName(job.Id!.Value, name, values, functions, run.Name);
    }

    /// <summary>A case's files: PATH in the input's own repository, and OWNER/REPOSITORY/PATH@REF in others.</summary>
    private sealed class Repository(string input, JObject files) : IFileProvider
    {
        private const string Commit = "HEAD";

        // The parser rewrites `./PATH` to `REPOSITORY/PATH@COMMIT`, from its caller's entry here.
        public Dictionary<string, ReferencedWorkflow> Callers() =>
            files.Properties().Select(file => file.Name).Append(MainFile).Distinct()
                .ToDictionary(name => name, name => RemoteName().Match(name) is { Success: true, Groups: var parts }
                    ? new ReferencedWorkflow { Repository = parts[1].Value, ResolvedSha = parts[2].Value }
                    : new ReferencedWorkflow { Repository = ".", ResolvedSha = Commit });

        public string ResolvePath(string defaultRoot, string path) =>
            path.StartsWith("./", StringComparison.Ordinal) && path.EndsWith($"@{Commit}", StringComparison.Ordinal)
                ? path["./".Length..^$"@{Commit}".Length]
                : path;

        public string GetFileContent(string path) =>
            path == MainFile ? input : (string?)files[path] ?? throw new FileNotFoundException($"{path}: File not found");
    }

    /// <summary>A job's status function. The parser lets it name jobs, which are not evaluated.</summary>
    private sealed record Status(string Name, bool Holds) : IFunctionInfo
    {
        public int MinParameters => 0;

        public int MaxParameters => int.MaxValue;

        public Function CreateNode() => new Constant(Holds);
    }

    private sealed class Constant(bool value) : Function
    {
        protected override object EvaluateCore(EvaluationContext context, out ResultMemory? memory)
        {
            memory = null;
            return value;
        }
    }
}

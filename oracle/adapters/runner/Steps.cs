// A run's `env` and steps, by the older evaluator, which is the one that real jobs use.
using GitHub.Actions.WorkflowParser;
using GitHub.DistributedTask.Expressions2;
using GitHub.DistributedTask.ObjectTemplating;
using GitHub.DistributedTask.ObjectTemplating.Tokens;
using GitHub.DistributedTask.Pipelines.ContextData;
using GitHub.DistributedTask.Pipelines.ObjectTemplating;
using Newtonsoft.Json.Linq;
using ServerToken = GitHub.Actions.WorkflowParser.ObjectTemplating.Tokens.TemplateToken;

namespace Lockstep;

internal sealed class Steps(WorkflowTemplate template, Context context, string status)
{
    private readonly PipelineTemplateEvaluator evaluator =
        new(new EmptyTraceWriter(), PipelineTemplateSchemaFactory.GetSchema(), template.FileTable);

    private readonly IFunctionInfo[] functions = Engine.Functions(status);
    private readonly DictionaryContextData values = [];

    public (JToken Env, JToken Steps) Evaluate(Job job, JToken matrix, JToken strategy)
    {
        foreach (var (name, value) in context.Values)
        {
            values[name] = value;
        }
        values["matrix"] = matrix.ToPipelineContextData(1, int.MaxValue);
        values["strategy"] = strategy.ToPipelineContextData(1, int.MaxValue);
        var env = new CaseSensitiveDictionaryContextData();
        values["env"] = env;
        var both = Workflow.Part(() =>
        {
            AddLayer(env, template.Env);
            AddLayer(env, job.Env);
            return env.ToJToken();
        });
        return (both, new JArray(job.Steps.Select(step => Step(step, env))));
    }

    // The two parsers' tokens have one JSON form, in which a job reaches a runner.
    private static TemplateToken? Received(ServerToken? token) =>
        token is null ? null : JToken.FromObject(token).ToObject<TemplateToken>();

    private static JObject Json(Dictionary<string, string> texts) =>
        new(texts.Select(pair => new JProperty(pair.Key, pair.Value)));

    private JObject AddLayer(CaseSensitiveDictionaryContextData env, ServerToken? token)
    {
        var layer = evaluator.EvaluateStepEnvironment(Received(token), values, functions, StringComparer.Ordinal);
        foreach (var (name, text) in layer)
        {
            env[name] = new StringContextData(text);
        }
        return Json(layer);
    }

    private JObject Step(IStep step, CaseSensitiveDictionaryContextData jobEnv)
    {
        var (condition, name, layer) = step switch
        {
            RunStep script => (script.If!, script.Name, script.Env),
            ActionStep action => (action.If!, action.Name, action.Env),
            _ => throw new NotSupportedException(step.GetType().Name),
        };
        var env = (CaseSensitiveDictionaryContextData)jobEnv.Clone();
        values["env"] = env;
        var own = Workflow.Part(() => AddLayer(env, layer));

        // A runner gets a condition as bare text, without its place.
        var bare = Received(condition.Clone(omitSource: true));
        var result = new JObject { ["if"] = Workflow.Part(() => evaluator.EvaluateStepIf(bare, values, functions, null)) };
        if (name is not null)
        {
            result["name"] = Workflow.Part(() => evaluator.EvaluateStepDisplayName(Received(name), values, functions));
        }
        result["env"] = own;
        if (step is ActionStep { Uses: var uses, With: var with })
        {
            result["uses"] = uses!.Value;
            result["with"] = Workflow.Part(() => Json(evaluator.EvaluateStepInputs(Received(with), values, functions)));
        }
        else
        {
            var inputs = new MappingToken(null, null, null)
            {
                { new StringToken(null, null, null, "script"), Received(((RunStep)step).Run) },
            };
            result["run"] = Workflow.Part(() => evaluator.EvaluateStepInputs(inputs, values, functions)["script"]);
        }
        return result;
    }
}

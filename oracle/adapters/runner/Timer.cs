// usage: adapter.dll --time EXPRESSIONS CONTEXT | --time-workflows WORKFLOWS
// For `make bench`. Times parsing and evaluating a JSON array of expressions, or loading one of workflows.
// Prints a line for each: an expression's string form as JSON, or null; whether a workflow loads. To
// stderr go the seconds of the best round.
using System.Diagnostics;
using System.Text.Json;
#if NEXT
using GitHub.Actions.Expressions;
#else
using GitHub.DistributedTask.Expressions2;
#endif

namespace Lockstep;

internal static class Timer
{
    // Long enough for the compiler to warm up.
    private const int Seconds = 4;

    public static void Run(string expressionsPath, string contextPath)
    {
        var context = new Context(Program.ReadObject(File.ReadAllText(contextPath)));
        Time(expressionsPath, expression => Evaluate(expression, context), result => result?.ConvertToString());
    }

#if !NEXT
    public static void LoadWorkflows(string path) =>
        Time(path, input => Workflow.Load(input, null), workflow => workflow.Errors.Count == 0);
#endif

    private static void Time<T>(string path, Func<string, T> work, Func<T, object?> show)
    {
        string[] inputs = JsonSerializer.Deserialize<string[]>(File.ReadAllText(path)) ?? [];
        double best = double.PositiveInfinity;
        for (var all = Stopwatch.StartNew(); all.Elapsed.TotalSeconds < Seconds;)
        {
            var round = Stopwatch.StartNew();
            Array.ForEach(inputs, input => work(input));
            best = Math.Min(best, round.Elapsed.TotalSeconds);
        }
        foreach (string input in inputs)
        {
            Console.WriteLine(JsonSerializer.Serialize(show(work(input))));
        }
        Console.Error.WriteLine(JsonSerializer.Serialize(best));
    }

    private static EvaluationResult? Evaluate(string expression, Context context)
    {
        try
        {
            return Engine.Parse(expression, context)?.Evaluate(null!, null, null!, new EvaluationOptions());
        }
        catch (Exception error) when (Engine.IsDeliberate(error))
        {
            return null;
        }
    }
}

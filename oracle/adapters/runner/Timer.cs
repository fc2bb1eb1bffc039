// usage: adapter.dll --time EXPRESSIONS CONTEXT
// Times parsing and evaluating a JSON array of expressions, for `make bench`. Prints each one's string
// form as JSON, or null; and to stderr, the seconds of the best round.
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
        string[] expressions = JsonSerializer.Deserialize<string[]>(File.ReadAllText(expressionsPath)) ?? [];
        var context = new Context(Program.ReadObject(File.ReadAllText(contextPath)));
        double best = double.PositiveInfinity;
        for (var all = Stopwatch.StartNew(); all.Elapsed.TotalSeconds < Seconds;)
        {
            var round = Stopwatch.StartNew();
            Array.ForEach(expressions, expression => Evaluate(expression, context));
            best = Math.Min(best, round.Elapsed.TotalSeconds);
        }
        foreach (string expression in expressions)
        {
            Console.WriteLine(JsonSerializer.Serialize(Evaluate(expression, context)?.ConvertToString()));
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
